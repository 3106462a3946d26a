use std::collections::BTreeMap;

use serde_json::json;
use writable_io::Escaped;
use writable_io::verify::{Report, Unchecked, Verifier};

use crate::failure::{Failure, Result};
use crate::formats::LayoutArgs;
use crate::inputs::{self, InputArgs, ScanArgs};
use crate::rows::{Row, Total, counted};
use crate::stdout::Stdout;
use crate::{messages, source};

/// Check that files are complete and their records are valid
///
/// Decompresses every record and checks it against its class or layout, checks the file against its
/// .crc, and checks a MapFile's order and every entry of its index. It says what it could not check.
/// A bad file does not stop the check of the others.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  writable verify job-output/
  hadoop fs -cat /logs/part-00000 | writable verify --value 'url:text,hits:vlong' -")]
pub struct Verify {
    #[command(flatten)]
    inputs: InputArgs,
    #[command(flatten)]
    layouts: LayoutArgs,
    /// Print a line of JSON for each file, damaged or not, and a total on standard error
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    scan: ScanArgs,
}

impl Verify {
    pub fn run(self) -> Result {
        let layouts = self.layouts.resolve()?;
        let found = self.inputs.walk()?;
        if found.is_empty() {
            messages::warning("there are no files to check");
        }
        let files = found.iter().flatten().filter(|file| !file.is_marker());
        let files = Vec::from_iter(files.cloned());
        inputs::show_progress(&files);
        let reading = layouts.reading();
        let verifier = Verifier::new()
            .formats(move |file, header| layouts.format(header, source::name(file.path())));
        let mut reports = verifier.verify(self.scan.of(files, reading))?;

        let (mut total, mut gaps) = (Total::default(), Gaps::default());
        for file in &found {
            let report = file
                .as_ref()
                .ok()
                .filter(|file| !file.is_marker())
                .and_then(|_| reports.next());
            let row = match (file, &report) {
                (Err(error), _) => Row::of_bad_path(error),
                (Ok(file), None) => Row::of_empty(file),
                (Ok(_), Some(report)) => Row::of(&report.outcome, true),
            };
            if self.json {
                let unchecked = report.iter().flat_map(|report| &report.unchecked);
                let unchecked = Vec::from_iter(unchecked.map(Unchecked::to_string));
                print(total.line(
                    &row,
                    json!({ "records": row.records, "unchecked": unchecked }),
                ))?;
            } else if let (Some(file), None) = (row.file, row.error) {
                let sound = row
                    .records
                    .map(|records| format!("ok, {}", counted(records, "record")));
                let name = Escaped(source::name(file.path()).display());
                print(format!(
                    "{name}: {}\n",
                    sound.as_deref().unwrap_or("an empty marker")
                ))?;
            }
            row.error.into_iter().for_each(messages::error);
            if let Some(report) = report {
                warn_of(&report);
                gaps.add(report);
            }
        }
        gaps.report();
        if self.json {
            total.report();
        }
        Ok(())
    }
}

fn print(line: String) -> Result {
    match Stdout::print(line).map_err(Failure::from) {
        // Checking goes on, because the exit status must cover every file.
        Err(failure) if failure.is_closed_pipe() => Ok(()),
        printed => printed,
    }
}

fn warn_of(Report { outcome, .. }: &Report) {
    inputs::warn_of(outcome);
    if let Some(offset) = outcome.joined_at {
        messages::warning(format_args!(
            "{}: offset {offset}: another SequenceFile starts here, and Hadoop cannot read on into it",
            source::name(outcome.file.path()).display()
        ));
    }
}

/// For each thing that was not checked, the first file concerned and how many others are.
#[derive(Default)]
struct Gaps(BTreeMap<Unchecked, (String, u64)>);

impl Gaps {
    fn add(&mut self, report: Report) {
        let name = source::name(report.outcome.file.path());
        for unchecked in report.unchecked {
            let entry = self
                .0
                .entry(unchecked)
                .and_modify(|(_, others)| *others += 1);
            entry.or_insert_with(|| (name.display().to_string(), 0));
        }
    }

    fn report(self) {
        for (unchecked, (mut files, others)) in self.0 {
            if others > 0 {
                files += &format!(" and {}", counted(others, "other file"));
            }
            let remedy = match unchecked {
                Unchecked::UnknownClass(_) => "; give its fields with --key or --value",
                Unchecked::UnknownOrder(_) => "; give it with --key",
                _ => "",
            };
            messages::note(format_args!("{files}: not checked: {unchecked}{remedy}"));
        }
    }
}
