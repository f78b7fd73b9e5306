//! Reading a large file one part at a time. A tree with places takes a hundred times the room of
//! its text, so the whole of a long journal must never be one.

use std::ops::Range;
use std::sync::Arc;

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use super::document::{Content, JsonLocation, Node};
use super::parse::parse_text;
use crate::diagnostic::{Diagnostic, Findings, PathStep, SourceFile};

/// The most values and keys in one part, and outside all parts.
const MOST_VALUES: usize = 3_000_000;
/// A part is an array or an object within a member of the root.
const DEPTH_OF_PARTS: usize = 2;

pub struct Parts {
    /// The file with a number in place of each part.
    pub outline: JsonLocation,
    file: Arc<SourceFile>,
    /// In rising order.
    spans: Vec<Range<usize>>,
    nesting: usize,
}

impl Parts {
    pub fn find(file: Arc<SourceFile>, nesting: usize, findings: &mut Findings) -> Option<Self> {
        let spans = findings.keep(spans_of_parts(&file))?;
        // Each part is blanked out to the same length, so that all else keeps its place.
        let mut outline = String::with_capacity(file.text.len());
        for span in &spans {
            outline.push_str(&file.text[outline.len()..span.start]);
            outline.push('0');
            outline.push_str(&" ".repeat(span.len() - 1));
        }
        outline.push_str(&file.text[outline.len()..]);
        let outline = parse_text(&file, &outline, 0, Vec::new(), nesting, findings)?;
        Some(Self {
            outline,
            file,
            spans,
            nesting,
        })
    }

    /// Calls `visit` with each item or member under a key of the root, until that or the parser
    /// finds anything.
    pub fn for_each_under(
        &self,
        key: &str,
        findings: &mut Findings,
        mut visit: impl FnMut(&JsonLocation, &mut Findings),
    ) {
        let location = self.outline.key(key);
        let children: Vec<(PathStep, &Node)> = match location.node().map(|node| &node.content) {
            Some(Content::Array(items)) => (0..).map(PathStep::Index).zip(items).collect(),
            Some(Content::Object(members)) => {
                let members = members.iter();
                members
                    .map(|it| (PathStep::Key(it.key.to_string()), &it.value))
                    .collect()
            }
            _ => Vec::new(),
        };
        for (step, node) in children {
            if findings.errors() > 0 {
                return;
            }
            let found = self
                .spans
                .binary_search_by_key(&node.span.start, |span| span.start);
            let span = found.map_or(&node.span, |position| &self.spans[position]);
            let text = &self.file.text[span.clone()];
            let path = vec![PathStep::Key(key.to_owned()), step];
            if let Some(part) =
                parse_text(&self.file, text, span.start, path, self.nesting, findings)
            {
                visit(&part, findings);
            }
        }
    }
}

/// It stops at broken syntax, and leaves it to the parser to say what is wrong there.
fn spans_of_parts(file: &Arc<SourceFile>) -> Result<Vec<Range<usize>>, Diagnostic> {
    let mut scanner = Scanner::new(&file.text, &ScannerOptions::default());
    let mut spans = Vec::new();
    // For each open bracket, whether it is an object's.
    let mut open = Vec::new();
    let mut start = 0;
    let mut values_outside = 0;
    let mut values_inside = 0;
    while let Ok(Some(token)) = scanner.scan() {
        match token {
            Token::Comma | Token::Colon | Token::CommentLine(_) | Token::CommentBlock(_) => {
                continue;
            }
            Token::CloseBrace | Token::CloseBracket => {
                if open.pop() != Some(token == Token::CloseBrace) {
                    break;
                }
                if open.len() == DEPTH_OF_PARTS {
                    spans.push(start..scanner.token_end());
                }
                continue;
            }
            _ if open.len() > DEPTH_OF_PARTS => values_inside += 1,
            _ => {
                start = scanner.token_start();
                values_outside += 1;
                values_inside = 0;
            }
        }
        if matches!(token, Token::OpenBrace | Token::OpenBracket) {
            open.push(token == Token::OpenBrace);
        }
        if values_inside > MOST_VALUES || values_outside > MOST_VALUES {
            let message = format!("this part of the file has more than {MOST_VALUES} values");
            return Err(
                Diagnostic::error("limit.file-size", message).at(file.place(start..start + 1))
            );
        }
    }
    Ok(spans)
}
