//! Renames tokens before the parser sees them, keeping every line and column.
//!
//! `element.var(` becomes a call of one function named `element.var`, so no script function can
//! take a primitive's place, and words that Rhai reserves become usable as names of fields.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use rhai::{Position, Token};

use super::engine::Vocabulary;
use super::host::Dispatch;
use super::names;
use super::outline::Role;
use super::survey::Survey;
use super::tokens::Tokens;

/// Reserved words that are real methods of Rhai.
const KEYWORD_METHODS: [&str; 4] = ["call", "curry", "type_of", "is_shared"];

/// A script may have a constant of such a name, which then hides the primitives as a variable does.
const COMMON_WORDS: [&str; 2] = ["event", "time"];

#[derive(Default)]
pub struct Rewrite {
    /// The identifier that the parser gets at a position.
    pub renamed: BTreeMap<Position, String>,
    /// Stretches of the text to overwrite: their length and the character to fill them with.
    overwritten: BTreeMap<Position, (usize, char)>,
}

pub struct Plan<'a> {
    pub tokens: &'a Tokens,
    pub survey: &'a Survey,
    /// The role of each of the survey's functions.
    pub roles: &'a [Role],
    /// The names of the functions that extensions override.
    pub overridden: Option<&'a BTreeSet<String>>,
    pub vocabulary: &'a Vocabulary,
    pub file_number: usize,
}

