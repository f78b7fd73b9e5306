//! `rulekeeper choices`, `pick`, `level-up` and `rebuild`

use indexmap::{IndexMap, IndexSet};
use serde_json::json;

use super::interview::{self, Slots};
use super::prompt;
use super::save_file::SaveFile;
use crate::terminal::arguments::{Choices, FromTable, LevelUp, Pick, Rebuild};
use crate::terminal::assignments::{typed, with_picks};
use crate::terminal::console::{Console, Ending, Status};
use crate::terminal::render::{FAINT, HEADING, styled};
use crate::view::InputView;
use crate::workspace::{Failure, Workspace, plain};
use crate::{Command, Diagnostic, Element, Error, Plan, Slot, Value};

pub fn choices(choices: &Choices, workspace: &Workspace, console: &mut Console) -> Ending {
    let (mut file, element) = SaveFile::open_element(&choices.saved, workspace, console)?;
    file.let_go();
    let world = &mut file.world;
    console.report(&world.build_warnings(&element)?);
    let mut slots = Vec::new();
    for slot in world.slots(&element)? {
        if choices.all || slot.lacking > 0 {
            let options = world.options(&element, &slot.path)?;
            print_slot(&slot, &options, console);
            let mut data = json!(slot);
            data["options"] = options.iter().map(Element::id).collect();
            slots.push(data);
        }
    }
    if slots.is_empty() {
        console.say("No choice is open.", &[]);
    }
    let ways = world.level_options(&element)?;
    print_next_level(&ways, console);
    let ways: Vec<IndexMap<_, _>> = ways.into_iter().map(IndexMap::from_iter).collect();
    console.data(json!({ "slots": slots, "nextLevel": ways }));
    Ok(Status::Fine)
}

fn print_slot(slot: &Slot, options: &[Element], console: &mut Console) {
    console.line(format!(
        "{}  {}",
        styled(HEADING, &slot.path),
        styled(FAINT, &slot.label)
    ));
    if !slot.picks.is_empty() {
        console.line(indented(
            &console.phrases.get("picked"),
            slot.picks.iter().map(Element::id),
        ));
    }
    if slot.lacking > 0 {
        let mut options: Vec<&str> = options.iter().map(Element::id).collect();
        if options.is_empty() {
            options.push("nothing is legal now");
        }
        console.line(indented(
            &console
                .phrases
                .fill("pick {count}", &[("count", &slot.lacking)]),
            options,
        ));
    }
}

fn print_next_level(ways: &[Vec<(String, Value)>], console: &mut Console) {
    if !ways.is_empty() {
        console.line(styled(HEADING, console.phrases.get("Next level")));
    }
    let mut decisions = IndexMap::<&str, IndexSet<String>>::new();
    for (key, value) in ways.iter().flatten() {
        decisions.entry(key).or_default().insert(value.to_string());
    }
    for (key, values) in decisions {
        console.line(indented(key, values.iter().map(String::as_str)));
    }
}

/// A label and its items, over as many lines as they need.
fn indented<'a>(label: &str, items: impl IntoIterator<Item = &'a str>) -> String {
    let text = format!("{label}: {}", Vec::from_iter(items).join(", "));
    let options = textwrap::Options::new(100)
        .initial_indent("  ")
        .subsequent_indent("    ")
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(&plain(text), options)
}

pub fn pick(pick: &Pick, workspace: &Workspace, console: &mut Console) -> Ending {
    let (mut file, element) = SaveFile::open_element(&pick.saved, workspace, console)?;
    let plan = if !pick.picks.is_empty() {
        with_picks(Plan::new(), &pick.picks)
    } else if prompt::is_possible(console) {
        file.let_go();
        interview::picks(console, &file.world, &element, Plan::new(), Slots::All)?
    } else {
        let finding = Diagnostic::error("input.missing", "no pick is given");
        let hint = "`rulekeeper choices FILE` lists the slots";
        return Err(Failure::could_not_run(finding.hint(hint)));
    };
    carry_out(
        file,
        &element,
        plan,
        pick.drop_invalid,
        &FromTable::default(),
        console,
    )
}

pub fn level_up(step: &LevelUp, workspace: &Workspace, console: &mut Console) -> Ending {
    let (mut file, element) = SaveFile::open_element(&step.saved, workspace, console)?;
    let plan = if prompt::is_possible(console) && step.set.is_empty() && step.pick.is_empty() {
        file.let_go();
        interview::next_level(console, &mut file.world, &element)?
    } else {
        let decisions = typed(&step.set, &level_parameters(&file, &element)?)?;
        with_picks(Plan::level_up(decisions), &step.pick)
    };
    carry_out(file, &element, plan, false, &step.table, console)
}

pub fn rebuild(rebuild: &Rebuild, workspace: &Workspace, console: &mut Console) -> Ending {
    let step = &rebuild.step;
    let (file, element) = SaveFile::open_element(&step.saved, workspace, console)?;
    let plan = match rebuild.level {
        Some(level) => Plan::change_level(
            level,
            typed(&step.set, &level_parameters(&file, &element)?)?,
        ),
        None => Plan::cut_to(rebuild.to.unwrap_or(0)),
    };
    carry_out(
        file,
        &element,
        with_picks(plan, &step.pick),
        rebuild.drop_invalid,
        &step.table,
        console,
    )
}

fn level_parameters(file: &SaveFile, element: &Element) -> crate::Result<Vec<InputView>> {
    let levels = file.framework_of(element)?.levels;
    Ok(levels.map(|levels| levels.parameters).unwrap_or_default())
}

fn carry_out(
    mut file: SaveFile,
    element: &Element,
    plan: Plan,
    drops_invalid: bool,
    table: &FromTable,
    console: &mut Console,
) -> Ending {
    let dropping = Command::build(plan.clone().drop_invalid()).on(element);
    let keeping = Command::build(plan).on(element);
    let command = if drops_invalid {
        dropping.clone()
    } else {
        keeping
    };
    match file.play(command, table, console) {
        // The advice is only given where following it would help.
        Err(Failure::Rules(error))
            if error.refusal().is_some() && file.world.draft().execute(&dropping).is_ok() =>
        {
            return Err(with_advice(error).into());
        }
        other => other?,
    }
    let slots = file.world.slots(element)?;
    let open = slots.iter().filter(|slot| slot.lacking > 0);
    let open: Vec<&str> = open.map(|slot| slot.path.as_str()).collect();
    console.data(json!({ "open": open }));
    if !open.is_empty() {
        console.line(indented(&console.phrases.get("still open"), open));
    }
    Ok(Status::Fine)
}

fn with_advice(refusal: Error) -> Error {
    let advice = "pick these slots anew in the same `pick` or `rebuild`, \
                  or give them up with `--drop-invalid`";
    let mut reasons = refusal.into_diagnostics();
    if let Some(last) = reasons.last_mut() {
        last.hints.push(advice.to_owned());
    }
    Error::refused(reasons)
}
