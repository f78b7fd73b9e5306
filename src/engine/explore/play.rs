//! One random world, played until something fails.

use indexmap::IndexSet;
use serde_json::{Value as Json, json};

use super::chance::Chance;
use super::commands::{Kind, RandomPlayer, WEIGHTS};
use super::creation;
use crate::diagnostic::{Error, ErrorKind, Result};
use crate::engine::command::Command;
use crate::engine::framework::{Framework, PoolRolls};
use crate::engine::project::Project;
use crate::engine::scenario::faces;
use crate::engine::world::{IdleRequests, World};
use crate::stop;
use crate::value::{Element, borrowed};

const CREATION_ATTEMPTS: usize = 40;
const COMMAND_ATTEMPTS: usize = 12;
const PICKS_IN_A_LEVEL: usize = 2;
/// A request that asks more often counts as refused.
const MOST_QUESTIONS: usize = 50;

/// What a run did, as a scenario. Requests that were refused are not in it.
pub struct Run {
    pub scenario: Json,
    pub may_fail: bool,
    pub has_begun: bool,
    pub steps: usize,
    /// The actions that were carried out, as `framework.action`.
    pub actions: Vec<String>,
}

struct Game<'a> {
    project: &'a Project,
    world: World,
    chance: Chance,
    scenario: Json,
    steps: Vec<Json>,
}

pub fn play(project: &Project, framework: &Framework, mut chance: Chance, steps: u64) -> Run {
    let seed = chance.below(1 << 20) as u64;
    let scenario = json!({ "id": "", "seed": seed, "readEveryField": true });
    let mut game = Game {
        project,
        world: World::new(project, seed).draft(),
        chance,
        scenario,
        steps: Vec::new(),
    };
    let outcome = game.play(framework, steps);
    let Game {
        mut scenario,
        steps,
        world,
        ..
    } = game;
    let actions = world
        .journal()
        .iter()
        .map(|entry| format!("{}.{}", entry.element.framework(), entry.request.name()))
        .collect();
    let count = steps.len();
    scenario["actions"] = steps.into();
    Run {
        scenario,
        may_fail: outcome.is_err(),
        has_begun: !matches!(outcome, Ok(false)),
        steps: count,
        actions,
    }
}

/// Rolls without their faces, which a scenario has no use for.
fn only_totals(rolls: &PoolRolls) -> Json {
    let mut by_pool = json!({});
    for (pool, rolls) in rolls {
        by_pool[pool] = rolls
            .iter()
            .map(|roll| json!({ "total": roll.total }))
            .collect();
    }
    by_pool
}

/// `None` for a refusal, which is no fault.
fn unless_refused<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::Refused => Ok(None),
        other => other.map(Some),
    }
}

impl<'a> Game<'a> {
    /// Says whether an element came about.
    fn play(&mut self, framework: &'a Framework, steps: u64) -> Result<bool> {
        let Some(own) = self.create(framework, true)? else {
            return Ok(false);
        };
        for other in self.company(framework) {
            self.create(other, false)?;
        }
        self.look()?;
        // Runs that lean different ways reach states that an even mix would not, such as the highest level.
        let leaning =
            |(kind, weight): (Kind, usize)| vec![kind; weight * [0, 1, 1, 5][self.chance.below(4)]];
        let kinds: Vec<Kind> = WEIGHTS
            .into_iter()
            .flat_map(leaning)
            .chain(WEIGHTS.map(|(kind, _)| kind))
            .collect();
        let is_played = !framework.actions.is_empty()
            || framework.levels.is_some()
            || !framework.lists.is_empty();
        // Most runs begin at a random level, since the steps would otherwise be spent on the lowest.
        let highest = framework
            .levels
            .as_ref()
            .map_or(0, |levels| levels.max.unwrap_or(10).min(steps).min(100))
            as usize;
        for _ in 0..self.chance.below(highest + highest / 3 + 1).min(highest) {
            self.advance(&own, &[Kind::LevelUp])?;
            for _ in 0..PICKS_IN_A_LEVEL {
                self.advance(&own, &[Kind::Pick])?;
            }
        }
        self.try_presets(&own, framework)?;
        for _ in 0..if is_played { steps } else { steps.min(3) } {
            self.advance(&own, &kinds)?;
        }
        Ok(true)
    }

    /// Gives the run's share of each long list of presets to every action that can choose from it.
    /// Those without conditions come first, since they tend to give what the others ask for.
    fn try_presets(&mut self, own: &Element, framework: &'a Framework) -> Result<()> {
        let rules = self.project.rules();
        for offered in rules.frameworks.values() {
            let choices = framework.actions.iter().flat_map(|(id, action)| {
                let choices = action
                    .choose
                    .iter()
                    .filter(|(_, choice)| choice.of.as_ref() == Some(&offered.id));
                choices.map(move |(key, choice)| (!choice.filter.is_empty(), id, key))
            });
            let mut choices: Vec<_> = choices.collect();
            choices.sort();
            for preset in self.chance.share_of(&offered.content) {
                for (_, id, key) in &choices {
                    self.attempt(own, |game| {
                        let command = game.player(own)?.action_on(id, key, &preset.id)?;
                        Some((own.clone(), command))
                    })?;
                }
            }
        }
        Ok(())
    }

