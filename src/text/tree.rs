//! A parsed template. Offsets are bytes of its file.

pub type Sequence = Vec<Node>;

pub enum Node {
    /// Starts anew at each line break and after each escape, so that offsets in it are right.
    Text {
        text: String,
        offset: usize,
    },
    /// A dropped line break, before the character at this offset. Only the warnings care.
    Break(usize),
    Choice {
        snippets: Vec<Sequence>,
        offset: usize,
    },
    Placeholder(Name),
    Distinction {
        name: Name,
        is_plural: bool,
        cases: Vec<(Key, Sequence)>,
        other: Sequence,
    },
    /// `#` in a `plural`.
    Number,
}

/// The name in a pair of braces.
pub struct Name {
    pub text: String,
    /// From the opening brace to the name's end.
    pub span: std::ops::Range<usize>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Key {
    Word(String),
    Exactly(i64),
    One,
    Other,
}

/// The body that a value takes. `number` is given for a `plural`.
pub fn case_for<'a>(
    cases: &'a [(Key, Sequence)],
    other: &'a Sequence,
    text: &str,
    number: Option<i64>,
) -> &'a Sequence {
    let find = |is_wanted: &dyn Fn(&Key) -> bool| {
        cases
            .iter()
            .find(|(key, _)| is_wanted(key))
            .map(|(_, body)| body)
    };
    let case = match number {
        Some(number) => find(&|key| *key == Key::Exactly(number))
            .or_else(|| find(&|key| *key == Key::One && number == 1)),
        None => find(&|key| matches!(key, Key::Word(word) if word == text)),
    };
    case.unwrap_or(other)
}

/// Digits with an optional minus, and nothing else.
pub fn as_number(text: &str) -> Option<i64> {
    text.parse().ok().filter(|_| !text.starts_with('+'))
}
