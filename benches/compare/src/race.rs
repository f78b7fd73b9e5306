//! Contestants take turns at the same work, so that a busy machine slows them all alike.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

const WARM_UP: usize = 5;
const ROUNDS: usize = 41;

/// Does the work once, and gives the time that counts and a checksum.
pub type Turn<'a> = Box<dyn FnMut() -> (Duration, i64) + 'a>;

pub fn timed<'a>(mut work: impl FnMut() -> i64 + 'a) -> Turn<'a> {
    Box::new(move || {
        let start = Instant::now();
        let checksum = work();
        (start.elapsed(), checksum)
    })
}

/// Prints each one's median time for one of `units`, and the median ratio of its time to the first one's.
pub fn race(title: &str, units: usize, mut contestants: Vec<(&str, Turn<'_>)>) {
    let mut round = || {
        let results: Vec<_> = contestants.iter_mut().map(|(_, turn)| turn()).collect();
        assert!(
            results
                .iter()
                .all(|(_, checksum)| *checksum == results[0].1),
            "the checksums differ: {results:?}"
        );
        results
            .into_iter()
            .map(|(time, _)| time.as_secs_f64())
            .collect::<Vec<_>>()
    };
    let rounds: Vec<Vec<f64>> = (0..WARM_UP + ROUNDS).map(|_| round()).collect();
    let rounds = &rounds[WARM_UP..];
    println!("{title}");
    for (position, (name, _)) in contestants.iter().enumerate() {
        let time = median(rounds.iter().map(|round| round[position])) * 1e9 / units as f64;
        println!(
            "  {name:<44}{time:>12.0} ns{:>9.2}",
            median(rounds.iter().map(|round| round[position] / round[0]))
        );
    }
}

pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// Builds a program of the crate in a folder, and gives its path.
pub fn built(folder: &Path, program: &str) -> PathBuf {
    let target = repository().join("target");
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args([
            "build",
            "--quiet",
            "--profile",
            "dist",
            "--locked",
            "--bin",
            program,
            "--target-dir",
        ])
        .arg(&target)
        .current_dir(folder);
    assert!(cargo.status().unwrap().success());
    target.join("dist").join(program)
}
