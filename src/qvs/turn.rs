//! One turn in memory: orders, missions, hooks and the sharing of slots.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::mission::Mission;
use super::orders::{self, Order};
use super::program::{ARGUMENTS, Program, Rule, SHARING};
use super::report::{Event, EventKind, PlayerQ, Report};
use super::session::{Deed, Session};
use super::settings::Settings;
use super::state::State;
use super::to_game::note;
use super::to_world::{populate, values};
use crate::diagnostic::{Diagnostic, Error, ErrorKind, Result};
use crate::engine::runtime::{Machine, Transaction, UNEXPLAINED};
use crate::engine::script::Meter;
use crate::engine::state::{Change, Record};
use crate::engine::world::World;
use crate::limits::Limits;
use crate::qvs::phost::Game;
use crate::value::{Element, Value, Values};

/// More bad lines than this mean that the file is no list at all.
const MOST_BAD_LINES: usize = 20;

pub struct Turn<'a> {
    program: &'a Program,
    pub session: Arc<Session>,
    pub world: World,
    pub report: Report,
    /// Places in the queue, in the order granted.
    pub granted: Vec<usize>,
    /// Scripts that ran into a limit. Trying them for each further ship would take minutes.
    runaway: BTreeSet<usize>,
    calls: usize,
}

/// What a call is about.
#[derive(Clone, Copy)]
enum Scope {
    Ship,
    Game,
}

impl<'a> Turn<'a> {
    pub fn begin(
        program: &'a Program,
        game: &Game,
        settings: &Settings,
        state: &State,
    ) -> Result<Self> {
        let remembered = state
            .references
            .iter()
            .filter_map(|(mission, references)| Some((mission.parse().ok()?, *references)));
        let missions = program
            .rules
            .iter()
            .filter(|rule| rule.is_on(settings))
            .filter_map(|rule| rule.mission.as_ref());
        let mut references: BTreeMap<i64, [bool; 2]> = remembered
            .chain(missions.map(|mission| (mission.number, mission.references())))
            .collect();
        references.retain(|_, references| references.contains(&true));
        let session = Arc::new(Session::new(game, settings, references));
        let mut world = World::new(&program.project, game.turn().unsigned_abs());
        world.extension = Some(session.clone());
        let report = Report {
            turn: game.turn(),
            ..Report::default()
        };
        let mut turn = Self {
            program,
            session: session.clone(),
            world,
            report,
            granted: Vec::new(),
            runaway: BTreeSet::new(),
            calls: 0,
        };
        populate(&mut turn.machine(Scope::Game).trusted(), &session, state)?;
        Ok(turn)
    }

