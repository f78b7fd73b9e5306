//! Picking for slots, and listing what they can take.

use super::running::Transaction;
use crate::diagnostic::{Error, Result};
use crate::engine::state::{Change, Slot};
use crate::value::{Element, Value};

impl Transaction<'_> {
    /// Lets the transaction give up older picks that no longer fit.
    pub fn drop_invalid_picks(&mut self) {
        self.pending.drops_invalid_picks = true;
    }

    /// Gives a slot all its picks: one element or id, or a list of them. `level` is the step that
    /// is being decided.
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
        if named.is_empty() && self.store().record(index).build.picks.contains_key(name) {
            return self.write(element, Change::pick(name, Vec::new()));
        }
        let holdings = self.reader().holdings(index)?;
        let slot = self.judge().find_slot(index, &holdings, name, level)?;
        let picks = self.presets_for(slot, framework.offered_in(slot.choice()), named)?;
        if picks == self.store().record(index).build.picks(&slot.path) {
            return Ok(());
        }
        self.write(element, Change::pick(&slot.path, picks))
    }

    fn presets_for(
        &mut self,
        slot: &Slot,
        framework: &str,
        named: &[Value],
    ) -> Result<Vec<Element>> {
        let reader = self.reader();
        let presets = named.iter().map(|pick| reader.preset(framework, pick));
        presets.collect::<Result<_, _>>().map_err(|mut reason| {
            reason.code = "NOT_AN_OPTION".to_owned();
            reason.message = format!("`{}`: {}", slot.path, reason.message);
            Error::refused(vec![slot.choice().location.mark(reason)])
        })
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
            let names = waiting.iter().map(|(name, _)| name.as_str());
            let next = self.next_to_pick(element, names, level)?;
            let (name, picks) = waiting.remove(next);
            self.pick(element, name, picks, level)?;
        }
        Ok(())
    }

    /// The position of the first name that means a slot of the step, else of the first that means
    /// any slot. If none does, picking the first one says why.
    fn next_to_pick<'n>(
        &mut self,
        element: &Element,
        names: impl Iterator<Item = &'n str>,
        level: Option<usize>,
    ) -> Result<usize> {
        let (index, _) = self.open(element)?;
        let holdings = self.reader().holdings(index)?;
        let mut first_found = None;
        for (position, name) in names.enumerate() {
            let Ok(slot) = self.judge().find_slot(index, &holdings, name, level) else {
                continue;
            };
            if level.is_none_or(|level| slot.level == level) {
                return Ok(position);
            }
            first_found.get_or_insert(position);
        }
        Ok(first_found.unwrap_or(0))
    }

    /// The presets that a slot can still take.
    pub fn options(&mut self, element: &Element, name: &str) -> Result<Vec<Element>> {
        let (index, framework) = self.open(element)?;
        let holdings = self.reader().holdings(index)?;
        let slot = self.judge().find_slot(index, &holdings, name, None)?;
        let mut options = Vec::new();
        if self.judge().lacking(index, &holdings, slot)? == 0 {
            return Ok(options);
        }
        let (_, offered) = self
            .rules()
            .framework(framework.offered_in(slot.choice()))?;
        for preset in &offered.content {
            let option = self
                .reader()
                .preset(&offered.id, &preset.id.as_str().into())?;
            let objection = self
                .judge()
                .objection_to(index, &holdings, slot, &option, None)?;
            if objection.is_some() {
                continue;
            }
            // It may still make another pick invalid, which only trying shows.
            let mut picks = self.store().record(index).build.picks(&slot.path).to_vec();
            picks.push(option.clone());
            if self.would_commit(|trial| trial.write(element, Change::pick(&slot.path, picks)))? {
                options.push(option);
            }
        }
        Ok(options)
    }
}
