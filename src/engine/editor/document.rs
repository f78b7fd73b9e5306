//! One file's text, which is parsed when it is first asked about.

use std::sync::{Arc, OnceLock};

use super::syntax::{Node, Script, Tokens};
use crate::diagnostic::SourceFile;
use crate::source::FileKind;

pub struct Document {
    pub file: Arc<SourceFile>,
    script: OnceLock<Script>,
    json: OnceLock<Node>,
}

impl Document {
    pub fn new(file: Arc<SourceFile>) -> Self {
        Self {
            file,
            script: OnceLock::new(),
            json: OnceLock::new(),
        }
    }

    /// The same file with another text.
    pub fn with_text(&self, text: &str) -> Self {
        let layer = self.file.layer.as_ref();
        Self::new(SourceFile::in_layer(layer, self.path(), text))
    }

    pub fn path(&self) -> &str {
        &self.file.path
    }

    pub fn text(&self) -> &str {
        &self.file.text
    }

    pub fn kind(&self) -> Option<FileKind> {
        FileKind::of(self.path())
    }

    pub fn is_json(&self) -> bool {
        self.path().to_ascii_lowercase().ends_with(".json")
    }

    pub fn script(&self) -> &Script {
        self.script.get_or_init(|| Script::read(&self.file))
    }

    /// Whether the name in a function's heading starts at this byte.
    pub fn names_function_at(&self, offset: usize) -> bool {
        self.kind() == Some(FileKind::Script) && {
            let tokens = &self.script().tokens;
            tokens
                .at(offset)
                .is_some_and(|token| tokens.before(token) == "fn")
        }
    }

    pub fn json(&self) -> &Node {
        self.json
            .get_or_init(|| Node::root(&Tokens::read(&self.file)))
    }
}
