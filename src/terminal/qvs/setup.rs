//! `rulekeeper qvs init` and `qvs demo`

use std::path::Path;

use serde_json::json;

use crate::Diagnostic;
use crate::qvs::{self, Game, Setup};
use crate::terminal::arguments::Demo;
use crate::terminal::console::{Console, Ending, Status};
use crate::workspace::{Failure, files, plain};

pub fn init(game: &Game, gamedir: &Path, console: &mut Console) -> Ending {
    let setup = game.setup()?;
    let paths = setup
        .files
        .iter()
        .map(|(name, bytes)| (gamedir.join(name), &bytes[..]));
    let (existing, new): (Vec<_>, Vec<_>) = paths.partition(|(path, _)| path.exists());
    files::create_all(new.clone())?;
    for (path, _) in new {
        console.line(plain(format!("Wrote {}", path.display())));
    }
    for (path, bytes) in existing {
        files::written_beside(&path, bytes)
            .and_then(|file| files::rename_over(file, &path))
            .map_err(|error| Failure::io("write", &path, error))?;
        console.line(plain(format!("Wrote {}", path.display())));
    }
    let written: Vec<&String> = setup.files.iter().map(|(name, _)| name).collect();
    console.data(json!({
        "files": written,
        "pconfig": Setup::MAIN_RUN,
        "pcontrol": setup.pcontrol,
        "notes": setup.notes,
    }));
    console.line(
        "Hand any mission.ini to the players, and put this in the PCONTROL section of pconfig.src:",
    );
    console.line(format!("\n    {}\n", setup.pcontrol.join("\n    ")));
    console.line(
        "Before PHost 4.0k, write `ShipBuilding_2 = Execute qvsctrl.ini`, and in that file the \
         line `qvs GAMEDIR ROOTDIR`. PHost runs each line of it by itself.",
    );
    for note in &setup.notes {
        console.line(plain(note));
    }
    console.report(&setup.diagnostics);
    Ok(Status::fine_if(
        !setup.diagnostics.iter().any(Diagnostic::is_error),
    ))
}

pub fn demo(demo: &Demo, console: &mut Console) -> Ending {
    let Demo {
        dir,
        ships,
        missions,
        seed,
    } = demo;
    if dir
        .read_dir()
        .is_ok_and(|mut entries| entries.next().is_some())
    {
        return Err(Failure::io("make a game in", dir, "it is not empty"));
    }
    let game = qvs::demo(*ships, *missions, *seed)?;
    files::create_all(
        game.iter()
            .map(|(name, bytes)| (dir.join(name), &bytes[..])),
    )?;
    console.data(json!({ "ships": ships }));
    console.line(plain(format!(
        "Made a game with {ships} ships in {}. Next: rulekeeper qvs run {0}",
        dir.display()
    )));
    Ok(Status::Fine)
}
