//! `rulekeeper qvs run`

use crate::Diagnostic;
use crate::diagnostic::counted;
use crate::qvs::{Game, Report, Stage};
use crate::terminal::console::{Console, Ending, Status};
use crate::terminal::render::{HEADING, styled};
use crate::workspace::plain;

pub fn run(
    mut game: Game,
    stage: Option<Stage>,
    is_dry_run: bool,
    console: &mut Console,
) -> Ending {
    let report = match (stage, is_dry_run) {
        (None, false) => game.run()?,
        (None, true) => game.dry_run()?,
        (Some(stage), false) => game.run_stage(stage)?,
        (Some(stage), true) => game.dry_run_stage(stage)?,
    };
    console.data(&report);
    print_log(&report, console);
    // The log is all that a host's script keeps, so it must have the errors too.
    for finding in report.diagnostics() {
        console.line(plain(finding));
    }
    console.report(report.diagnostics());
    if is_dry_run {
        console.line("This was a dry run: nothing was written.");
    }
    Ok(Status::fine_if(
        !report.diagnostics().iter().any(Diagnostic::is_error),
    ))
}

fn print_log(report: &Report, console: &mut Console) {
    let (heading, what) = match &report.stage {
        Some(stage) => (format!("QVS, turn {}, {stage}", report.turn), "stage"),
        None => (format!("QVS, turn {}", report.turn), "turn"),
    };
    console.line(styled(HEADING, heading));
    for note in &report.notes {
        console.line(plain(note));
    }
    if report.already_run {
        console.line(format!(
            "This {what} has already run on these files. Nothing was changed."
        ));
        return;
    }
    // There may be thousands, and each line that is printed by itself costs two system calls.
    let lines = lines_of_events(report);
    if !lines.is_empty() {
        console.line(plain(lines.join("\n")));
    }
    for command in &report.host_commands {
        console.line(plain(format!(
            "to PHost: {}: {}",
            command.player, command.text
        )));
    }
    if !report.records.is_empty() {
        let records = counted(report.records.len(), "record");
        console.line(format!("{records} for the players' clients"));
    }
    if report.stage.is_none() {
        print_sharing(report, console);
    }
}

fn lines_of_events(report: &Report) -> Vec<String> {
    let mut lines = Vec::new();
    for event in &report.events {
        let who = match event.player {
            0 => "host".to_owned(),
            player => format!("player {player:>2}"),
        };
        for line in event
            .title
            .iter()
            .chain([&event.text])
            .flat_map(|text| text.split('\n'))
        {
            lines.push(format!("{who}: {line}"));
        }
    }
    lines
}

fn print_sharing(report: &Report, console: &mut Console) {
    let swaps = format!(
        "{} swapped out, {} taken apart instead, {} swapped in",
        report.swapped_out.len(),
        report.disassembled.len(),
        report.swapped_in.len()
    );
    let granted = counted(report.granted.len(), "build");
    let builds = format!("{granted} granted, {} held", report.held.len());
    console.line(styled(
        HEADING,
        format!("Average Q {:.1}; {swaps}; {builds}", report.average_q),
    ));
}
