//! What a plugin says of itself.

use std::collections::BTreeMap;

use super::primitive::Primitive;
use super::reader::Reader;
use super::stored::Changed;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::project::{Project, ScenarioKind};
use crate::engine::state::Write;
use crate::value::Value;

/// A program's own part of the engine. [`Loader::plugin`](crate::Loader::plugin) adds it to a
/// project, and [`World::plugin`](crate::World::plugin) reaches it in a world.
pub trait Plugin: Send + Sync + 'static {
    /// What the program gives it for each world, such as a map or the weather. Scripts and
    /// transactions only read it. It outlasts `undo` and `reload`, and it is not saved.
    type Data: Clone + Default + Send + Sync + 'static;

    /// The word before its primitives, as `sky` in `sky.wind()`.
    fn name(&self) -> &str;

    /// The functions that it gives to scripts.
    fn primitives(&self) -> Vec<Primitive<Self::Data>> {
        Vec::new()
    }

    /// Judges a write that a script or a command asks for, before it is applied. An error takes the
    /// whole transaction back. The plugins' own writes are not judged here, and a command that
    /// creates or edits an element makes no write: [`verify`](Self::verify) sees those.
    fn permit(&self, _data: &Self::Data, _write: &Write) -> Result<()> {
        Ok(())
    }

    /// Judges a living element that a transaction has made, edited or stored values in, just before
    /// the commit. An error takes the whole transaction back.
    fn verify(
        &self,
        _reader: &mut Reader<'_, '_, Self::Data>,
        _changed: &Changed<'_>,
    ) -> Result<()> {
        Ok(())
    }

    /// What messages call a new element, if it is not its input `name` or its id.
    fn element_name(
        &self,
        _data: &Self::Data,
        _framework: &str,
        _inputs: &BTreeMap<String, Value>,
    ) -> Option<String> {
        None
    }

    /// Whether a framework's elements come from the program, so that a
    /// [`ProjectView`](crate::view::ProjectView) does not offer it and `explore` makes none. `file`
    /// is the path of the framework's JSON.
    fn fills(&self, _framework: &str, _file: &str) -> bool {
        false
    }

    /// Whether the program calls the functions of a script that no framework names. If no plugin
    /// does, a check warns that the script never runs.
    fn calls(&self, _script: &str) -> bool {
        true
    }

    /// The keys of the map that the program passes to a script's function at a position, which an
    /// editor then offers. There are none for any other argument.
    fn keys_passed(&self, _script: &str, _function: &str, _position: usize) -> Vec<String> {
        Vec::new()
    }

    /// Whether constructors may read the data. They run again whenever a world is opened, and that
    /// is before the program can set any, so this only suits worlds that are never saved.
    fn lends_data_to_constructors(&self) -> bool {
        false
    }

    /// Finds what it cannot work with in a project, such as a hook with the wrong parameters. An
    /// error stops [`Loader::load`](crate::Loader::load), and
    /// [`Suite::check`](crate::Suite::check) has the warnings too. The project may have errors of
    /// its own.
    fn check(&self, _project: &Project) -> Vec<Diagnostic> {
        Vec::new()
    }

    /// Its own kinds of scenario, which a [`Suite`](crate::Suite) then reads and runs.
    fn scenario_kinds(&self) -> Vec<ScenarioKind> {
        Vec::new()
    }
}
