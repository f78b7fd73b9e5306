//! `rulekeeper qvs run`

use crate::Diagnostic;
use crate::diagnostic::counted;
use crate::qvs::{Game, Report};
use crate::terminal::console::{Console, Ending, Status};
use crate::terminal::render::{HEADING, styled};
use crate::workspace::plain;

pub fn run(mut game: Game, is_dry_run: bool, console: &mut Console) -> Ending {
    let report = if is_dry_run {
        game.dry_run()?
    } else {
        game.run()?
    };
    console.data(&report);
    print_log(&report, console);
    // The log is all that a host's script keeps, so it must have the errors too.
    for finding in &report.diagnostics {
        console.line(plain(finding));
    }
    console.report(&report.diagnostics);
    if is_dry_run {
        console.line("This was a dry run: nothing was written.");
    }
    Ok(Status::fine_if(
        !report.diagnostics.iter().any(Diagnostic::is_error),
    ))
}

fn print_log(report: &Report, console: &mut Console) {
    console.line(styled(HEADING, format!("QVS, turn {}", report.turn)));
    for note in &report.notes {
        console.line(plain(note));
    }
    if report.already_run {
        console.line("This turn has already run on these files. Nothing was changed.");
        return;
    }
    for event in &report.events {
        let who = match event.player {
            0 => "host".to_owned(),
            player => format!("player {player:>2}"),
        };
        console.line(plain(format!("{who}: {}", event.text)));
    }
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
