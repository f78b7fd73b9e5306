//! `rulekeeper locale`

use serde_json::json;

use crate::terminal::console::{Console, Ending, Status};
use crate::terminal::project;
use crate::terminal::render::{HEADING, styled};
use crate::workspace::{Failure, Workspace, files, plain};

const MOST_LISTED_KEYS: usize = 20;

pub fn run(language: &str, workspace: &Workspace, console: &mut Console) -> Ending {
    let folder = workspace.folder()?;
    let project = workspace
        .loader()
        .analyse(&project::read(&folder, console)?);
    let update = project.update_locale(language)?;
    let path = folder.root.join(&update.path);
    let verb = match std::fs::read(&path) {
        Ok(old) if old == update.contents => "Kept",
        Ok(_) => {
            let replaced = path
                .canonicalize()
                .and_then(|real| files::replace(&real, &update.contents));
            replaced.map_err(|error| Failure::io("update", &path, error))?;
            "Updated"
        }
        Err(_) => {
            files::create(&path, &update.contents)?;
            "Wrote"
        }
    };

    print_keys("Missing", &update.missing, console);
    print_keys(
        "Outdated: correct `text`, and remove `outdated`",
        &update.outdated,
        console,
    );
    print_keys(
        "Unused: the project no longer has these",
        &update.unused,
        console,
    );
    console.line(plain(format!(
        "{verb} {}: {} translated, {} missing, {} outdated",
        path.display(),
        update.translated,
        update.missing.len(),
        update.outdated.len()
    )));
    console.data(json!({
        "file": update.path,
        "translated": update.translated,
        "missing": update.missing,
        "outdated": update.outdated,
        "unused": update.unused,
    }));
    Ok(Status::Fine)
}

fn print_keys(title: &str, keys: &[String], console: &mut Console) {
    if keys.is_empty() {
        return;
    }
    console.line(styled(HEADING, title));
    for key in keys.iter().take(MOST_LISTED_KEYS) {
        console.line(plain(format!("  {key}")));
    }
    if keys.len() > MOST_LISTED_KEYS {
        console.line(format!("  and {} more", keys.len() - MOST_LISTED_KEYS));
    }
}
