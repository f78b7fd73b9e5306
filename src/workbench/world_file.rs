//! One saved world in the save folder. It is the same file, under the same lock, as for the commands.

use std::path::PathBuf;
use std::sync::Arc;

use axum::Json;
use axum::extract::{self, FromRequestParts};
use axum::http::StatusCode;
use axum::http::request::Parts;
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::paths::{check_name, require_inside};
use super::reply::{Rejection, Reply};
use super::state::{Language, Workbench};
use crate::World;
use crate::view::{DiagnosticView, WorldView};
use crate::workspace::{Failure, LockedFile, random_seed, save_new};

/// As an extractor, it is the world that a route's `{name}` means.
pub struct WorldFile {
    pub workbench: Arc<Workbench>,
    name: String,
    path: PathBuf,
    language: Language,
}

pub struct OpenWorld {
    pub world: World,
    file: LockedFile,
    version: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct WorldAnswer {
    name: String,
    /// A change must name the version that its sender has seen.
    version: String,
    #[serde(flatten)]
    world: WorldView,
    /// What the step that led here warns of.
    pub warnings: Vec<DiagnosticView>,
}

impl FromRequestParts<Arc<Workbench>> for WorldFile {
    type Rejection = Rejection;

    async fn from_request_parts(
        head: &mut Parts,
        workbench: &Arc<Workbench>,
    ) -> Result<Self, Rejection> {
        let Ok(language) = Language::from_request_parts(head, workbench).await;
        match extract::Path::<String>::from_request_parts(head, workbench).await {
            Ok(name) => Self::named(workbench, &name, &language),
            Err(error) => Err(Rejection::new(error.status(), error.body_text())),
        }
    }
}

impl WorldFile {
    pub fn named(
        workbench: &Arc<Workbench>,
        name: &str,
        language: &Language,
    ) -> Result<Self, Rejection> {
        check_name(name)?;
        let path = workbench.saves.join(format!("{name}.json"));
        require_inside(&workbench.saves, &path)?;
        Ok(Self {
            workbench: workbench.clone(),
            name: name.to_owned(),
            path,
            language: language.clone(),
        })
    }

    /// It does not replay the world.
    pub fn version(&self) -> Result<String, Rejection> {
        self.require_file()?;
        let project = self.workbench.project(&self.language)?;
        let (_, contents) = LockedFile::open(&project, &self.path)?;
        Ok(version_of(&contents))
    }

    fn require_file(&self) -> Result<(), Rejection> {
        if !self.path.is_file() {
            let message = format!("there is no world `{}`", self.name);
            return Err(Rejection::new(StatusCode::NOT_FOUND, message));
        }
        Ok(())
    }

    pub fn open(&self) -> Result<OpenWorld, Rejection> {
        self.require_file()?;
        let project = self.workbench.project(&self.language)?;
        let (file, contents) = LockedFile::open(&project, &self.path)?;
        Ok(OpenWorld {
            world: World::load(&project, &format!("{}.json", self.name), &contents)?,
            file,
            version: version_of(&contents),
        })
    }

    /// Opens it only as the sender has seen it.
    pub fn open_version(&self, seen: &str) -> Result<OpenWorld, Rejection> {
        let open = self.open()?;
        if open.version != seen {
            let message = format!(
                "`{}` has been changed elsewhere, so nothing was done",
                self.name
            );
            return Err(Rejection::new(StatusCode::CONFLICT, message));
        }
        Ok(open)
    }

    /// An empty world, if there is none of this name yet.
    pub fn begin(&self) -> Result<World, Rejection> {
        self.require_unused()?;
        Ok(World::new(
            &self.workbench.project(&self.language)?,
            random_seed(),
        ))
    }

    fn require_unused(&self) -> Result<(), Rejection> {
        if self.path.exists() {
            let message = format!("there already is a world `{}`", self.name);
            return Err(Rejection::new(StatusCode::CONFLICT, message));
        }
        Ok(())
    }

    pub fn show(&self, mut open: OpenWorld, element: Option<&str>) -> Reply<WorldAnswer> {
        self.answer(&mut open.world, open.version, element)
    }

    pub fn save_and_show(&self, mut open: OpenWorld, element: Option<&str>) -> Reply<WorldAnswer> {
        let contents = open.file.replace(&mut open.world)?;
        self.answer(&mut open.world, version_of(contents.as_bytes()), element)
    }

    /// The same for a world from [`begin`](Self::begin).
    pub fn save_new_and_show(&self, mut world: World, element: &str) -> Reply<WorldAnswer> {
        let saves = &self.workbench.saves;
        std::fs::create_dir_all(saves).map_err(|error| Failure::io("create", saves, error))?;
        match save_new(&mut world, &self.path) {
            Ok(contents) => self.answer(&mut world, version_of(contents.as_bytes()), Some(element)),
            Err(failure) => {
                // Another request may have been quicker.
                self.require_unused()?;
                Err(failure.into())
            }
        }
    }

    /// If a change has deleted the element, the answer shows the first.
    fn answer(
        &self,
        world: &mut World,
        version: String,
        element: Option<&str>,
    ) -> Reply<WorldAnswer> {
        let element = world.element(element).ok();
        Ok(Json(WorldAnswer {
            name: self.name.clone(),
            version,
            world: world.view(element.as_ref())?,
            warnings: Vec::new(),
        }))
    }
}

fn version_of(contents: &[u8]) -> String {
    let digest = Sha256::digest(contents);
    digest[..8]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}
