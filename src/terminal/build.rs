//! `rulekeeper choices`, `pick`, `level-up` and `rebuild`

use std::path::Path;

use indexmap::{IndexMap, IndexSet};
use serde_json::json;

use super::arguments::{Choices, LevelUp, Pick, Rebuild};
use super::console::{Console, Ending, Failure, Status};
use super::render::{FAINT, HEADING, plain, styled};
use super::save_file::SaveFile;
use super::{interview, prompt, settings};
use crate::diagnostic::{Diagnostic, Error};
use crate::engine::world::Plan;
use crate::value::{Element, borrowed, named};

pub fn choices(choices: &Choices, project: Option<&Path>, console: &mut Console) -> Ending {
    let (_, mut file, element) = SaveFile::open_element(&choices.saved, project, console)?;
    let world = &mut file.world;
    console.report(&world.build_warnings(&element)?);
    let listed = |elements: &[Element]| {
        elements
            .iter()
            .map(Element::id)
            .collect::<Vec<_>>()
            .join(", ")
    };
    let mut slots = Vec::new();
    for slot in world
        .slots(&element)?
        .into_iter()
        .filter(|slot| choices.all || slot.lacking > 0)
    {
        let options = world.options(&element, &slot.path)?;
        console.line(format!(
            "{}  {}",
            styled(HEADING, &slot.path),
            styled(FAINT, &slot.label)
        ));
        if !slot.picks.is_empty() {
            console.line(wrapped(format!("picked: {}", listed(&slot.picks))));
        }
        if slot.lacking > 0 {
            let options = if options.is_empty() {
                "nothing is legal now".to_owned()
            } else {
                listed(&options)
            };
            console.line(wrapped(format!("pick {}: {options}", slot.lacking)));
        }
        let mut data = json!(slot);
        data["options"] = options.iter().map(Element::id).collect();
        slots.push(data);
    }
    if slots.is_empty() {
        console.line("No choice is open.");
    }
    let ways = world.level_options(&element)?;
    let mut decisions = IndexMap::<&str, IndexSet<String>>::new();
    ways.iter()
        .flatten()
        .for_each(|(key, value)| _ = decisions.entry(key).or_default().insert(value.to_string()));
    if !ways.is_empty() {
        console.line(styled(HEADING, "Next level"));
    }
    for (key, values) in decisions {
        console.line(wrapped(format!(
            "{key}: {}",
            Vec::from_iter(values).join(", ")
        )));
    }
    console.data(
        json!({ "slots": slots, "nextLevel": ways.into_iter().map(IndexMap::<_, _>::from_iter).collect::<Vec<_>>() }),
    );
    Ok(Status::Fine)
}

fn wrapped(text: String) -> String {
    let options = textwrap::Options::new(100)
        .initial_indent("  ")
        .subsequent_indent("    ");
    textwrap::fill(
        &plain(text),
        options.word_splitter(textwrap::WordSplitter::NoHyphenation),
    )
}

pub fn pick(pick: &Pick, project: Option<&Path>, console: &mut Console) -> Ending {
    let (_, file, element) = SaveFile::open_element(&pick.saved, project, console)?;
    let plan = match pick.picks.is_empty() {
        false => settings::with_picks(Plan::new(), &pick.picks),
        true if prompt::is_possible(console) => {
            interview::picks(console, &file.world, &element, Plan::new(), 0)?
        }
        true => {
            let finding = Diagnostic::error("input.missing", "no pick is given")
                .hint("`rulekeeper choices FILE` lists the slots");
            return Err(Failure::CouldNotRun(finding.into()));
        }
    };
    carry_out(file, &element, plan, pick.drop_invalid, console)
}

pub fn level_up(step: &LevelUp, project: Option<&Path>, console: &mut Console) -> Ending {
    let (project, mut file, element) = SaveFile::open_element(&step.saved, project, console)?;
    let levels = project.rules().framework(element.framework())?.1.levels()?;
    let mut decisions = named(settings::typed(&step.set, &levels.decisions.parameters)?);
    let is_asked = prompt::is_possible(console) && step.set.is_empty() && step.pick.is_empty();
    if is_asked {
        decisions = interview::decisions(console, &mut file.world, &element, levels, decisions)?;
    }
    let mut plan = settings::with_picks(Plan::level_up(borrowed(&decisions)), &step.pick);
    if is_asked {
        let level = file.world.store.record(element.index()).build.steps.len() + 1;
        plan = interview::picks(console, &file.world, &element, plan, level)?;
    }
    carry_out(file, &element, plan, false, console)
}

pub fn rebuild(rebuild: &Rebuild, project: Option<&Path>, console: &mut Console) -> Ending {
    let (project, file, element) = SaveFile::open_element(&rebuild.step.saved, project, console)?;
    let levels = project.rules().framework(element.framework())?.1.levels()?;
    let plan = match rebuild.level {
        Some(level) => Plan::change_level(
            level,
            settings::typed(&rebuild.step.set, &levels.decisions.parameters)?,
        ),
        None => Plan::cut_to(rebuild.to.unwrap_or(0)),
    };
    carry_out(
        file,
        &element,
        settings::with_picks(plan, &rebuild.step.pick),
        rebuild.drop_invalid,
        console,
    )
}

fn carry_out(
    mut file: SaveFile,
    element: &Element,
    plan: Plan,
    drops_invalid: bool,
    console: &mut Console,
) -> Ending {
    let plan = if drops_invalid {
        plan.drop_invalid()
    } else {
        plan
    };
    if let Err(refusal) = file.world.build(element, &plan) {
        // The advice is only given where following it would help.
        let would_pass =
            refusal.refusal().is_some() && file.world.build(element, &plan.drop_invalid()).is_ok();
        return Err(if would_pass {
            with_advice(refusal)
        } else {
            refusal
        }
        .into());
    }
    file.forget_if_idle(console)?;
    file.save_and_report(console)?;
    let open: Vec<String> = file
        .world
        .slots(element)?
        .into_iter()
        .filter(|slot| slot.lacking > 0)
        .map(|slot| slot.path)
        .collect();
    if !open.is_empty() {
        console.line(wrapped(format!("still open: {}", open.join(", "))));
    }
    console.data(json!({ "open": open }));
    Ok(Status::Fine)
}

fn with_advice(refusal: Error) -> Error {
    let mut reasons = refusal.into_diagnostics();
    let advice = "pick these slots anew in the same `pick` or `rebuild`, or give them up with `--drop-invalid`";
    reasons
        .last_mut()
        .into_iter()
        .for_each(|last| last.hints.push(advice.to_owned()));
    Error::refused(reasons)
}
