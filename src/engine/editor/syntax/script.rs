//! What a script's tokens show of its functions, imports, constants and calls.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;

use super::bindings::Bindings;
use super::tokens::Tokens;
use crate::diagnostic::SourceFile;

/// Tokens are given by their index.
pub struct Script {
    pub tokens: Tokens,
    pub functions: Vec<Function>,
    /// Each with its alias, and its path as written.
    pub imports: Vec<(String, String)>,
    /// The names of the top-level constants.
    pub constants: Vec<usize>,
    /// The keys of the maps that `create` seems to give.
    pub constructor_keys: Vec<usize>,
    pub bindings: Bindings,
    /// By the last word before the bracket.
    calls: HashMap<String, Vec<usize>>,
}

pub struct Function {
    pub name: String,
    pub name_token: usize,
    pub parameters: Vec<String>,
    pub is_private: bool,
    /// From `fn` to the closing brace.
    pub tokens: Range<usize>,
    /// The opening brace.
    pub body: Option<usize>,
}

impl Script {
    pub fn read(file: &Arc<SourceFile>) -> Self {
        let tokens = Tokens::read(file);
        let mut script = Self {
            functions: Vec::new(),
            imports: Vec::new(),
            constants: Vec::new(),
            constructor_keys: Vec::new(),
            bindings: Bindings::of(&tokens),
            calls: HashMap::default(),
            tokens,
        };
        for index in 0..script.tokens.len() {
            script.note(index);
        }
        script
    }

    fn note(&mut self, index: usize) {
        let tokens = &self.tokens;
        if self.is_constructor_key(index) {
            self.constructor_keys.push(index);
        }
        let Some(word) = tokens.word(index) else {
            return;
        };
        match tokens.before(index) {
            "fn" => self.functions.push(Function::read(tokens, index)),
            "const" if tokens.parent(index).is_none() => self.constants.push(index),
            "as" => {
                let path = tokens.literal(index.wrapping_sub(2));
                let import = path.map(|path| (word.to_owned(), path.to_owned()));
                self.imports.extend(import);
            }
            _ if tokens.code(index + 1) == "(" => {
                self.calls.entry(word.to_owned()).or_default().push(index);
            }
            _ => {}
        }
    }

    /// The `#{` of the map in which a token is a key.
    pub fn map_with_key(&self, index: usize) -> Option<usize> {
        let tokens = &self.tokens;
        let map = tokens.parent(index)?;
        (tokens.code(map) == "#{" && matches!(tokens.before(index), "#{" | ",")).then_some(map)
    }

    fn is_constructor_key(&self, index: usize) -> bool {
        let tokens = &self.tokens;
        let is_result = |map: usize| {
            tokens.before(map) != "=" && tokens.parent(map).is_some_and(|it| tokens.code(it) == "{")
        };
        tokens.code(index + 1) == ":"
            && self
                .function_around(index)
                .is_some_and(Function::is_constructor)
            && self.map_with_key(index).is_some_and(is_result)
    }

    pub fn function(&self, name: &str) -> Option<&Function> {
        self.functions.iter().find(|function| function.name == name)
    }

    pub fn function_around(&self, index: usize) -> Option<&Function> {
        let started = self
            .functions
            .partition_point(|it| it.tokens.start <= index);
        let last = self.functions[..started].last()?;
        last.tokens.contains(&index).then_some(last)
    }

    pub fn has_constant(&self, name: &str) -> bool {
        self.constants
            .iter()
            .any(|&it| self.tokens.text(it) == name)
    }

    pub fn calls(&self, name: &str) -> &[usize] {
        self.calls.get(name).map_or(&[], Vec::as_slice)
    }

    /// The argument at a position of the call whose name is at `call`, if it is a text and no more.
    pub fn literal_argument(&self, call: usize, position: usize) -> Option<&str> {
        let arguments = self.tokens.items(call + 1);
        let only = arguments.get(position).filter(|tokens| tokens.len() == 1)?;
        self.tokens.literal(only.start)
    }
}

impl Function {
    fn read(tokens: &Tokens, name: usize) -> Self {
        let has_parameters = tokens.code(name + 1) == "(";
        let end_of_head = tokens.end_of(name + usize::from(has_parameters));
        let parameters = (name + 1..end_of_head).map_while(|index| match tokens.code(index) {
            "{" => None,
            _ => Some(tokens.word(index)),
        });
        let body = Some(end_of_head + 1).filter(|&brace| tokens.code(brace) == "{");
        let last = body.map_or(end_of_head, |brace| tokens.end_of(brace));
        Self {
            name: tokens.text(name).to_owned(),
            name_token: name,
            parameters: parameters.flatten().map(str::to_owned).collect(),
            is_private: tokens.before(name - 1) == "private",
            tokens: name - 1..last + 1,
            body,
        }
    }

    pub fn is_constructor(&self) -> bool {
        self.name == "create" && self.parameters.len() == 1 && !self.ends_in_self()
    }

    pub fn ends_in_self(&self) -> bool {
        self.parameters.last().is_some_and(|last| last == "self")
    }

    /// Such as `fn hurt(self, args)`.
    pub fn heading(&self) -> String {
        format!("fn {}({})", self.name, self.parameters.join(", "))
    }
}
