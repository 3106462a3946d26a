use std::os::unix::process::ExitStatusExt;
use std::sync::atomic::{AtomicU32, Ordering};
use std::thread;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::place::{Place, Store, plain, records};
use crate::proxy::{Action, Proxy, Request};
use crate::sandbox::{Run, lines};
use crate::servers::{KEY_ID, S3, SECRET, curl};
use crate::support::names_in;

fn behind(rule: impl Fn(&Request) -> Action + Send + Sync + 'static) -> (Place, Proxy) {
    let (mut place, proxy) = (Place::new(Store::S3), Proxy::start(&S3.address, rule));
    place.address.clone_from(&proxy.address);
    (place, proxy)
}

/// Applies `action` to the first request that starts with `method`, and to every `period`th after it.
fn every(period: u32, method: &str, action: fn() -> Action) -> impl Fn(&Request) -> Action {
    let count = AtomicU32::new(0);
    move |request| {
        let is_due = || count.fetch_add(1, Ordering::Relaxed).is_multiple_of(period);
        if request.line.starts_with(method) && is_due() {
            action()
        } else {
            Action::Pass
        }
    }
}

#[test]
#[ignore = "needs SeaweedFS"]
fn info_get_and_splits_fetch_little_more_than_they_need() {
    let (place, proxy) = behind(|_| Action::Pass);
    place.local.plain("in", &records(40 << 20, 1));
    place.run("sort in --map-file -o @/map").ok();
    for (command, most_requests, most_bytes) in [
        ("info @/map/data", 6, 100 << 10),
        ("get @/map 20000", 12, 1 << 20),
        ("cat --range 10000000..20000000 @/map/data", 40, 11_000_000),
    ] {
        proxy.take_traffic();
        place.run(command).bytes();
        let (requests, bytes) = proxy.take_traffic();
        let lines: Vec<_> = requests
            .iter()
            .map(|r| (&r.line, r.header("range")))
            .collect();
        assert!(lines.len() <= most_requests, "{command}: {lines:#?}");
        assert!(bytes <= most_bytes, "{command}: {bytes} bytes, {lines:#?}");
    }
}

#[test]
#[ignore = "needs SeaweedFS"]
fn a_dropped_connection_is_taken_up_where_it_broke() {
    let (place, proxy) = behind(every(3, "GET", || Action::CutAfter(50_000)));
    let records = records(5 << 20, 2);
    let bytes = plain(&records);
    place.put("a", &bytes);
    assert!(place.run("cat @/a").text() == lines(&records));
    let (requests, fetched) = proxy.take_traffic();
    assert!(
        requests
            .iter()
            .filter_map(Request::offset)
            .any(|offset| offset % 4 > 0)
    );
    // Only the headers come on top of the file.
    assert!(
        fetched < (bytes.len() + 1000 * requests.len()) as u64,
        "{fetched}"
    );
}

#[test]
#[ignore = "needs SeaweedFS"]
fn a_write_outlasts_lost_answers_and_a_busy_server() {
    let faults: [fn() -> Action; 2] = [
        || Action::CutAfter(0),
        || Action::status("503 Slow Down", ""),
    ];
    for (fault, len) in faults
        .into_iter()
        .flat_map(|fault| [(fault, 3000), (fault, 9 << 20)])
    {
        let ((place, _proxy), records) = (behind(every(2, "PUT", fault)), records(len, 3));
        place.local.plain("in", &records);
        place.run("convert in -o @/out").ok();
        assert!(place.records("out") == records);
    }
}

fn is_completion(Request { line, .. }: &Request) -> bool {
    line.starts_with("POST") && line.contains("uploadId")
}

#[test]
#[ignore = "needs SeaweedFS"]
fn an_object_that_appears_at_the_last_moment_is_not_replaced() {
    let theirs = records(1, 10);
    for (command, name) in [
        ("convert in -o @/out", "out"),
        ("sort in --map-file -o @/map", "map/data"),
    ] {
        let (mut place, bytes) = (Place::new(Store::S3), plain(&theirs));
        place.local.write("theirs", bytes);
        let (path, file) = (format!("{}/{name}", place.root), place.local.path("theirs"));
        let proxy = Proxy::start(&S3.address, move |request| {
            if is_completion(request) {
                curl(&path, &["--upload-file", file.to_str().unwrap()]);
            }
            Action::Pass
        });
        place.address = proxy.address;
        place.local.plain("in", &records(9 << 20, 11));
        place.run(command).says(1, "already exists");
        assert!(place.records(name) == theirs);
        assert_eq!(place.names().len(), 1);
    }
}

