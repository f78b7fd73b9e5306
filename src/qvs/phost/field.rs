//! One field of a record, and how its value is written in bytes.

use std::ops::RangeInclusive;

use super::bytes::{long, put, word};
use super::charset::Charset;
use crate::InputType;
use crate::value::Value;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Encoding {
    Word,
    Long,
    /// A word that holds 100 less the value.
    Inverted,
    /// True or false, in a word whose other bits are kept.
    LowestBit,
    Decimal,
    Text(usize),
}

pub struct Field {
    pub name: String,
    pub(super) offset: usize,
    pub(super) encoding: Encoding,
    /// The values, or for a text the lengths, that may be written. `None` if it is only read.
    pub range: Option<RangeInclusive<i64>>,
}

impl Field {
    pub fn value_type(&self) -> InputType {
        match self.encoding {
            Encoding::Word | Encoding::Long | Encoding::Inverted => InputType::Integer,
            Encoding::LowestBit => InputType::Boolean,
            Encoding::Decimal => InputType::Number,
            Encoding::Text(_) => InputType::Text,
        }
    }

    pub fn get(&self, record: &[u8], charset: Charset) -> Value {
        let rest = record.get(self.offset..).unwrap_or_default();
        match self.encoding {
            Encoding::Word => word(rest, 0).into(),
            Encoding::Long => i64::from(long(rest, 0).cast_signed()).into(),
            Encoding::Inverted => (100 - word(rest, 0)).into(),
            Encoding::LowestBit => (word(rest, 0) & 1 == 1).into(),
            Encoding::Decimal => {
                f64::from_le_bytes(rest.first_chunk().copied().unwrap_or_default()).into()
            }
            Encoding::Text(length) => charset
                .decode(rest.get(..length).unwrap_or_default())
                .into(),
        }
    }

    /// Leaves the bytes alone if they already mean this value. Gives `None` if it does not fit
    /// them.
    pub fn set(&self, record: &mut [u8], value: &Value, charset: Charset) -> Option<()> {
        if self.get(record, charset) == *value {
            return Some(());
        }
        let as_word = |number: i64| Some(i16::try_from(number).ok()?.to_le_bytes().to_vec());
        let bytes = match self.encoding {
            Encoding::Word => as_word(value.as_integer()?)?,
            Encoding::Long => i32::try_from(value.as_integer()?)
                .ok()?
                .to_le_bytes()
                .to_vec(),
            Encoding::Inverted => as_word(100i64.checked_sub(value.as_integer()?)?)?,
            Encoding::LowestBit => {
                as_word(word(record, self.offset) & !1 | i64::from(value.as_bool()?))?
            }
            Encoding::Decimal => value.as_number()?.to_le_bytes().to_vec(),
            Encoding::Text(length) => {
                let mut bytes = charset.encode(value.as_text()?)?;
                if bytes.len() > length {
                    return None;
                }
                bytes.resize(length, b' ');
                bytes
            }
        };
        put(record, self.offset, &bytes);
        Some(())
    }
}
