//! Phrases that many messages share.

/// The known name that `name` most likely misspells, if one is close.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_COMPARED: usize = 80;
    if name.len() > LONGEST_COMPARED {
        return None;
    }
    let folded = name.to_lowercase();
    let allowed = (name.chars().count() + 1) / 3;
    let distance = |candidate: &str| match candidate.len().abs_diff(name.len()) {
        // A long name with its last word left off is as good as a slip of one letter.
        extra if name.len() > 2 * extra && candidate.starts_with(name) => 1,
        extra if extra > 2 * allowed => usize::MAX,
        _ => strsim::osa_distance(&folded, &candidate.to_lowercase()),
    };
    let candidates = known
        .into_iter()
        .filter(|candidate| *candidate != name)
        .map(|candidate| (distance(candidate), candidate));
    candidates
        .filter(|(distance, _)| *distance <= allowed)
        .min()
        .map(|(_, candidate)| candidate)
}

/// Names in backticks, cut off after a dozen.
pub fn quoted_list(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const SHOWN: usize = 12;
    let mut names = names.into_iter();
    let shown = names
        .by_ref()
        .take(SHOWN)
        .map(|name| format!("`{}`", name.as_ref()));
    let list = shown.collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => list,
        more => format!("{list} and {more} more"),
    }
}

/// A count and its noun, such as `1 error` or `2 errors`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The text, with its middle left out if it is longer than `most` bytes.
pub fn shortened(text: &str, most: usize) -> String {
    if text.len() <= most {
        return text.to_owned();
    }
    let head = text.floor_char_boundary(most / 2);
    let tail = text.ceil_char_boundary(text.len() - most / 2);
    format!("{} ... {}", &text[..head], &text[tail..])
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case("gaurd", Some("guard"))]
    #[case("HP", Some("hp"))]
    #[case("maxhp", Some("max_hp"))]
    #[case("lantern", None)]
    #[case("x", None)]
    fn suggests_only_close_names(#[case] name: &str, #[case] expected: Option<&str>) {
        assert_eq!(
            super::nearest(name, ["guard", "hp", "max_hp", "y"]),
            expected
        );
    }
}
