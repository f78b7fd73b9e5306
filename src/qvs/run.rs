//! One run on a game's directory: all is worked out in memory, and only then written.

use std::collections::BTreeMap;

use super::elements::context::space_tables;
use super::elements::to_game::{Swaps, next_state, write_objects, write_queue, write_records};
use super::notices;
use super::orders::{self, USED};
use super::phost::{Game, PLAYERS, Stage, Table};
use super::player_files;
use super::program::command::OWN_ADDON;
use super::program::declared::Program;
use super::program::overlay::Rules;
use super::program::unused::unused_scripts;
use super::report::Report;
use super::settings::{self, Settings};
use super::storage::commit::{Changes, commit, recover};
use super::storage::disk::{Disk, Scratch};
use super::storage::history::History;
use super::storage::lineage::Start;
use super::storage::outbox;
use super::storage::state::{self, Snapshot, State, hash};
use super::turn::Turn;
use crate::diagnostic::{Diagnostic, Result, counted};
use crate::platform::threads::drop_in_background;

/// A smaller world is gone before a thread would have started.
const LEAST_SHIPS_TO_DROP_ASIDE: usize = 100;

/// All that a turn reads.
struct Inputs {
    game: Game,
    stage: Option<Stage>,
    start: Start,
    settings: Settings,
    warnings: Vec<Diagnostic>,
}

impl Inputs {
    fn read(rules: &Rules, disk: &dyn Disk, root: &dyn Disk, stage: Option<Stage>) -> Result<Self> {
        let mut game = disk.game(root)?;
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
        game.charset = settings.charset();
        Ok(Self {
            stage,
            start: Start::find(disk, &game, stage)?,
            game,
            settings,
            warnings,
        })
    }
}

