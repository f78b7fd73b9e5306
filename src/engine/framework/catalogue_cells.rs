//! From a spreadsheet's cells to values of their columns' types.

use super::input::InputType;
use crate::diagnostic::Diagnostic;
use crate::source::{Cell, DecimalMark, Reading};
use crate::value::Value;

/// How one file writes its values.
pub struct CellReader<'a> {
    /// The texts that stand for an empty cell.
    none: &'a [String],
    declared_mark: Option<DecimalMark>,
    /// The one that goes with the file's separator.
    usual_mark: Option<DecimalMark>,
    /// Those that the file's unmistakable numbers have.
    seen_marks: Vec<DecimalMark>,
}

impl<'a> CellReader<'a> {
    /// `numbers` are all cells of the columns that hold numbers.
    pub fn new<'c>(
        none: &'a [String],
        declared_mark: Option<DecimalMark>,
        usual_mark: Option<DecimalMark>,
        numbers: impl Iterator<Item = &'c Cell>,
    ) -> Self {
        let mut seen_marks = Vec::new();
        for cell in numbers {
            if let Reading::Sure(_, Some(mark)) = Reading::of(&cell.text)
                && !seen_marks.contains(&mark)
            {
                seen_marks.push(mark);
            }
        }
        Self {
            none,
            declared_mark,
            usual_mark,
            seen_marks,
        }
    }

    /// What does not read as the type stays text, for the column to refuse. `doubts` gets warnings.
    pub fn value(
        &self,
        cell: &Cell,
        wanted: InputType,
        doubts: &mut Vec<Diagnostic>,
    ) -> Result<Value, Diagnostic> {
        if cell.text.is_empty() || self.none.contains(&cell.text) {
            return Ok(Value::Null);
        }
        cell.check()?;
        let value = match wanted {
            InputType::Text | InputType::Tags => None,
            InputType::Integer | InputType::Number => self.number(cell, wanted, doubts)?,
            InputType::Boolean => cell.boolean().map(Value::from),
        };
        Ok(value.unwrap_or_else(|| cell.text.as_str().into()))
    }

    fn number(
        &self,
        cell: &Cell,
        wanted: InputType,
        doubts: &mut Vec<Diagnostic>,
    ) -> Result<Option<Value>, Diagnostic> {
        if let Some(mark) = self.declared_mark {
            return Ok(mark.read(&cell.text));
        }
        let mark = match Reading::of(&cell.text) {
            Reading::NoNumber => return Ok(None),
            Reading::Sure(number, _) => return Ok(Some(number)),
            Reading::Ambiguous(mark) => mark,
        };
        let message = format!(
            "`{}` could have a decimal mark or a thousands separator",
            cell.text
        );
        let hint =
            r#"give the catalogue a `decimalMark`, "." or ",", or save no thousands separators"#;
        let is_likely_decimal = wanted == InputType::Number
            && self.usual_mark == Some(mark)
            && self.seen_marks.iter().all(|seen| *seen == mark);
        if !is_likely_decimal {
            return Err(Diagnostic::error("catalogue.cell", message).hint(hint));
        }
        if self.seen_marks.is_empty() {
            let message = format!("{message}, and is read as a decimal");
            doubts.push(
                Diagnostic::warning("catalogue.cell", message)
                    .at(cell.place.clone())
                    .hint(hint),
            );
        }
        Ok(mark.read(&cell.text))
    }
}
