//! A file's text, and places in it.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::layer::Layer;

/// A decoded file whose lines all end in `\n`.
pub struct SourceFile {
    pub path: String,
    /// `None` for a file of the project itself.
    pub layer: Option<Arc<Layer>>,
    pub text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl SourceFile {
    pub fn new(path: &str, text: &str) -> Arc<Self> {
        Self::in_layer(None, path, text)
    }

    pub fn in_layer(layer: Option<&Arc<Layer>>, path: &str, text: &str) -> Arc<Self> {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        Arc::new(Self {
            path: path.to_owned(),
            layer: layer.cloned(),
            text: text.replace("\r\n", "\n").replace('\r', "\n"),
            line_starts: OnceLock::new(),
        })
    }

    /// That of its layer.
    pub fn height(&self) -> usize {
        self.layer.as_ref().map_or(Layer::TOP, |layer| layer.height)
    }

    /// The place of a byte range, cut to fit the text.
    pub fn place(self: &Arc<Self>, span: Range<usize>) -> Place {
        let start = self.text.floor_char_boundary(span.start);
        let end = self.text.ceil_char_boundary(span.end.max(start));
        Place {
            file: self.clone(),
            span: start..end,
        }
    }

    /// The word, quoted text or single character at a line and column, both counted from 1.
    pub fn word_at(self: &Arc<Self>, line: usize, column: usize) -> Place {
        let line = self.line_span(line);
        let mut columns = self.text[line.clone()].char_indices();
        let start = columns
            .nth(column.saturating_sub(1))
            .map_or(line.end, |(at, _)| line.start + at);
        let rest = &self.text[start..line.end];
        let length = match rest.strip_prefix('"') {
            Some(quoted) => quoted.find('"').map_or(1, |end| end + 2),
            None => rest
                .find(|c: char| !c.is_alphanumeric() && c != '_')
                .unwrap_or(rest.len()),
        };
        self.place(start..start + length.max(1))
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let breaks = self.text.match_indices('\n').map(|(at, _)| at + 1);
            std::iter::once(0).chain(breaks).collect()
        })
    }

    fn line_span(&self, line: usize) -> Range<usize> {
        let starts = self.line_starts();
        let line = line.clamp(1, starts.len());
        starts[line - 1]..starts.get(line).map_or(self.text.len(), |next| next - 1)
    }
}

/// A stretch of text in a file. It displays as `file:line:column`, after its layer's name in
/// brackets if it has one.
#[derive(Clone)]
pub struct Place {
    file: Arc<SourceFile>,
    span: Range<usize>,
}

impl Place {
    /// The file's path, relative to the root of the project or of the layer.
    pub fn file(&self) -> &str {
        &self.file.path
    }

    /// The layer that the file comes from; `None` for one of the project's own.
    pub fn layer(&self) -> Option<&Layer> {
        self.file.layer.as_deref()
    }

    pub(crate) fn layer_name(&self) -> Option<&str> {
        self.layer().map(Layer::name)
    }

    pub(crate) fn height(&self) -> usize {
        self.file.height()
    }

    /// Such as `[srd5] rules/srd5/gear.rhai`.
    pub(crate) fn layer_and_file(&self) -> String {
        match self.layer_name() {
            Some(layer) => format!("[{layer}] {}", self.file()),
            None => self.file().to_owned(),
        }
    }

    /// The line, counted from 1.
    pub fn line(&self) -> usize {
        self.file
            .line_starts()
            .partition_point(|&start| start <= self.span.start)
    }

    /// The column in characters, counted from 1.
    pub fn column(&self) -> usize {
        let (line, marked) = self.excerpt();
        line[..marked.start].chars().count() + 1
    }

    /// The source line, and the bytes of it to underline.
    pub fn excerpt(&self) -> (&str, Range<usize>) {
        let line = self.file.line_span(self.line());
        let marked = self.span.start - line.start..self.span.end.min(line.end) - line.start;
        (&self.file.text[line], marked)
    }

    /// Its bytes in the file's text, counted without a byte order mark and with `\n` for each line end.
    pub fn bytes(&self) -> Range<usize> {
        self.span.clone()
    }

    /// What it covers.
    pub fn text(&self) -> &str {
        &self.file.text[self.bytes()]
    }

    /// The empty place at its end.
    #[cfg(feature = "cli")]
    pub(crate) fn end(&self) -> Self {
        self.in_same_file(self.span.end..self.span.end)
    }

    #[cfg(feature = "editor")]
    pub(crate) fn in_same_file(&self, bytes: Range<usize>) -> Self {
        self.file.place(bytes)
    }

    pub(crate) fn sort_key(&self) -> (&str, usize) {
        (self.file(), self.span.start)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = self.layer_and_file();
        write!(f, "{file}:{}:{}", self.line(), self.column())
    }
}

impl fmt::Debug for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
