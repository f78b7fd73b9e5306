//! CSV as spreadsheets save it, in any of their languages.

use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Place, SourceFile};
use crate::value::Value;

const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];

pub struct Spreadsheet {
    /// Empty rows are left out.
    pub rows: Vec<Vec<Cell>>,
    separator: u8,
}

pub struct Cell {
    /// The spaces around the text are trimmed.
    pub text: String,
    pub place: Place,
}

impl Spreadsheet {
    /// Takes the separator that a `sep=` line names, or else the one whose rows `score` likes best.
    pub fn read(
        file: &Arc<SourceFile>,
        score: impl Fn(&[Vec<Cell>]) -> usize,
    ) -> Result<Self, Diagnostic> {
        let separator = named_separator(&file.text).unwrap_or_else(|| best_separator(file, score));
        let rows: Vec<Vec<Cell>> = split(file, separator).collect();
        // The reader lets a quote that is never closed swallow the rest of the file.
        if let Some(cell) = rows.last().and_then(|row| row.last()) {
            let rest = cell.place.rest_of_file();
            if rest.starts_with('"') && rest.matches('"').count() % 2 == 1 {
                let finding = Diagnostic::error("catalogue.cell", "this quote is never closed");
                return Err(finding.at(cell.place.clone()));
            }
        }
        Ok(Self { rows, separator })
    }

    /// A cell's number, if it is one. Either `.` or `,` may be the decimal mark, and the other may
    /// group thousands.
    pub fn number(&self, cell: &Cell) -> Result<Option<Value>, Diagnostic> {
        let text = cell
            .text
            .replace(['\u{2212}', '\u{2013}'], "-")
            .replace(['\u{a0}', '\u{202f}', '\u{2019}', '\''], "");
        let Some(plain) = without_grouping(&text, self.decimal_mark(&text, cell)?) else {
            return Ok(None);
        };
        if let Ok(integer) = plain.parse() {
            return Ok(Some(Value::Integer(integer)));
        }
        match plain.parse::<f64>() {
            Ok(number) if number.is_finite() => Ok(Some(Value::Number(number))),
            _ => Ok(None),
        }
    }

    /// Where the decimal mark is in a cell's cleaned text. It fails if a lone mark could also group
    /// thousands, as in `1,234`.
    fn decimal_mark(&self, text: &str, cell: &Cell) -> Result<Option<usize>, Diagnostic> {
        let marks: Vec<(usize, &str)> = text.match_indices(['.', ',']).collect();
        let decimal = match marks[..] {
            [] => None,
            [(at, mark)] => {
                let whole = text[..at].trim_start_matches(['-', '+']);
                let may_group = is_group(&text[at + 1..])
                    && (1..=3).contains(&whole.len())
                    && !whole.starts_with('0');
                // Commas separate cells where the point is decimal, and semicolons where the comma
                // is.
                if may_group && ![(b',', "."), (b';', ",")].contains(&(self.separator, mark)) {
                    let message = format!(
                        "`{}` could have a decimal mark or a thousands separator",
                        cell.text
                    );
                    return Err(Diagnostic::error("catalogue.cell", message)
                        .hint("save numbers without thousands separators"));
                }
                Some(at)
            }
            [(_, first), .., (at, last)] => (first != last).then_some(at),
        };
        Ok(decimal)
    }
}

/// The separator that a first line such as `sep=;` names.
fn named_separator(text: &str) -> Option<u8> {
    let rest = text.trim_start_matches('"').strip_prefix("sep=")?;
    rest.bytes().next()
}

/// The separator under which the first rows score highest. Of equal ones, the earliest wins.
fn best_separator(file: &Arc<SourceFile>, score: impl Fn(&[Vec<Cell>]) -> usize) -> u8 {
    let score_of = |separator: &u8| {
        let first_rows: Vec<_> = split(file, *separator).take(100).collect();
        score(&first_rows)
    };
    SEPARATORS
        .into_iter()
        .rev()
        .max_by_key(score_of)
        .unwrap_or(b',')
}

/// A number as Rust reads it, or `None` if its thousands are not in groups of three.
fn without_grouping(text: &str, decimal_mark: Option<usize>) -> Option<String> {
    let whole = &text[..decimal_mark.unwrap_or(text.len())];
    if !whole.split(['.', ',']).skip(1).all(is_group) {
        return None;
    }
    let mut plain = whole.replace(['.', ','], "");
    if let Some(at) = decimal_mark {
        plain.push('.');
        plain.push_str(&text[at + 1..]);
    }
    Some(plain)
}

fn is_group(digits: &str) -> bool {
    digits.len() == 3 && digits.bytes().all(|digit| digit.is_ascii_digit())
}

/// The rows that are not empty. Fields are read one by one, so that each cell knows its place.
fn split(file: &Arc<SourceFile>, separator: u8) -> impl Iterator<Item = Vec<Cell>> {
    let mut reader = csv_core::ReaderBuilder::new().delimiter(separator).build();
    let bytes = file.text.as_bytes();
    let mut at = 0;
    let mut buffer = vec![0; file.text.len() + 1];
    let rows = std::iter::from_fn(move || {
        let mut row = Vec::new();
        at += bytes[at..]
            .iter()
            .take_while(|byte| **byte == b'\n')
            .count();
        let mut start = at;
        let mut length = 0;
        loop {
            let (result, read, written) = reader.read_field(&bytes[at..], &mut buffer[length..]);
            at += read;
            length += written;
            match result {
                csv_core::ReadFieldResult::InputEmpty => {}
                csv_core::ReadFieldResult::Field { record_end } => {
                    let text = String::from_utf8_lossy(&buffer[..length]).trim().to_owned();
                    row.push(Cell {
                        text,
                        place: file.place(start..at - usize::from(read > 0)),
                    });
                    start = at;
                    length = 0;
                    if record_end {
                        return Some(row);
                    }
                }
                csv_core::ReadFieldResult::OutputFull | csv_core::ReadFieldResult::End => {
                    return None;
                }
            }
        }
    });
    rows.filter(|row| row.iter().any(|cell| !cell.text.is_empty()))
}

impl Cell {
    /// Fails on what a spreadsheet leaves where a formula has failed, such as `#REF!` or `#N/A`.
    pub fn check(&self) -> Result<(), Diagnostic> {
        let is_failure = |rest: &str| {
            let is_marked = rest.ends_with(['!', '?']) && !rest.contains(char::is_lowercase);
            is_marked
                || ["N/A", "NV"].contains(&rest)
                || (rest.len() > 2 && rest.bytes().all(|byte| byte == b'#'))
        };
        if self.text.strip_prefix('#').is_some_and(is_failure) {
            return Err(Diagnostic::error(
                "catalogue.cell",
                format!("`{}` is a spreadsheet's error, not a value", self.text),
            ));
        }
        Ok(())
    }

    pub fn boolean(&self) -> Option<bool> {
        match self.text.to_lowercase().as_str() {
            "true" | "yes" | "y" | "wahr" | "ja" | "1" => Some(true),
            "false" | "no" | "n" | "falsch" | "nein" | "0" => Some(false),
            _ => None,
        }
    }
}
