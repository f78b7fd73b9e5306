//! A script as tokens, read by Rhai's own lexer.

use std::sync::Arc;

use rhai::{Engine, Position, Token};

use crate::diagnostic::{Diagnostic, Place, SourceFile};

/// Rhai's positions stop counting here.
const LAST_POSITION: usize = u16::MAX as usize;

pub struct Tokens(Vec<(Token, Position)>);

impl Tokens {
    /// Reads up to the first lexical error, which the parser will report.
    pub fn read(file: &Arc<SourceFile>) -> Result<Self, Diagnostic> {
        let engine = Engine::new_raw();
        let texts = [file.text.as_str()];
        let (lexer, control) = engine.lex(&texts);
        let mut tokens: Vec<(Token, Position)> = Vec::new();
        let mut brace_ends_interpolation = Vec::new();
        for (token, position) in lexer {
            match token {
                Token::EOF | Token::LexError(_) => break,
                Token::LeftBrace | Token::MapStart => {
                    brace_ends_interpolation.push(matches!(
                        tokens.last(),
                        Some((Token::InterpolatedString(_), _))
                    ));
                }
                // The parser tells the lexer where `${...}` ends, so this must too.
                Token::RightBrace => {
                    control.borrow_mut().is_within_text =
                        brace_ends_interpolation.pop() == Some(true)
                }
                _ => {}
            }
            if position.line() == Some(LAST_POSITION) || position.position() == Some(LAST_POSITION)
            {
                let message = format!(
                    "a script's lines and columns are limited to {}",
                    LAST_POSITION - 1
                );
                return Err(Diagnostic::error("limit.file-size", message).at(place(file, position)));
            }
            tokens.push((token, position));
        }
        Ok(Self(tokens))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn at(&self, index: usize) -> &Token {
        self.0.get(index).map_or(&Token::EOF, |(token, _)| token)
    }

    pub fn before(&self, index: usize) -> &Token {
        index
            .checked_sub(1)
            .map_or(&Token::EOF, |previous| self.at(previous))
    }

    pub fn position(&self, index: usize) -> Position {
        self.0
            .get(index)
            .or(self.0.last())
            .map_or(Position::START, |(_, position)| *position)
    }

    pub fn identifier(&self, index: usize) -> Option<&str> {
        if let Token::Identifier(name) = self.at(index) {
            Some(name)
        } else {
            None
        }
    }

    /// An identifier, a keyword or a reserved word.
    pub fn word(&self, index: usize) -> Option<&str> {
        match self.at(index) {
            Token::Identifier(name) => Some(name),
            Token::Reserved(name) => {
                Some(name.as_str()).filter(|name| rhai::is_valid_identifier(name))
            }
            token if token.is_literal() => {
                Some(token.literal_syntax()).filter(|name| rhai::is_valid_identifier(name))
            }
            _ => None,
        }
    }

    /// Whether the token follows a `.`, and so names a property or a method.
    pub fn is_member(&self, index: usize) -> bool {
        matches!(self.before(index), Token::Period | Token::Elvis)
    }

    /// Whether an argument list follows the token.
    pub fn is_called(&self, index: usize) -> bool {
        matches!(self.at(index + 1), Token::LeftParen | Token::Unit)
    }
}

pub fn place(file: &Arc<SourceFile>, position: Position) -> Place {
    file.word_at(
        position.line().unwrap_or(1),
        position.position().unwrap_or(1),
    )
}
