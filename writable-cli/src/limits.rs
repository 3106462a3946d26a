//! The limits on untrusted input, which every command shares.

use std::error::Error;
use std::sync::OnceLock;

use writable_core::{ErrorKind, Options};
use writable_io::sequence_file::ReaderOptions;

use crate::args;

static LIMITS: OnceLock<Options> = OnceLock::new();

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitArgs {
    /// The most bytes in one record or block, after decompression; up to 2G [default: 1G]
    #[arg(long, global = true, value_name = "SIZE", value_parser = args::memory)]
    max_record_size: Option<usize>,
    /// How deep lists, maps and classes may nest [default: 128]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    max_depth: Option<u16>,
}

impl LimitArgs {
    pub fn apply(&self) {
        let mut options = Options::new();
        if let Some(bytes) = self.max_record_size {
            options = options.sized_for_records(bytes);
        }
        if let Some(depth) = self.max_depth {
            options = options.max_depth(depth.into());
        }
        LIMITS.get_or_init(|| options);
    }
}

pub fn options() -> Options {
    LIMITS.get().cloned().unwrap_or_default()
}

pub fn reading() -> ReaderOptions {
    ReaderOptions::new().decoding(options())
}

/// The option that changes the limit which `error` reports, if it reports one.
pub fn option_for(error: &writable_io::Error) -> Option<&'static str> {
    let cause = match error.kind() {
        writable_io::ErrorKind::TooLarge { .. } => return Some("--max-record-size"),
        _ => error.source()?.downcast_ref::<writable_core::Error>()?,
    };
    match cause.kind() {
        ErrorKind::TooDeep(_) => Some("--max-depth"),
        kind => kind.is_limit().then_some("--max-record-size"),
    }
}
