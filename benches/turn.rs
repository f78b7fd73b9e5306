//! Whole QVS turns through the command, with every ship on a mission: `cargo bench --bench turn`

#![allow(clippy::unwrap_used, reason = "a benchmark fails by panicking")]

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use wait4::Wait4;

const ROUNDS: usize = 11;

/// The time and the peak memory of one turn, on a new copy of the demo game.
fn turn(ships: usize) -> (Duration, u64) {
    let folder = tempfile::tempdir().unwrap();
    let command = |arguments: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rulekeeper"));
        command
            .arg("qvs")
            .args(arguments)
            .arg(folder.path())
            .stdout(Stdio::null());
        command
    };
    assert!(
        command(&["demo", "--missions", "100", "--ships", &ships.to_string()])
            .status()
            .unwrap()
            .success()
    );
    let start = Instant::now();
    let usage = command(&["run"]).spawn().unwrap().wait4().unwrap();
    assert!(usage.status.success());
    (start.elapsed(), usage.rusage.maxrss)
}

fn main() {
    // Interleaved, so that a busy machine slows both sizes alike.
    let rounds: Vec<_> = (0..ROUNDS).map(|_| [turn(500), turn(999)]).collect();
    let [small, large] = [(0, 500), (1, 999)].map(|(index, ships)| {
        let mut times: Vec<Duration> = rounds.iter().map(|round| round[index].0).collect();
        times.sort();
        let memory = rounds.iter().map(|round| round[index].1).max().unwrap();
        println!(
            "{ships} ships: median {:.0?}, peak {} MB",
            times[ROUNDS / 2],
            memory / 1_000_000
        );
        times[ROUNDS / 2]
    });
    println!("ratio {:.2}", large.div_duration_f64(small));
}
