//! The sets that come with the command.

use include_dir::{Dir, include_dir};

use crate::source::is_passed_over;

static FOLDERS: [(&str, Dir<'_>); 5] = [
    ("frameworks", include_dir!("$CARGO_MANIFEST_DIR/frameworks")),
    ("rules", include_dir!("$CARGO_MANIFEST_DIR/rules")),
    ("catalogues", include_dir!("$CARGO_MANIFEST_DIR/catalogues")),
    ("layouts", include_dir!("$CARGO_MANIFEST_DIR/layouts")),
    ("scenarios", include_dir!("$CARGO_MANIFEST_DIR/scenarios")),
];

/// The sets that a project can start from. QVS has `qvs init`, and needs no copy of its rules.
pub fn templates() -> impl Iterator<Item = &'static str> {
    FOLDERS[0]
        .1
        .dirs()
        .filter_map(|set| set.path().to_str())
        .filter(|set| *set != "qvs")
}

/// A set's files, with their paths from the project's root.
pub fn files(set: &str) -> Vec<(String, &'static [u8])> {
    let mut files = Vec::new();
    for (name, folder) in &FOLDERS {
        let mut pending = Vec::from_iter(folder.get_dir(set));
        while let Some(folder) = pending.pop() {
            pending.extend(folder.dirs());
            files.extend(
                folder
                    .files()
                    .map(|file| (format!("{name}/{}", file.path().display()), file.contents())),
            );
        }
    }
    files.retain(|(path, _)| !path.split('/').any(is_passed_over));
    files
}
