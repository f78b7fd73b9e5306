//! One turn in memory: orders, missions, hooks and the sharing of slots.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

use super::context::{Context, Data, Outcome, Qvs, Transaction};
use super::mission::Mission;
use super::orders::{self, BadLine, Order};
use super::phost::Game;

use super::program::{ARGUMENTS, Program, Rule, SHARING};
use super::report::{Event, EventKind, PlayerQ, Report};
use super::settings::Settings;
use super::state::State;
use super::to_game::note;
use super::to_world::{populate, values};
use crate::plugin::{PluginHandle, UNEXPLAINED};
use crate::value::Values;
use crate::{Diagnostic, Element, ErrorKind, Limits, Result, Value, World};

/// More bad lines than this mean that the file is no list at all.
const MOST_BAD_LINES: usize = 20;
/// The budget of a script that sees the whole game.
const GAME_OPERATIONS: u64 = 200_000_000;
/// Its time grows with its operations, but at most so many times.
const MOST_TIME_FACTOR: u64 = 12;

pub struct Turn<'a> {
    program: &'a Program,
    pub context: Arc<Context>,
    pub world: World,
    pub report: Report,
    /// Places in the queue, in the order granted.
    pub granted: Vec<usize>,
    outcomes: Receiver<Outcome>,
    /// The ship and the mission whose script is running.
    acting: Option<(i64, i64)>,
    /// The paths of scripts that ran into a limit. Trying them for each further ship would take
    /// minutes.
    runaway: BTreeSet<String>,
    /// How many scripts have been called. Each call has dice of its own.
    calls: u64,
}

/// What a call is about, which decides its budget.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    Ship,
    Game,
}

/// Why a mission or a hook has changed nothing.
enum Setback {
    Refused(Diagnostic),
    /// Its errors are in the report.
    Failed,
}

impl<'a> Turn<'a> {
    pub fn begin(
        program: &'a Program,
        game: &Game,
        settings: &Settings,
        state: &State,
    ) -> Result<Self> {
        let (sender, outcomes) = channel();
        let references = references(program, settings, state);
        let context = Arc::new(Context::new(
            &program.project,
            game,
            settings,
            references,
            sender,
        ));
        let mut turn = Self {
            program,
            context: context.clone(),
            world: World::new(&program.project, game.turn().unsigned_abs()),
            report: Report {
                turn: game.turn(),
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
            populate(transaction, game, state)
        })?;
        Ok(turn)
    }

