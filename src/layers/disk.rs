//! Finding layers on the disk, and among the shipped sets.

use std::path::Path;

use super::gather::{folder_address, gather, is_folder};
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::limits::Limits;
use crate::source::{MANIFEST, Sources, cannot, read_folder};

impl Sources {
    /// Reads the project in a folder, with the layers that its `rulekeeper.json` uses. Of a file that
    /// is larger than the limits allow, it reads only enough to tell. A link that leads out of a
    /// project's folder is an error.
    pub fn from_folder(root: impl AsRef<Path>, limits: &Limits) -> Result<Self> {
        with_layers_from(root.as_ref(), &own_files(root.as_ref(), limits)?, limits)
    }
}

/// Adds the layers to the files of the project in `root`.
pub fn with_layers_from(root: &Path, own: &Sources, limits: &Limits) -> Result<Sources> {
    gather(own, &mut |address| {
        if !is_folder(address) {
            return Ok((address.to_owned(), shipped(address, root)?));
        }
        let address = true_address(root, address)?;
        let files = own_files(&root.join(&address), limits)?;
        if files.is_empty() && files.get(MANIFEST).is_none() {
            let finding = missing(format!("the folder `{address}` holds no project"));
            let hint = format!("a project has `{MANIFEST}`, `frameworks/` or `rules/`");
            return Err(finding.hint(hint).into());
        }
        Ok((address, files))
    })
}

/// The folders whose files decide what the project in `root` is, as far as its manifests can be
/// followed. One that is missing is among them, since it may yet be made.
#[cfg(feature = "cli")]
pub fn used_folders(root: &Path) -> Vec<std::path::PathBuf> {
    let manifest_in = |folder: &Path| crate::source::read_manifest(folder, &Limits::default());
    let mut folders = vec![root.to_owned()];
    // A mistake ends the search, and shows when the project is read.
    _ = gather(&manifest_in(root).unwrap_or_default(), &mut |address| {
        if !is_folder(address) {
            return Ok((address.to_owned(), Sources::new()));
        }
        folders.push(root.join(address));
        Ok((
            true_address(root, address)?,
            manifest_in(&root.join(address))?,
        ))
    });
    folders
}

fn own_files(root: &Path, limits: &Limits) -> Result<Sources> {
    let folder = read_folder(root, limits)?;
    if !folder.links_outside.is_empty() {
        return Err(Error::invalid(folder.links_outside));
    }
    Ok(folder.sources)
}

/// The way to a folder past any link, so that two ways to one folder give one layer.
pub fn true_address(root: &Path, address: &str) -> Result<String, Diagnostic> {
    let real_root = root.join(".").canonicalize();
    let real_root = real_root.map_err(|error| cannot("open the project", root, error))?;
    let folder = root.join(address).canonicalize();
    let Some(folder) = folder.ok().filter(|folder| folder.is_dir()) else {
        let finding = missing(format!("there is no folder `{address}`"));
        return Err(finding.hint(format!(
            "a folder's path starts at the `{MANIFEST}` that names it"
        )));
    };
    let way = real_root.ancestors().enumerate().find_map(|(ups, common)| {
        let down = folder
            .strip_prefix(common)
            .ok()?
            .iter()
            .map(|step| step.to_str());
        let down: Vec<&str> = down.collect::<Option<_>>()?;
        Some(folder_address(std::iter::repeat_n("..", ups).chain(down)))
    });
    // A link to another drive has no such way.
    Ok(way.unwrap_or_else(|| address.to_owned()))
}

fn shipped(set: &str, root: &Path) -> Result<Sources> {
    #[cfg(feature = "shipped")]
    let finding = match Sources::shipped(set) {
        Ok(files) => return Ok(files),
        Err(_) => missing(format!("there is no shipped set `{set}`"))
            .suggest(set, Sources::shipped_sets()),
    };
    #[cfg(not(feature = "shipped"))]
    let finding = missing(format!(
        "`{set}` would be a shipped set, and this program has none"
    ));
    if set.contains(['/', '\\']) || root.join(set).is_dir() || root.join("..").join(set).is_dir() {
        return Err(finding
            .hint("a folder's path starts with `./` or `../`")
            .into());
    }
    Err(finding.into())
}

fn missing(message: String) -> Diagnostic {
    Diagnostic::error("layer.missing", message)
}
