//! Which function a call in a script means.

use super::document::Document;
use super::index::Index;
use super::syntax::Function;

/// What a call calls.
pub enum Callee<'a> {
    /// By its whole name, such as `list.add`.
    Primitive(&'a str),
    Function(&'a Document, &'a Function),
    Unknown,
}

/// The word before a primitive's dot, which may be empty, and the one after it.
pub fn split_primitive(name: &str) -> (&str, &str) {
    name.split_once('.').unwrap_or(("", name))
}

impl Index {
    /// The word before the dot before a token, if it is that of some primitives, as `list` is.
    pub(super) fn namespace_before<'a>(
        &self,
        document: &'a Document,
        member: usize,
    ) -> Option<&'a str> {
        let script = document.script();
        let at = member
            .checked_sub(2)
            .filter(|_| script.tokens.follows_dot(member))?;
        let word = script
            .tokens
            .word(at)
            .filter(|_| !script.tokens.follows_dot(at))?;
        let is_hidden =
            script.bindings.find(word, at).is_some() && script.tokens.text(member) != "emit";
        let mut namespaces = self.functions.iter().map(|it| split_primitive(&it.name).0);
        (!is_hidden && namespaces.any(|known| known == word)).then_some(word)
    }

    /// The file whose function or constant a word names: an imported one after `::`, or else its own.
    pub(super) fn home_of<'a>(
        &'a self,
        document: &'a Document,
        word: usize,
    ) -> Option<&'a Document> {
        let tokens = &document.script().tokens;
        match (tokens.before(word), tokens.code(word.wrapping_sub(2))) {
            ("::", alias) if alias != "global" => self.imported(document, alias),
            _ => Some(document),
        }
    }

    /// `name` is the token before the bracket.
    pub(super) fn callee<'a>(&'a self, document: &'a Document, name: usize) -> Callee<'a> {
        let tokens = &document.script().tokens;
        let word = tokens.code(name);
        let primitive = |namespace: &str| {
            let found = self
                .functions
                .iter()
                .find(|it| split_primitive(&it.name) == (namespace, word));
            found.map_or(Callee::Unknown, |found| Callee::Primitive(&found.name))
        };
        if tokens.follows_dot(name) {
            return self
                .namespace_before(document, name)
                .map_or(Callee::Unknown, primitive);
        }
        let function = self.home_of(document, name).and_then(|home| {
            let namesakes = || home.script().functions.iter().filter(|it| it.name == word);
            let first = namesakes().next()?;
            let arity = tokens.items(name + 1).len();
            Some((
                home,
                namesakes()
                    .find(|it| it.parameters.len() == arity)
                    .unwrap_or(first),
            ))
        });
        function.map_or_else(
            || primitive(""),
            |(home, function)| Callee::Function(home, function),
        )
    }
}