#[test]
#[ignore = "needs SeaweedFS"]
fn a_completion_whose_answer_is_lost_still_succeeds() {
    let count = AtomicU32::new(0);
    let (place, _proxy) = behind(move |request| {
        match is_completion(request) && count.fetch_add(1, Ordering::Relaxed) == 0 {
            true => Action::CutAfter(0),
            false => Action::Pass,
        }
    });
    let records = records(9 << 20, 12);
    place.local.plain("in", &records);
    place.run("convert in -o @/out").ok();
    assert!(place.records("out") == records);
}

#[test]
#[ignore = "needs SeaweedFS"]
fn a_server_without_conditions_is_sent_none_if_the_user_says_so() {
    let (place, _proxy) = behind(|request| match request.header("if-none-match") {
        Some(_) => Action::status("400 Bad Request", ""),
        None => Action::Pass,
    });
    let records = records(9 << 20, 13);
    place.local.plain("in", &records);
    let mut command = place.command("convert in -o @/out");
    Run::from(
        command
            .env("AWS_CONDITIONAL_PUT", "disabled")
            .output()
            .unwrap(),
    )
    .ok();
    assert!(place.records("out") == records);
}

#[test]
#[ignore = "needs SeaweedFS"]
fn a_map_file_that_cannot_be_completed_leaves_no_part() {
    for (method, old_survives) in [("PUT", true), ("POST", false)] {
        let (mut place, proxy) = behind(move |Request { line, .. }| {
            let is_refused =
                line.starts_with(method) && line.contains("/index?") && line.contains("uploadId");
            if is_refused {
                Action::status("403 Forbidden", "")
            } else {
                Action::Pass
            }
        });
        let records = records(9000, 4);
        place.local.plain("in", &records);
        place
            .run("sort in --map-file -o @/map")
            .says(1, "access denied");
        assert_eq!(place.names(), [""; 0]);

        place.address.clone_from(&S3.address);
        place.run("sort in --map-file -o @/map").ok();
        place.address = proxy.address;
        let run = place.run("sort @/map --map-file -o @/map --force");
        let kept = names_in(&place.local.path("tmp"));
        if old_survives {
            run.says(1, "access denied");
            assert_eq!((place.records("map/data"), kept), (records, vec![]));
        } else {
            run.says(1, &kept[0]);
            assert_eq!(place.names(), [""; 0]);
            assert_eq!(
                place.local.records(&format!("tmp/{}/data", kept[0])),
                records
            );
        }
    }
}

#[test]
#[ignore = "needs SeaweedFS"]
fn a_listing_of_several_pages_is_read_whole() {
    let ((place, proxy), records) = (behind(|_| Action::Pass), records(2000, 5));
    place.put("t/a", &plain(&records[..1]));
    curl(
        &format!("{}/t/b[1-1000]/_SUCCESS", place.root),
        &["-X", "PUT", "-H", "content-length:0"],
    );
    place.put("t/c", &plain(&records[1..]));
    assert_eq!(place.run("cat @/t").text(), lines(&records));
    assert!(
        (proxy.take_traffic().0.iter()).any(|request| request.line.contains("continuation-token"))
    );
}

#[test]
#[ignore = "needs SeaweedFS"]
fn no_message_shows_a_credential() {
    // As Amazon's does, this answer quotes the request.
    let (mut place, _proxy) = behind(|request| {
        let body = format!("<Error><Code>SignatureDoesNotMatch</Code>{request:?}{SECRET}</Error>");
        Action::status("403 Forbidden", &body)
    });
    place.local.plain("in", &records(1, 6));
    let check = |place: &Place, arguments: &str, variable: (&str, &str), words: &str| {
        let run = Run::from(place.command(arguments).envs([variable]).output().unwrap());
        for secret in [KEY_ID, SECRET, "hunter2"] {
            assert!(!run.stderr.contains(secret), "{}", run.stderr);
        }
        run.says(1, words);
    };
    let token = ("AWS_SESSION_TOKEN", "hunter2");
    for command in ["cat @/a", "cat s3://test", "get @/a 1", "convert in -o @/a"] {
        check(&place, command, token, "access denied");
        let inline = command
            .replace("s3://test", "@")
            .replace('@', "s3a://me:hunter2\u{0}test");
        let mut inline = place.local.command(&inline.replace('\u{0}', "@"));
        let run = Run::from(
            crate::servers::aim_at_s3(&mut inline, &place.address)
                .output()
                .unwrap(),
        );
        assert!(!run.stderr.contains("hunter2"), "{}", run.stderr);
        run.says(1, "must not hold credentials");
    }
    check(&place, "cat s3://test", token, "SignatureDoesNotMatch");
    check(
        &place,
        "cat @/a",
        ("AWS_SESSION_TOKEN", "hunter2\nx"),
        "AWS_SESSION_TOKEN holds",
    );
    place.address.clone_from(&S3.address);
    check(
        &place,
        "cat @/a",
        ("AWS_SECRET_ACCESS_KEY", "hunter2"),
        "access denied",
    );
}

