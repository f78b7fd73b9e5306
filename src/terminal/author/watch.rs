//! `--watch`: running a command again whenever the project changes.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use crate::terminal::console::{Console, Ending, Status};
use crate::terminal::render::{FAINT, styled};
use crate::workspace::ProjectFolder;
use crate::workspace::fingerprint::Fingerprint;

const PAUSE: Duration = Duration::from_millis(150);
const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";

/// Without `is_watching` the command runs once.
pub fn run(
    is_watching: bool,
    folder: &ProjectFolder,
    console: &mut Console,
    command: impl Fn(&mut Console) -> Ending,
) -> Ending {
    if !is_watching {
        return command(console);
    }
    let mut seen = folder.fingerprint();
    loop {
        if console.is_text() && io::stdout().is_terminal() {
            _ = write!(io::stdout(), "{CLEAR_SCREEN}").and_then(|()| io::stdout().flush());
        }
        if let Err(failure) = command(console) {
            console.fail(failure);
        }
        console.line(styled(FAINT, "Watching for changes. Ctrl-C ends."));
        console.flush();
        if console.is_unheard() {
            return Ok(Status::Fine);
        }
        seen = wait_for_change(folder, seen);
    }
}

/// An editor may save in several steps, so the files must have changed and then come to rest.
fn wait_for_change(folder: &ProjectFolder, seen: Fingerprint) -> Fingerprint {
    loop {
        let now = folder.fingerprint();
        std::thread::sleep(PAUSE);
        if now != seen && now == folder.fingerprint() {
            return now;
        }
    }
}
