//! `--watch`: running a command again whenever the project changes.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::time::Duration;

use super::console::{Console, Ending, Status};
use super::fingerprint::of_project;
use super::render::{FAINT, styled};

const PAUSE: Duration = Duration::from_millis(150);
const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";

/// Without `is_watching` the command runs once.
pub fn run(
    is_watching: bool,
    root: &Path,
    console: &mut Console,
    command: impl Fn(&mut Console) -> Ending,
) -> Ending {
    if !is_watching {
        return command(console);
    }
    let mut seen = of_project(root);
    loop {
        if console.is_text() && io::stdout().is_terminal() {
            _ = write!(io::stdout(), "{CLEAR_SCREEN}").and_then(|()| io::stdout().flush());
        }
        _ = command(console).map_err(|failure| console.fail(failure));
        console.line(styled(FAINT, "Watching for changes. Ctrl-C ends."));
        console.flush();
        if console.is_unheard() {
            return Ok(Status::Fine);
        }
        // An editor may save in several steps, so the files must have changed and then come to rest.
        let mut last = seen;
        while last == seen || last != of_project(root) {
            last = of_project(root);
            std::thread::sleep(PAUSE);
        }
        seen = last;
    }
}
