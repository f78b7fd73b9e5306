//! In-game messages, and the commands that players send to add-ons.

use super::charset::{decode_text, encode_text};
use super::game::{Game, PLAYERS, damaged};
use super::layout::{put_word, word};
use crate::diagnostic::Diagnostic;

const TEXTS: &str = "mess.ext";
const POINTERS: &str = "messpnt.ext";
const COLUMNS: usize = 40;
/// With the header, this stays within 17 lines and 600 bytes.
const LINES_PER_MESSAGE: usize = 13;
const CIPHER: u8 = 13;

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

    /// Wraps the paragraphs, and appends them in as many messages as they need.
    pub fn send(&mut self, player: i64, title: &str, paragraphs: &[&str]) {
        let mut page: Vec<String> = Vec::new();
        for paragraph in paragraphs {
            let lines = textwrap::wrap(&paragraph.replace(char::is_control, " "), COLUMNS)
                .into_iter()
                .map(String::from)
                .collect::<Vec<_>>();
            for part in lines.chunks(LINES_PER_MESSAGE) {
                if page.len() + part.len() > LINES_PER_MESSAGE {
                    self.append_message(player, title, &std::mem::take(&mut page));
                }
                page.extend_from_slice(part);
                page.push(String::new());
            }
        }
        self.append_message(player, title, &page);
    }

    fn append_message(&mut self, player: i64, title: &str, lines: &[String]) {
        let count = self.message_count();
        if lines.is_empty() || count == i64::from(i16::MAX) {
            return;
        }
        let text = format!(
            "(-a0000)<<< {title} >>>\r\r{}\r",
            lines.join("\r").trim_end()
        );
        let encode = |character: char| {
            encode_text(character.encode_utf8(&mut [0; 4]))?
                .first()?
                .checked_add(CIPHER)
        };
        let bytes: Vec<u8> = text
            .chars()
            .map(|character| encode(character).unwrap_or(b'?' + CIPHER))
            .collect();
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

    /// Each player's commands to an add-on, as `name: TEXT` or `name TEXT`, without the name.
    pub fn commands(&self, name: &str) -> Vec<(i64, String)> {
        let mut lines = self
            .file("xterncmd.ext")
            .split(|byte| b"\r\n".contains(byte))
            .map(decode_text)
            .peekable();
        // The first line names the turn before. A file left from an earlier one has been obeyed
        // already.
        let turn = lines
            .peek()
            .and_then(|line| line.split_whitespace().next()?.parse::<i64>().ok());
        if turn.is_some_and(|turn| turn != 0 && turn < self.turn() - 1) {
            return Vec::new();
        }
        lines.filter_map(|line| command_to(name, &line)).collect()
    }
}

/// Reads a line such as `3: name TEXT` as a player and a command, if it is for this add-on.
fn command_to(name: &str, line: &str) -> Option<(i64, String)> {
    let (player, text) = line.split_once(':')?;
    let (addressee, command) = text.trim().split_once([':', ' '])?;
    let player = player.trim().parse().ok()?;
    if !PLAYERS.contains(&player) || !addressee.eq_ignore_ascii_case(name) {
        return None;
    }
    Some((player, command.trim_start_matches([':', ' ']).to_owned()))
}
