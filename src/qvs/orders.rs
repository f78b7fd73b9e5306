//! Players' swap priorities, from their `plypri` lists and from in-game commands.

use std::collections::BTreeMap;

use super::storage::state::DEFAULT_PRIORITY;

/// A list gets this ending once it has been applied.
pub const USED: &str = ".used";
const HEADINGS: [&str; 3] = ["pri", "uap", "id"];
const END_OF_FILE: char = '\x1a';

/// The player whose list a file is: `plypri03.lst`, `plypri3.lst` or `PLYPRI03.LST`.
pub fn list_owner(name: &str) -> Option<i64> {
    let digits = name
        .to_lowercase()
        .strip_prefix("plypri")?
        .strip_suffix(".lst")?
        .to_owned();
    digits.parse().ok().filter(|player| {
        super::phost::PLAYERS.contains(player) && digits.bytes().all(|byte| byte.is_ascii_digit())
    })
}

/// Only the start of each line matters, and that is ASCII, so any encoding will do.
pub fn list_text(bytes: &[u8]) -> String {
    const MOST_BYTES: usize = 1 << 20;
    let text = encoding_rs::UTF_8
        .decode(&bytes[..bytes.len().min(MOST_BYTES)])
        .0;
    text.split(END_OF_FILE)
        .next()
        .unwrap_or_default()
        .replace('\0', "")
        .replace("\r\n", "\n")
        .replace('\r', "\n")
}

