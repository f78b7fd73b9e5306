//! What the rewrite must know before the parser runs: functions, local names and argument counts.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use rhai::Token;

use super::tokens::Tokens;

/// A function's `fn` line.
pub struct Header {
    pub name: String,
    pub parameters: Vec<String>,
    pub is_private: bool,
    /// Its tokens, from its name to its closing brace.
    pub tokens: Range<usize>,
    /// Names that its body binds, which may hide a parameter.
    pub rebound: BTreeSet<String>,
}

#[derive(Default)]
pub struct Survey {
    pub functions: Vec<Header>,
    pub constants: BTreeSet<String>,
    /// By token: whether it is the name of a variable in scope.
    pub is_local: Vec<bool>,
    /// By the index of a `(`: how many arguments follow it.
    arguments: HashMap<usize, usize>,
    /// By the index of an opening bracket: that of the closing one.
    closings: HashMap<usize, usize>,
}

impl Survey {
    pub fn of(tokens: &Tokens) -> Self {
        let survey = Self {
            is_local: vec![false; tokens.len()],
            ..Self::default()
        };
        let mut reader = Reader {
            tokens,
            survey,
            file: Bracket::default(),
            brackets: Vec::new(),
            in_scope: HashMap::new(),
            in_function: false,
        };
        let mut index = 0;
        while index < tokens.len() {
            index = reader.read(index) + 1;
        }
        reader.survey
    }

    /// The number of arguments that the name at this token is called with.
    pub fn arity(&self, name: usize) -> usize {
        self.arguments.get(&(name + 1)).copied().unwrap_or(0)
    }

    /// The token after the arguments that the name at this token is called with.
    pub fn after_call(&self, name: usize) -> Option<usize> {
        Some(self.closings.get(&(name + 1))? + 1)
    }

    /// The index of the function that a token is part of.
    pub fn function_at(&self, token: usize) -> Option<usize> {
        let index = self
            .functions
            .partition_point(|function| function.tokens.start <= token)
            .checked_sub(1)?;
        self.functions[index]
            .tokens
            .contains(&token)
            .then_some(index)
    }
}

/// An open bracket, or the file itself, with the names bound inside it.
#[derive(Default)]
struct Bracket<'a> {
    opening: usize,
    commas: usize,
    bound: Vec<&'a str>,
    /// `let` names, which count from the end of their statement.
    after_statement: Vec<&'a str>,
    /// Names of `fn`, `for` and `catch`, which count in the next block.
    in_next_block: Vec<&'a str>,
    /// A closure's parameters, which count to the end of its expression.
    in_closure: Vec<&'a str>,
}

struct Reader<'a> {
    tokens: &'a Tokens,
    survey: Survey,
    /// The top level, which is around all brackets.
    file: Bracket<'a>,
    /// The open brackets, outermost first.
    brackets: Vec<Bracket<'a>>,
    /// How often each name is bound, by whether that is in a function. The two are counted apart,
    /// because a function cannot see the top level's variables.
    in_scope: HashMap<(bool, &'a str), usize>,
    in_function: bool,
}

impl<'a> Reader<'a> {
    /// Reads what starts at a token, and gives the last token that it used.
    fn read(&mut self, index: usize) -> usize {
        let tokens = self.tokens;
        if tokens.is_member(index)
            || (tokens.word(index).is_some() && *tokens.at(index + 1) == Token::Colon)
        {
            return index;
        }
        match tokens.at(index) {
            Token::Fn if self.brackets.is_empty() => return self.header(index),
            token @ (Token::Let | Token::Const) => {
                let (names, last) = self.names(index);
                if *token == Token::Const
                    && self.brackets.is_empty()
                    && let Some(name) = names.first()
                {
                    self.survey.constants.insert((*name).to_owned());
                }
                self.innermost().after_statement.extend(names);
                return last;
            }
            Token::For | Token::Catch => {
                let (names, last) = self.names(index);
                self.innermost().in_next_block = names;
                return last;
            }
            Token::Pipe if !ends_operand(tokens.before(index)) => {
                let (names, last) = self.names(index);
                self.bind(&names);
                self.innermost().in_closure.extend(names);
                return last + usize::from(*tokens.at(last + 1) == Token::Pipe);
            }
            Token::LeftBrace
            | Token::LeftParen
            | Token::LeftBracket
            | Token::QuestionBracket
            | Token::MapStart => self.open(index),
            Token::RightBrace | Token::RightParen | Token::RightBracket => self.close(index),
            Token::Comma | Token::SemiColon => self.end_expression(index),
            Token::Identifier(name) => {
                self.survey.is_local[index] = self
                    .in_scope
                    .get(&(self.in_function, name.as_str()))
                    .is_some_and(|count| *count > 0);
            }
            _ => {}
        }
        index
    }