/// Plays a stage, or else the main run. An error means that it did not run. Scripts that failed on
/// the way are in the report.
pub fn run(
    rules: &mut Rules,
    disk: &mut dyn Disk,
    root: &dyn Disk,
    stage: Option<Stage>,
) -> Result<Report> {
    let recovery = recover(disk)?;
    let (mut report, inputs) = loop {
        let inputs = Inputs::read(rules, disk, root, stage)?;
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

/// Applies the players' lists and their `qvs: pri` commands.
fn apply_priorities(turn: &mut Turn<'_>, lists: &Lists) -> Result<()> {
    let lines = turn.context.game.command_lines();
    for player in PLAYERS {
        for text in lists.texts.get(&player.to_string()).into_iter().flatten() {
            turn.apply_orders(player, "list", text)?;
        }
        let own = lines.iter().filter(|line| line.player == player);
        let commands = own.filter_map(|line| line.to_addon(OWN_ADDON));
        let text: String = commands
            .map(|command| orders::from_command(command) + "\n")
            .collect();
        turn.apply_orders(player, "command", &text)?;
    }
    Ok(())
}

/// The changes are `None` if the run has happened already.
fn work_out(
    program: &Program,
    inputs: &Inputs,
    disk: &dyn Disk,
) -> Result<(Report, Option<Changes>)> {
    let Inputs {
        game: found,
        stage,
        start,
        settings,
        ..
    } = inputs;
    let space = program.space_in_use(settings);
    let mut turn = Turn::begin(program, found, settings, &start.state, *stage, space)?;
    turn.report.already_run = start.has_run;
    turn.report.notes.extend(notices::unread_lines(found));
    let mut lists = Lists::default();
    if let Some(stage) = stage {
        if !start.has_run {
            turn.play_stage(*stage);
        }
    } else {
        turn.report
            .notes
            .extend(notices::unread_files(disk, start.has_run)?);
        if start.has_run {
            turn.measure()?;
        } else {
            lists = read_lists(disk, start.replaced.first())?;
            apply_priorities(&mut turn, &lists)?;
            turn.play()?;
        }
    }
    if start.has_run {
        return Ok((turn.report, None));
    }
    let changes = changes_of(&mut turn, start, lists, disk)?;
    if found.ids(Table::Ship).count() >= LEAST_SHIPS_TO_DROP_ASIDE {
        drop_in_background(turn.world);
    }
    Ok((turn.report, Some(changes)))
}

/// The game with what the scripts have made of its elements.
fn write_game(turn: &mut Turn<'_>) -> Result<(Game, Swaps)> {
    let (context, granted) = (turn.context.clone(), turn.granted.clone());
    let mut game = context.game.clone();
    let elements = turn.elements()?;
    let swaps = write_records(&elements, &mut game)?;
    write_queue(&elements, &context, &granted, &mut game);
    for &table in &context.space {
        write_objects(&elements, table, &mut game);
    }

    let notes = &mut turn.report.notes;
    for id in &swaps.diminished {
        notes.push(format!(
            "Ship {id} came back without a ship function that this game no longer defines."
        ));
    }
    let wormholes = Table::Wormhole.file();
    if game.file(wormholes) != context.game.file(wormholes) && !game.config.flag("AllowWormholes") {
        notes.push(format!(
            "A script has changed `{wormholes}`, but `AllowWormholes` is off."
        ));
    }
    Ok((game, swaps))
}

/// Each changed file's hashes before and after. Swaps say enough, unless objects in space changed too.
fn changed_hashes(found: &Game, game: &Game, swaps: &Swaps) -> BTreeMap<String, [String; 2]> {
    let has_swaps = !swaps.departures.is_empty() || !swaps.arrivals.is_empty();
    let mut changed = BTreeMap::new();
    for (name, bytes) in game.changed_files(found) {
        if !has_swaps || Game::space_files().any(|in_space| in_space == name) {
            changed.insert(name.to_owned(), [hash([found.file(name)]), hash([bytes])]);
        }
    }
    changed
}

/// All the files that a played run writes.
fn changes_of(
    turn: &mut Turn<'_>,
    start: &Start,
    lists: Lists,
    disk: &dyn Disk,
) -> Result<Changes> {
    let context = turn.context.clone();
    let found = &context.game;
    let (mut game, swaps) = write_game(turn)?;
    let changed = changed_hashes(found, &game, &swaps);
    let state = next_state(&turn.elements()?, &context, &game, &start.state);
    let reports = player_files::write(turn, &start.state, &state, disk)?;
    for replaced in start.replaced.iter().rev() {
        outbox::take_back(replaced, &mut game);
    }
    let messages = outbox::send_messages(&turn.report, &mut game);
    if game.unsent_messages > 0 {
        let unsent = counted(game.unsent_messages, "message");
        turn.report
            .notes
            .push(format!("`mess.ext` is full, and had no room for {unsent}."));
    }
    let appended = outbox::send_records(&turn.report, &mut game);

    let mut snapshot = Snapshot {
        format: 0,
        turn: found.turn(),
        stamp: found.stamp(),
        previous_stamp: found.previous_stamp(),
        stage: turn.report.stage.clone(),
        parent: start.parent,
        before: hash(found.core()),
        after: hash(game.core()),
        changed,
        messages,
        appended,
        departures: swaps.departures,
        arrivals: swaps.arrivals,
        orders: lists.texts,
        state,
    };
    snapshot.format = snapshot.least_format();
    let mut files = Vec::new();
    for (name, bytes) in game.changed_files(found) {
        files.push((disk.name_of(name)?, bytes.to_vec()));
    }
    files.sort_by_key(|(name, _)| !name.eq_ignore_ascii_case(Table::Ship.file()));
    let path = History::open(disk)?.next_path(found.turn());
    Ok(Changes {
        snapshot: (path, state::write(&snapshot)),
        game: files,
        reports,
        renames: lists.renames,
    })
}

/// A game as it stands, with no turn played.
pub struct Standing<'a> {
    pub turn: Turn<'a>,
    pub state: State,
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
            ..
        } = Inputs::read(rules, &scratch, root, None)?;
        let space = space_tables(&rules.program.project);
        let mut turn = Turn::begin(&rules.program, &game, &settings, &start.state, None, space)?;
        turn.measure()?;
        turn.report.already_run = start.has_run;
        turn.report.notes = notices::unread_lines(&game);
        turn.report.diagnostics = rules.findings.iter().cloned().chain(warnings).collect();
        Ok(Self {
            turn,
            state: start.state,
        })
    }
}