    fn create(&mut self, framework: &Framework, is_own: bool) -> Result<Option<Element>> {
        let id = self.world.store().unused_id(&framework.id, &framework.id);
        for attempt in 0..CREATION_ATTEMPTS {
            let (inputs, rolls) = match self
                .chance
                .one_of(&framework.content)
                .filter(|_| self.chance.one_in(2))
            {
                Some(preset) => (preset.parameters.clone(), PoolRolls::new()),
                None => creation::inputs(&mut self.chance, framework, attempt / 2),
            };
            let command =
                Command::create_with_rolls(&framework.id, borrowed(&inputs), rolls.clone());
            let Some(outcome) = unless_refused(self.world.execute(&command.on_id(&id))).transpose()
            else {
                continue;
            };
            // A creation that fails goes into the scenario too, which is then the find.
            let birth = if is_own {
                &mut self.scenario
            } else {
                &mut self.scenario["others"][&id]
            };
            birth["framework"] = json!(framework.id);
            birth["parameters"] = json!(inputs);
            birth["poolRolls"] = only_totals(&rolls);
            return Ok(outcome?.created);
        }
        Ok(None)
    }

    /// The frameworks of further elements for the actions to choose. Presets are enough where they are all that counts.
    fn company(&mut self, framework: &'a Framework) -> Vec<&'a Framework> {
        let frameworks = &self.project.rules().frameworks;
        let choices = framework
            .actions
            .values()
            .flat_map(|action| action.choose.values());
        let mut wanted: IndexSet<&str> = choices
            .clone()
            .filter_map(|choice| choice.of.as_deref())
            .collect();
        wanted.retain(|id| {
            frameworks.get(*id).is_some_and(|offered| {
                offered.content.is_empty() || !offered.effect_inputs.is_empty()
            })
        });
        let fighters = frameworks.values().filter(|other| other.combat.is_some());
        if (framework.combat.is_some() || choices.clone().any(|choice| choice.combatant))
            && let Some(opponent) = self.chance.one_of(fighters)
        {
            wanted.insert(&opponent.id);
        }
        wanted
            .into_iter()
            .filter_map(|id| frameworks.get(id))
            .collect()
    }

    fn advance(&mut self, own: &Element, kinds: &[Kind]) -> Result<()> {
        self.attempt(own, |game| game.next_command(own, kinds))
    }

    /// Tries commands until one is not refused.
    fn attempt(
        &mut self,
        own: &Element,
        next: impl Fn(&mut Self) -> Option<(Element, Command)>,
    ) -> Result<()> {
        stop::check()?;
        let taken = self.steps.len();
        for _ in 0..COMMAND_ATTEMPTS {
            if let Some((element, command)) = next(self) {
                self.carry_out(command, &element, own)?;
            }
            if self.steps.len() > taken {
                break;
            }
        }
        Ok(())
    }

    fn next_command(&mut self, own: &Element, kinds: &[Kind]) -> Option<(Element, Command)> {
        let is_own_turn =
            (kinds.len() == 1 || !self.chance.one_in(6)) && self.world.store().living(own).is_ok();
        let element = if is_own_turn {
            own.clone()
        } else {
            self.chance.one_of(self.world.elements())?.clone()
        };
        let kind = kinds[self.chance.below(kinds.len())];
        let command = self.player(&element)?.command(kind)?;
        Some((element, command))
    }

    fn player<'p>(&'p mut self, element: &'p Element) -> Option<RandomPlayer<'p>> {
        let rules = self.project.rules();
        Some(RandomPlayer {
            rules,
            world: &mut self.world,
            chance: &mut self.chance,
            element,
            framework: rules.frameworks.get(element.framework())?,
        })
    }

    /// Carries a command out as a scenario would, and writes it down unless it is refused.
    fn carry_out(&mut self, mut command: Command, element: &Element, own: &Element) -> Result<()> {
        let mut addressed = command.clone().on(element);
        let mut outcome = self.world.carry_out(&addressed, IdleRequests::Recorded);
        for _ in 0..MOST_QUESTIONS {
            let Some(question) = outcome.as_ref().err().and_then(Error::question) else {
                break;
            };
            let answer = self
                .chance
                .one_of(&question.options)
                .unwrap_or(&question.default);
            command = command.with_answer(&question.id, answer.clone());
            addressed = command.clone().on(element);
            outcome = self.world.carry_out(&addressed, IdleRequests::Recorded);
        }
        let Some(outcome) = unless_refused(outcome).transpose() else {
            return Ok(());
        };
        let step = self
            .steps
            .push_mut(json!(if element == own { command } else { addressed }));
        outcome?;
        // With its dice written down, a step does the same wherever it stands.
        if let Some(entry) = self.world.journal().last()
            && let Some(faces) = faces(&entry.rolls)
            && !faces.is_empty()
        {
            step["rolls"] = faces.into();
        }
        self.look()
    }

    fn look(&mut self) -> Result<()> {
        self.world.read_every_field()?;
        self.world.check_invariants()
    }
}