#[test]
#[ignore = "needs SeaweedFS"]
fn s3a_and_variables_saved_on_windows_work() {
    let (place, records) = (Place::new(Store::S3), records(1, 7));
    place.put("a", &plain(&records));
    let mut command = place.command(&format!("cat s3a://test{}/a", place.root));
    command.env("AWS_ACCESS_KEY_ID", format!("{KEY_ID}\r"));
    assert_eq!(Run::from(command.output().unwrap()).text(), lines(&records));
}

#[test]
#[ignore = "needs SeaweedFS"]
fn an_interrupted_upload_of_a_folder_leaves_nothing() {
    let (place, _proxy) = behind(|request| {
        if request.line.starts_with("PUT") {
            thread::sleep(Duration::from_secs(2));
        }
        Action::Pass
    });
    place.local.plain("in", &records(100_000, 8));
    let child = place
        .command("sort in --parts 100 -o @/job")
        .spawn()
        .unwrap();
    place.wait_for_names(1);
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(
        output.status.signal(),
        Some(Signal::TERM.as_raw()),
        "{output:?}"
    );
    assert_eq!(place.names(), [""; 0]);
    assert_eq!(names_in(&place.local.path("tmp")), [""; 0]);
}

#[test]
#[ignore = "needs SeaweedFS"]
fn a_tree_is_listed_and_fetched_several_files_at_once() {
    static WAITING: [AtomicU32; 2] = [const { AtomicU32::new(0) }; 2];
    // Holds each request below the root until one of its kind has come for every directory.
    let (place, _proxy) = behind(|Request { line, .. }| {
        if line.contains("day") {
            let waiting = &WAITING[usize::from(line.contains("list-type"))];
            waiting.fetch_add(1, Ordering::Relaxed);
            let is_complete = |_| {
                thread::sleep(Duration::from_millis(10));
                waiting.load(Ordering::Relaxed) >= 8
            };
            if !(0..3000).any(is_complete) {
                return Action::status("400 Bad Request", "it came alone");
            }
        }
        Action::Pass
    });
    let records = records(8000, 9);
    for (day, record) in records.chunks(1).enumerate() {
        place.put(&format!("day={day}/part"), &plain(record));
    }
    assert_eq!(place.run("cat @").text(), lines(&records));
}

#[test]
#[ignore = "needs SeaweedFS"]
#[cfg(target_os = "linux")]
fn a_copy_between_remote_files_stays_within_the_memory_allowance() {
    // Slow uploads let every buffer fill.
    let (place, _proxy) = behind(|request| {
        if request.line.starts_with("PUT") {
            thread::sleep(Duration::from_millis(200));
        }
        Action::Pass
    });
    let part = plain(&records(24 << 20, 14));
    (0..5).for_each(|number| place.put(&format!("in/part-{number}"), &part));
    let mut command = place.command("convert @/in --codec snappy -o @/out");
    let (mut child, mut peak) = (command.spawn().unwrap(), 0);
    while child.try_wait().unwrap().is_none() {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let kib = status
            .lines()
            .find_map(|line| line.strip_prefix("RssAnon:"));
        peak = peak.max(kib.map_or(0, |kib| kib.trim_end_matches("kB").trim().parse().unwrap()));
        thread::sleep(Duration::from_millis(2));
    }
    Run::from(child.wait_with_output().unwrap()).ok();
    println!("{peak} KiB");
    // The output's blocks have 1 MB.
    assert!((16 << 10..66 << 10).contains(&peak), "{peak} KiB");
}
