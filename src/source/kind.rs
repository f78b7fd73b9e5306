//! The kinds of file in a project.

use crate::limits::Limits;

/// The file that names a project, and lists what it uses.
pub const MANIFEST: &str = "rulekeeper.json";

/// What a file is, by its folder and its extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileKind {
    Framework,
    Script,
    Template,
    Catalogue,
    Layout,
    Scenario,
    /// The signatures of a plugin's primitives.
    Plugin,
    Locale,
}

impl FileKind {
    pub const ALL: [Self; 8] = [
        Self::Framework,
        Self::Script,
        Self::Template,
        Self::Catalogue,
        Self::Layout,
        Self::Scenario,
        Self::Plugin,
        Self::Locale,
    ];

    pub fn folder(self) -> &'static str {
        match self {
            Self::Framework => "frameworks",
            Self::Script | Self::Template => "rules",
            Self::Catalogue => "catalogues",
            Self::Layout => "layouts",
            Self::Scenario => "scenarios",
            Self::Plugin => "plugins",
            Self::Locale => "locales",
        }
    }

    /// Whether other programs keep files of their own in a folder of that name.
    #[cfg(feature = "folder")]
    pub fn shares_its_folder(self) -> bool {
        matches!(self, Self::Plugin | Self::Locale)
    }

    /// The usual one comes first.
    pub(super) fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Script => &["rhai"],
            Self::Template => &["text"],
            Self::Catalogue => &["csv", "tsv", "json"],
            Self::Framework | Self::Layout | Self::Scenario | Self::Locale => &["json"],
            Self::Plugin => &["plugin.json"],
        }
    }

    pub fn size_limit(self, limits: &Limits) -> usize {
        if matches!(self, Self::Script | Self::Template) {
            limits.script_bytes
        } else {
            limits.json_bytes
        }
    }

    pub fn of(path: &str) -> Option<Self> {
        let (folder, _) = path.split_once('/')?;
        let path = path.to_ascii_lowercase();
        let has_extension = |extension: &&str| {
            let stem = path.strip_suffix(extension);
            stem.is_some_and(|stem| stem.ends_with('.'))
        };
        let fits =
            |kind: &Self| kind.folder() == folder && kind.extensions().iter().any(has_extension);
        Self::ALL.into_iter().find(fits)
    }
}

/// Whether a file or folder is hidden, or an editor's backup or lock.
pub fn is_passed_over(name: &str) -> bool {
    name.starts_with(['.', '~', '#']) || name.ends_with('~')
}

/// The name under which a file would be read, if it looks as if it were meant to be.
pub(super) fn meant_name(path: &str, contents: &[u8]) -> Option<String> {
    let stem = path.strip_suffix(".txt").or(path.strip_suffix(['c', '5']));
    if let Some(stem) = stem.filter(|stem| FileKind::of(stem).is_some()) {
        return Some(stem.to_owned());
    }
    // Other programs keep JSON in a folder of this name too.
    let declares_primitives = String::from_utf8_lossy(contents).contains("\"primitives\"");
    let stem = path
        .strip_prefix("plugins/")?
        .strip_suffix(".json")
        .filter(|_| declares_primitives)?;
    Some(format!("plugins/{stem}.plugin.json"))
}
