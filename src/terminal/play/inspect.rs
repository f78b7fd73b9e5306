//! `rulekeeper explain` and `history`

use serde_json::json;

use super::save_file::{Detail, SaveFile};
use crate::Entry;
use crate::terminal::arguments::{Explain, Saved};
use crate::terminal::console::{Console, Ending, Status};
use crate::workspace::{Workspace, plain};

pub fn explain(explain: &Explain, workspace: &Workspace, console: &mut Console) -> Ending {
    let (mut file, element) = SaveFile::open_element(&explain.saved, workspace, console)?;
    file.let_go();
    let (subject, key) = file.field(&element, &explain.field);
    let explanation = file.world.explain(&subject, key)?;
    console.data(&explanation);
    console.line(plain(explanation).trim_end());
    Ok(Status::Fine)
}

pub fn history(saved: &Saved, workspace: &Workspace, console: &mut Console) -> Ending {
    let mut file = SaveFile::open(&saved.file, workspace, console)?;
    file.let_go();
    let mut numbered: Vec<(usize, &Entry)> = (0..).zip(file.world.journal()).collect();
    if let Some(id) = &saved.element {
        let element = file.world.element(Some(id))?;
        numbered.retain(|(_, entry)| entry.concerns(&element));
    }
    let entries: Vec<&Entry> = numbered.iter().map(|(_, entry)| *entry).collect();
    console.data(json!({ "journal": entries }));
    if file.world.is_compacted() {
        console.say(
            "Earlier entries have been folded into a starting point.",
            &[],
        );
    } else if numbered.is_empty() {
        console.say("Nothing has happened yet.", &[]);
    }
    let is_text = console.is_text();
    let positions: Vec<usize> = numbered.iter().map(|(position, _)| *position).collect();
    for position in positions.into_iter().filter(|_| is_text) {
        console.line(format!(
            "{}. {}",
            position + 1,
            file.entry_text(position, Detail::Full)
        ));
    }
    Ok(Status::Fine)
}
