//! `rulekeeper show`

use indexmap::IndexMap;
use serde_json::json;

use super::laid_out::LaidOut;
use super::reading::Reading;
use super::save_file::SaveFile;
use crate::terminal::arguments::Show;
use crate::terminal::console::{Console, Ending, Status};
use crate::terminal::render::{FAINT, HEADING, shown, styled, table};
use crate::view::{ActionView, FrameworkView};
use crate::workspace::Workspace;
use crate::{Element, Sheet, World};

pub fn run(show: &Show, workspace: &Workspace, console: &mut Console) -> Ending {
    let (mut file, element) = SaveFile::open_element(&show.saved, workspace, console)?;
    file.let_go();
    let framework = file.framework_of(&element)?;
    let sheet = file.world.sheet(&element)?;
    let slots = file.world.slots(&element).unwrap_or_default();
    let elements: Vec<Element> = file.world.elements().cloned().collect();
    console.data(json!({
        "element": element.id(),
        "framework": framework.id,
        "elementType": framework.element_type,
        "elements": elements,
    }));
    console.data(&sheet);
    let mut durations = file.world.durations();
    durations.retain(|duration| duration.holder == element);
    let pins = IndexMap::<_, _>::from_iter(file.world.pins(&element)?);
    // A condition that cannot be read is among the sheet's errors.
    let barred =
        IndexMap::<_, _>::from_iter(file.world.barred_actions(&element).unwrap_or_default());
    console.data(json!({ "durations": durations, "pins": pins, "barred": barred }));

    console.line(styled(
        HEADING,
        format!("{} ({})", element.id(), framework.name),
    ));
    let phrases = console.phrases.clone();
    let frame = framework
        .frames
        .iter()
        .find(|frame| frame.terminal && !show.all);
    match frame.and_then(|frame| frame.layout.as_ref()) {
        Some(layout) => {
            let mut laid_out = LaidOut {
                world: &mut file.world,
                element: &element,
                framework: &framework,
                phrases: &phrases,
            };
            console.line(laid_out.text(layout));
        }
        None => print_all_fields(&sheet, &framework, &mut file.world, console)?,
    }
    let durations = durations
        .into_iter()
        .map(|duration| [duration.name, duration.key, duration.until]);
    print_section(&phrases.get("Running out"), &table(durations), console);
    let pins = pins
        .iter()
        .map(|(name, value)| [name.clone(), shown(value)]);
    print_section(&phrases.get("Pinned"), &table(pins), console);
    let open = slots.into_iter().filter(|slot| slot.lacking > 0);
    let open = open.map(|slot| {
        let lacking = phrases.fill("pick {count}", &[("count", &slot.lacking)]);
        [slot.path, format!("{}: {lacking}", slot.label)]
    });
    print_section(&phrases.get("Open choices"), &table(open), console);
    print_section(
        &phrases.get("Actions"),
        &actions(&framework.actions, &barred),
        console,
    );
    let others = elements.iter().filter(|other| **other != element);
    print_section(
        &phrases.get("Other elements"),
        &table(others.map(|other| {
            let name = Some(file.world.name(other)).filter(|name| name != other.id());
            [other.id().to_owned(), name.unwrap_or_default()]
        })),
        console,
    );
    console.report(&sheet.errors);
    Ok(Status::fine_if(sheet.errors.is_empty()))
}

fn print_all_fields(
    sheet: &Sheet,
    framework: &FrameworkView,
    world: &mut World,
    console: &mut Console,
) -> crate::Result<()> {
    let phrases = console.phrases.clone();
    let mut reading = Reading {
        world,
        phrases: &phrases,
    };
    if !sheet.values.is_empty() {
        console.line(reading.fields(framework, &sheet.values));
    }
    print_section(
        &phrases.get("Modifiers"),
        &reading.fields(framework, &sheet.modifiers),
        console,
    );
    print_section(
        &phrases.get("Lists"),
        &reading.fields(framework, &sheet.lists),
        console,
    );
    for (key, rows) in &sheet.rows {
        print_section(
            &reading.field(framework, key),
            &reading.rows(rows)?,
            console,
        );
    }
    Ok(())
}

fn print_section(title: &str, text: &str, console: &mut Console) {
    if !text.is_empty() {
        console.line(styled(HEADING, title));
        console.line(text);
    }
}

/// One that the element cannot take is faint, and has the reason after it.
fn actions(actions: &[ActionView], barred: &IndexMap<String, String>) -> String {
    // A label may have line breaks, and each action must stay on its own line.
    let text = table(
        actions
            .iter()
            .map(|action| usage(action).map(|cell| cell.replace('\n', " "))),
    );
    let lines = text
        .lines()
        .zip(actions)
        .map(|(line, action)| match barred.get(&action.id) {
            Some(reason) => styled(FAINT, format!("{line}  ({reason})")),
            None => line.to_owned(),
        });
    lines.collect::<Vec<_>>().join("\n")
}

/// What to type for an action, and its label.
fn usage(action: &ActionView) -> [String; 2] {
    let mut words = vec![action.id.clone()];
    words.extend(action.parameters.iter().map(|input| match input.default {
        Some(_) => format!("[--set {}=...]", input.key),
        None => format!("--set {}=...", input.key),
    }));
    words.extend(
        action
            .choices
            .iter()
            .map(|key| match action.choice_counts.get(key) {
                None => format!("--choose {key}=..."),
                Some(count) => {
                    let flag = format!(
                        "--choose {key}={}",
                        if count.several { "...,..." } else { "..." }
                    );
                    if count.optional {
                        format!("[{flag}]")
                    } else {
                        flag
                    }
                }
            }),
    );
    [words.join(" "), action.label.clone().unwrap_or_default()]
}