    fn header(&mut self, keyword: usize) -> usize {
        let tokens = self.tokens;
        // A method of one type is written `fn Type.name()`.
        let name = if *tokens.at(keyword + 2) == Token::Period {
            keyword + 3
        } else {
            keyword + 1
        };
        self.in_function = false;
        let (parameters, last) = self.names(name);
        self.in_function = true;
        self.survey.functions.push(Header {
            name: tokens.word(name).unwrap_or_default().to_owned(),
            parameters: parameters.iter().map(ToString::to_string).collect(),
            is_private: *tokens.before(keyword) == Token::Private,
            tokens: name..tokens.len(),
            rebound: BTreeSet::new(),
        });
        self.innermost().in_next_block = parameters;
        last
    }

    /// The names that are bound after a token, with or without brackets, and their last token.
    fn names(&mut self, after: usize) -> (Vec<&'a str>, usize) {
        let mut names = Vec::new();
        let bracketed = *self.tokens.at(after + 1) == Token::LeftParen;
        let mut last = after + usize::from(bracketed);
        while let Some(name) = self.tokens.identifier(last + 1) {
            names.push(name);
            last += 1;
            self.survey.is_local[last] = true;
            if *self.tokens.at(last + 1) != Token::Comma {
                break;
            }
            last += 1;
        }
        if self.in_function
            && let Some(function) = self.survey.functions.last_mut()
        {
            function
                .rebound
                .extend(names.iter().map(ToString::to_string));
        }
        if bracketed && *self.tokens.at(last + 1) == Token::RightParen {
            last += 1;
        }
        (names, last)
    }

    fn open(&mut self, opening: usize) {
        let is_block = *self.tokens.at(opening) == Token::LeftBrace;
        let bound = if is_block {
            std::mem::take(&mut self.innermost().in_next_block)
        } else {
            Vec::new()
        };
        self.bind(&bound);
        self.brackets.push(Bracket {
            opening,
            bound,
            ..Bracket::default()
        });
    }

    fn close(&mut self, closing: usize) {
        let Some(bracket) = self.brackets.pop() else {
            return;
        };
        self.unbind(&bracket.bound);
        self.unbind(&bracket.in_closure);
        self.survey.closings.insert(bracket.opening, closing);
        let has_last_argument =
            !matches!(self.tokens.before(closing), Token::Comma | Token::LeftParen);
        self.survey.arguments.insert(
            bracket.opening,
            bracket.commas + usize::from(has_last_argument),
        );
        if self.in_function
            && self.brackets.is_empty()
            && let Some(function) = self.survey.functions.last_mut()
        {
            function.tokens.end = closing + 1;
            self.in_function = false;
        }
    }

    /// A `,` or `;` ends the scope of a closure's parameters, and a `;` begins that of `let` names.
    fn end_expression(&mut self, index: usize) {
        let ended = std::mem::take(&mut self.innermost().in_closure);
        self.unbind(&ended);
        if *self.tokens.at(index) == Token::SemiColon {
            let begun = std::mem::take(&mut self.innermost().after_statement);
            self.bind(&begun);
            self.innermost().bound.extend(begun);
        } else {
            self.innermost().commas += 1;
        }
    }

    fn innermost(&mut self) -> &mut Bracket<'a> {
        self.brackets.last_mut().unwrap_or(&mut self.file)
    }

    fn bind(&mut self, names: &[&'a str]) {
        for name in names {
            *self.in_scope.entry((self.in_function, name)).or_default() += 1;
        }
    }

    fn unbind(&mut self, names: &[&'a str]) {
        for name in names {
            if let Some(count) = self.in_scope.get_mut(&(self.in_function, *name)) {
                *count = count.saturating_sub(1);
            }
        }
    }
}

/// After an operand, `|` is the bitwise operator and starts no closure.
pub fn ends_operand(token: &Token) -> bool {
    use Token::{Identifier, IntegerConstant, RightBracket, RightParen};
    matches!(
        token,
        Identifier(_) | IntegerConstant(_) | RightParen | RightBracket | Token::True | Token::False
    )
}
