//! The records of `utilN.ext`, which PHost passes on to a player's client.

use super::game::{Game, HOST_COMMANDS, UTIL_FILES};

/// What a record can hold after its type and size.
const MOST_RECORD_BYTES: usize = 32 * 1024 - 4;
const FILE: u16 = 34;
const FILE_PART: u16 = 59;
const NAME_BYTES: usize = 12;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UtilRecord {
    kind: u16,
    data: Vec<u8>,
}

impl UtilRecord {
    pub fn new(kind: u16) -> Self {
        Self {
            kind,
            data: Vec::new(),
        }
    }

    pub fn size(&self) -> usize {
        self.data.len()
    }

    pub fn word(&mut self, value: i64) {
        self.data.extend((value as i16).to_le_bytes());
    }

    pub fn long(&mut self, value: i64) {
        self.data.extend((value as i32).to_le_bytes());
    }

    /// Fills `length` bytes with the text and with spaces.
    pub fn text(&mut self, text: &[u8], length: usize) {
        let padded = text.iter().copied().chain(std::iter::repeat(b' '));
        self.data.extend(padded.take(length));
    }

    /// The records that send a text file. One that is too long for a single record goes in parts,
    /// which only newer clients read.
    pub fn text_file(name: &str, text: &[u8]) -> Vec<Self> {
        const IS_TEXT: u8 = 1;
        const NOT_FIRST: u8 = 2;
        const NOT_LAST: u8 = 4;
        let contents = with_dos_line_ends(text);
        if NAME_BYTES + 1 + contents.len() <= MOST_RECORD_BYTES {
            let mut record = Self::new(FILE);
            record.text(name.as_bytes(), NAME_BYTES);
            record.data.push(IS_TEXT);
            record.data.extend(contents);
            return vec![record];
        }
        let parts: Vec<&[u8]> = contents
            .chunks(MOST_RECORD_BYTES - 2 - NAME_BYTES)
            .collect();
        let mut records = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            let mut flags = IS_TEXT;
            if index > 0 {
                flags |= NOT_FIRST;
            }
            if index + 1 < parts.len() {
                flags |= NOT_LAST;
            }
            let data = [&[flags, name.len() as u8], name.as_bytes(), part].concat();
            records.push(Self {
                kind: FILE_PART,
                data,
            });
        }
        records
    }
}

fn with_dos_line_ends(text: &[u8]) -> Vec<u8> {
    let mut converted = Vec::with_capacity(text.len());
    for &byte in text {
        if byte == b'\n' && converted.last() != Some(&b'\r') {
            converted.push(b'\r');
        }
        converted.push(byte);
    }
    converted
}

/// Whether DOS could have a file of this name: up to 8 characters, and up to 3 after a dot.
pub fn is_short_file_name(name: &str) -> bool {
    let (stem, extension) = name.split_once('.').unwrap_or((name, "-"));
    let fits = |part: &str, most: usize| {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
        (1..=most).contains(&part.len()) && part.bytes().all(is_plain)
    };
    fits(stem, 8) && fits(extension, 3)
}

impl Game {
    pub fn append_util(&mut self, player: i64, record: &UtilRecord) {
        let file = self.file_mut(UTIL_FILES[player as usize - 1]);
        file.extend(record.kind.to_le_bytes());
        file.extend((record.data.len() as u16).to_le_bytes());
        file.extend(&record.data);
    }

    /// Beside the messages, these are the files that add-ons only append to and PHost then deletes.
    pub fn outboxes() -> impl Iterator<Item = &'static str> {
        UTIL_FILES.into_iter().chain([HOST_COMMANDS])
    }
}
