//! The type that judges builds, and how it looks at an element as it was at an earlier level.

use std::sync::Arc;

use crate::diagnostic::Result;
use crate::engine::framework::Framework;
use crate::engine::runtime::read::Reader;
use crate::engine::runtime::rulebook::Rulebook;
use crate::engine::runtime::write::Writer;
use crate::engine::state::{Build, Holdings, Record};

/// Says what is wrong with steps and picks, and what slots can take. It may put another build in
/// an element's place to read it, and always puts the real one back.
pub struct Judge<'a> {
    writer: Writer<'a>,
}

impl<'a> Judge<'a> {
    pub fn new(writer: Writer<'a>) -> Self {
        Self { writer }
    }

    pub fn reader(&mut self) -> Reader<'_> {
        self.writer.reader()
    }

    pub(super) fn rules(&self) -> &'a Rulebook {
        self.writer.rules
    }

    pub(super) fn framework_of(&self, element: usize) -> &'a Framework {
        self.writer.framework_of(element)
    }

    pub(super) fn record(&self, element: usize) -> &Record {
        self.writer.store().record(element)
    }

    /// Runs `look` on the element with another build.
    pub fn with_build<T>(
        &mut self,
        element: usize,
        build: Arc<Build>,
        look: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if self.record(element).build == build {
            return look(self);
        }
        let size = build.steps.len() + build.picks.len();
        self.writer.meter().charge(size)?;
        let savepoint = self.writer.savepoint();
        self.writer.set_build(element, build);
        let result = look(self);
        self.writer.roll_back_to(savepoint);
        result
    }

    /// The build without later levels, and without ongoing picks unless the level is `NOW`.
    pub(super) fn build_as_of(&self, element: usize, holdings: &Holdings, level: usize) -> Build {
        let mut build = Build::clone(&self.record(element).build);
        build.steps.truncate(level);
        for slot in holdings.slots.iter().filter(|slot| slot.level > level) {
            build.set_picks(&slot.path, Vec::new());
        }
        build
    }
}
