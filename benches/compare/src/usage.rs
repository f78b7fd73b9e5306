//! What a whole process takes.

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

/// The argument with which this program starts itself to measure another.
pub const WATCH: &str = "--watch";

/// Seconds, and the most bytes that were resident. On Linux a child's peak starts at its parent's, so a small
/// process stands in between.
pub fn measure(
    program: &Path,
    folder: &Path,
    arguments: impl IntoIterator<Item = impl AsRef<OsStr>>,
) -> [f64; 2] {
    let mut watcher = Command::new(std::env::current_exe().unwrap());
    watcher
        .arg(WATCH)
        .arg(program)
        .args(arguments)
        .current_dir(folder)
        .stderr(Stdio::inherit());
    serde_json::from_slice(&watcher.output().unwrap().stdout).unwrap()
}

pub fn watch(program: &str, arguments: &[String]) {
    let start = Instant::now();
    let usage = Command::new(program)
        .args(arguments)
        .stdout(Stdio::null())
        .spawn()
        .unwrap()
        .wait4()
        .unwrap();
    assert!(usage.status.success(), "{arguments:?}");
    println!(
        "[{}, {}]",
        start.elapsed().as_secs_f64(),
        usage.rusage.maxrss
    );
}
