//! The one door to a game's directory, so that a turn can also run in memory.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use crate::diagnostic::Diagnostic;
use crate::qvs::phost::{Game, Location};

/// Paths are relative to the directory, with `/`.
pub trait Disk {
    fn read(&self, path: &str) -> io::Result<Option<Vec<u8>>>;
    /// The names of the files in a folder; none if it does not exist.
    fn list(&self, folder: &str) -> io::Result<Vec<String>>;
    /// Writes a file durably, though not in one step, and makes its folder if need be.
    fn write(&mut self, path: &str, bytes: &[u8]) -> io::Result<()>;
    /// Replaces `to` in one step.
    fn rename(&mut self, from: &str, to: &str) -> io::Result<()>;
    fn remove(&mut self, path: &str) -> io::Result<()>;
    /// Makes the renames so far outlast a power cut.
    fn sync(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn failed<'a>(deed: &'a str, path: &'a str) -> impl Fn(io::Error) -> Diagnostic + 'a {
    move |error| Diagnostic::error("file.io", format!("cannot {deed} `{path}`: {error}"))
}

impl dyn Disk + '_ {
    pub fn get(&self, path: &str) -> Result<Option<Vec<u8>>, Diagnostic> {
        self.read(path).map_err(failed("read", path))
    }

    pub fn names(&self, folder: &str) -> Result<Vec<String>, Diagnostic> {
        self.list(folder).map_err(failed("list", folder))
    }

    /// The name under which PHost finds a file: in lower case, else in upper. A new one gets lower case.
    pub fn name_of(&self, name: &str) -> Result<String, Diagnostic> {
        let upper = name.to_uppercase();
        // Most games have no such file, and then the folder need not be listed.
        if self.get(&upper)?.is_none() {
            return Ok(name.to_owned());
        }
        // A file system may ignore letter case, so only its list tells the true name.
        let names = self.names("")?;
        let is_upper = names.contains(&upper) && !names.iter().any(|other| other == name);
        Ok(if is_upper { upper } else { name.to_owned() })
    }

    pub fn find(&self, name: &str) -> Result<Option<Vec<u8>>, Diagnostic> {
        self.get(name)?
            .map_or_else(|| self.get(&name.to_uppercase()), |bytes| Ok(Some(bytes)))
    }

    pub fn game(&self, root: &dyn Disk) -> Result<Game, Diagnostic> {
        Game::read(|name, location| match self.find(name)? {
            None if location == Location::GameOrRoot => root.find(name),
            found => Ok(found),
        })
    }
}

/// Keeps what is written in memory, over a directory that it only reads.
#[derive(Clone, Default)]
pub struct Scratch<'a> {
    below: Option<&'a dyn Disk>,
    /// `None` is a removed file.
    files: BTreeMap<String, Option<Vec<u8>>>,
}

impl<'a> Scratch<'a> {
    pub fn over(below: &'a dyn Disk) -> Self {
        Self {
            below: Some(below),
            files: BTreeMap::new(),
        }
    }

    pub fn insert(&mut self, path: &str, bytes: impl Into<Vec<u8>>) {
        self.files.insert(path.to_owned(), Some(bytes.into()));
    }

    pub fn insert_game(&mut self, game: &Game) {
        game.files()
            .for_each(|(name, bytes)| self.insert(name, bytes));
    }

    #[cfg(test)]
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.files
            .iter()
            .filter_map(|(path, bytes)| Some((path.as_str(), bytes.as_deref()?)))
    }
}

impl Disk for Scratch<'_> {
    fn read(&self, path: &str) -> io::Result<Option<Vec<u8>>> {
        match (self.files.get(path), self.below) {
            (None, Some(below)) => below.read(path),
            (own, _) => Ok(own.cloned().flatten()),
        }
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        let mut names: BTreeSet<String> = self
            .below
            .map(|below| below.list(folder))
            .transpose()?
            .into_iter()
            .flatten()
            .collect();
        for (path, bytes) in &self.files {
            match path.rsplit_once('/').unwrap_or(("", path)) {
                (parent, name) if parent == folder && bytes.is_some() => {
                    names.insert(name.to_owned())
                }
                (parent, name) => parent == folder && names.remove(name),
            };
        }
        Ok(names.into_iter().collect())
    }

    fn write(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        self.insert(path, bytes);
        Ok(())
    }

    fn rename(&mut self, from: &str, to: &str) -> io::Result<()> {
        self.insert(to, self.read(from)?.ok_or(io::ErrorKind::NotFound)?);
        self.remove(from)
    }

    fn remove(&mut self, path: &str) -> io::Result<()> {
        self.files.insert(path.to_owned(), None);
        Ok(())
    }
}
