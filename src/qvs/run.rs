//! One turn on a game's directory: all is worked out in memory, and only then written.

use std::collections::BTreeMap;

use super::commit::{Changes, commit, recover};
use super::disk::{Disk, Scratch};
use super::lineage::{History, Start, has_messages_of};
use super::overlay::Rules;
use super::phost::{Game, PLAYERS};
use super::program::Program;
use super::report::Report;
use super::settings::{self, Settings};
use super::state::{self, FORMAT, Messages, Snapshot, hash};
use super::strays::unused_scripts;
use super::to_game::{next_state, write_queue, write_records};
use super::turn::Turn;
use super::{orders, player_files};
use crate::diagnostic::{Diagnostic, Result};

const USED: &str = ".used";

/// All that a turn reads.
struct Inputs {
    game: Game,
    start: Start,
    settings: Settings,
    warnings: Vec<Diagnostic>,
}

impl Inputs {
    fn read(rules: &Rules, disk: &dyn Disk, root: &dyn Disk) -> Result<Self> {
        let game = disk.game(root)?;
        let project = &rules.program.project;
        let ignored = project
            .warnings()
            .iter()
            .filter(|finding| finding.code == "file.ignored")
            .cloned();
        let mut warnings: Vec<_> = ignored.chain(unused_scripts(project)).collect();
        let file = disk.find(settings::FILE)?;
        let settings = Settings::read(
            &rules.program.settings,
            file.as_deref(),
            !rules.findings.is_empty(),
            &mut warnings,
        )?;
        Ok(Self {
            start: History::open(disk)?.start(&game)?,
            game,
            settings,
            warnings,
        })
    }
}

/// An error means that the turn did not run. Scripts that failed on the way are in the report.
pub fn run(rules: &mut Rules, disk: &mut dyn Disk, root: &dyn Disk) -> Result<Report> {
    let recovery = recover(disk)?;
    let (mut report, inputs) = loop {
        let inputs = Inputs::read(rules, disk, root)?;
        match work_out(&rules.program, &inputs, disk) {
            Ok((report, _)) if rules.fall_back(&report.diagnostics, false)? => {}
            Ok((report, changes)) => {
                if let Some(changes) = changes {
                    commit(disk, report.turn, &changes)?;
                }
                break (report, inputs);
            }
            Err(error)
                if error
                    .diagnostics()
                    .iter()
                    .all(|finding| finding.code != "file.io")
                    && rules.fall_back(error.diagnostics(), true)? => {}
            Err(error) => return Err(error),
        }
    };
    report.notes = recovery
        .into_iter()
        .chain(inputs.start.notes)
        .chain(report.notes)
        .collect();
    report.diagnostics = rules
        .findings
        .iter()
        .cloned()
        .chain(inputs.warnings)
        .chain(report.diagnostics)
        .collect();
    Ok(report)
}

/// The players' lists: their texts by player, and the files to mark as used.
#[derive(Default)]
struct Lists {
    texts: BTreeMap<String, Vec<String>>,
    renames: Vec<(String, String)>,
}

fn read_lists(disk: &dyn Disk, replaced: Option<&Snapshot>) -> Result<Lists> {
    let mut lists = Lists::default();
    for name in disk.names("")? {
        let Some(player) = orders::list_owner(&name) else {
            continue;
        };
        lists
            .texts
            .entry(player.to_string())
            .or_default()
            .push(orders::list_text(&disk.get(&name)?.unwrap_or_default()));
        lists.renames.push((name.clone(), format!("{name}{USED}")));
    }
    for (player, texts) in replaced.iter().flat_map(|run| &run.orders) {
        lists
            .texts
            .entry(player.clone())
            .or_insert_with(|| texts.clone());
    }
    Ok(lists)
}

/// What the log says of files that look like lists or settings, but have no part in this run.
fn unread_files(disk: &dyn Disk, has_run: bool) -> Result<Vec<String>> {
    let names = disk.names("")?;
    let has_settings = names
        .iter()
        .any(|name| name.eq_ignore_ascii_case(settings::FILE));
    let mut notes = Vec::new();
    for name in names.iter().filter(|name| !name.ends_with(USED)) {
        let lower = name.to_lowercase();
        if orders::list_owner(name).is_some() {
            notes.extend(has_run.then(|| format!("`{name}` waits for the next turn.")));
        } else if lower.contains("plypri") {
            notes.push(format!(
                "`{name}` is not read: a list is named `plypri01.lst` to `plypri11.lst`."
            ));
        } else if looks_like_settings(&lower) && (!has_settings || lower.ends_with(".txt")) {
            notes.push(format!(
                "`{name}` is not read: the settings are in `{}`.",
                settings::FILE
            ));
        }
    }
    if disk
        .names("qvs")?
        .iter()
        .any(|name| looks_like_settings(&name.to_lowercase()))
    {
        notes.push(format!(
            "`qvs/{0}` is not read: `{0}` belongs in the game's own folder.",
            settings::FILE
        ));
    }
    Ok(notes)
}

