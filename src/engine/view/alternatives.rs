//! What a slot or a level could be changed to, and why not to the rest. Each answer comes from
//! trying the very change that a player would ask for.

use indexmap::IndexMap;
use serde::Serialize;

use super::sheet::Named;
use crate::diagnostic::{ErrorKind, Result};
use crate::engine::command::{Command, Plan};
use crate::engine::runtime::Unanswered;
use crate::engine::world::{World, candidate_steps};
use crate::value::{Element, Value};

/// The presets that a slot offers, sorted by whether the build would stay legal with them.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct SlotAlternatives {
    /// Those that it can take, beside its picks or in place of one.
    pub options: Vec<Named>,
    /// Those that would be refused.
    pub barred: Vec<BarredOption>,
}

/// A preset that a slot offers but cannot take.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct BarredOption {
    /// The preset.
    #[serde(flatten)]
    pub option: Named,
    /// The messages of the refusal.
    pub reasons: Vec<String>,
}

/// One way to decide a level.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct LevelAlternative {
    /// The class, and each parameter that has options.
    pub decisions: IndexMap<String, Value>,
    /// The messages of the refusal. There are none if it is legal.
    pub reasons: Vec<String>,
}

impl World {
    /// What a slot could take in place of its picks, for a player who wants to pick anew.
    pub(in crate::engine) fn replacements(
        &self,
        element: &Element,
        slot: &str,
    ) -> Result<Vec<Named>> {
        Ok(self.slot_alternatives(element, slot, false)?.options)
    }

    /// The same, with the reasons against the others. `drop_invalid` is as in
    /// [`Plan::drop_invalid`].
    pub fn slot_alternatives(
        &self,
        element: &Element,
        slot: &str,
        drop_invalid: bool,
    ) -> Result<SlotAlternatives> {
        let mut world = self.draft();
        let offer = world.offer_of(element, slot)?;
        let mut alternatives = SlotAlternatives::default();
        for preset in &offer.presets {
            let mut reasons = Vec::new();
            for picks in offer.ways_to_take(preset) {
                let plan = Plan::new().pick(&offer.path, picks);
                let against = world.reasons_against(element, plan, drop_invalid)?;
                if against.is_empty() {
                    reasons.clear();
                    break;
                }
                if reasons.is_empty() {
                    reasons = against;
                }
            }
            let option = world.named_one(preset);
            if reasons.is_empty() {
                alternatives.options.push(option);
            } else {
                alternatives.barred.push(BarredOption { option, reasons });
            }
        }
        Ok(alternatives)
    }

    /// Each way to decide a level, counted from 1, which may also be the next one. A parameter
    /// without options keeps its value, or has a sample for the next level.
    pub fn level_alternatives(
        &self,
        element: &Element,
        level: usize,
        drop_invalid: bool,
    ) -> Result<Vec<LevelAlternative>> {
        let rules = self.project().rules();
        let levels = rules.framework(element.framework())?.1.levels()?;
        let is_next = level == self.store().living(element)?.build.steps.len() + 1;
        let has_options = |key: &String| {
            let parameter = levels.decisions.parameters.get(key);
            parameter.is_none_or(|parameter| parameter.options.is_some())
        };
        // The candidates may differ only in a parameter without options, and then count as one.
        let mut alternatives: Vec<LevelAlternative> = Vec::new();
        for step in candidate_steps(rules, levels) {
            let mut decisions = IndexMap::from_iter(step.iter().cloned());
            decisions.retain(|key, _| has_options(key));
            let given = step
                .iter()
                .map(|(key, value)| (key.as_str(), value.clone()));
            let plan = if is_next {
                Plan::level_up(given)
            } else {
                Plan::change_level(level, given.filter(|(key, _)| decisions.contains_key(*key)))
            };
            let reasons = self.reasons_against(element, plan, drop_invalid)?;
            match alternatives.iter_mut().find(|it| it.decisions == decisions) {
                Some(same) if reasons.is_empty() => same.reasons.clear(),
                Some(_) => {}
                None => alternatives.push(LevelAlternative { decisions, reasons }),
            }
        }
        Ok(alternatives)
    }

    /// Why a plan would be refused. An error in a rule stays an error.
    fn reasons_against(
        &self,
        element: &Element,
        mut plan: Plan,
        drop_invalid: bool,
    ) -> Result<Vec<String>> {
        if drop_invalid {
            plan = plan.drop_invalid();
        }
        let mut command = Command::build(plan).on(element);
        command.given.answers.unanswered = Unanswered::TakesDefault;
        match self.draft().execute(&command) {
            Ok(_) => Ok(Vec::new()),
            Err(error) if error.kind() == ErrorKind::Refused => {
                let reasons = error.into_diagnostics().into_iter();
                Ok(reasons.map(|reason| reason.message).collect())
            }
            Err(error) => Err(error),
        }
    }

    fn offer_of(&mut self, element: &Element, name: &str) -> Result<Offer> {
        let project = self.project().clone();
        let record = self.store().living(element)?;
        let (index, build) = (record.element.index(), record.build.clone());
        let framework = &project.rules().frameworks[record.framework];
        let mut judge = self.judge();
        let holdings = judge.reader().holdings(index)?;
        let slot = judge.find_slot(index, &holdings, name, None)?;
        let picks = build.picks(&slot.path).to_vec();
        let (_, offered) = project
            .rules()
            .framework(framework.offered_in(slot.choice()))?;
        let mut presets = Vec::new();
        for preset in &offered.content {
            let id = preset.id.as_str().into();
            let preset = judge.reader().preset(&offered.id, &id)?;
            let objection = judge.objection_to(index, &holdings, slot, &preset, None)?;
            // What the slot never offers, such as another class's spell, needs no reason.
            if picks.contains(&preset) || !matches!(objection, Some(("NOT_AN_OPTION", _))) {
                presets.push(preset);
            }
        }
        Ok(Offer {
            path: slot.path.to_string(),
            has_room: judge.lacking(index, &holdings, slot)? > 0,
            picks,
            presets,
        })
    }
}

/// A slot as it is, and the presets that are worth trying for it.
struct Offer {
    path: String,
    picks: Vec<Element>,
    has_room: bool,
    presets: Vec<Element>,
}

impl Offer {
    /// The slot's picks with a preset: added if there is room, and in place of each pick.
    fn ways_to_take(&self, preset: &Element) -> Vec<Vec<Element>> {
        if self.picks.contains(preset) {
            return vec![self.picks.clone()];
        }
        let mut ways = Vec::new();
        if self.has_room || self.picks.is_empty() {
            let mut picks = self.picks.clone();
            picks.push(preset.clone());
            ways.push(picks);
        }
        for position in 0..self.picks.len() {
            let mut picks = self.picks.clone();
            picks[position] = preset.clone();
            ways.push(picks);
        }
        ways
    }
}
