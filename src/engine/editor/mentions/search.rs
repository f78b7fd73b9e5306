//! From a file of any kind to its mentions.

use super::collector::{Collector, Wanted};
use super::{json, script, table, template};
use crate::engine::editor::document::Document;
use crate::engine::editor::index::Index;
use crate::engine::editor::names::Mention;
use crate::source::FileKind;

impl Index {
    pub(in crate::engine::editor) fn mentions(
        &self,
        document: &Document,
        wanted: Wanted<'_>,
    ) -> Vec<Mention> {
        let mut collector = Collector {
            text: document.text(),
            wanted,
            found: Vec::new(),
        };
        match document.kind() {
            // A heading may be spelt otherwise than its column.
            Some(FileKind::Catalogue) if !document.is_json() => {
                _ = table::collect(self, document, &mut collector)
            }
            _ if !collector.looks_in(&(0..document.text().len())) => {}
            Some(FileKind::Script) => script::collect(self, document, &mut collector),
            Some(FileKind::Template) => template::collect(self, document, &mut collector),
            _ => json::collect(self, document, &mut collector),
        }
        collector.found
    }

    pub(in crate::engine::editor) fn mention_at(
        &self,
        document: &Document,
        offset: usize,
    ) -> Option<Mention> {
        self.mentions(document, Wanted::At(offset)).pop()
    }
}
