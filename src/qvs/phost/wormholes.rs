//! `wormhole.txt`. A wormhole's id is its place among the lines that describe one.

use std::collections::BTreeMap;

use super::charset::Charset;
use super::layout::Table;
use crate::InputType;
use crate::value::Value;

const LEAST_NUMBERS: usize = 6;
const END_OF_FILE: u8 = 0x1a;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// A line, cut where its numbers end.
struct Line<'a> {
    /// `None` for a comment, and for what is no wormhole.
    record: Option<Vec<u8>>,
    whole: &'a [u8],
    /// Any comment after the numbers, and the line's end.
    tail: &'a [u8],
}

impl<'a> Line<'a> {
    fn parse(whole: &'a [u8]) -> Self {
        let end = whole.iter().position(|byte| b"#;\r\n".contains(byte));
        let numbers = whole[..end.unwrap_or(whole.len())].trim_ascii_end();
        Self {
            record: record_of(numbers),
            whole,
            tail: &whole[numbers.len()..],
        }
    }

    fn is_unreadable(&self) -> bool {
        self.record.is_none() && self.tail.len() < self.whole.len()
    }
}

fn record_of(numbers: &[u8]) -> Option<Vec<u8>> {
    let fields = Table::Wormhole.fields();
    let mut words: Vec<&str> = str::from_utf8(numbers).ok()?.split_whitespace().collect();
    if words.len() < LEAST_NUMBERS {
        return None;
    }
    // A waypoint that is left out is the position.
    while words.len() < fields.len() {
        words.push(words[words.len() - LEAST_NUMBERS]);
    }
    let mut record = vec![0; Table::Wormhole.record_size()];
    for (field, word) in fields.iter().zip(words) {
        let value = match field.value_type() {
            InputType::Number => Value::from(word.parse::<f64>().ok().filter(|it| it.is_finite())?),
            _ => Value::from(word.parse::<i64>().ok()?),
        };
        field.set(&mut record, &value, Charset::default())?;
    }
    (Table::Wormhole.number(&record, "mass") != 0).then_some(record)
}

fn numbers_of(record: &[u8]) -> Vec<u8> {
    let fields = Table::Wormhole.fields().iter();
    let numbers: Vec<String> = fields
        .map(|field| field.get(record, Charset::default()).to_string())
        .collect();
    numbers.join(" ").into_bytes()
}

/// What comes before the first line, the lines, and what comes after the last.
fn split(file: &[u8]) -> (&[u8], impl Iterator<Item = Line<'_>>, &[u8]) {
    let text = file.strip_prefix(BYTE_ORDER_MARK).unwrap_or(file);
    let end = text.iter().position(|&byte| byte == END_OF_FILE);
    let (lines, after) = text.split_at(end.unwrap_or(text.len()));
    let goes_on = |byte: &u8, next: &u8| *byte != b'\n' && (*byte != b'\r' || *next == b'\n');
    let lines = lines.chunk_by(goes_on).map(Line::parse);
    (&file[..file.len() - text.len()], lines, after)
}

pub fn read(file: &[u8]) -> BTreeMap<i64, Vec<u8>> {
    let (_, lines, _) = split(file);
    let records = lines.filter_map(|line| line.record);
    (1..=Table::Wormhole.least_count() as i64)
        .zip(records)
        .collect()
}

/// The numbers of the lines that are neither a comment nor a wormhole.
pub fn unreadable_lines(file: &[u8]) -> Vec<usize> {
    let (_, lines, _) = split(file);
    let unreadable = (1..).zip(lines).filter(|(_, line)| line.is_unreadable());
    unreadable.map(|(number, _)| number).collect()
}

/// The file with these wormholes. New ones go at the end, and all other text stays as it is.
pub fn rewrite(file: &[u8], wormholes: &BTreeMap<i64, Vec<u8>>) -> Vec<u8> {
    let (before, lines, after) = split(file);
    let most = Table::Wormhole.least_count() as i64;
    let mut text = Vec::new();
    let mut id = 0;
    for line in lines {
        let Some(old) = line.record.filter(|_| id < most) else {
            text.extend(line.whole);
            continue;
        };
        id += 1;
        match wormholes.get(&id) {
            Some(new) if *new == old => text.extend(line.whole),
            Some(new) => text.extend([&numbers_of(new), line.tail].concat()),
            None if line.tail.trim_ascii().is_empty() => {}
            None => text.extend(line.tail.trim_ascii_start()),
        }
    }
    let ending: &[u8] = if file.contains(&b'\r') {
        b"\r\n"
    } else {
        b"\n"
    };
    for (_, record) in wormholes.range(id + 1..) {
        if text.last().is_some_and(|last| !b"\r\n".contains(last)) {
            text.extend(ending);
        }
        text.extend([&numbers_of(record), ending].concat());
    }
    [before, &text, after].concat()
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::{Table, read, rewrite, unreadable_lines};

    const FILE: &str = "# Ours\r\n 10  20 30 40 -500 2.5 ; north\r\n1 2 3\r\n1 2 3 4 5 6 7 8 9 10";

    #[test]
    fn a_missing_waypoint_is_the_position() {
        let first = &read(FILE.as_bytes())[&1];
        let number = |key| Table::Wormhole.number(first, key);
        assert_eq!(
            ["mass", "start_waypoint_x", "end_waypoint_y"].map(number),
            [-500, 10, 40]
        );
        assert_eq!(unreadable_lines(FILE.as_bytes()), [3]);
    }

    #[rstest]
    fn any_line_end_will_do(#[values("\n", "\r")] ending: &str) {
        assert_eq!(
            read(FILE.replace("\r\n", ending).as_bytes()),
            read(FILE.as_bytes())
        );
    }

    #[rstest]
    #[case::changed(&[(1, 2), (2, 2)], "# Ours\r\n1 2 3 4 5 6.0 7 8 9 10 ; north\r\n1 2 3\r\n1 2 3 4 5 6 7 8 9 10")]
    #[case::removed(&[(2, 2)], "# Ours\r\n; north\r\n1 2 3\r\n1 2 3 4 5 6 7 8 9 10")]
    #[case::added(&[(1, 1), (2, 2), (3, 1)], &format!("{FILE}\r\n10 20 30 40 -500 2.5 10 20 30 40\r\n"))]
    fn other_text_stays(#[case] copies: &[(i64, i64)], #[case] expected: &str) {
        let old = read(FILE.as_bytes());
        let new = copies
            .iter()
            .map(|(id, of)| (*id, old[of].clone()))
            .collect();
        assert_eq!(
            String::from_utf8(rewrite(FILE.as_bytes(), &new)).unwrap(),
            expected
        );
    }
}
