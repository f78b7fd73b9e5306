//! Writing files so that a full disk or a kill leaves none cut off.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempPath;

use super::failure::Failure;

/// Writes a file that must not exist yet, and the folders that it needs.
pub fn create(path: &Path, contents: &[u8]) -> Result<(), Failure> {
    fs::create_dir_all(folder_of(path)).map_err(|error| Failure::io("create", path, error))?;
    create_in_folder(path, contents)
}

/// The same in a folder that must exist.
pub fn create_in_folder(path: &Path, contents: &[u8]) -> Result<(), Failure> {
    written_beside(path, contents)
        .and_then(|file| Ok(file.persist_noclobber(path)?))
        .map_err(|error| Failure::io("create", path, error))
}

/// Creates all these files, or none.
pub fn create_all<'a>(files: impl IntoIterator<Item = (PathBuf, &'a [u8])>) -> Result<(), Failure> {
    let mut created = Vec::new();
    for (path, contents) in files {
        if let Err(failure) = create(&path, contents) {
            for path in created {
                _ = fs::remove_file(path);
            }
            return Err(failure);
        }
        created.push(path);
    }
    Ok(())
}

/// Fails if no file could be created at a path, so that this comes out before any work.
pub fn check_creatable(path: &Path) -> Result<(), Failure> {
    match written_beside(path, b"") {
        Ok(_) => Ok(()),
        Err(error) => Err(Failure::io("create", path, error)),
    }
}

/// Writes a file that can be made again, such as a report, and the folders that it needs.
pub fn overwrite(path: &Path, contents: &[u8]) -> Result<(), Failure> {
    let written = fs::create_dir_all(folder_of(path)).and_then(|()| fs::write(path, contents));
    written.map_err(|error| Failure::io("write", path, error))
}

/// Gives a file new contents in one step, and leaves its permissions.
pub fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    rename_over(stage(path, contents)?, path)
}

/// Windows refuses this while any program has the old file open, if only to look at its size.
pub fn rename_over(mut staged: TempPath, path: &Path) -> io::Result<()> {
    const PAUSE: Duration = Duration::from_millis(20);
    let mut attempts_left = if cfg!(windows) { 100 } else { 0 };
    while let Err(failed) = staged.persist(path) {
        if attempts_left == 0 || failed.error.kind() != io::ErrorKind::PermissionDenied {
            return Err(failed.error);
        }
        staged = failed.path;
        attempts_left -= 1;
        std::thread::sleep(PAUSE);
    }
    Ok(())
}

/// A file's replacement, which only has to be renamed.
pub fn stage(path: &Path, contents: &[u8]) -> io::Result<TempPath> {
    let permissions = fs::metadata(path)?.permissions();
    if permissions.readonly() {
        return Err(io::Error::other("the file is read-only"));
    }
    let staged = written_beside(path, contents)?;
    fs::set_permissions(&staged, permissions)?;
    Ok(staged)
}

/// A hidden file in the same folder, closed and safely on the disk, that can be renamed to `path`.
pub fn written_beside(path: &Path, contents: &[u8]) -> io::Result<TempPath> {
    // Made like any other file, since a temporary one would be readable by its owner alone.
    let mut file =
        tempfile::Builder::new().make_in(folder_of(path), |path| File::create_new(path))?;
    // Through the plain file, whose errors do not name the hidden one.
    file.as_file_mut().write_all(contents)?;
    file.as_file().sync_all()?;
    Ok(file.into_temp_path())
}

fn folder_of(path: &Path) -> &Path {
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty());
    folder.unwrap_or(Path::new("."))
}
