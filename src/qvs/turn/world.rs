//! A turn in memory: its world, its report, and the transactions that all its steps are made of.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

use crate::plugin::PluginHandle;
use crate::qvs::elements::context::{Context, Data, Outcome, Qvs, Transaction};
use crate::qvs::elements::to_world::populate;
use crate::qvs::phost::{Game, Link, Stage, Table};
use crate::qvs::program::declared::Program;
use crate::qvs::report::{Event, Report};
use crate::qvs::settings::Settings;
use crate::qvs::storage::state::State;
use crate::value::Values;
use crate::{Element, Limits, Result, Value, World};

/// The budget of a script that sees the whole game.
const GAME_OPERATIONS: u64 = 200_000_000;
/// Its time grows with its operations, but at most so many times.
const MOST_TIME_FACTOR: u64 = 12;

pub struct Turn<'a> {
    pub(super) program: &'a Program,
    pub context: Arc<Context>,
    pub world: World,
    pub report: Report,
    /// Places in the queue, in the order granted.
    pub granted: Vec<usize>,
    pub(super) outcomes: Receiver<Outcome>,
    /// Whose order is being carried out. A hook runs for nobody.
    pub(super) acting: Option<Acting>,
    /// The paths of scripts that ran into a limit. Trying them for each further ship would take
    /// minutes.
    pub(super) runaway: BTreeSet<String>,
    /// How many scripts have been called. Each call has dice of its own.
    pub(super) calls: u64,
}

pub(super) enum Acting {
    Mission { owner: i64, ship: i64, number: i64 },
    Command { player: i64, line: String },
}

/// What a call is about, which decides its budget.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    Ship,
    Game,
}

impl<'a> Turn<'a> {
    pub fn begin(
        program: &'a Program,
        game: &Game,
        settings: &Settings,
        state: &State,
        stage: Option<Stage>,
        space: Vec<Table>,
    ) -> Result<Self> {
        let (sender, outcomes) = channel();
        let references = references(program, settings, state);
        let context = Arc::new(Context::new(
            &program.project,
            game,
            settings,
            stage,
            space,
            references,
            sender,
        ));
        let mut turn = Self {
            program,
            context: context.clone(),
            world: World::new(&program.project, game.turn().unsigned_abs()),
            report: Report {
                turn: game.turn(),
                stage: stage.map(|stage| stage.to_string()),
                ..Report::default()
            },
            granted: Vec::new(),
            outcomes,
            acting: None,
            runaway: BTreeSet::new(),
            calls: 0,
        };
        *turn.elements()?.data_mut() = Data(Some(context));
        turn.transact("begin", Scope::Game, |transaction| {
            populate(transaction, state)
        })?;
        Ok(turn)
    }

    pub fn elements(&mut self) -> Result<PluginHandle<'_, Data>> {
        self.world.plugin::<Qvs>()
    }

    pub(super) fn transact<T>(
        &mut self,
        name: &str,
        scope: Scope,
        work: impl FnOnce(&mut Transaction<'_, '_>) -> Result<T>,
    ) -> Result<T> {
        let limits = self.program.project.limits();
        self.elements()?.transact(name, |transaction| {
            if scope == Scope::Game {
                transaction.set_budget(&for_whole_game(limits));
            }
            // What no script has asked for does not depend on how long the journal is.
            transaction.seed_dice(0, 0);
            work(transaction)
        })
    }

    pub fn element(&self, framework: &str, id: i64) -> Option<Element> {
        self.world.find(framework, &id.to_string()).cloned()
    }

    /// Reads a field that may look at the whole game.
    pub fn read(&mut self, element: &Element, key: &str) -> Result<Value> {
        self.transact("read", Scope::Game, |transaction| {
            transaction.get(element, key)
        })
    }

    /// A message in a player's language.
    pub fn render(&mut self, player: i64, name: &str, values: &Values) -> Result<String> {
        let context = self.context.clone();
        self.transact(name, Scope::Ship, |transaction| {
            context.render(transaction, context.language(player), name, values)
        })
    }

    /// An event that no script has told of.
    pub(super) fn message(&mut self, player: i64, name: &str, values: &Values) -> Event {
        let context = self.context.clone();
        let rendered = self.transact(name, Scope::Ship, |transaction| {
            context.message(transaction, player, name, values)
        });
        rendered.unwrap_or_else(|error| {
            self.report.diagnostics.extend(error.into_diagnostics());
            Event::told(player, name, name.to_owned())
        })
    }

    /// Adds an event to the report. In a mission it is about the acting ship, unless it names another.
    pub(super) fn add_event(&mut self, mut event: Event) {
        match &self.acting {
            Some(Acting::Mission {
                owner,
                ship,
                number,
            }) => {
                event.ship.get_or_insert(*ship);
                event.mission = Some(*number);
                // A link must not tell one player the id of another's ship.
                if event.link.is_none() && event.player == *owner {
                    event.link = Link::to(Table::Ship, *ship);
                }
            }
            Some(Acting::Command { line, .. }) => event.command = Some(line.clone()),
            // The lines that hooks and the sharing tell are gathered in one message.
            None if event.title.is_none() => event.link = None,
            None => {}
        }
        self.report.events.push(event);
    }
}

/// By mission: which of its parameters are ships. The state remembers that for a mission whose
/// script is broken in this turn.
fn references(program: &Program, settings: &Settings, state: &State) -> BTreeMap<i64, [bool; 2]> {
    let mut references = BTreeMap::new();
    for (mission, remembered) in &state.references {
        if let Ok(number) = mission.parse() {
            references.insert(number, *remembered);
        }
    }
    for rule in program.rules.iter().filter(|rule| rule.is_on(settings)) {
        if let Some(mission) = &rule.mission {
            references.insert(mission.number, mission.references());
        }
    }
    references.retain(|_, are_ships| are_ships.contains(&true));
    references
}

fn for_whole_game(limits: &Limits) -> Limits {
    let factor = (GAME_OPERATIONS / limits.operations.max(1)).clamp(1, MOST_TIME_FACTOR);
    let mut limits = limits.clone();
    limits.operations = GAME_OPERATIONS;
    limits.time = limits.time.map(|time| time * factor as u32);
    limits
}
