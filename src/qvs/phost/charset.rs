//! The character sets in which names and messages are written. The files do not say which it is.

use oem_cp::code_table::{DECODING_TABLE_CP437, ENCODING_TABLE_CP437};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Charset {
    /// That of DOS clients.
    #[default]
    Cp437,
    /// That of PCC2.
    Latin1,
}

impl Charset {
    /// What messages call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cp437 => "code page 437",
            Self::Latin1 => "Latin-1",
        }
    }

    /// A padded name as text. Control characters become spaces, so that a name cannot start a line.
    pub fn decode(self, bytes: &[u8]) -> String {
        let name = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
        let text = match self {
            Self::Cp437 => oem_cp::decode_string_complete_table(name, &DECODING_TABLE_CP437),
            Self::Latin1 => encoding_rs::mem::decode_latin1(name).into_owned(),
        };
        text.replace(char::is_control, " ").trim_end().to_owned()
    }

    /// `None` if the set lacks one of the characters.
    pub fn encode(self, text: &str) -> Option<Vec<u8>> {
        text.chars().map(|character| self.byte(character)).collect()
    }

    /// For text that is only read: any kind of space is a plain one, and what the set lacks is `?`.
    pub fn encode_lossy(self, text: &str) -> Vec<u8> {
        let byte = |character: char| match character {
            ' '..='~' | '\r' | '\n' => character as u8,
            _ if character.is_whitespace() || character.is_control() => b' ',
            _ => self.byte(character).unwrap_or(b'?'),
        };
        text.chars().map(byte).collect()
    }

    fn byte(self, character: char) -> Option<u8> {
        match self {
            Self::Cp437 => oem_cp::encode_char_checked(character, &ENCODING_TABLE_CP437),
            Self::Latin1 => u8::try_from(character).ok(),
        }
    }
}
