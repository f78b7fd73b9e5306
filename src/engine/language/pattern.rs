//! A sentence with gaps, such as `{name} cannot rise above {most}`.

/// `{{` and `}}` are the braces themselves.
#[derive(Clone)]
pub struct Pattern {
    /// The text before the first gap.
    start: String,
    /// The name of each gap, and the text after it.
    gaps: Vec<(String, String)>,
}

impl Pattern {
    /// A brace that opens or closes no gap is text.
    pub fn parse(mut written: &str) -> Self {
        let mut pattern = Self {
            start: String::new(),
            gaps: Vec::new(),
        };
        while let Some(first) = written.chars().next() {
            let mut length = first.len_utf8();
            if written.starts_with("{{") || written.starts_with("}}") {
                length = 2;
            } else if let Some(name) = gap_at(written) {
                pattern.gaps.push((name.to_owned(), String::new()));
                written = &written[name.len() + 2..];
                continue;
            }
            let text = pattern
                .gaps
                .last_mut()
                .map_or(&mut pattern.start, |(_, text)| text);
            text.push(first);
            written = &written[length..];
        }
        pattern
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.gaps.iter().map(|(name, _)| name.as_str())
    }

    /// The length of its own text. Of two patterns that fit, the longer is the one that was meant.
    pub fn weight(&self) -> usize {
        self.start.len() + self.gaps.iter().map(|(_, text)| text.len()).sum::<usize>()
    }

    /// What stands in each gap, if the sentence fits. Each gap but the last is as short as it can be.
    pub fn read<'s>(&self, sentence: &'s str) -> Option<Vec<(&str, &'s str)>> {
        let mut rest = sentence.strip_prefix(&self.start)?;
        let Some(((last, end), others)) = self.gaps.split_last() else {
            return rest.is_empty().then(Vec::new);
        };
        rest = rest.strip_suffix(end)?;
        let mut values = Vec::new();
        for (name, text) in others {
            let (value, after) = rest.split_once(text)?;
            values.push((name.as_str(), value));
            rest = after;
        }
        values.push((last, rest));
        Some(values)
    }

    pub fn fill(&self, mut value_of: impl FnMut(&str) -> String) -> String {
        let mut sentence = self.start.clone();
        for (name, text) in &self.gaps {
            sentence.push_str(&value_of(name));
            sentence.push_str(text);
        }
        sentence
    }
}

/// The name of the gap that a text starts with.
fn gap_at(text: &str) -> Option<&str> {
    let inside = text.strip_prefix('{')?;
    let length = inside.find(|character: char| !character.is_alphanumeric() && character != '_')?;
    (length > 0 && inside[length..].starts_with('}')).then(|| &inside[..length])
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::Pattern;

    #[rstest]
    #[case(
        "{a} hits {b}",
        "Ansa hits a gull that hits",
        Some("Ansa|a gull that hits")
    )]
    #[case("{n} {{left}}", "3 {left}", Some("3"))]
    #[case("a { b } {c}", "a { b } d", Some("d"))]
    #[case("{a}{b}!", "xy!", Some("|xy"))]
    #[case("no gap", "no gap", Some(""))]
    #[case("no gap", "no gaps", None)]
    #[case("ab{x}ba", "aba", None)]
    fn reads_the_gaps(
        #[case] pattern: &str,
        #[case] sentence: &str,
        #[case] expected: Option<&str>,
    ) {
        let pattern = Pattern::parse(pattern);
        let values = pattern.read(sentence);
        let values = values.map(|values| {
            values
                .iter()
                .map(|(_, value)| *value)
                .collect::<Vec<_>>()
                .join("|")
        });
        assert_eq!(values.as_deref(), expected);
    }
}