    fn machine(&mut self, scope: Scope) -> Machine<'_> {
        let mut machine = self.world.machine();
        if let Scope::Game = scope {
            let limits = &machine.rules.limits;
            let factor = u32::try_from(limits.hook_operations / limits.operations.max(1))
                .unwrap_or(u32::MAX)
                .clamp(1, 12);
            machine.meter = Meter::new(&Limits {
                operations: limits.hook_operations,
                time: limits.time.map(|time| time * factor),
                ..limits.clone()
            });
        }
        machine
    }

    pub fn element(&self, framework: &str, id: i64) -> Option<Element> {
        self.world.find(framework, &id.to_string()).cloned()
    }

    /// Reads a field that may look at the whole game.
    pub fn read(&mut self, element: &Element, key: &str) -> Result<Value> {
        self.machine(Scope::Game).read(element, key)
    }

    /// Tells a player something that no script has said.
    fn tell(&mut self, player: i64, name: &str, values: &Values) -> Event {
        let session = self.session.clone();
        session
            .message(&mut self.world.machine(), player, name, values)
            .unwrap_or_else(|error| {
                self.report.diagnostics.extend(error.into_diagnostics());
                session.line(player, name, name.to_owned())
            })
    }

    /// `source` is `list` or `command`.
    pub fn apply_orders(&mut self, player: i64, source: &str, text: &str) -> Result<()> {
        let highest = self.session.game.config.ship_limit().max(500);
        let own = |id: i64| {
            self.world
                .store
                .find("ship", &id.to_string())
                .filter(|ship| ship.number("owner") == player)
        };
        let (orders, bad) = orders::parse(text, highest, |id| {
            own(id).map(note).map(|note| Order {
                priority: note.priority,
                recycle: note.recycle,
            })
        });
        for (ship, order) in orders
            .into_iter()
            .filter_map(|(id, order)| Some((self.element("ship", id)?, order)))
            .collect::<Vec<_>>()
        {
            for (key, value) in [
                ("priority", order.priority.into()),
                ("recycle", order.recycle.into()),
            ] {
                self.world.machine().write(
                    &ship,
                    Change::Set {
                        key: key.to_owned(),
                        value,
                    },
                )?;
            }
        }
        for (index, line) in bad.iter().enumerate().take(MOST_BAD_LINES + 1) {
            let (reason, left) = (
                if index < MOST_BAD_LINES {
                    line.reason
                } else {
                    "more"
                },
                (bad.len() - index) as i64,
            );
            let place = [
                ("source", source.into()),
                ("line", (line.number as i64).into()),
                ("text", line.text.as_str().into()),
            ];
            let mut details = values([
                ("reason", reason.into()),
                ("highest", highest.into()),
                ("count", left.into()),
            ]);
            details.extend(values(place));
            let event = self.tell(player, "bad-line", &details);
            self.report.events.push(event);
        }
        Ok(())
    }

    /// Fails only if the Q values or the sharing of slots do, without which there is no turn.
    pub fn play(&mut self) -> Result<()> {
        let (program, session) = (self.program, self.session.clone());
        let rules: Vec<&Rule> = program
            .rules
            .iter()
            .filter(|rule| rule.is_on(&session.settings))
            .collect();
        rules
            .iter()
            .for_each(|rule| self.hook(rule, "before_missions"));
        for rule in &rules {
            rule.mission
                .iter()
                .for_each(|mission| self.mission(rule, mission));
            self.hook(rule, "during_missions");
        }
        rules
            .iter()
            .for_each(|rule| self.hook(rule, "after_missions"));
        self.measure()?;
        self.share_slots()?;
        rules
            .iter()
            .for_each(|rule| self.hook(rule, "after_sharing"));
        Ok(())
    }

    /// Notes the Q values in the report.
    pub fn measure(&mut self) -> Result<()> {
        let Some(game) = self.element("game", 1) else {
            return Ok(());
        };
        self.report.average_q = self.number(&game, "average_q")?;
        for player in self
            .read(&game, "contenders")?
            .items()
            .iter()
            .filter_map(Value::as_element)
        {
            let (player, q) = (
                self.world.store.living(player)?.number("id"),
                self.number(player, "q")?,
            );
            self.report.players.push(PlayerQ { player, q });
        }
        Ok(())
    }

    fn number(&mut self, element: &Element, key: &str) -> Result<f64> {
        let value = self.read(element, key)?;
        Ok(value.as_number().ok_or_else(|| {
            Diagnostic::error(
                "script.value",
                format!("`{key}` must be a number, not {}", value.kind()),
            )
        })?)
    }

    fn share_slots(&mut self) -> Result<()> {
        let mut possible = Vec::new();
        for build in self
            .world
            .store
            .all("build")
            .into_iter()
            .map(|build| build.element.clone())
            .collect::<Vec<_>>()
        {
            possible.extend((self.read(&build, "can_be_built")? == true.into()).then_some(build));
        }
        let (sharing, game) = (
            self.program.project.rules().scripts.index_of(SHARING),
            self.element("game", 1),
        );
        if let Some((script, game)) = sharing.zip(game) {
            let removed = self.call(script, "share_slots", &[game.into()], Scope::Game)?;
            self.report.disassembled = removed;
        }
        let is_granted = |build: &Element| {
            self.granted
                .iter()
                .any(|position| position.to_string() == build.id())
        };
        let held = possible
            .iter()
            .filter(|build| !is_granted(build))
            .filter_map(|build| self.world.store.resolve(build));
        let q = |build: &Record| {
            self.report
                .players
                .iter()
                .find(|other| other.player == build.number("owner"))
                .map_or(0.0, |owner| owner.q)
        };
        let mut held: Vec<_> = held
            .map(|build| (q(build), build.number("owner"), build.number("base_id")))
            .collect();
        held.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        self.report.held = held.into_iter().map(|(.., base)| base).collect();
        Ok(())
    }

    fn hook(&mut self, rule: &Rule, name: &str) {
        let Some(game) = self
            .element("game", 1)
            .filter(|_| self.program.function(rule.script, name).is_some())
        else {
            return;
        };
        if let Err(Some(Diagnostic { code, .. })) =
            self.call_rule(rule, name, &[game.into()], Scope::Game)
        {
            self.report.notes.push(format!(
                "`{name}` in `{}` refused with {code}, so it changed nothing.",
                rule.path
            ));
        }
    }

    fn mission(&mut self, rule: &Rule, mission: &Mission) {
        let session = self.session.clone();
        if session
            .game
            .config
            .extended_missions()
            .contains(&mission.number)
        {
            let finding = Diagnostic::error(
                "qvs.declaration",
                format!(
                    "mission {} is not run, because PHost has one of that number",
                    mission.number
                ),
            );
            let place = self
                .program
                .project
                .rules()
                .scripts
                .file(rule.script)
                .place(0..0);
            return self.report.diagnostics.push(
                finding
                    .at(place)
                    .hint("PHost's own are `ExtMissionsStartAt` and the 20 after it"),
            );
        }
        let mut ships: Vec<(i64, usize)> = self
            .world
            .store
            .all("ship")
            .iter()
            .map(|ship| (ship.number("id"), ship.element.index()))
            .collect();
        ships.sort_unstable();
        for (id, index) in ships {
            let ship = self.world.store.record(index);
            let by_code = mission
                .friendly_code(&session.settings)
                .is_some_and(|code| ship.value("friendly_code").as_text() == Some(code));
            if !ship.deleted && (by_code || ship.number("mission") == mission.number) {
                session.changing().acting = Some((id, mission.number));
                self.carry_out(rule, mission, index, by_code);
            }
        }
        session.changing().acting = None;
    }

    fn carry_out(&mut self, rule: &Rule, mission: &Mission, ship: usize, by_code: bool) {
        let record = self.world.store.record(ship);
        let (ship, owner, title) = (
            record.element.clone(),
            record.number("owner"),
            record.name.clone(),
        );
        let parameter = |key| Value::from(if by_code { 0 } else { record.number(key) });
        let [intercept, tow, code] = ARGUMENTS;
        let arguments = [
            ship.into(),
            values([
                (intercept, parameter(intercept)),
                (tow, parameter(tow)),
                (code, by_code.into()),
            ])
            .into(),
        ];
        let result = match mission.allows(owner, &self.session.game, &self.session.settings) {
            true => self.call_rule(rule, "run", &arguments, Scope::Ship),
            false => Err(Some(Diagnostic::error("NOT_ALLOWED", UNEXPLAINED))),
        };
        let Err(refusal) = result else { return };
        let mut details = values([
            ("ship", Value::Text(title)),
            ("mission", mission.name.as_str().into()),
        ]);
        let event = match refusal {
            Some(Diagnostic { code, message, .. }) => {
                let (reason, message) = if message == UNEXPLAINED {
                    (code.as_str(), code.as_str())
                } else {
                    ("", message.as_str())
                };
                details.extend(values([
                    ("reason", reason.into()),
                    ("message", message.into()),
                ]));
                Event {
                    kind: EventKind::Refused,
                    code: code.clone(),
                    ..self.tell(owner, "refused", &details)
                }
            }
            None => Event {
                kind: EventKind::Failed,
                ..self.tell(owner, "failed", &details)
            },
        };
        self.report.events.push(event);
    }

    /// Calls a rule, and its stand-in if it fails. The error is the refusal, or `None` after a failure.
    fn call_rule(
        &mut self,
        rule: &Rule,
        name: &str,
        arguments: &[Value],
        scope: Scope,
    ) -> Result<(), Option<Diagnostic>> {
        for script in [rule.script].into_iter().chain(rule.stand_in) {
            if self.runaway.contains(&script) {
                continue;
            }
            let Err(error) = self.call(script, name, arguments, scope) else {
                return Ok(());
            };
            if error.kind() == ErrorKind::Refused {
                return Err(error.into_diagnostics().into_iter().next());
            }
            let ran_away = error.kind() == ErrorKind::Limit;
            self.runaway.extend(ran_away.then_some(script));
            let acting = self.session.changing().acting;
            let hints = acting
                .map(|(ship, mission)| format!("this was mission {mission} of ship {ship}"))
                .into_iter();
            let hints: Vec<_> = hints
                .chain(ran_away.then(|| "the script is not run again in this turn".to_owned()))
                .collect();
            self.report.diagnostics.extend(
                error
                    .into_diagnostics()
                    .into_iter()
                    .map(|finding| hints.iter().fold(finding, Diagnostic::hint)),
            );
        }
        Err(None)
    }

    /// One transaction. Gives the ids of the ships that it removed.
    fn call(
        &mut self,
        script: usize,
        name: &str,
        arguments: &[Value],
        scope: Scope,
    ) -> Result<Vec<i64>, Error> {
        let Some(function) = self.program.function(script, name) else {
            return Ok(Vec::new());
        };
        self.calls += 1;
        let transaction = Transaction::new(self.session.seed, self.calls, None);
        let owner = arguments
            .first()
            .and_then(Value::as_element)
            .and_then(|ship| self.world.store.resolve(ship))
            .map(|ship| ship.number("owner"));
        let result = self
            .machine(scope)
            .transact(transaction, script, function, arguments);
        let deeds = std::mem::take(&mut self.session.changing().deeds);
        let said = result?
            .said
            .into_iter()
            .map(|line| self.session.line(owner.unwrap_or(0), "said", line));
        let mut removed = Vec::new();
        for deed in deeds.into_iter().chain(said.map(Deed::Told)) {
            match deed {
                Deed::Told(event) => self.report.events.push(event),
                Deed::SwappedOut(id) => self.report.swapped_out.push(id),
                Deed::Removed(id) => removed.push(id),
                Deed::SwappedIn(id) => self.report.swapped_in.push(id),
                Deed::Granted(position) => {
                    self.granted.push(position);
                    self.report.granted.extend(
                        self.world
                            .store
                            .find("build", &position.to_string())
                            .map(|build| build.number("base_id")),
                    );
                }
            }
        }
        Ok(removed)
    }
}
