//! The placeholders in a template.

use super::collector::Collector;
use crate::engine::editor::document::Document;
use crate::engine::editor::index::Index;
use crate::engine::editor::names::{Meaning, Scope, Trust};

pub fn collect(index: &Index, document: &Document, collector: &mut Collector<'_>) {
    let text = document.text();
    let supplied = Supplied::to(index, document.path());
    // Braces take turns: the first opens a placeholder, and one within that a case, which is text again.
    let mut depth = 0_usize;
    let mut characters = text.char_indices();
    while let Some((at, character)) = characters.next() {
        match character {
            '\\' => _ = characters.next(),
            '\n' if text[at + 1..].starts_with('\n') => depth = 0,
            '}' => depth = depth.saturating_sub(1),
            '{' => {
                depth += 1;
                let name = text[at + 1..].trim_start_matches(' ');
                let ends = |it: char| it.is_whitespace() || "{}()|\\,".contains(it);
                let start = text.len() - name.len();
                let span = start..start + name.find(ends).unwrap_or(name.len());
                if depth % 2 == 1 && collector.looks_in(&span) {
                    collector.add(span.clone(), supplied.meaning(&text[span]));
                }
            }
            _ => {}
        }
    }
}

/// What gives a template its values.
struct Supplied {
    own: Scope,
    names: Vec<String>,
    all: Meaning,
}

impl Supplied {
    fn to(index: &Index, template: &str) -> Self {
        let own = Scope::Placeholders(template.to_owned());
        let calls = index.calls_rendering(template);
        let mut all = Meaning::of(own.clone());
        if calls.is_empty() {
            all.trust = Trust::Unknown;
        }
        for (script, call) in calls {
            let tokens = &script.script().tokens;
            let suppliers = tokens.items(call + 1).into_iter().skip(1);
            for supplier in suppliers.filter(|it| tokens.code(it.start) != "#{") {
                let frameworks = index.type_of(script, supplier.end - 1).frameworks();
                let (frameworks, trust) = frameworks.unwrap_or((Vec::new(), Trust::Unknown));
                all.scopes.extend(frameworks.into_iter().map(Scope::Fields));
                all.trust = all.trust.max(trust);
            }
        }
        Self {
            names: index.names(&own),
            own,
            all,
        }
    }

    /// A value in a map goes before an element's field.
    fn meaning(&self, name: &str) -> Meaning {
        match self.names.iter().any(|known| known == name) {
            true => Meaning::of(self.own.clone()),
            false => self.all.clone(),
        }
    }
}
