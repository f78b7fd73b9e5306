//! From the engine's places to the protocol's files and ranges.

use std::cell::OnceCell;
use std::fs;
use std::path::{Path, PathBuf};

use gen_lsp_types::{Location, Position, Range, TextEdit, Uri};
use tempfile::TempDir;

use super::documents::{Documents, real_path};
use crate::editor::Edit;
use crate::workspace::ProjectFolder;
use crate::{Place, Sources};

/// Copies of the shipped sets, which are otherwise in no file that an editor could open.
#[derive(Default)]
pub struct ShippedFiles(OnceCell<Option<TempDir>>);

impl ShippedFiles {
    fn folder(&self, set: &str) -> Option<PathBuf> {
        let create = || {
            tempfile::Builder::new()
                .prefix("rulekeeper-shipped-")
                .tempdir()
                .ok()
        };
        let folder = self.0.get_or_init(create).as_ref()?.path().join(set);
        if !folder.exists() {
            for (path, contents) in Sources::shipped(set).ok()?.iter() {
                write_read_only(&folder.join(path), contents).ok()?;
            }
        }
        Some(folder)
    }

    pub fn holds(&self, file: &Path) -> bool {
        let folder = self.0.get().and_then(Option::as_ref);
        folder.is_some_and(|folder| file.starts_with(real_path(folder.path())))
    }
}

fn write_read_only(path: &Path, contents: &[u8]) -> std::io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    fs::write(path, contents)?;
    let mut permissions = fs::metadata(path)?.permissions();
    permissions.set_readonly(true);
    fs::set_permissions(path, permissions)
}

/// Translates the places of one project.
#[derive(Clone, Copy)]
pub struct Locator<'a> {
    pub root: &'a Path,
    /// The root as the editor spells it, so that it knows a file again that it opens from here.
    pub spelt_root: &'a Path,
    pub documents: &'a Documents,
    pub shipped: &'a ShippedFiles,
}

impl Locator<'_> {
    pub fn path(self, place: &Place) -> Option<PathBuf> {
        let settings = ProjectFolder::at(self.root).as_host().settings_path();
        let path = match place.layer() {
            None if settings.ends_with(place.file()) => settings,
            None => self.root.join(place.file()),
            Some(layer) => match layer.folder() {
                Some(folder) => self.root.join(folder).join(place.file()),
                None => self.shipped.folder(layer.name())?.join(place.file()),
            },
        };
        Some(real_path(&path))
    }

    pub fn uri(self, path: &Path) -> Option<Uri> {
        if let Some(open) = self.documents.get(path) {
            return Some(open.uri.clone());
        }
        let spelt = path
            .strip_prefix(self.root)
            .map(|inner| self.spelt_root.join(inner));
        Uri::from_file_path(spelt.as_deref().unwrap_or(path)).ok()
    }

    pub fn location(self, place: &Place) -> Option<Location> {
        Some(Location::new(
            self.uri(&self.path(place)?)?,
            self.range(place),
        ))
    }

    pub fn range(self, place: &Place) -> Range {
        Range::new(self.position(place), self.position(&place.end()))
    }

    fn position(self, place: &Place) -> Position {
        let (line, marked) = place.excerpt();
        // The engine drops a byte order mark, and a few editors count it.
        let has_mark = || {
            let open = self.path(place).and_then(|path| self.documents.get(&path));
            open.is_some_and(|open| open.text.starts_with('\u{feff}'))
        };
        let units = line[..marked.start].encode_utf16().count()
            + usize::from(place.line() == 1 && has_mark());
        Position::new(place.line() as u32 - 1, units as u32)
    }

    /// New lines end as those of the file do.
    pub fn edit(self, edit: &Edit) -> TextEdit {
        let has_crlf = || {
            let path = self.path(&edit.place)?;
            match self.documents.get(&path) {
                Some(open) => Some(open.text.contains("\r\n")),
                None => Some(fs::read(path).ok()?.contains(&b'\r')),
            }
        };
        let text = match edit.text.contains('\n') && has_crlf() == Some(true) {
            true => edit.text.replace('\n', "\r\n"),
            false => edit.text.clone(),
        };
        TextEdit::new(self.range(&edit.place), text)
    }
}
