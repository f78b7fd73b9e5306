//! Finding slots, and counting the picks that they take.

use std::sync::Arc;

use super::builds::Judge;
use crate::diagnostic::{Diagnostic, Error, Result, quoted_list};
use crate::engine::state::{Holdings, Slot};

impl Judge<'_> {
    /// How many picks a slot takes. A count that comes from a field is read as of the slot's level.
    pub(super) fn room(
        &mut self,
        element: usize,
        holdings: &Holdings,
        slot: &Slot,
    ) -> Result<usize> {
        let choice = slot.choice();
        let count = match choice.count.fixed() {
            Some(count) => count,
            None => {
                let build = self.build_as_of(element, holdings, slot.level);
                self.with_build(element, Arc::new(build), |judge| {
                    let mut reader = judge.reader();
                    let holder = reader.handle(element);
                    reader.amount(&choice.count, holder, holder, &choice.location)
                })?
            }
        };
        Ok(count.try_into().unwrap_or(0))
    }

    /// How many more picks a slot takes.
    pub fn lacking(&mut self, element: usize, holdings: &Holdings, slot: &Slot) -> Result<usize> {
        let room = self.room(element, holdings, slot)?;
        Ok(room.saturating_sub(self.record(element).build.picks(&slot.path).len()))
    }

    /// Those of some slots that take more picks.
    pub fn open_slots<'h>(
        &mut self,
        element: usize,
        holdings: &Holdings,
        slots: impl IntoIterator<Item = &'h Slot>,
    ) -> Result<Vec<&'h Slot>> {
        let mut open = Vec::new();
        for slot in slots {
            if self.lacking(element, holdings, slot)? > 0 {
                open.push(slot);
            }
        }
        Ok(open)
    }

    /// The slot with a path, or the only one that can be meant by the end of its path. Among
    /// several, those of the `level` being decided come first, and then those that are open.
    pub fn find_slot<'h>(
        &mut self,
        element: usize,
        holdings: &'h Holdings,
        name: &str,
        level: Option<usize>,
    ) -> Result<&'h Slot> {
        if let Some(slot) = holdings.slot(name) {
            return Ok(slot);
        }
        let ending = format!("/{name}");
        let slots = holdings.slots.iter();
        let mut candidates: Vec<&Slot> =
            slots.filter(|slot| slot.path.ends_with(&ending)).collect();
        if candidates.iter().any(|slot| Some(slot.level) == level) {
            candidates.retain(|slot| Some(slot.level) == level);
        }
        let open = self.open_slots(element, holdings, candidates.iter().copied())?;
        if !open.is_empty() {
            candidates = open;
        }
        let reason = match candidates[..] {
            [only] => return Ok(only),
            [] => no_such_slot(name, holdings),
            _ => {
                let paths = quoted_list(candidates.iter().map(|slot| &slot.path));
                Diagnostic::error("NO_SUCH_CHOICE", format!("`{name}` could mean {paths}"))
            }
        };
        Err(Error::refused(vec![reason]))
    }
}

fn no_such_slot(name: &str, holdings: &Holdings) -> Diagnostic {
    let paths = || holdings.slots.iter().map(|slot| &*slot.path);
    let endings = paths().filter_map(|path| path.rsplit('/').next());
    Diagnostic::error("NO_SUCH_CHOICE", format!("there is no slot `{name}`")).suggest_among(
        name,
        paths().chain(endings),
        paths(),
    )
}
