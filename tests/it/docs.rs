//! The manual's examples run, and its lists are complete.

use std::collections::BTreeSet;
use std::fs;

use rstest::rstest;

use crate::support::*;

fn page(path: &str) -> String {
    fs::read_to_string(repository().join(path))
        .unwrap()
        .replace("\r\n", "\n")
}

/// Writes each block marked `file=PATH`, puts each marked `line=PATH:N` in that line's place, and holds each
/// `console` block against what its commands print.
#[rstest]
fn the_examples_run_as_printed(
    #[values(
        "README.md",
        "docs/tutorial.md",
        "docs/whole-game.md",
        "docs/d100.md",
        "docs/spezialtext.md",
        "docs/qvs-scripts.md",
        "docs/qvs-addons.md",
        "docs/frameworks.md",
        "docs/tables.md",
        "docs/building.md",
        "docs/versions.md",
        "docs/addons.md",
        "docs/languages.md",
        "docs/scripts.md",
        "docs/play.md",
        "docs/dice.md",
        "docs/odds.md",
        "docs/heist.md",
        "docs/scenarios.md",
        "docs/testing.md",
        "docs/editor.md",
        "docs/command.md",
        "docs/errors.md",
        "docs/limits.md",
        "docs/qvs.md"
    )]
    path: &str,
) {
    let folder = Folder::new(Files::new());
    let (mut inside, mut commands) = (String::new(), 0);
    for block in page(path).split("```").skip(1).step_by(2) {
        let (info, body) = block.split_once('\n').unwrap();
        if let Some((_, file)) = info.split_once("file=") {
            folder.write(&format!("{inside}{file}"), body);
        } else if let Some((file, number)) = info
            .split_once("line=")
            .and_then(|(_, place)| place.split_once(':'))
        {
            let text = folder.read(file);
            let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
            lines[number.parse::<usize>().unwrap() - 1] = body;
            folder.write(file, lines.concat());
        }
        for example in format!("\n{body}")
            .split("\n$ ")
            .skip(1)
            .filter(|_| info == "console")
        {
            let (command, expected) = example.split_once('\n').unwrap_or((example, ""));
            if let Some(subfolder) = command.strip_prefix("cd ") {
                inside = format!("{subfolder}/");
                continue;
            }
            let run = Run::of(
                folder
                    .command(command.strip_prefix("rulekeeper").unwrap())
                    .current_dir(folder.path(&inside)),
            );
            assert_eq!(
                format!("{}{}", run.err, run.out).trim_end(),
                expected.trim_end(),
                "{command}"
            );
            commands += 1;
        }
    }
    assert!(commands > 0);
}

const FILE_ENDINGS: &str = ".rhai .json .hst .dat .nm .src .ext .txt .ini .lst .html";

/// The quoted words in the source that look like `area.kind`.
fn dotted_words() -> BTreeSet<String> {
    let source: String = files_under(&repository().join("src"))
        .iter()
        .map(|path| fs::read_to_string(path).unwrap())
        .collect();
    let is_word =
        |part: &str| !part.is_empty() && part.chars().all(|c| c.is_ascii_alphabetic() || c == '-');
    let is_dotted = |text: &&str| {
        text.split_once('.')
            .is_some_and(|(area, kind)| is_word(area) && is_word(kind))
    };
    let is_file = |word: &str| {
        FILE_ENDINGS
            .split(' ')
            .any(|ending| word.to_lowercase().ends_with(ending))
    };
    source
        .split('"')
        .filter(is_dotted)
        .filter(|word| !is_file(word))
        .map(str::to_owned)
        .collect()
}

#[test]
fn every_code_and_primitive_is_in_the_manual() {
    let manual: String = files_under(&repository().join("docs"))
        .iter()
        .filter(|path| path.extension().unwrap() == "md")
        .map(|path| fs::read_to_string(path).unwrap())
        .collect();
    let words = dotted_words();
    assert!(words.contains("json.syntax") && words.contains("list.add"));
    assert_eq!(
        words
            .iter()
            .filter(|word| !manual.contains(&format!("`{word}")))
            .collect::<Vec<_>>(),
        [""; 0]
    );
}
