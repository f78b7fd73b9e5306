//! The rolls for elements that are still being filled in. Only the server makes them, and it keeps
//! them in the save folder, so that neither a reload nor a restart is a free roll.

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::paths::require_inside;
use super::reply::Rejection;
use crate::json::read_saved;
use crate::workspace::{Failure, files, limits, random_seed};
use crate::{Diagnostic, Error, Roll};

/// It is hidden, so it is no world and does not count as a change of the save folder.
const FILE: &str = ".rolls.json";
const FORMAT: u64 = 1;
const MOST_DRAFTS: usize = 256;
const MOST_ATTEMPTS: usize = 1000;

/// The drafts of one save folder. Each call reads the file anew.
pub struct Drafts {
    folder: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct SavedDrafts {
    format: u64,
    /// The one that was last rolled for comes last.
    drafts: Vec<Draft>,
}

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Draft {
    framework: String,
    #[serde(rename = "draft")]
    pub id: String,
    /// The latest attempt for each pool.
    pub rolls: BTreeMap<String, Vec<Roll>>,
    log: VecDeque<Attempt>,
}

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Attempt {
    pool: String,
    rolls: Vec<Roll>,
}

impl Drafts {
    pub fn in_folder(saves: &Path) -> Self {
        Self {
            folder: saves.to_owned(),
        }
    }

    /// Adds an attempt to the draft with this id, or to a new one if there is no such draft.
    pub fn add_attempt(
        &mut self,
        id: Option<&str>,
        framework: &str,
        pool: &str,
        rolls: Vec<Roll>,
    ) -> Result<Draft, Rejection> {
        let mut drafts = self.read()?;
        let is_it = |draft: &Draft| id.is_some_and(|id| draft.is(id, framework));
        let mut draft = match drafts.iter().position(is_it) {
            Some(position) => drafts.remove(position),
            None => Draft::new(framework),
        };
        draft.add(pool.to_owned(), rolls);
        if drafts.len() >= MOST_DRAFTS {
            drafts.remove(0);
        }
        drafts.push(draft.clone());
        self.write(drafts)?;
        Ok(draft)
    }

    pub fn get(&self, id: &str, framework: &str) -> Result<Draft, Rejection> {
        let draft = self.read()?.into_iter().find(|it| it.is(id, framework));
        draft.ok_or_else(|| {
            let message = "the server has no such rolls: another element may have used them";
            let reason = Diagnostic::error("roll.missing", message).hint("roll again");
            Error::refused(vec![reason]).into()
        })
    }

    /// The draft that was last rolled for, among those of a framework that no element has used.
    pub fn latest(&self, framework: &str) -> Result<Option<Draft>, Rejection> {
        let mut drafts = self.read()?.into_iter();
        Ok(drafts.rfind(|draft| draft.framework == framework))
    }

    pub fn end(&mut self, id: &str) -> Result<(), Rejection> {
        let mut drafts = self.read()?;
        drafts.retain(|draft| draft.id != id);
        self.write(drafts)
    }

    fn path(&self) -> Result<PathBuf, Rejection> {
        let path = self.folder.join(FILE);
        require_inside(&self.folder, &path)?;
        Ok(path)
    }

    fn read(&self) -> Result<Vec<Draft>, Rejection> {
        let path = self.path()?;
        let bytes = match fs::read(&path) {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            Err(error) => return Err(Failure::io("read", &path, error).into()),
        };
        match read_saved::<SavedDrafts>(FILE, &bytes, FORMAT, &limits()) {
            Ok(saved) => Ok(saved.drafts),
            Err(error) => {
                let hint = format!("to give up the kept rolls, delete `{}`", path.display());
                Err(error.with_hint(hint).into())
            }
        }
    }

    fn write(&self, drafts: Vec<Draft>) -> Result<(), Rejection> {
        let path = self.path()?;
        let saved = SavedDrafts {
            format: FORMAT,
            drafts,
        };
        let replace = || -> io::Result<()> {
            fs::create_dir_all(&self.folder)?;
            files::rename_over(
                files::written_beside(&path, &serde_json::to_vec(&saved)?)?,
                &path,
            )?;
            Ok(())
        };
        replace().map_err(|error| Failure::io("write", &path, error).into())
    }
}

impl Draft {
    fn new(framework: &str) -> Self {
        Self {
            framework: framework.to_owned(),
            id: format!("{:x}", random_seed()),
            rolls: BTreeMap::new(),
            log: VecDeque::new(),
        }
    }

    fn is(&self, id: &str, framework: &str) -> bool {
        self.id == id && self.framework == framework
    }

    fn add(&mut self, pool: String, rolls: Vec<Roll>) {
        self.rolls.insert(pool.clone(), rolls.clone());
        if self.log.len() >= MOST_ATTEMPTS {
            self.log.pop_front();
        }
        self.log.push_back(Attempt { pool, rolls });
    }
}