/// Such as `qvs.json.txt`, `qvs.jsonc` or `qvs (1).json`.
fn looks_like_settings(name: &str) -> bool {
    name.starts_with("qvs") && name.contains(".js") && !name.contains("schema")
}

fn work_out(
    program: &Program,
    inputs: &Inputs,
    disk: &dyn Disk,
) -> Result<(Report, Option<Changes>)> {
    let Inputs {
        game: found,
        start,
        settings,
        ..
    } = inputs;
    let mut turn = Turn::begin(program, found, settings, &start.state)?;
    turn.report.notes.extend(unread_files(disk, start.has_run)?);
    if start.has_run {
        turn.measure()?;
        return Ok((
            Report {
                already_run: true,
                ..turn.report
            },
            None,
        ));
    }
    let lists = read_lists(disk, start.replaced.as_ref())?;
    for player in PLAYERS {
        for text in lists.texts.get(&player.to_string()).into_iter().flatten() {
            turn.apply_orders(player, "list", text)?;
        }
        let commands = found
            .commands("qvs")
            .into_iter()
            .filter(|(sender, _)| *sender == player);
        turn.apply_orders(
            player,
            "command",
            &commands
                .map(|(_, command)| orders::from_command(&command) + "\n")
                .collect::<String>(),
        )?;
    }
    turn.play()?;

    let mut game = found.clone();
    let granted = turn.granted.clone();
    let context = turn.context.clone();
    let swaps = write_records(&turn.elements()?, &mut game)?;
    write_queue(&turn.elements()?, &granted, &mut game);
    let lost = |id| {
        format!("Ship {id} came back without a ship function that this game no longer defines.")
    };
    turn.report.notes.extend(swaps.diminished.iter().map(lost));
    let messages = send_messages(&turn.report, start.replaced.as_ref(), &mut game);
    let state = next_state(&turn.elements()?, &context, &game, &start.state);
    let reports = player_files::write(&mut turn, &state, disk)?;

    let snapshot = Snapshot {
        format: FORMAT,
        turn: found.turn(),
        stamp: found.stamp(),
        previous_stamp: found.previous_stamp(),
        parent: start.parent,
        before: hash(found.core()),
        after: hash(game.core()),
        messages,
        departures: swaps.departures,
        arrivals: swaps.arrivals,
        orders: lists.texts,
        state,
    };
    let mut changed: Vec<_> = game.changed_files(found).collect();
    changed.sort_by_key(|(name, _)| *name != "ship.hst");
    let changes = Changes {
        snapshot: (
            History::open(disk)?.next_path(found.turn()),
            state::write(&snapshot),
        ),
        game: changed
            .into_iter()
            .map(|(name, bytes)| Ok((disk.name_of(name)?, bytes.to_vec())))
            .collect::<Result<_, Diagnostic>>()?,
        reports,
        renames: lists.renames,
    };
    Ok((turn.report, Some(changes)))
}

fn send_messages(report: &Report, replaced: Option<&Snapshot>, game: &mut Game) -> Messages {
    // A host may restore the game without the message files, which then still end in the replaced run's.
    let is_left_over = |run: &&Snapshot| {
        has_messages_of(run, game)
            && game.message_mark()[1] - run.messages.from[1] == run.messages.bytes
    };
    if let Some(run) = replaced
        .filter(is_left_over)
        .filter(|run| run.messages.bytes > 0)
    {
        game.truncate_messages(run.messages.from);
    }
    let from = game.message_mark();
    for player in PLAYERS {
        let own = report.events.iter().filter(|event| event.player == player);
        game.send(
            player,
            "QVS",
            &own.map(|event| event.in_players_language.as_str())
                .collect::<Vec<_>>(),
        );
    }
    let texts = &game.file("mess.ext")[from[1]..];
    Messages {
        from,
        bytes: texts.len(),
        hash: hash([texts]),
    }
}

/// A game as it stands, with no turn played.
pub struct Standing<'a> {
    pub turn: Turn<'a>,
    #[cfg(feature = "cli")]
    pub state: state::State,
}

impl<'a> Standing<'a> {
    pub fn read(rules: &'a Rules, disk: &dyn Disk, root: &dyn Disk) -> Result<Self> {
        let mut scratch = Scratch::over(disk);
        recover(&mut scratch)?;
        let Inputs {
            game,
            start,
            settings,
            warnings,
        } = Inputs::read(rules, &scratch, root)?;
        let mut turn = Turn::begin(&rules.program, &game, &settings, &start.state)?;
        turn.measure()?;
        turn.report.already_run = start.has_run;
        turn.report.diagnostics = rules.findings.iter().cloned().chain(warnings).collect();
        Ok(Self {
            turn,
            #[cfg(feature = "cli")]
            state: start.state,
        })
    }
}
