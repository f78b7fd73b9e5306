//! The language server on `srd5`, beside the command `check`: `cargo bench --bench editor`

#![allow(clippy::unwrap_used, reason = "a benchmark fails by panicking")]

#[path = "../tests/it/lsp_client.rs"]
mod lsp_client;

use std::fs;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::json;

use lsp_client::Client;

const SCRIPT: &str = "rules/srd5/spells.rhai";
const ROUNDS: usize = 41;
const EDITS: usize = 1000;

fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

/// Only Linux tells it like this.
fn resident_memory(client: &Client) -> Option<String> {
    let status = fs::read_to_string(format!("/proc/{}/status", client.server.id())).ok()?;
    let kilobytes = status
        .lines()
        .find_map(|line| line.strip_prefix("VmRSS:"))?;
    Some(kilobytes.trim().to_owned())
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rulekeeper"));
        command
            .args(arguments)
            .arg(folder.path())
            .stdout(Stdio::null());
        assert!(command.status().unwrap().success());
    };
    run(&["init", "--template", "srd5"]);
    let script = fs::read_to_string(folder.path().join(SCRIPT)).unwrap();
    let mut client = Client::start(folder.path());
    client.open(SCRIPT, &script);
    client.diagnostics(SCRIPT);

    let line = script.lines().count();
    let type_in = |client: &mut Client, field: &str| {
        client.change(
            SCRIPT,
            json!({ "text": format!("{script}fn x(self) {{ self.{field} }}") }),
        );
    };
    // Interleaved, so that a busy machine slows all alike. Each request follows an edit at once.
    let rounds = (0..ROUNDS).map(|round| {
        let check = timed(|| run(&["check"]));
        let diagnostics = timed(|| {
            type_in(&mut client, &format!("level + {round}"));
            assert!(client.diagnostics(SCRIPT).is_empty());
        });
        let completion = timed(|| {
            type_in(&mut client, "");
            assert!(client.ask_at("completion", SCRIPT, (line, 18))[200].is_object());
        });
        let hover = timed(|| {
            type_in(&mut client, "ac");
            assert!(client.ask_at("hover", SCRIPT, (line, 19)).is_object());
        });
        type_in(&mut client, "level");
        client.diagnostics(SCRIPT);
        [check, diagnostics, completion, hover]
    });
    let rounds: Vec<_> = rounds.collect();
    for (index, name) in ["check", "diagnostics", "completion", "hover"]
        .into_iter()
        .enumerate()
    {
        let mut times: Vec<Duration> = rounds.iter().map(|round| round[index]).collect();
        let mut ratios: Vec<f64> = rounds
            .iter()
            .map(|round| round[index].div_duration_f64(round[0]))
            .collect();
        times.sort();
        ratios.sort_by(f64::total_cmp);
        println!(
            "{name}: median {:.1?}, {:.2} of a check",
            times[ROUNDS / 2],
            ratios[ROUNDS / 2]
        );
    }

    for edit in 1..=EDITS {
        // Every other text has a mistake, and no two are the same.
        type_in(
            &mut client,
            &format!("level{}{edit}", [" + ", "_"][edit % 2]),
        );
        assert_eq!(client.diagnostics(SCRIPT).len(), edit % 2);
        client.ask_at("completion", SCRIPT, (line, 18));
        if edit % 100 == 0 {
            println!(
                "after {edit} edits: {}",
                resident_memory(&client).unwrap_or_default()
            );
        }
    }
}