    pub fn elements(&mut self) -> Result<PluginHandle<'_, Data>> {
        self.world.plugin::<Qvs>()
    }

    fn transact<T>(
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
    fn message(&mut self, player: i64, name: &str, values: &Values) -> Event {
        let context = self.context.clone();
        let rendered = self.transact(name, Scope::Ship, |transaction| {
            context.message(transaction, player, name, values)
        });
        rendered.unwrap_or_else(|error| {
            self.report.diagnostics.extend(error.into_diagnostics());
            Event::told(player, name, name.to_owned())
        })
    }

    /// Adds an event to the report. It is about the acting ship, unless it names another.
    fn add_event(&mut self, mut event: Event) {
        if let Some((ship, mission)) = self.acting {
            event.ship.get_or_insert(ship);
            event.mission = Some(mission);
        }
        self.report.events.push(event);
    }

    /// `source` is `list` or `command`.
    pub fn apply_orders(&mut self, player: i64, source: &str, text: &str) -> Result<()> {
        let highest = self.context.game.config.ship_limit().max(500);
        let bad_lines = self.transact("orders", Scope::Game, |transaction| {
            let current = |id: i64| {
                let ship = transaction
                    .stored(&transaction.find("ship", &id.to_string())?)
                    .ok()?;
                let note = (ship.integer("owner") == player).then(|| note(ship))?;
                Some(Order {
                    priority: note.priority,
                    recycle: note.recycle,
                })
            };
            let (orders, bad_lines) = orders::parse(text, highest, current);
            for (id, order) in orders {
                if let Some(ship) = transaction.find("ship", &id.to_string()) {
                    transaction.set(&ship, "priority", order.priority)?;
                    transaction.set(&ship, "recycle", order.recycle)?;
                }
            }
            Ok(bad_lines)
        })?;
        self.tell_of_bad_lines(player, source, &bad_lines, highest);
        Ok(())
    }

    fn tell_of_bad_lines(&mut self, player: i64, source: &str, lines: &[BadLine], highest: i64) {
        for (index, line) in lines.iter().enumerate().take(MOST_BAD_LINES + 1) {
            let reason = if index < MOST_BAD_LINES {
                line.reason
            } else {
                "more"
            };
            let details = values([
                ("source", source.into()),
                ("line", (line.number as i64).into()),
                ("text", line.text.as_str().into()),
                ("reason", reason.into()),
                ("highest", highest.into()),
                ("count", ((lines.len() - index) as i64).into()),
            ]);
            let event = self.message(player, "bad-line", &details);
            self.add_event(event);
        }
    }

    /// Fails only if the Q values or the sharing of slots do, without which there is no turn.
    pub fn play(&mut self) -> Result<()> {
        let rules = self.program.rules.iter();
        let rules: Vec<&Rule> = rules
            .filter(|rule| rule.is_on(&self.context.settings))
            .collect();
        for rule in &rules {
            self.hook(rule, "before_missions");
        }
        for rule in &rules {
            if let Some(mission) = &rule.mission {
                self.mission(rule, mission)?;
            }
            self.hook(rule, "during_missions");
        }
        for rule in &rules {
            self.hook(rule, "after_missions");
        }
        self.measure()?;
        self.share_slots()?;
        for rule in &rules {
            self.hook(rule, "after_sharing");
        }
        Ok(())
    }

    /// Notes the Q values in the report.
    pub fn measure(&mut self) -> Result<()> {
        let Some(game) = self.element("game", 1) else {
            return Ok(());
        };
        self.report.average_q = self.number(&game, "average_q")?;
        for contender in self.read(&game, "contenders")?.elements() {
            let player = self.elements()?.stored(contender)?.integer("id");
            let q = self.number(contender, "q")?;
            self.report.players.push(PlayerQ { player, q });
        }
        Ok(())
    }

    fn number(&mut self, element: &Element, key: &str) -> Result<f64> {
        let value = self.read(element, key)?;
        value.as_number().ok_or_else(|| {
            let message = format!("`{key}` must be a number, not {}", value.kind());
            Diagnostic::error("script.value", message).into()
        })
    }

    /// Calls the sharing, and notes which of the builds that were possible have to wait.
    fn share_slots(&mut self) -> Result<()> {
        let elements = self.elements()?;
        let builds: Vec<(Element, i64, i64)> = elements
            .all_stored("build")
            .iter()
            .map(|build| {
                (
                    build.element().clone(),
                    build.integer("owner"),
                    build.integer("base_id"),
                )
            })
            .collect();
        let mut held = Vec::new();
        for (build, owner, base) in builds {
            if self.read(&build, "can_be_built")?.as_bool() == Some(true) {
                let contender = self
                    .report
                    .players
                    .iter()
                    .find(|other| other.player == owner);
                held.push((contender.map_or(0.0, |owner| owner.q), owner, base, build));
            }
        }
        if let Some(game) = self.element("game", 1) {
            self.report.disassembled =
                self.call(SHARING, "share_slots", &[game.into()], Scope::Game)?;
        }
        let granted: BTreeSet<String> = self.granted.iter().map(usize::to_string).collect();
        held.retain(|(.., build)| !granted.contains(build.id()));
        held.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        self.report.held = held.into_iter().map(|(_, _, base, _)| base).collect();
        Ok(())
    }

    fn hook(&mut self, rule: &Rule, name: &str) {
        if self.program.has_function(&rule.path, name)
            && let Some(game) = self.element("game", 1)
            && let Err(Setback::Refused(reason)) =
                self.call_rule(rule, name, &[game.into()], Scope::Game)
        {
            let (path, code) = (&rule.path, reason.code);
            let note = format!("`{name}` in `{path}` refused with {code}, so it changed nothing.");
            self.report.notes.push(note);
        }
    }

    /// Runs a mission for each ship that has it, in the order of their ids.
    fn mission(&mut self, rule: &Rule, mission: &Mission) -> Result<()> {
        let context = self.context.clone();
        let number = mission.number;
        if context.game.config.extended_missions().contains(&number) {
            let message =
                format!("mission {number} is not run, because PHost has one of that number");
            let script = self.program.project.script(&rule.path);
            let finding = Diagnostic::error("qvs.declaration", message)
                .at(script.map(|script| script.place(0..0)))
                .hint("PHost's own are `ExtMissionsStartAt` and the 20 after it");
            self.report.diagnostics.push(finding);
            return Ok(());
        }
        let elements = self.elements()?;
        let ships = elements.all_stored("ship").into_iter();
        let mut ships: Vec<_> = ships
            .map(|ship| (ship.integer("id"), ship.element().clone()))
            .collect();
        ships.sort_by_key(|(id, _)| *id);
        let code = mission.friendly_code(&context.settings);
        for (id, ship) in ships {
            let elements = self.elements()?;
            // An earlier ship's mission may have removed this one, or changed its orders.
            let Ok(fields) = elements.stored(&ship) else {
                continue;
            };
            let by_code = code.is_some() && fields.get("friendly_code").as_text() == code;
            if by_code || fields.integer("mission") == number {
                self.acting = Some((id, number));
                self.carry_out(rule, mission, &ship, by_code)?;
                self.acting = None;
            }
        }
        Ok(())
    }

    fn carry_out(
        &mut self,
        rule: &Rule,
        mission: &Mission,
        ship: &Element,
        by_code: bool,
    ) -> Result<()> {
        let elements = self.elements()?;
        let fields = elements.stored(ship)?;
        let owner = fields.integer("owner");
        let mut details = values([
            ("ship", fields.name().into()),
            ("mission", mission.name.as_str().into()),
        ]);
        let parameter = |key| Value::from(if by_code { 0 } else { fields.integer(key) });
        let [intercept, tow, code] = ARGUMENTS;
        let arguments = values([
            (intercept, parameter(intercept)),
            (tow, parameter(tow)),
            (code, by_code.into()),
        ]);
        let result = if mission.allows(owner, &self.context.game, &self.context.settings) {
            self.call_rule(
                rule,
                "run",
                &[ship.clone().into(), arguments.into()],
                Scope::Ship,
            )
        } else {
            Err(Setback::Refused(Diagnostic::error(
                "NOT_ALLOWED",
                UNEXPLAINED,
            )))
        };
        let event = match result {
            Ok(()) => return Ok(()),
            Err(Setback::Failed) => Event {
                kind: EventKind::Failed,
                ..self.message(owner, "failed", &details)
            },
            Err(Setback::Refused(Diagnostic { code, message, .. })) => {
                // The template has words for the codes that come without a message.
                let (reason, message) = match message.as_str() {
                    UNEXPLAINED => (code.as_str(), code.as_str()),
                    message => ("", message),
                };
                details.extend(values([
                    ("reason", reason.into()),
                    ("message", message.into()),
                ]));
                Event {
                    kind: EventKind::Refused,
                    code: code.clone(),
                    ..self.message(owner, "refused", &details)
                }
            }
        };
        self.add_event(event);
        Ok(())
    }

    /// Calls a rule, and its stand-in if it fails.
    fn call_rule(
        &mut self,
        rule: &Rule,
        name: &str,
        arguments: &[Value],
        scope: Scope,
    ) -> Result<(), Setback> {
        for path in [&rule.path].into_iter().chain(&rule.stand_in) {
            if self.runaway.contains(path) {
                continue;
            }
            let Err(error) = self.call(path, name, arguments, scope) else {
                return Ok(());
            };
            let kind = error.kind();
            for mut finding in error.into_diagnostics() {
                if kind == ErrorKind::Refused {
                    return Err(Setback::Refused(finding));
                }
                if let Some((ship, mission)) = self.acting {
                    finding = finding.hint(format!("this was mission {mission} of ship {ship}"));
                }
                if kind == ErrorKind::Limit {
                    finding = finding.hint("the script is not run again in this turn");
                    self.runaway.insert(path.clone());
                }
                self.report.diagnostics.push(finding);
            }
        }
        Err(Setback::Failed)
    }

    /// Calls a script's function, if it has one, as one transaction. Gives the ids of the ships that
    /// it removed.
    fn call(
        &mut self,
        path: &str,
        name: &str,
        arguments: &[Value],
        scope: Scope,
    ) -> Result<Vec<i64>> {
        if !self.program.has_function(path, name) {
            return Ok(Vec::new());
        }
        self.calls += 1;
        let (seed, position) = (self.context.seed, self.calls);
        let (owner, said) = self.transact(name, scope, |transaction| {
            transaction.seed_dice(seed, position);
            // What a mission says goes to the ship's owner, and what a hook says to the host.
            let subject = arguments.first().and_then(Value::as_element);
            let subject = subject.and_then(|element| transaction.stored(element).ok());
            let owner = subject.map_or(0, |fields| fields.integer("owner"));
            transaction.run(path, name, arguments)?;
            Ok((owner, transaction.said().to_vec()))
        })?;
        let mut removed = Vec::new();
        while let Ok(outcome) = self.outcomes.try_recv() {
            match outcome {
                Outcome::Told(event) => self.add_event(event),
                Outcome::SwappedOut(id) => self.report.swapped_out.push(id),
                Outcome::Removed(id) => removed.push(id),
                Outcome::SwappedIn(id) => self.report.swapped_in.push(id),
                Outcome::Granted(position, base) => {
                    self.granted.push(position);
                    self.report.granted.push(base);
                }
            }
        }
        for line in said {
            self.add_event(Event::told(owner, "said", line));
        }
        Ok(removed)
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
