//! Writing files.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use super::failure::Failure;

/// Writes a file that must not exist yet, and the folders that it needs.
pub fn create(path: &Path, contents: &[u8]) -> Result<(), Failure> {
    let written =
        create_folder_for(path).and_then(|()| File::create_new(path)?.write_all(contents));
    written.map_err(|error| Failure::io("create", path, error))
}

/// Writes a file that can be made again, such as a report, and the folders that it needs.
pub fn overwrite(path: &Path, contents: &[u8]) -> Result<(), Failure> {
    let written = create_folder_for(path).and_then(|()| fs::write(path, contents));
    written.map_err(|error| Failure::io("write", path, error))
}

fn create_folder_for(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

/// Gives a file new contents in one step, and leaves its permissions.
pub fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let permissions = fs::metadata(path)?.permissions();
    if permissions.readonly() {
        return Err(io::Error::other("the file is read-only"));
    }
    let file = written_beside(path, contents)?;
    file.as_file().set_permissions(permissions)?;
    file.persist(path)?;
    Ok(())
}

/// A hidden file in the same folder, safely on the disk, that can be renamed to `path`.
pub fn written_beside(path: &Path, contents: &[u8]) -> io::Result<NamedTempFile> {
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty());
    // Made like any other file, since a temporary one would be readable by its owner alone.
    let mut file = tempfile::Builder::new().make_in(folder.unwrap_or(Path::new(".")), |path| {
        File::create_new(path)
    })?;
    file.write_all(contents)?;
    file.as_file().sync_all()?;
    Ok(file)
}
