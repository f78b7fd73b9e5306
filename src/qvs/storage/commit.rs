//! Writing a turn's files so that a killed run can be finished or given up.
//!
//! All new files are staged first. Then a plan is saved, and they are renamed into place one by one.
//! A staged file that is gone is a step that was taken.

use serde::{Deserialize, Serialize};

use super::disk::{Disk, failed};
use super::state::{self, FOLDER, FORMAT, hash};
use crate::diagnostic::{Diagnostic, Result, quoted_list};

const PLAN: &str = "qvs-state/pending.json";
const STAGED: &str = "staged-";
/// Any of these changes when PHost goes on.
const WITNESSES: [&str; 6] = [
    "nextturn.hst",
    "lastturn.hst",
    "ship.hst",
    "pdata.hst",
    "bdata.hst",
    "auxdata.hst",
];

/// A turn's files, each with its path.
#[derive(Default)]
pub struct Changes {
    /// It goes first, so that a stored ship is safe before it leaves the game.
    pub snapshot: (String, Vec<u8>),
    /// PHost's files. If `ship.hst` is among them, it must be the first.
    pub game: Vec<(String, Vec<u8>)>,
    pub reports: Vec<(String, Vec<u8>)>,
    /// Players' lists, and the names that mark them as used.
    pub renames: Vec<(String, String)>,
}

#[derive(Serialize, Deserialize)]
struct Plan {
    format: u64,
    turn: i64,
    snapshot: Step,
    game: Vec<Step>,
    others: Vec<Step>,
    /// Files that the turn read or replaces, with their hashes then.
    found: Vec<(String, String)>,
}

#[derive(Serialize, Deserialize)]
struct Step {
    from: String,
    to: String,
    hash: String,
}

impl Step {
    fn is_open(&self, disk: &dyn Disk) -> Result<bool, Diagnostic> {
        Ok(disk
            .get(&self.from)?
            .is_some_and(|bytes| hash([&bytes[..]]) == self.hash))
    }

    fn take(&self, disk: &mut dyn Disk) -> Result<(), Diagnostic> {
        if self.is_open(disk)? {
            disk.rename(&self.from, &self.to)
                .map_err(failed("replace", &self.to))
        } else {
            Ok(())
        }
    }
}

fn hash_of(disk: &dyn Disk, path: &str) -> Result<String, Diagnostic> {
    Ok(hash(disk.get(path)?.as_deref()))
}

pub fn commit(disk: &mut dyn Disk, turn: i64, changes: &Changes) -> Result<(), Diagnostic> {
    let plan = stage(disk, turn, changes).inspect_err(|_| drop(clear(disk)))?;
    finish(disk, &plan).map_err(|finding| {
        finding.hint("the turn is half written: run again before PHost goes on, to finish it")
    })
}

fn stage(disk: &mut dyn Disk, turn: i64, changes: &Changes) -> Result<Plan, Diagnostic> {
    let witnesses = WITNESSES
        .iter()
        .map(|name| (disk as &dyn Disk).name_of(name))
        .collect::<Result<Vec<_>, _>>()?;
    let found = witnesses
        .iter()
        .chain(changes.game.iter().map(|(path, _)| path));
    let found = found
        .map(|path| Ok((path.clone(), hash_of(disk, path)?)))
        .collect::<Result<_, Diagnostic>>()?;
    let renames = changes.renames.iter().map(|(from, to)| {
        Ok(Step {
            from: from.clone(),
            to: to.clone(),
            hash: hash_of(disk, from)?,
        })
    });
    let renames = renames.collect::<Result<Vec<_>, Diagnostic>>()?;
    let mut stage = |(path, bytes): &(String, Vec<u8>)| {
        let from = format!("{FOLDER}/{STAGED}{}", path.replace('/', "-"));
        disk.write(&from, bytes).map_err(failed("write", &from))?;
        Ok::<_, Diagnostic>(Step {
            from,
            to: path.clone(),
            hash: hash([&bytes[..]]),
        })
    };
    let snapshot = stage(&changes.snapshot)?;
    let game = changes
        .game
        .iter()
        .map(&mut stage)
        .collect::<Result<_, _>>()?;
    let others = changes
        .reports
        .iter()
        .map(&mut stage)
        .chain(renames.into_iter().map(Ok))
        .collect::<Result<_, _>>()?;
    let plan = Plan {
        format: FORMAT,
        turn,
        snapshot,
        game,
        others,
        found,
    };
    stage(&(PLAN.to_owned(), state::write(&plan)))?.take(disk)?;
    Ok(plan)
}

fn finish(disk: &mut dyn Disk, plan: &Plan) -> Result<(), Diagnostic> {
    for steps in [
        std::slice::from_ref(&plan.snapshot),
        &plan.game,
        &plan.others,
    ] {
        disk.sync().map_err(failed("sync", FOLDER))?;
        steps.iter().try_for_each(|step| step.take(disk))?;
    }
    disk.sync().map_err(failed("sync", FOLDER))?;
    clear(disk)
}

/// The plan goes first, since missing staged files would read as steps taken.
fn clear(disk: &mut dyn Disk) -> Result<(), Diagnostic> {
    let names = (disk as &dyn Disk)
        .names(FOLDER)?
        .into_iter()
        .map(|name| format!("{FOLDER}/{name}"));
    let (plan, others): (Vec<_>, Vec<_>) = names.partition(|path| path == PLAN);
    let staged = others
        .iter()
        .filter(|path| path[FOLDER.len() + 1..].starts_with(STAGED));
    plan.iter()
        .chain(staged)
        .try_for_each(|path| disk.remove(path).map_err(failed("remove", path)))
}

/// Deals with a run that was killed, and says how.
pub fn recover(disk: &mut dyn Disk) -> Result<Option<String>> {
    let Some(bytes) = (disk as &dyn Disk).get(PLAN)? else {
        return Ok(None);
    };
    let plan: Plan = state::read(PLAN, &bytes)?;
    let (mut written, mut missed) = (Vec::new(), Vec::new());
    for step in &plan.game {
        if (disk as &dyn Disk).get(&step.from)?.is_some() {
            &mut missed
        } else {
            &mut written
        }
        .push(step);
    }
    let mut is_as_left = true;
    for (path, found) in &plan.found {
        let expected = written
            .iter()
            .find(|step| step.to == *path)
            .map_or(found, |step| &step.hash);
        is_as_left &= hash_of(disk, path)? == *expected;
    }
    let killed = format!("The run of turn {} was interrupted", plan.turn);
    if is_as_left {
        finish(disk, &plan)?;
        return Ok(Some(format!("{killed}, and has now been finished.")));
    }
    let outcome = if written.is_empty() {
        if (disk as &dyn Disk).get(&plan.snapshot.to)?.is_some() {
            disk.remove(&plan.snapshot.to)
                .map_err(failed("remove", &plan.snapshot.to))?;
        }
        "It had written no game file, so it does not count, and no ship was swapped in it."
            .to_owned()
    } else {
        plan.others.iter().try_for_each(|step| step.take(disk))?;
        let missed = quoted_list(missed.iter().map(|step| &step.to));
        let lost = if missed.is_empty() {
            String::new()
        } else {
            format!(" Its changes to {missed} are dropped.")
        };
        if written[0].to.eq_ignore_ascii_case("ship.hst") {
            format!("It had written the ships, so its swaps stand.{lost}")
        } else {
            format!("It had written `{}`, so it counts.{lost}", written[0].to)
        }
    };
    clear(disk)?;
    Ok(Some(format!(
        "{killed}, and the game's files have changed since. {outcome}"
    )))
}
