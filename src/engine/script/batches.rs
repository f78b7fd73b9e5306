//! Parsing a script with very many rules in parts. For each variable, Rhai's parser looks through
//! all functions so far.

use rhai::{AST, Engine, Token};

use super::outline::Role;
use super::survey::{Header, ends_operand};
use super::tokens::Tokens;

const RULES_IN_A_BATCH: usize = 100;

/// A point in a script's text.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Cursor {
    /// Lines count from 1.
    line: usize,
    /// The number of characters before the point in its line.
    column: usize,
}

impl Cursor {
    const START: Self = Self { line: 1, column: 0 };

    /// The point after a function's closing brace.
    fn after(function: &Header, tokens: &Tokens) -> Option<Self> {
        let brace = tokens.position(function.tokens.end - 1);
        Some(Self {
            line: brace.line()?,
            column: brace.position()?,
        })
    }

    fn advance(&mut self, character: char) {
        if character == '\n' {
            self.line += 1;
            self.column = 0;
        } else {
            self.column += 1;
        }
    }
}

#[derive(Clone)]
struct Batch {
    text: String,
    end: Cursor,
}

impl Batch {
    /// Adds blanks in place of what other batches hold, so that every token keeps its position.
    fn pad_to(&mut self, to: Cursor) {
        let lines = to.line - self.end.line;
        let spaces = if lines == 0 {
            to.column - self.end.column
        } else {
            to.column
        };
        self.text.push_str(&"\n".repeat(lines));
        self.text.push_str(&" ".repeat(spaces));
    }
}

/// Parses a script in batches and combines them. Returns `None` if the script is small, or has a
/// mistake, which only a parse of the whole reports as it should.
pub fn parse(
    parser: &Engine,
    text: &str,
    tokens: &Tokens,
    functions: &[Header],
    roles: &[Role],
) -> Option<AST> {
    if functions.len() <= RULES_IN_A_BATCH {
        return None;
    }
    let mut batches = split(text, tokens, functions, roles).into_iter();
    let mut whole = parser.compile(batches.next()?.text).ok()?;
    for batch in batches {
        let part = parser.compile(batch.text).ok()?;
        let expected = whole.shared_lib().count().1 + part.shared_lib().count().1;
        // Fewer functions mean that one is defined twice.
        if whole.combine(part).shared_lib().count().1 != expected {
            return None;
        }
    }
    Some(whole)
}

/// Cuts the text after each function. A ledger function that can be parsed alone goes to a later
/// batch, and everything else to the first.
fn split(text: &str, tokens: &Tokens, functions: &[Header], roles: &[Role]) -> Vec<Batch> {
    let batch_of = |index: usize| {
        let stands_alone = index > 0
            && roles.get(index) == Some(&Role::Ledger)
            && functions[index - 1].tokens.end + 1 == functions[index].tokens.start
            && !may_have_closure(&functions[index], tokens);
        if stands_alone {
            1 + index / RULES_IN_A_BATCH
        } else {
            0
        }
    };
    let empty = Batch {
        text: String::new(),
        end: Cursor::START,
    };
    let mut batches = vec![empty; 2 + functions.len() / RULES_IN_A_BATCH];
    let mut characters = text.chars();
    let mut cursor = Cursor::START;
    // The last round takes the text after the last function.
    for index in 0..=functions.len() {
        let end = functions
            .get(index)
            .and_then(|function| Cursor::after(function, tokens));
        let batch = &mut batches[batch_of(index)];
        batch.pad_to(cursor);
        while Some(cursor) != end
            && let Some(character) = characters.next()
        {
            batch.text.push(character);
            cursor.advance(character);
        }
        batch.end = cursor;
    }
    batches
}

/// What a closure captures depends on the functions before it.
fn may_have_closure(function: &Header, tokens: &Tokens) -> bool {
    let opens_one = |index| {
        matches!(tokens.at(index), Token::Pipe | Token::Or) && !ends_operand(tokens.before(index))
    };
    function.tokens.clone().any(opens_one)
}
