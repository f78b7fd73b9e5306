//! In-game messages.

use super::bytes::{put_word, word};
use super::charset::Charset;
use super::game::{Game, damaged};
use super::layout::Table;
use crate::diagnostic::Diagnostic;

const TEXTS: &str = "mess.ext";
const POINTERS: &str = "messpnt.ext";
const COLUMNS: usize = 40;
/// With the header, this stays within 17 lines and 600 bytes.
const LINES_PER_MESSAGE: usize = 13;
const CIPHER: u8 = 13;
/// What a header's line leaves for the title.
const TITLE_COLUMNS: usize = COLUMNS - "(-a0000)<<<  >>>".len();

/// A record that a message's header links to, with the letter by which clients know its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link(char, i64);

impl Link {
    /// `None` for a table that clients have no link to.
    pub fn to(table: Table, id: i64) -> Option<Self> {
        let letter = match table {
            Table::Ship => 's',
            Table::Planet => 'p',
            Table::Base => 'd',
            Table::Minefield => 'm',
            Table::IonStorm => 'i',
            Table::Ufo => 'u',
            _ => return None,
        };
        Some(Self(letter, id))
    }
}

/// A paragraph's own lines, with their spaces. Only one that is too long is wrapped.
fn lines_of(paragraph: &str) -> Vec<String> {
    let mut lines = Vec::new();
    for line in paragraph.split('\n') {
        let line = line.trim_end_matches('\r').replace(char::is_control, " ");
        if line.chars().count() <= COLUMNS {
            lines.push(line);
        } else {
            lines.extend(textwrap::wrap(&line, COLUMNS).into_iter().map(String::from));
        }
    }
    lines
}

/// Only PCC2 is known to read a byte that the cipher carries past 255, and it needs that for `ö`
/// and `ü`. The one that would become 0 could end the text.
fn encipher(byte: u8, charset: Charset) -> u8 {
    match (byte.checked_add(CIPHER), charset) {
        (Some(stored), _) => stored,
        (None, Charset::Cp437) => b'?' + CIPHER,
        (None, Charset::Latin1) if char::from(byte) == 'ó' => b'o' + CIPHER,
        (None, Charset::Latin1) => byte.wrapping_add(CIPHER),
    }
}

impl Game {
    fn message_count(&self) -> i64 {
        word(self.file(POINTERS), 0)
    }

    pub(super) fn check_messages(&self) -> Result<(), Diagnostic> {
        let count = self.message_count();
        let size = self.file(POINTERS).len();
        if size > 0 && (count < 0 || size < 2 + 8 * count as usize) {
            return Err(damaged(
                POINTERS,
                format!("it counts {count} messages in {size} bytes"),
            ));
        }
        Ok(())
    }

    /// Appends the paragraphs in as many messages as they need.
    pub fn send(&mut self, player: i64, link: Option<Link>, title: &str, paragraphs: &[&str]) {
        let Link(letter, id) = link.unwrap_or(Link('a', 0));
        let title = title.replace(char::is_control, " ");
        // A minefield's id may have a fifth digit.
        let room = TITLE_COLUMNS - usize::from(id > 9999);
        let header = format!("(-{letter}{id:04})<<< {title:.room$} >>>");
        let cut_title = (title.chars().count() > room).then_some(title.as_str());
        let mut page: Vec<String> = Vec::new();
        for paragraph in cut_title.iter().chain(paragraphs) {
            for part in lines_of(paragraph).chunks(LINES_PER_MESSAGE) {
                if page.len() + part.len() > LINES_PER_MESSAGE {
                    self.append_message(player, &header, &std::mem::take(&mut page));
                }
                page.extend_from_slice(part);
                page.push(String::new());
            }
        }
        self.append_message(player, &header, &page);
    }

    fn append_message(&mut self, player: i64, header: &str, lines: &[String]) {
        let count = self.message_count();
        if lines.is_empty() {
            return;
        }
        if count == i64::from(i16::MAX) {
            self.unsent_messages += 1;
            return;
        }
        let text = format!("{header}\r\r{}\r", lines.join("\r").trim_end());
        let mut bytes = self.charset.encode_lossy(&text);
        for byte in &mut bytes {
            *byte = encipher(*byte, self.charset);
        }
        let position = self.file(TEXTS).len() as u32 + 1;
        let pointers = self.file_mut(POINTERS);
        pointers.resize(2 + 8 * count as usize, 0);
        pointers.extend((player as u16).to_le_bytes());
        pointers.extend(position.to_le_bytes());
        pointers.extend((bytes.len() as u16).to_le_bytes());
        put_word(pointers, 0, count + 1);
        self.file_mut(TEXTS).extend(bytes);
    }

    /// The number of messages, and the bytes of their texts.
    pub fn message_mark(&self) -> [usize; 2] {
        [self.message_count() as usize, self.file(TEXTS).len()]
    }

    /// Drops the messages that came after a mark.
    pub fn truncate_messages(&mut self, mark: [usize; 2]) {
        let [count, bytes] = mark;
        self.file_mut(TEXTS).truncate(bytes);
        self.file_mut(POINTERS)
            .truncate(count.saturating_mul(8).saturating_add(2));
        put_word(self.file_mut(POINTERS), 0, count as i64);
    }
}
