//! CSV as spreadsheets save it, in any of their languages.

use std::ops::Range;
use std::sync::Arc;

use super::numbers::DecimalMark;
use crate::diagnostic::{Diagnostic, Findings, Place, SourceFile};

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
    /// Where it is in the file, with any quotes.
    span: Range<usize>,
    file: Arc<SourceFile>,
}

impl Spreadsheet {
    /// Takes the separator that a `sep=` line names, or else the one whose rows `score` likes best.
    pub fn read(
        file: &Arc<SourceFile>,
        score: impl Fn(&mut dyn Iterator<Item = Vec<Cell>>) -> usize,
        full_score: usize,
        findings: &mut Findings,
    ) -> Option<Self> {
        let separator =
            named_separator(&file.text).unwrap_or_else(|| best_separator(file, score, full_score));
        let sheet = Self {
            rows: split(file, separator).collect(),
            separator,
        };
        for row in &sheet.rows {
            for (column, cell) in row.iter().enumerate() {
                let written = cell.written();
                // After a quote that spans lines wrongly, no later cell can be trusted.
                if written.contains('\n') {
                    findings.keep(
                        check_quotes(written).map_err(|finding| finding.at(cell.place.clone())),
                    )?;
                }
                let doubt = sheet.doubt(written, column, row.len());
                findings.extend(doubt.map(|message| {
                    Diagnostic::warning("catalogue.cell", message).at(cell.place.clone())
                }));
            }
        }
        Some(sheet)
    }

    /// Commas separate cells where the point is decimal, and semicolons where the comma is.
    pub fn usual_decimal_mark(&self) -> Option<DecimalMark> {
        match self.separator {
            b',' => Some(DecimalMark::Point),
            b';' => Some(DecimalMark::Comma),
            _ => None,
        }
    }

    /// Why a cell that is well formed is probably not what its author meant.
    fn doubt(&self, written: &str, column: usize, width: usize) -> Option<&'static str> {
        let is_inches = |before: &str| before.ends_with(|last: char| last.is_numeric());
        if written.starts_with('"') {
            return self.holds_rows(written, column, width).then_some(
                "this cell holds lines that look like rows, so a closing quote may be missing",
            );
        }
        if written
            .strip_suffix('"')
            .is_some_and(|before| !before.contains('"') && !is_inches(before))
        {
            return Some("this cell ends in a quote that nothing opens");
        }
        let is_open = written
            .strip_prefix(['“', '„'])
            .is_some_and(|rest| !rest.contains(['”', '“']));
        is_open.then_some(
            "only straight quotes hold a cell together, so this one ends at the separator",
        )
    }

    /// Whether a quoted cell's later lines have just the separators that they would have as rows.
    fn holds_rows(&self, written: &str, column: usize, width: usize) -> bool {
        let separator = char::from(self.separator);
        let lines: Vec<&str> = written.lines().skip(1).collect();
        let Some((last, middle)) = lines.split_last() else {
            return false;
        };
        let is_prose = last.contains(&format!("{separator} "));
        column > 0
            && !is_prose
            && last.matches(separator).count() == column
            && middle
                .iter()
                .all(|line| line.matches(separator).count() + 1 >= width)
    }
}

/// A cell that starts with a quote must end with the one that closes it.
fn check_quotes(written: &str) -> Result<(), Diagnostic> {
    let Some(inside) = written.strip_prefix('"') else {
        return Ok(());
    };
    let message = match inside.replace("\"\"", "").split_once('"') {
        Some((_, "")) => return Ok(()),
        Some(_) if written.contains('\n') => {
            "this quote is not closed, so it swallows the rows up to the next one"
        }
        Some(_) => "this cell goes on after its closing quote",
        None => "this quote is never closed",
    };
    Err(Diagnostic::error("catalogue.cell", message)
        .hint(r#"put the whole cell in quotes, and write each quote in it twice: "a ""big"" axe""#))
}

/// The separator that a first line such as `sep=;` names.
fn named_separator(text: &str) -> Option<u8> {
    let rest = text.trim_start_matches('"').strip_prefix("sep=")?;
    rest.bytes().next()
}

/// The separator under which the first rows score highest. Of equal ones, the earliest wins.
fn best_separator(
    file: &Arc<SourceFile>,
    score: impl Fn(&mut dyn Iterator<Item = Vec<Cell>>) -> usize,
    full_score: usize,
) -> u8 {
    let (mut best, mut highest) = (b',', 0);
    for separator in SEPARATORS {
        let reached = score(&mut split(file, separator));
        if reached > highest {
            (best, highest) = (separator, reached);
        }
        if reached >= full_score {
            break;
        }
    }
    best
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
            if at == start {
                // The reader only takes a quote as one at the very start of a cell.
                let spaces = bytes[at..].iter().take_while(|byte| **byte == b' ').count();
                if separator != b' ' && bytes.get(at + spaces) == Some(&b'"') {
                    at += spaces;
                    start = at;
                }
            }
            let (result, read, written) = reader.read_field(&bytes[at..], &mut buffer[length..]);
            at += read;
            length += written;
            match result {
                csv_core::ReadFieldResult::InputEmpty => {}
                csv_core::ReadFieldResult::Field { record_end } => {
                    let text = String::from_utf8_lossy(&buffer[..length]).trim().to_owned();
                    let span = start..at - usize::from(read > 0);
                    row.push(Cell {
                        text,
                        place: file.place(span.clone()),
                        span,
                        file: file.clone(),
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
    fn written(&self) -> &str {
        self.file.text[self.span.clone()].trim()
    }

    /// Fails on a quote that is out of place, and on what a spreadsheet leaves where a formula has
    /// failed, such as `#REF!` or `#N/A`.
    pub fn check(&self) -> Result<(), Diagnostic> {
        check_quotes(self.written())?;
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
