//! Keeping other commands away from a file that is about to be replaced.

use std::fs::File;
use std::io;
use std::path::Path;

/// It holds until it is dropped.
pub struct Lock {
    _file: Option<File>,
}

impl Lock {
    /// Waits for whoever has it.
    #[cfg(not(windows))]
    pub fn on(path: &Path) -> io::Result<Self> {
        use same_file::Handle;

        loop {
            let file = File::open(path)?;
            file.lock()?;
            // Whoever held the lock may have put a new file in this one's place.
            if Handle::from_file(file.try_clone()?)? == Handle::from_path(path)? {
                return Ok(Self { _file: Some(file) });
            }
        }
    }

    /// Waits for whoever has it. A file that is open cannot be replaced here, so the lock is on a
    /// hidden file that stands for the whole folder.
    #[cfg(windows)]
    pub fn on(path: &Path) -> io::Result<Self> {
        use std::os::windows::fs::OpenOptionsExt;

        const HIDDEN: u32 = 2;
        let mut options = File::options();
        options
            .write(true)
            .create(true)
            .truncate(false)
            .attributes(HIDDEN);
        // Where that cannot be made, no file can be replaced either.
        let file = options.open(path.with_file_name(".rulekeeper.lock")).ok();
        if let Some(file) = &file {
            file.lock()?;
        }
        Ok(Self { _file: file })
    }
}
