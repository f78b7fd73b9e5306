//! Keeping translations up to date whose gaps, such as `{amount}`, are named after what is renamed.

use serde_json::json;

use super::trial::Trial;
use crate::engine::editor::edit::Edit;
use crate::engine::editor::index::Index;
use crate::engine::editor::syntax::Shape;
use crate::engine::project::Project;
use crate::engine::script::Wording;
use crate::source::FileKind;

pub fn edits(index: &Index, trial: &Trial, old: &str, new: &str) -> Vec<Edit> {
    let (old_gap, new_gap) = (format!("{{{old}}}"), format!("{{{new}}}"));
    let patterns = patterns(trial.before.project()).zip(patterns(trial.after.project()));
    let changed = patterns.filter(|((_, before), (_, after))| before != after);
    let changed: Vec<_> = changed
        .map(|((script, before), _)| (script, json!(before).to_string()))
        .collect();

    let mut edits = Vec::new();
    for locale in index
        .documents_of(FileKind::Locale)
        .filter(|it| it.file.layer.is_none())
    {
        let (text, Shape::Object(entries)) = (locale.text(), &locale.json().shape) else {
            continue;
        };
        for entry in entries {
            let script = text[entry.key.clone()]
                .split(':')
                .next()
                .unwrap_or_default();
            let original = entry.value.text_at("original", text).unwrap_or_default();
            if changed.contains(&(script, format!("\"{original}\""))) {
                let gaps = text[entry.value.span.clone()].match_indices(&old_gap);
                edits.extend(
                    gaps.map(|(at, _)| entry.value.span.start + at)
                        .map(|start| Edit {
                            place: locale.file.place(start..start + old_gap.len()),
                            text: new_gap.clone(),
                        }),
                );
            }
        }
    }
    edits
}

/// What each script says to players, with its path.
fn patterns(project: &Project) -> impl Iterator<Item = (&str, &String)> {
    let scripts = &project.rules().scripts;
    (0..scripts.len()).flat_map(move |script| {
        let wordings = scripts.outline(script).wordings.iter();
        wordings.filter_map(move |(_, wording)| {
            let pattern = match wording {
                Wording::Refusal { message, .. } => message.as_ref()?,
                Wording::Line(pattern) | Wording::Effect(pattern) => pattern,
            };
            Some((scripts.file(script).path.as_str(), pattern))
        })
    })
}
