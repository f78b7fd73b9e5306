//! The parameters of the call that a cursor is in.

use super::calls::Callee;
use super::calls::split_primitive;
use super::description::{comment_on, meaning_of};
use super::index::Index;
use crate::diagnostic::Place;
use crate::source::FileKind;

/// The forms of a function that is being called.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Signatures {
    /// The function's name, such as `list.add`.
    pub name: String,
    /// For each number of arguments: the names of the parameters, and what it does in Markdown.
    pub forms: Vec<(Vec<String>, String)>,
    /// The position of the argument that the cursor is in.
    pub argument: usize,
}

impl Index {
    /// Those of the innermost call around a cursor whose function is known.
    pub fn signatures(&self, cursor: &Place) -> Option<Signatures> {
        let document = self
            .document(cursor.file())
            .filter(|it| it.kind() == Some(FileKind::Script))?;
        let tokens = &document.script().tokens;
        let last = tokens.at(cursor.bytes().start.checked_sub(1)?)?;
        let innermost = if tokens.code(last) == "(" {
            Some(last)
        } else {
            tokens.parent(last)
        };
        let brackets = std::iter::successors(innermost, |&open| tokens.parent(open));
        let mut calls = brackets
            .take_while(|&open| tokens.code(open) != "{")
            .filter(|&open| tokens.code(open) == "(");
        calls.find_map(|open| {
            let name = open
                .checked_sub(1)
                .filter(|&name| tokens.before(name) != "fn")?;
            let (name, forms) = match self.callee(document, name) {
                Callee::Primitive(primitive) => {
                    let (namespace, name) = split_primitive(primitive);
                    let forms = self.primitives(namespace, name);
                    (
                        primitive,
                        forms
                            .map(|it| (it.parameters.clone(), meaning_of(it)))
                            .collect(),
                    )
                }
                Callee::Function(home, called) => {
                    let namesakes = home
                        .script()
                        .functions
                        .iter()
                        .filter(|it| it.name == called.name);
                    let forms = namesakes
                        .map(|it| (it.parameters.clone(), comment_on(home, it.tokens.start)));
                    (called.name.as_str(), forms.collect())
                }
                Callee::Unknown => return None,
            };
            let arguments = tokens.items(open).into_iter();
            let argument = arguments
                .filter(|it| it.end <= last && tokens.code(it.end) == ",")
                .count();
            Some(Signatures {
                name: name.to_owned(),
                forms,
                argument,
            })
        })
    }
}
