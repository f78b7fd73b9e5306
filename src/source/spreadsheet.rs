//! CSV as spreadsheets save it, in any of their languages.

use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Place, SourceFile};
use crate::value::Value;

const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];

pub struct Spreadsheet {
    /// Without the empty ones.
    pub rows: Vec<Vec<Cell>>,
    separator: u8,
}

pub struct Cell {
    /// Without the spaces around it.
    pub text: String,
    pub place: Place,
}

impl Spreadsheet {
    /// Takes the separator that a `sep=` line names, or else the one whose rows `score` likes best.
    pub fn read(
        file: &Arc<SourceFile>,
        score: impl Fn(&[Vec<Cell>]) -> usize,
    ) -> Result<Self, Diagnostic> {
        let named = file
            .text
            .trim_start_matches('"')
            .strip_prefix("sep=")
            .and_then(|rest| rest.bytes().next());
        let candidates = named
            .as_ref()
            .map_or(&SEPARATORS[..], std::slice::from_ref)
            .iter()
            .rev();
        let best = candidates
            .max_by_key(|separator| score(&split(file, **separator).take(100).collect::<Vec<_>>()));
        let separator = best.copied().unwrap_or(b',');
        let rows: Vec<Vec<Cell>> = split(file, separator).collect();
        // The reader lets a quote that is never closed swallow the rest of the file.
        let swallows = |cell: &&Cell| {
            let rest = cell.place.rest_of_file();
            rest.starts_with('"') && rest.matches('"').count() % 2 == 1
        };
        match rows.last().and_then(|row| row.last()).filter(swallows) {
            Some(cell) => Err(
                Diagnostic::error("catalogue.cell", "this quote is never closed")
                    .at(cell.place.clone()),
            ),
            None => Ok(Self { rows, separator }),
        }
    }

    /// A cell's number, if it is one.
    pub fn number(&self, cell: &Cell) -> Result<Option<Value>, Diagnostic> {
        let text = cell
            .text
            .replace(['\u{2212}', '\u{2013}'], "-")
            .replace(['\u{a0}', '\u{202f}', '\u{2019}', '\''], "");
        let marks: Vec<(usize, &str)> = text.match_indices(['.', ',']).collect();
        let decimal = match marks[..] {
            [] => None,
            [(at, mark)] => {
                let whole = text[..at].trim_start_matches(['-', '+']);
                let may_group = is_group(&text[at + 1..])
                    && (1..=3).contains(&whole.len())
                    && !whole.starts_with('0');
                // Commas separate cells where the point is decimal, and semicolons where the comma is.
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
        let (whole, fraction) =
            decimal.map_or((&text[..], None), |at| (&text[..at], Some(&text[at + 1..])));
        if !whole.split(['.', ',']).skip(1).all(is_group) {
            return Ok(None);
        }
        let plain = fraction
            .into_iter()
            .fold(whole.replace(['.', ','], ""), |whole, fraction| {
                format!("{whole}.{fraction}")
            });
        let float = || {
            plain
                .parse()
                .ok()
                .filter(|number: &f64| number.is_finite())
                .map(Value::Number)
        };
        Ok(plain.parse().map(Value::Integer).ok().or_else(float))
    }
}

fn is_group(digits: &str) -> bool {
    digits.len() == 3 && digits.bytes().all(|digit| digit.is_ascii_digit())
}

fn split(file: &Arc<SourceFile>, separator: u8) -> impl Iterator<Item = Vec<Cell>> {
    let mut reader = csv_core::ReaderBuilder::new().delimiter(separator).build();
    let (bytes, mut at, mut buffer) = (file.text.as_bytes(), 0, vec![0; file.text.len() + 1]);
    let rows = std::iter::from_fn(move || {
        let mut row = Vec::new();
        at += bytes[at..]
            .iter()
            .take_while(|byte| **byte == b'\n')
            .count();
        let (mut start, mut length) = (at, 0);
        loop {
            let (result, read, written) = reader.read_field(&bytes[at..], &mut buffer[length..]);
            (at, length) = (at + read, length + written);
            match result {
                csv_core::ReadFieldResult::InputEmpty => {}
                csv_core::ReadFieldResult::Field { record_end } => {
                    let text = String::from_utf8_lossy(&buffer[..length]).trim().to_owned();
                    row.push(Cell {
                        text,
                        place: file.place(start..at - usize::from(read > 0)),
                    });
                    (start, length) = (at, 0);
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
