//! `rulekeeper show`

use indexmap::IndexMap;
use serde_json::json;

use super::save_file::SaveFile;
use crate::terminal::arguments::Saved;
use crate::terminal::console::{Console, Ending, Status};
use crate::terminal::phrases::Phrases;
use crate::terminal::render::{FAINT, HEADING, shown, styled, table};
use crate::view::{ActionView, FrameworkView};
use crate::workspace::Workspace;
use crate::{Element, Sheet, Value, World};

pub fn run(saved: &Saved, workspace: &Workspace, console: &mut Console) -> Ending {
    let (mut file, element) = SaveFile::open_element(saved, workspace, console)?;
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
    let mut reading = Reading {
        world: &mut file.world,
        phrases: &phrases,
    };
    if !sheet.values.is_empty() {
        console.line(reading.fields(&framework, &sheet.values));
    }
    print_section(
        &phrases.get("Modifiers"),
        &reading.fields(&framework, &sheet.modifiers),
        console,
    );
    print_section(
        &phrases.get("Lists"),
        &reading.fields(&framework, &sheet.lists),
        console,
    );
    for (key, rows) in &sheet.rows {
        print_section(
            &reading.field(&framework, key),
            &reading.rows(rows)?,
            console,
        );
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
        &table(others.map(|other| [other.id().to_owned()])),
        console,
    );
    console.report(&sheet.errors);
    Ok(Status::fine_if(sheet.errors.is_empty()))
}

fn print_section(title: &str, text: &str, console: &mut Console) {
    if !text.is_empty() {
        console.line(styled(HEADING, title));
        console.line(text);
    }
}

/// How fields read. Without a language they are keys and ids, as they are typed. With one, they are
/// labels and names, and each key follows in brackets.
struct Reading<'a> {
    world: &'a mut World,
    phrases: &'a Phrases,
}

impl Reading<'_> {
    fn fields(&mut self, framework: &FrameworkView, fields: &[(String, Value)]) -> String {
        let line = |(key, value): &(String, Value)| {
            [
                self.field(framework, key),
                self.value(framework, key, value),
            ]
        };
        table(fields.iter().map(line))
    }

    fn rows(&mut self, rows: &[(Element, Sheet)]) -> crate::Result<String> {
        let Some((first, first_sheet)) = rows.first() else {
            return Ok("  -".to_owned());
        };
        let framework = self.world.project().framework(first.framework())?;
        let columns = || first_sheet.values.iter().map(|(column, _)| column);
        let mut lines = vec![vec![String::new()]];
        lines[0].extend(columns().map(|column| self.field(&framework, column)));
        for (row, sheet) in rows {
            let mut cells = vec![row.id().to_owned()];
            for column in columns() {
                let field = sheet.values.iter().find(|(key, _)| key == column);
                cells.push(field.map_or("?".to_owned(), |(key, value)| {
                    self.value(&framework, key, value)
                }));
            }
            lines.push(cells);
        }
        Ok(table(lines))
    }

    fn field(&self, framework: &FrameworkView, key: &str) -> String {
        let of_input = framework.input(key).map(|input| &input.label);
        let of_modifier = framework
            .modifiers
            .iter()
            .find(|modifier| modifier.key == key);
        let label = of_input
            .or(of_modifier.map(|modifier| &modifier.label))
            .or(framework.list(key).and_then(|list| list.label.as_ref()))
            .or(framework.field_labels.get(key));
        match label.filter(|_| self.world.project().language().is_some()) {
            Some(label) => format!("{label} ({key})"),
            None => key.to_owned(),
        }
    }

    fn value(&mut self, framework: &FrameworkView, key: &str, value: &Value) -> String {
        if self.world.project().language().is_none() {
            return shown(value);
        }
        match (value, framework.input(key)) {
            (Value::Boolean(true), _) => self.phrases.get("yes"),
            (Value::Boolean(false), _) => self.phrases.get("no"),
            (Value::Element(element), _) => self.world.name(element),
            (Value::Text(text), Some(input)) => input
                .option_labels
                .get(&**text)
                .cloned()
                .unwrap_or_else(|| text.to_string()),
            (Value::Text(text), None) => self.world.project().translate(text),
            (Value::List(items), _)
                if !items.is_empty() && items.iter().all(|item| item.as_map().is_none()) =>
            {
                let items: Vec<String> = items
                    .iter()
                    .map(|item| self.value(framework, key, item))
                    .collect();
                items.join(", ")
            }
            _ => shown(value),
        }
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
    words.extend(
        action
            .parameters
            .iter()
            .map(|input| format!("--set {}=...", input.key)),
    );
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