/// The file's functions by role: names, with their arity where a call must match it.
#[derive(Default)]
struct Callable<'a> {
    helpers: HashSet<(&'a str, usize)>,
    /// Each with its position among the functions.
    actions: HashMap<(&'a str, usize), usize>,
    fields: BTreeSet<&'a str>,
    /// Whether the file has a function or a map key named `emit`.
    defines_emit: bool,
}

impl Plan<'_> {
    pub fn rewrite(&self) -> Rewrite {
        let callable = self.callable();
        let mut rewrite = Rewrite::default();
        let mut index = 0;
        while index < self.tokens.len() {
            let Some((name, length)) = self.new_name(index, &callable) else {
                index += 1;
                continue;
            };
            rewrite.renamed.insert(self.tokens.position(index), name);
            for part in index..index + length {
                let text = self
                    .tokens
                    .word(part)
                    .unwrap_or_else(|| self.tokens.at(part).literal_syntax());
                let fill = if part == index { 'x' } else { ' ' };
                rewrite
                    .overwritten
                    .insert(self.tokens.position(part), (text.chars().count(), fill));
            }
            index += length;
        }
        rewrite
    }

    fn callable(&self) -> Callable<'_> {
        let mut callable = Callable::default();
        for (position, (function, role)) in self.survey.functions.iter().zip(self.roles).enumerate()
        {
            let signature = (function.name.as_str(), function.parameters.len());
            match role {
                Role::Action => callable.actions.insert(signature, position).is_none(),
                Role::Ledger => callable.fields.insert(signature.0),
                Role::Helper | Role::Constructor => callable.helpers.insert(signature),
            };
        }
        let tokens = self.tokens;
        let mut words = (0..tokens.len()).filter(|&index| tokens.word(index) == Some("emit"));
        callable.defines_emit = words.any(|index| {
            *tokens.before(index) == Token::Fn || *tokens.at(index + 1) == Token::Colon
        });
        callable
    }

    /// The identifier that replaces the tokens from `index` on, and how many they are.
    fn new_name(&self, index: usize, callable: &Callable<'_>) -> Option<(String, usize)> {
        let Self { tokens, survey, .. } = self;
        let word = tokens.word(index)?;
        let is_reserved = tokens.identifier(index).is_none();
        let function = survey.function_at(index);
        if let Some(function) = function
            && survey.functions[function].tokens.start == index
        {
            return matches!(self.roles[function], Role::Ledger | Role::Action)
                .then(|| (names::rule(word), 1));
        }
        if tokens.is_member(index) || *tokens.at(index + 1) == Token::Colon {
            let is_rhai_method = tokens.is_called(index) && KEYWORD_METHODS.contains(&word);
            return (is_reserved && !is_rhai_method).then(|| (word.to_owned(), 1));
        }
        if *tokens.before(index) == Token::DoubleColon {
            return None;
        }
        if tokens.is_called(index) {
            return self.callee(index, word, callable).map(|name| (name, 1));
        }
        let is_hidden = survey.is_local[index]
            || (COMMON_WORDS.contains(&word) && survey.constants.contains(word));
        // A handler's own parameter is called `event`, and it must be able to emit all the same.
        if self.is_call_of_emit(index) && !(is_hidden && callable.defines_emit) {
            return Some((self.name_of_emit(index).to_owned(), 3));
        }
        if survey.is_local[index] {
            return None;
        }
        let constant = |name: &str| {
            (function.is_some() && survey.constants.contains(name))
                .then(|| names::constant(name, self.file_number))
        };
        match (tokens.at(index + 1), tokens.word(index + 2)) {
            (Token::Period, Some(method))
                if self.vocabulary.is_namespace(word)
                    && !is_hidden
                    && tokens.is_called(index + 2) =>
            {
                Some((format!("{word}.{method}"), 3))
            }
            (Token::DoubleColon, Some(name)) if word == "global" => {
                constant(name).map(|name| (name, 3))
            }
            (Token::DoubleColon, _) => None,
            _ => constant(word).map(|name| (name, 1)),
        }
    }

    fn is_call_of_emit(&self, index: usize) -> bool {
        let tokens = self.tokens;
        tokens.word(index) == Some("event")
            && *tokens.at(index + 1) == Token::Period
            && tokens.word(index + 2) == Some("emit")
            && tokens.is_called(index + 2)
    }

    fn name_of_emit(&self, index: usize) -> &'static str {
        let Self { tokens, survey, .. } = self;
        let role = survey
            .function_at(index)
            .map(|function| self.roles[function]);
        let starts_statement = matches!(
            tokens.before(index),
            Token::LeftBrace | Token::RightBrace | Token::SemiColon
        );
        let after = survey.after_call(index + 2).map(|after| tokens.at(after));
        if role == Some(Role::Action) && starts_statement && after == Some(&Token::SemiColon) {
            names::EMIT_STATEMENT
        } else {
            names::EMIT
        }
    }

    /// What a plain call of one of the file's own functions means.
    fn callee(&self, index: usize, name: &str, callable: &Callable<'_>) -> Option<String> {
        // In `if (x)` and `throw (x)`, the word is a keyword whatever the file defines.
        if !matches!(
            self.tokens.at(index),
            Token::Identifier(_) | Token::Reserved(_)
        ) {
            return None;
        }
        let arity = self.survey.arity(index);
        if callable.helpers.contains(&(name, arity)) {
            return Some(names::own_helper(name, self.file_number));
        }
        let starts_with_self = self.tokens.identifier(index + 2) == Some("self")
            && matches!(self.tokens.at(index + 3), Token::Comma | Token::RightParen);
        if self.vocabulary.has_native(name, arity) && !starts_with_self {
            return None;
        }
        let dispatched = |dispatch| names::dispatched(dispatch, name, self.file_number);
        if let Some(&action) = callable.actions.get(&(name, arity)) {
            if self.overridden.is_some_and(|names| names.contains(name)) {
                return Some(dispatched(Dispatch::Action(action)));
            }
            return Some(names::rule(name));
        }
        if arity == 1 && callable.fields.contains(name) {
            return Some(names::getter(name));
        }
        if name == names::INHERITED_WORD && !self.vocabulary.has_native(name, arity) {
            return Some(dispatched(Dispatch::Inherited(
                self.survey.function_at(index)?,
            )));
        }
        None
    }
}

impl Rewrite {
    /// The text with a plain word wherever a name is replaced, so that the lexer sees an operand.
    pub fn apply(&self, text: &str) -> String {
        let mut result = String::with_capacity(text.len());
        let mut stretches = self.overwritten.iter().peekable();
        let mut line = 1;
        let mut column = 0;
        // The current stretch has `left` more characters, which become `fill`.
        let mut left = 0;
        let mut fill = ' ';
        for character in text.chars() {
            if character == '\n' {
                line += 1;
                column = 0;
            } else {
                column += 1;
            }
            let is_here = |at: &Position| at.line() == Some(line) && at.position() == Some(column);
            if let Some((_, stretch)) = stretches.next_if(|(at, _)| is_here(at)) {
                (left, fill) = *stretch;
            }
            if left > 0 {
                result.push(fill);
                left -= 1;
            } else {
                result.push(character);
            }
        }
        result
    }
}
