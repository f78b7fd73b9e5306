//! `rulekeeper qvs`

use std::path::Path;

use super::arguments::{GameDirectories, Qvs};
use super::console::{Console, Ending, Failure, Status};
use super::game_directory::open_game;
use super::render::{HEADING, plain, styled};
use super::save_file::written_beside;
use super::{init, qvs_status};
use crate::diagnostic::{Diagnostic, counted};
use crate::qvs::{self, Report, Scratch, Setup, Standing};

pub fn run(command: &Qvs, console: &mut Console) -> Ending {
    let ending = match command {
        Qvs::Run {
            directories,
            dry_run,
        } => turn(directories, *dry_run, console),
        Qvs::Init(directories) => set_up(directories, console),
        Qvs::Status {
            directories,
            explain,
        } => {
            let (rules, game, root) =
                open_game(&directories.gamedir, &directories.rootdir, console)?;
            Standing::read(&rules, &game, &root)
                .map_err(Failure::from)
                .and_then(|standing| qvs_status::print(standing, *explain, console))
        }
        Qvs::Demo {
            dir,
            ships,
            missions,
            seed,
        } => demo(dir, *ships, *missions, *seed, console),
    };
    // A damaged game or a bad setting means that nothing ran.
    ending.or_else(|failure| match failure {
        Failure::Rules(error) => {
            console.report(error.diagnostics());
            Ok(Status::CouldNotRun)
        }
        other => Err(other),
    })
}

fn turn(directories: &GameDirectories, dry_run: bool, console: &mut Console) -> Ending {
    let (mut rules, mut game, root) =
        open_game(&directories.gamedir, &directories.rootdir, console)?;
    let report = if dry_run {
        qvs::run(&mut rules, &mut Scratch::over(&game), &root)
    } else {
        qvs::run(&mut rules, &mut game, &root)
    }?;
    console.data(&report);
    print_log(&report, console);
    // The log is all that a host's script keeps, so it must have the errors too.
    report
        .diagnostics
        .iter()
        .for_each(|finding| console.line(plain(finding)));
    console.report(&report.diagnostics);
    if dry_run {
        console.line("This was a dry run: nothing was written.");
    }
    Ok(Status::fine_if(
        !report.diagnostics.iter().any(Diagnostic::is_error),
    ))
}

fn print_log(report: &Report, console: &mut Console) {
    console.line(styled(HEADING, format!("QVS, turn {}", report.turn)));
    report
        .notes
        .iter()
        .for_each(|note| console.line(plain(note)));
    if report.already_run {
        return console.line("This turn has already run on these files. Nothing was changed.");
    }
    for event in &report.events {
        let who = if event.player == 0 {
            "host".to_owned()
        } else {
            format!("player {:>2}", event.player)
        };
        console.line(plain(format!("{who}: {}", event.text)));
    }
    let [out, apart, back] = [
        &report.swapped_out,
        &report.disassembled,
        &report.swapped_in,
    ]
    .map(Vec::len);
    let (granted, held) = (counted(report.granted.len(), "build"), report.held.len());
    let swaps = format!("{out} swapped out, {apart} taken apart instead, {back} swapped in");
    console.line(styled(
        HEADING,
        format!(
            "Average Q {:.1}; {swaps}; {granted} granted, {held} held",
            report.average_q
        ),
    ));
}

fn set_up(directories: &GameDirectories, console: &mut Console) -> Ending {
    let (rules, game, root) = open_game(&directories.gamedir, &directories.rootdir, console)?;
    let Setup { files, differing } = qvs::set_up(&rules, &game, &root)?;
    for (name, bytes) in &files {
        let path = directories.gamedir.join(name);
        match path.exists() {
            true => drop(
                written_beside(&path, bytes)
                    .and_then(|file| Ok(file.persist(&path)?))
                    .map_err(|error| Failure::io("write", &path, error))?,
            ),
            false => init::create(&path, bytes)?,
        }
        console.line(plain(format!("Wrote {}", path.display())));
    }
    for line in &differing {
        console.line(plain(format!(
            "mission.ini keeps its own line in place of `{line}`. Delete it there to get this one."
        )));
    }
    const LINE: &str = "ShipBuilding_2 = Execute *qvs %d %r";
    console
        .data(serde_json::json!({ "files": files.iter().map(|(name, _)| name).collect::<Vec<_>>(), "pconfig": LINE }));
    console.line(format!(
        "Hand mission.ini to the players, and put this in the PCONTROL section of pconfig.src:\n\n    {LINE}\n"
    ));
    console.line("Before PHost 4.0k, write `ShipBuilding_2 = Execute qvsctrl.sh`, and in that file the line `qvs GAMEDIR ROOTDIR`.");
    console.report(&rules.findings);
    console.report(&qvs::strays(&rules.program.project));
    Ok(Status::fine_if(rules.findings.is_empty()))
}

fn demo(dir: &Path, ships: i64, missions: i64, seed: u64, console: &mut Console) -> Ending {
    if dir
        .read_dir()
        .is_ok_and(|mut entries| entries.next().is_some())
    {
        return Err(Failure::io("make a game in", dir, "it is not empty"));
    }
    let mut files = Scratch::default();
    files.insert_game(&qvs::demo(ships, missions, seed)?);
    for (name, bytes) in files.files() {
        init::create(&dir.join(name), bytes)?;
    }
    console.data(serde_json::json!({ "ships": ships }));
    console.line(plain(format!(
        "Made a game with {ships} ships in {}. Next: rulekeeper qvs run {0}",
        dir.display()
    )));
    Ok(Status::Fine)
}
