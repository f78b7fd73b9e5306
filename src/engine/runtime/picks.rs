//! Finding slots, listing what they can take, and picking.

use super::machine::Machine;
use crate::diagnostic::{Diagnostic, Error, Result, quoted_list};
use crate::engine::state::{Change, Holdings, Slot};
use crate::value::{Element, Value};

impl Machine<'_> {
    /// A preset as a script names it: the element, or its id.
    pub(super) fn preset(&self, framework: &str, named: &Value) -> Result<Element, Diagnostic> {
        let id = match named {
            Value::Element(element) if element.framework() == framework => element.id(),
            Value::Text(id) => id,
            other => {
                return Err(Diagnostic::error(
                    "input.type",
                    format!("expected a {framework} or its id, found {}", other.quoted()),
                ));
            }
        };
        self.rules.framework(framework)?.1.require_preset(id)?;
        let found = self
            .store
            .find(framework, id)
            .map(|record| record.element.clone());
        found.ok_or_else(|| self.unknown_element(framework, id))
    }

    /// How many more picks a slot takes.
    pub fn lacking(&mut self, element: usize, holdings: &Holdings, slot: &Slot) -> Result<usize> {
        Ok(self
            .room(element, holdings, slot)?
            .saturating_sub(self.store.record(element).build.picks(&slot.path).len()))
    }

    /// The slot with a path, or the only one that can be meant by its end. `level` is the step being decided.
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
        let mut candidates: Vec<&Slot> = holdings
            .slots
            .iter()
            .filter(|slot| slot.path.ends_with(&ending))
            .collect();
        if candidates.iter().any(|slot| Some(slot.level) == level) {
            candidates.retain(|slot| Some(slot.level) == level);
        }
        let mut open = Vec::new();
        for slot in &candidates {
            open.extend((self.lacking(element, holdings, slot)? > 0).then_some(*slot));
        }
        let refusal = |message| Diagnostic::error("NO_SUCH_CHOICE", message);
        let refusal = match if open.is_empty() {
            &candidates[..]
        } else {
            &open[..]
        } {
            [only] => return Ok(only),
            [] => {
                let paths = || holdings.slots.iter().map(|slot| &*slot.path);
                let names = paths().filter_map(|path| path.rsplit('/').next());
                refusal(format!("there is no slot `{name}`")).suggest_among(
                    name,
                    paths().chain(names),
                    paths(),
                )
            }
            several => refusal(format!(
                "`{name}` could mean {}",
                quoted_list(several.iter().map(|slot| &slot.path))
            )),
        };
        Err(Error::refused(vec![refusal]))
    }

    /// Gives a slot all its picks: one element or id, or a list of them.
    pub fn pick(
        &mut self,
        element: &Element,
        name: &str,
        picks: &Value,
        level: Option<usize>,
    ) -> Result<()> {
        let (index, framework) = self.open(element)?;
        let named = picks.one_or_many();
        // Picks can be given up after their slot has closed, as a rebuild may need.
        if named.is_empty() && self.store.record(index).build.picks.contains_key(name) {
            return self.write(
                element,
                Change::Pick {
                    path: name.to_owned(),
                    picks: Vec::new(),
                },
            );
        }
        let holdings = self.holdings(index)?;
        let slot = self.find_slot(index, &holdings, name, level)?;
        let offered = framework.offered_in(slot.choice());
        let not_an_option = |finding: Diagnostic| {
            let message = format!("`{}`: {}", slot.path, finding.message);
            Error::refused(vec![slot.choice().location.mark(Diagnostic {
                code: "NOT_AN_OPTION".to_owned(),
                message,
                ..finding
            })])
        };
        let picks: Vec<Element> = named
            .iter()
            .map(|pick| self.preset(offered, pick).map_err(not_an_option))
            .collect::<Result<_>>()?;
        if picks == self.store.record(index).build.picks(&slot.path) {
            return Ok(());
        }
        self.write(
            element,
            Change::Pick {
                path: slot.path.to_string(),
                picks,
            },
        )
    }

    /// Picks for several slots in whichever order opens them, since one pick may open another's slot.
    pub fn pick_all(
        &mut self,
        element: &Element,
        picks: &[(String, Value)],
        level: Option<usize>,
    ) -> Result<()> {
        let mut waiting: Vec<_> = picks.iter().collect();
        while !waiting.is_empty() {
            let index = self.open(element)?.0;
            let holdings = self.holdings(index)?;
            let is_of_the_step = |slot: &Slot| level.is_none_or(|level| slot.level == level);
            let ready = waiting.iter().position(|(name, _)| {
                self.find_slot(index, &holdings, name, level)
                    .is_ok_and(is_of_the_step)
            });
            let found = || {
                waiting
                    .iter()
                    .position(|(name, _)| self.find_slot(index, &holdings, name, level).is_ok())
            };
            let (name, picks) = waiting.remove(ready.or_else(found).unwrap_or(0));
            self.pick(element, name, picks, level)?;
        }
        Ok(())
    }

    /// The presets that a slot can still take.
    pub fn options(&mut self, element: &Element, name: &str) -> Result<Vec<Element>> {
        let (index, framework) = self.open(element)?;
        let holdings = self.holdings(index)?;
        let slot = self.find_slot(index, &holdings, name, None)?;
        let mut options = Vec::new();
        if self.lacking(index, &holdings, slot)? == 0 {
            return Ok(options);
        }
        let (_, offered) = self.rules.framework(framework.offered_in(slot.choice()))?;
        for preset in &offered.content {
            let option = self.preset(&offered.id, &preset.id.as_str().into())?;
            if self
                .judge_pick(index, &holdings, slot, &option, None)?
                .is_some()
            {
                continue;
            }
            // It may still make another pick invalid, which only trying shows.
            let picks = [
                self.store.record(index).build.picks(&slot.path),
                std::slice::from_ref(&option),
            ]
            .concat();
            if self.allows(|machine| {
                machine.write(
                    element,
                    Change::Pick {
                        path: slot.path.to_string(),
                        picks,
                    },
                )
            })? {
                options.push(option);
            }
        }
        Ok(options)
    }

    pub(super) fn open_paths(&mut self, element: &Element) -> Result<Value> {
        let index = self.open(element)?.0;
        let (holdings, mut paths) = (self.holdings(index)?, Vec::new());
        for slot in &holdings.slots {
            paths.extend(
                (self.lacking(index, &holdings, slot)? > 0).then(|| Value::Text(slot.path.clone())),
            );
        }
        Ok(paths.into())
    }

    pub(super) fn picks(&mut self, element: &Element, path: &str) -> Result<Value> {
        let index = self.open(element)?.0;
        let is_open = self.holdings(index)?.slot(path).is_some();
        Ok(self
            .store
            .record(index)
            .build
            .picks(path)
            .iter()
            .filter(|_| is_open)
            .cloned()
            .collect())
    }
}