/// The line of a list that the command `pri PRI UAP ID` stands for. Any other command makes a bad line.
pub fn from_command(command: &str) -> String {
    match command.split_once(char::is_whitespace) {
        Some((verb, line)) if verb.eq_ignore_ascii_case("pri") => line.to_owned(),
        _ => format!("qvs: {command}"),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Order {
    pub priority: i64,
    pub recycle: bool,
}

/// A line that was skipped.
#[derive(Debug, PartialEq, Eq)]
pub struct BadLine {
    pub number: usize,
    pub text: String,
    /// `form`, `priority`, `action` or `ship`.
    pub reason: &'static str,
}

/// `current` gives the order of one of the player's own ships.
pub fn parse(
    text: &str,
    highest: i64,
    current: impl Fn(i64) -> Option<Order>,
) -> (BTreeMap<i64, Order>, Vec<BadLine>) {
    let (mut table, mut csv, mut bad) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
    let mut columns = Some([0, 1, 2]);
    // A heading after some lines starts the second table, however its cells are separated.
    let mut is_past_table = false;
    for (index, line) in text.lines().enumerate() {
        let is_separator = |c: char| c.is_whitespace() || ",;|\"'".contains(c);
        let words: Vec<&str> = line
            .split(is_separator)
            .filter(|word| !word.is_empty())
            .collect();
        if is_remark(&words) {
            continue;
        }
        let named = HEADINGS.map(|heading| {
            words
                .iter()
                .position(|word| word.eq_ignore_ascii_case(heading))
        });
        is_past_table |=
            named[0].is_some() && !table.is_empty() && order(&words, [0, 1, 2], highest).is_err();
        if let ([Some(priority), Some(action), Some(id)], Err("form")) =
            (named, order(&words, [0, 1, 2], highest))
        {
            // Past the third column, a name with a space would shift the count.
            columns =
                Some([priority, action, id]).filter(|found| found.iter().all(|&column| column < 3));
            continue;
        }
        if named[0] == Some(0) {
            continue;
        }
        let first = line.trim_start().split([' ', '\t']).next();
        let is_csv = is_past_table || first.is_some_and(|first| first.contains([',', ';', '|']));
        match columns
            .ok_or("form")
            .and_then(|columns| order(&words, columns, highest))
            .and_then(|(id, order)| current(id).map(|_| (id, order)).ok_or("ship"))
        {
            Ok((id, order)) => _ = if is_csv { &mut csv } else { &mut table }.insert(id, order),
            Err(reason) => bad.push(BadLine {
                number: index + 1,
                text: line.trim().chars().take(40).collect(),
                reason,
            }),
        }
    }
    // An edited `swppri` list has each ship twice, and the player has changed only one of the lines.
    for (id, order) in table {
        if current(id) != Some(order) || !csv.contains_key(&id) {
            csv.insert(id, order);
        }
    }
    (csv, bad)
}

/// A spreadsheet's error value, such as `#REF!`, starts like a comment but stands for a lost priority.
fn is_remark(words: &[&str]) -> bool {
    match words {
        [] => true,
        [first, "s" | "r" | "S" | "R", ..] if first.starts_with('#') => {
            !first[1..].starts_with(char::is_alphabetic)
        }
        [first, ..] => ["--", "#", "sep="]
            .iter()
            .any(|start| first.starts_with(start)),
    }
}

fn order(words: &[&str], columns: [usize; 3], highest: i64) -> Result<(i64, Order), &'static str> {
    let number = |word: &str| {
        word.replace('−', "-")
            .parse()
            .ok()
            .and_then(crate::value::whole)
    };
    let [Some(priority), Some(action), Some(id)] = columns.map(|column| words.get(column)) else {
        return Err("form");
    };
    let (priority, id) = number(priority).zip(number(id)).ok_or("form")?;
    if priority != DEFAULT_PRIORITY && !(1..=highest).contains(&priority) {
        return Err("priority");
    }
    let recycle = ["s", "r"]
        .iter()
        .position(|known| known.eq_ignore_ascii_case(action))
        .ok_or("action")?
        == 1;
    Ok((id, Order { priority, recycle }))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    const UNSET: Order = Order {
        priority: -1,
        recycle: false,
    };

    fn read(bytes: &[u8]) -> (Vec<(i64, i64, bool)>, Vec<&'static str>) {
        let (orders, bad) = parse(&list_text(bytes), 500, |id| (id == 7).then_some(UNSET));
        (
            orders
                .into_iter()
                .map(|(id, order)| (id, order.priority, order.recycle))
                .collect(),
            bad.iter().map(|line| line.reason).collect(),
        )
    }

    #[rstest]
    #[case(b"20 r 7")]
    #[case(b"020\tR\t7 HULL N\x84me, the 2nd 111\r\n-----\r\nPRI UAP ID\r\n\x1a9 s 7")]
    #[case(b"\xef\xbb\xbfsep=;\n\"PRI\";\"UAP\"\n;;\n\"20\";\"r\";\"7\";x")]
    #[case(b"\xff\xfe2\x000\x00,\x00r\x00,\x007\x00")]
    #[case(b"20.0,r,7.0")]
    #[case(b"ID,UAP,PRI,Name\n7,r,20,x")]
    #[case(b"# Mine\n20 r 7 PRI UAP ID\n#30 s 7")]
    #[case(b"5 s 7\r20 r 7")]
    #[case(b"20 r 7\n-1,s,7")]
    #[case(b"-01 s 7\n20,r,7")]
    #[case(b"20 r 7\nPRI UAP ID\n\nPRI\tUAP\tID\n-1\ts\t7")]
    #[case(b"-01 s 7\nPRI\tUAP\tID\n20\tr\t7")]
    #[case(b"20 r 7\nPRI UAP ID\n-1 s 7")]
    #[case(b"20 r 7\n-1|s|7")]
    fn reads_lists_as_people_save_them(#[case] bytes: &[u8]) {
        assert_eq!(read(bytes), (vec![(7, 20, true)], vec![]));
    }

    #[rstest]
    #[case(b"#REF!,r,7")]
    #[case(b"ID,UAP,Name,PRI\n20,r,7,30")]
    fn never_guesses_a_priority(#[case] bytes: &[u8]) {
        assert_eq!(read(bytes), (vec![], vec!["form"]));
    }

    #[test]
    fn skips_bad_lines() {
        let (orders, bad) = read(b"0 s 7\n501 s 7\n1.5 s 7\n5 x 7\n5 s\n5 s 8\n500 s 7");
        assert_eq!(
            (orders, bad),
            (
                vec![(7, 500, false)],
                vec!["priority", "priority", "form", "action", "form", "ship"]
            )
        );
    }
}
