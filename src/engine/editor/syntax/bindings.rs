//! A script's variables: where each can be seen, and where its value comes from.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::tokens::Tokens;

/// A statement is not searched further than this for its end, so that a file without any stays quick.
const LONGEST_STATEMENT: usize = 500;
const MOST_PARAMETERS: usize = 16;

/// Tokens are given by their index.
pub struct Binding {
    pub name: usize,
    pub origin: Origin,
    seen_in: Range<usize>,
}

#[derive(Clone, Copy)]
pub enum Origin {
    /// The expression that ends at this token.
    Value(usize),
    /// Each item of the expression that ends at this token.
    Item(usize),
    /// The argument at this position of the function around it.
    Parameter(usize),
    Unknown,
}

#[derive(Default)]
pub struct Bindings {
    by_name: BTreeMap<String, Vec<Binding>>,
    reassigned: BTreeSet<String>,
}

impl Bindings {
    pub fn of(tokens: &Tokens) -> Self {
        let mut bindings = Self::default();
        // A field may have a keyword's name. But after a dot and a space, the field is yet to be typed.
        let is_field = |index: usize| {
            tokens.follows_dot(index) && tokens.span(index - 1).end == tokens.span(index).start
        };
        for index in (0..tokens.len()).filter(|&index| !is_field(index)) {
            match tokens.code(index) {
                "let" => bindings.add_local(tokens, index + 1),
                "const" if tokens.parent(index).is_some() => bindings.add_local(tokens, index + 1),
                "for" => bindings.add_loop(tokens, index),
                "fn" => bindings.add_parameters(tokens, index + 2),
                "catch" => bindings.add_caught(tokens, index + 1),
                "|" if matches!(tokens.before(index), "(" | "," | "=" | ":") => {
                    bindings.add_closure(tokens, index);
                }
                name if tokens.code(index + 1) == "=" && tokens.before(index) != "let" => {
                    bindings.reassigned.insert(name.to_owned());
                }
                _ => {}
            }
        }
        bindings
    }

    /// The variable that a name means at a token, or that the token declares.
    pub fn find(&self, name: &str, at: usize) -> Option<&Binding> {
        let all = self.by_name.get(name)?;
        let declared = &all[..all.partition_point(|binding| binding.name <= at)];
        let is_meant = |binding: &&Binding| binding.name == at || binding.seen_in.contains(&at);
        declared.iter().rfind(is_meant)
    }

    pub fn names_at(&self, at: usize) -> impl Iterator<Item = &String> {
        let is_seen = move |name: &&String| self.find(name, at).is_some_and(|it| it.name != at);
        self.by_name.keys().filter(is_seen)
    }

    /// Whether any variable of this name is given another value later.
    pub fn is_reassigned(&self, name: &str) -> bool {
        self.reassigned.contains(name)
    }

    fn add(&mut self, tokens: &Tokens, name: usize, origin: Origin, seen_in: Range<usize>) {
        if let Some(word) = tokens.word(name) {
            let all = self.by_name.entry(word.to_owned()).or_default();
            all.push(Binding {
                name,
                origin,
                seen_in,
            });
        }
    }

    fn add_local(&mut self, tokens: &Tokens, name: usize) {
        let end = next_among(tokens, name, &[";", "let", "for"]);
        let origin = match tokens.code(name + 1) {
            "=" => Origin::Value(end - 1),
            _ => Origin::Unknown,
        };
        self.add(tokens, name, origin, end..end_of_block(tokens, name));
    }

    fn add_loop(&mut self, tokens: &Tokens, keyword: usize) {
        let body = next_among(tokens, keyword, &["{", ";"]);
        let seen_in = body..tokens.end_of(body);
        let has_counter = tokens.code(keyword + 1) == "(";
        let item = keyword + 1 + usize::from(has_counter);
        self.add(tokens, item, Origin::Item(body - 1), seen_in.clone());
        if has_counter {
            self.add(tokens, item + 2, Origin::Unknown, seen_in);
        }
    }

    fn add_parameters(&mut self, tokens: &Tokens, open: usize) {
        if tokens.code(open) != "(" {
            return;
        }
        let seen_in = open..tokens.end_of(tokens.end_of(open) + 1);
        for (position, parameter) in tokens.items(open).into_iter().enumerate() {
            let origin = Origin::Parameter(position);
            self.add(tokens, parameter.start, origin, seen_in.clone());
        }
    }

    fn add_caught(&mut self, tokens: &Tokens, open: usize) {
        if tokens.code(open) == "(" {
            self.add(
                tokens,
                open + 1,
                Origin::Unknown,
                open..tokens.end_of(open + 3),
            );
        }
    }

    /// The closure of a list's method, such as `filter`, gets the list's items.
    fn add_closure(&mut self, tokens: &Tokens, bar: usize) {
        let end_of_head = next_among(tokens, bar + 1, &["|", ";"]);
        let seen_in = end_of_head..next_among(tokens, end_of_head, &[",", ";"]);
        let method = bar.wrapping_sub(2);
        let is_of_method = tokens.before(bar) == "(" && tokens.follows_dot(method);
        for (position, name) in (bar + 1..end_of_head)
            .step_by(2)
            .take(MOST_PARAMETERS)
            .enumerate()
        {
            let is_item = match tokens.code(method) {
                "reduce" | "reduce_rev" => position == 1,
                "sort" | "sort_by" | "dedup" => true,
                _ => position == 0,
            };
            let origin = match method.checked_sub(2) {
                Some(list) if is_of_method && is_item => Origin::Item(list),
                _ => Origin::Unknown,
            };
            self.add(tokens, name, origin, seen_in.clone());
        }
    }
}

/// The next of these words or signs outside of brackets, or else the end of the block.
fn next_among(tokens: &Tokens, from: usize, wanted: &[&str]) -> usize {
    let mut siblings = tokens.siblings_from(from).take(LONGEST_STATEMENT);
    let found = siblings.find(|&index| wanted.contains(&tokens.code(index)));
    found.unwrap_or_else(|| end_of_block(tokens, from))
}

fn end_of_block(tokens: &Tokens, inside: usize) -> usize {
    let block = tokens.parent(inside);
    block.map_or(tokens.len(), |open| tokens.end_of(open))
}
