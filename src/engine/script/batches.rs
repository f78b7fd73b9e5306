//! Parsing a script with very many rules in parts. For each variable, Rhai's parser looks through all functions so far.

use rhai::{AST, Engine, Token};

use super::outline::Role;
use super::survey::{Header, ends_operand};
use super::tokens::Tokens;

const RULES_IN_A_BATCH: usize = 100;

/// A line from 1, and the number of characters before it in that line.
type Cursor = (usize, usize);

/// `None` if the script is small or has a mistake, which only a parse of the whole reports as it should.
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
    let mut batches = vec![(String::new(), (1, 0)); 2 + functions.len() / RULES_IN_A_BATCH];
    let (mut characters, mut cursor) = (text.chars(), (1, 0));
    for index in 0..=functions.len() {
        let brace = functions
            .get(index)
            .map(|function| tokens.position(function.tokens.end - 1));
        let end = brace.and_then(|brace| brace.line().zip(brace.position()));
        let (batch, reached) = &mut batches[batch_of(index)];
        pad(batch, *reached, cursor);
        while Some(cursor) != end
            && let Some(character) = characters.next()
        {
            batch.push(character);
            cursor = if character == '\n' {
                (cursor.0 + 1, 0)
            } else {
                (cursor.0, cursor.1 + 1)
            };
        }
        *reached = cursor;
    }
    let mut parts = batches
        .into_iter()
        .map(|(batch, _)| parser.compile(batch).ok());
    let mut whole = parts.next()??;
    for part in parts {
        let part = part?;
        let expected = whole.shared_lib().count().1 + part.shared_lib().count().1;
        // Fewer functions mean that one is defined twice.
        if whole.combine(part).shared_lib().count().1 != expected {
            return None;
        }
    }
    Some(whole)
}

/// What a closure captures depends on the functions before it.
fn may_have_closure(function: &Header, tokens: &Tokens) -> bool {
    let opens_one = |index| {
        matches!(tokens.at(index), Token::Pipe | Token::Or) && !ends_operand(tokens.before(index))
    };
    function.tokens.clone().any(opens_one)
}

/// Blanks in place of what other batches hold keep every token at its position.
fn pad(batch: &mut String, from: Cursor, to: Cursor) {
    batch.push_str(&"\n".repeat(to.0 - from.0));
    batch.push_str(&" ".repeat(if to.0 == from.0 { to.1 - from.1 } else { to.1 }));
}
