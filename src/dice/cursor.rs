//! Going through a notation as people write it, and writing it down in one plain spelling.

pub const LARGEST_NUMBER: i64 = 1_000_000;

/// The hyphens and dashes of typeset rule books.
pub const DASHES: std::ops::RangeInclusive<char> = '\u{2010}'..='\u{2015}';

/// Its errors say why the notation cannot be read.
pub struct Cursor<'a> {
    rest: &'a str,
    /// What has been read so far.
    pub notation: String,
    /// Whether it has met a sign that dice rollers read in different ways.
    pub is_ambiguous: bool,
}

/// The character that the grammar has for one that people write.
fn plain(written: char) -> char {
    match written.to_ascii_lowercase() {
        'w' => 'd',
        '×' | '·' => '*',
        '÷' => '/',
        '−' => '-',
        dash if DASHES.contains(&dash) => '-',
        other => other,
    }
}

impl<'a> Cursor<'a> {
    pub fn new(written: &'a str) -> Self {
        Self {
            rest: written,
            notation: String::new(),
            is_ambiguous: false,
        }
    }

    pub fn rest(&self) -> &'a str {
        self.rest.trim()
    }

    /// What follows a word, if that comes next.
    pub fn after(&self, word: &str) -> Option<&'a str> {
        let mut rest = self.rest.trim_start().chars();
        let is_next = word
            .chars()
            .all(|wanted| rest.next().map(plain) == Some(wanted));
        is_next.then(|| rest.as_str().trim_start())
    }

    /// Passes over a word, if it comes next.
    pub fn eat(&mut self, word: &str) -> bool {
        self.eat_as(word, word)
    }

    /// The same for a word that is written down in another spelling.
    pub fn eat_as(&mut self, word: &str, spelling: &str) -> bool {
        let Some(rest) = self.after(word) else {
            return false;
        };
        self.rest = rest;
        self.notation.push_str(spelling);
        true
    }

    pub fn expect(&mut self, word: &str) -> Result<(), String> {
        if self.eat(word) {
            return Ok(());
        }
        Err(self.unexpected(&format!("`{word}`")))
    }

    pub fn number(&mut self) -> Result<Option<i64>, String> {
        let start = self.rest.trim_start();
        let rest = start.trim_start_matches(|c: char| c.is_ascii_digit());
        let digits = &start[..start.len() - rest.len()];
        self.rest = rest;
        self.notation.push_str(digits);
        if digits.is_empty() {
            return Ok(None);
        }
        match digits.parse() {
            Ok(number) if number <= LARGEST_NUMBER => Ok(Some(number)),
            _ => Err(format!("{digits} is larger than {LARGEST_NUMBER}")),
        }
    }

    /// Passes over a label such as `[fire]`, which keeps its spelling.
    pub fn label(&mut self) -> Result<(), String> {
        while self.eat("[") {
            let (label, rest) = self.rest.split_once(']').ok_or("a `[` has no `]`")?;
            self.notation.extend([label.trim(), "]"]);
            self.rest = rest;
        }
        Ok(())
    }

    pub fn unexpected(&self, wanted: &str) -> String {
        match self.rest() {
            "" => format!("{wanted} is missing at the end"),
            rest => format!("expected {wanted} at `{rest}`"),
        }
    }
}
