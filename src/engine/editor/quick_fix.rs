//! The edit that puts the name that was probably meant in place of a misspelt one.

use super::edit::Edit;
use super::syntax::is_name_character;
use crate::diagnostic::Diagnostic;

/// There is one if the finding asks "did you mean", and its place shows the misspelling.
pub fn quick_fix(finding: &Diagnostic) -> Option<Edit> {
    let mut hints = finding.hints.iter();
    let meant = hints
        .find_map(|hint| hint.split_once("did you mean `")?.1.split_once('`'))?
        .0;
    let place = finding.place.as_ref()?;
    let (line, marked) = place.excerpt();

    // The message quotes the misspelling among other names. A place may cover more than it, such as
    // a whole path, or less, such as the first word of `list.ad`.
    let quoted = finding.message.split('`').skip(1).step_by(2);
    let spellings = quoted.chain([place.text().trim_matches('"')]);
    let spellings = spellings.filter(|it| !it.is_empty() && *it != meant);
    let found = spellings.flat_map(|spelling| line.match_indices(spelling));
    let is_marked_word = |&(start, spelling): &(usize, &str)| {
        let end = start + spelling.len();
        start < marked.end
            && marked.start < end
            && !line[..start].ends_with(is_name_character)
            && !line[end..].starts_with(is_name_character)
    };
    let (start, misspelt) = found
        .filter(is_marked_word)
        .min_by_key(|(_, spelling)| strsim::levenshtein(spelling, meant))?;
    let start = place.bytes().start - marked.start + start;
    Some(Edit {
        place: place.in_same_file(start..start + misspelt.len()),
        text: meant.to_owned(),
    })
}
