//! From text to a tree with spans. Comments and trailing commas are the only extensions.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use jsonc_parser::common::Ranged;
use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::{CollectOptions, ParseOptions, ast};

use super::document::{Content, JsonLocation, Member, Node};
use crate::diagnostic::{Diagnostic, Findings, PathStep, SourceFile};

const OPTIONS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// The file's root, unless its syntax is broken. Of a repeated key the first is kept.
pub fn parse(
    file: &Arc<SourceFile>,
    nesting: usize,
    findings: &mut Findings,
) -> Option<JsonLocation> {
    parse_text(file, &file.text, 0, Vec::new(), nesting, findings)
}

/// The same for a text that stands at `offset` in the file, and at `path` in its JSON.
pub(super) fn parse_text(
    file: &Arc<SourceFile>,
    text: &str,
    offset: usize,
    path: Vec<PathStep>,
    nesting: usize,
    findings: &mut Findings,
) -> Option<JsonLocation> {
    let mut builder = Builder {
        file,
        offset,
        nesting,
        path: path.clone(),
        findings,
    };
    let root = builder.root(text);
    let root = findings.keep(root)?;
    Some(JsonLocation::root(vec![(0, file.clone())], root, path))
}

struct Builder<'a> {
    file: &'a Arc<SourceFile>,
    offset: usize,
    nesting: usize,
    path: Vec<PathStep>,
    findings: &'a mut Findings,
}

impl Builder<'_> {
    fn span(&self, part: &impl Ranged) -> Range<usize> {
        self.offset + part.start()..self.offset + part.end()
    }

    fn root(&mut self, text: &str) -> Result<Node, Diagnostic> {
        let file = self.file;
        let parsed = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &OPTIONS)
            .map_err(|error| self.syntax_error(&error))?;
        let Some(value) = parsed.value else {
            let finding = Diagnostic::error("json.syntax", "the file holds no JSON");
            return Err(finding.at(file.place(0..0)));
        };
        self.node(value)
    }

    fn node(&mut self, value: ast::Value<'_>) -> Result<Node, Diagnostic> {
        let span = self.span(&value);
        let content = match value {
            ast::Value::NullKeyword(_) => Content::Null,
            ast::Value::BooleanLit(boolean) => Content::Boolean(boolean.value),
            ast::Value::StringLit(text) => Content::Text(text.value.into()),
            ast::Value::NumberLit(number) => Content::Number(self.number(number.value, &span)?),
            _ if self.path.len() >= self.nesting => return Err(self.too_deep(span)),
            ast::Value::Array(array) => {
                let mut items = Vec::with_capacity(array.elements.len());
                for (index, item) in array.elements.into_iter().enumerate() {
                    items.push(self.child(PathStep::Index(index), item)?);
                }
                Content::Array(items.into())
            }
            ast::Value::Object(object) => Content::Object(self.members(object)?.into()),
        };
        Ok(Node { span, content })
    }

    fn number(&self, written: &str, span: &Range<usize>) -> Result<serde_json::Number, Diagnostic> {
        written.parse().map_err(|_| {
            let message =
                format!("`{written}` is too large, or not written as JSON writes numbers");
            Diagnostic::error("json.syntax", message).at(self.file.place(span.clone()))
        })
    }

    fn child(&mut self, step: PathStep, value: ast::Value<'_>) -> Result<Node, Diagnostic> {
        self.path.push(step);
        let node = self.node(value);
        self.path.pop();
        node
    }

    fn members(&mut self, object: ast::Object<'_>) -> Result<Vec<Member>, Diagnostic> {
        let mut members = Vec::with_capacity(object.properties.len());
        let mut seen = HashMap::<String, Range<usize>>::new();
        for property in object.properties {
            let key_span = self.span(&property.name);
            let key = property.name.into_string();
            if let Some(first) = seen.get(&key) {
                let mut finding = Diagnostic::error(
                    "json.repeated-key",
                    format!("the key `{key}` is given twice"),
                )
                .at(self.file.place(key_span))
                .see("first given here", self.file.place(first.clone()));
                finding.path = self
                    .path
                    .iter()
                    .cloned()
                    .chain([PathStep::Key(key)])
                    .collect();
                self.findings.push(finding);
                continue;
            }
            seen.insert(key.clone(), key_span.clone());
            let value = self.child(PathStep::Key(key.clone()), property.value)?;
            members.push(Member {
                key: key.into(),
                key_span,
                value,
            });
        }
        Ok(members)
    }

    fn too_deep(&self, span: Range<usize>) -> Diagnostic {
        let message = format!(
            "the JSON is nested deeper than the limit of {}",
            self.nesting
        );
        Diagnostic::error("limit.nesting", message).at(self.file.place(span.start..span.start + 1))
    }

    fn syntax_error(&self, error: &ParseError) -> Diagnostic {
        let span = self.span(&error.range());
        if matches!(error.kind(), ParseErrorKind::NestingDepthExceeded) {
            return self.too_deep(span);
        }
        let place = self.file.place(span);
        let (line, marked) = place.excerpt();
        let has_curly_quote = line[marked.start..].starts_with(['“', '”', '„']);
        let has_backslash =
            matches!(error.kind(), ParseErrorKind::String(_)) && line.contains('\\');
        let message = format!("this is not valid JSON: {}", error.kind());
        let finding = Diagnostic::error("json.syntax", message).at(place);
        if has_curly_quote {
            finding.hint("use straight quotes")
        } else if has_backslash {
            finding.hint(r"write a backslash as `\\`, or use `/` in a path")
        } else {
            finding
        }
    }
}
