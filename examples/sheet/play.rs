//! The menu of what an element can do next, and the command for each of its items.

use rulekeeper::view::{ActionView, FrameworkView, ListView, SheetView, SlotView};
use rulekeeper::{Command, Element, Plan, Value, World};

use crate::{Result, ask, print};

enum MenuItem<'a> {
    Act(&'a ActionView),
    Pick(&'a SlotView),
    AddRow(&'a ListView),
    LevelUp,
    Undo,
}

impl MenuItem<'_> {
    /// What the player types to choose it.
    fn name(&self) -> String {
        match self {
            Self::Act(action) => format!("act {}", action.id),
            Self::Pick(slot) => format!("pick {}", slot.path),
            Self::AddRow(list) => format!("add {}", list.key),
            Self::LevelUp => "level".to_owned(),
            Self::Undo => "undo".to_owned(),
        }
    }
}

/// Prints the sheet, and carries out commands until `quit` or the end of the input.
pub fn play(world: &mut World, framework: &FrameworkView, element: &Element) -> Result<()> {
    print::sheet(framework, &sheet_of(world, element)?);
    loop {
        let sheet = sheet_of(world, element)?;
        let menu = menu(framework, &sheet, !world.journal().is_empty());
        let names = print::joined(menu.iter().map(MenuItem::name));
        println!("\nsheet, quit, {names}");

        match ask::line("")?.as_deref() {
            None | Some("quit") => return Ok(()),
            Some("sheet") => print::sheet(framework, &sheet),
            Some(answer) => match menu.iter().find(|item| item.name() == answer) {
                Some(item) => execute(world, &command_for(item, &sheet)?.on(element))?,
                None => ask::reject(format!("`{answer}` is not on the menu"))?,
            },
        }
    }
}

fn sheet_of(world: &mut World, element: &Element) -> Result<SheetView> {
    let view = world.view(Some(element))?;
    for finding in &view.diagnostics {
        eprintln!("{}", finding.diagnostic);
    }
    view.sheet.ok_or_else(|| "the world is empty".into())
}

fn menu<'a>(
    framework: &'a FrameworkView,
    sheet: &'a SheetView,
    can_undo: bool,
) -> Vec<MenuItem<'a>> {
    let mut menu = Vec::new();
    for action in &framework.actions {
        let mut choices = sheet.offers[&action.id].values();
        if choices.all(|offered| !offered.is_empty()) {
            menu.push(MenuItem::Act(action));
        }
    }
    for slot in &sheet.slots {
        if slot.lacking > 0 && !slot.options.is_empty() {
            menu.push(MenuItem::Pick(slot));
        }
    }
    for list in &framework.lists {
        if list.editable == Some(true) {
            menu.push(MenuItem::AddRow(list));
        }
    }
    if !sheet.next_level.is_empty() {
        menu.push(MenuItem::LevelUp);
    }
    if can_undo {
        menu.push(MenuItem::Undo);
    }
    menu
}

/// Asks for all that the item still needs.
fn command_for(item: &MenuItem<'_>, sheet: &SheetView) -> Result<Command> {
    match item {
        MenuItem::Act(action) => act(action, sheet),
        MenuItem::Pick(slot) => pick(slot),
        MenuItem::AddRow(list) => add_row(list),
        MenuItem::LevelUp => level_up(sheet),
        MenuItem::Undo => Ok(Command::undo()),
    }
}

fn act(action: &ActionView, sheet: &SheetView) -> Result<Command> {
    let mut arguments = ask::values(&action.parameters)?;
    for (choice, offered) in &sheet.offers[&action.id] {
        arguments.push((choice, ask::element(choice, offered)?));
    }
    Ok(Command::act(&action.id, arguments))
}

fn pick(slot: &SlotView) -> Result<Command> {
    // A plan gives a slot all its picks, so the earlier ones are named again.
    let earlier = slot.picks.iter().map(|pick| pick.id.clone().into());
    let mut picks: Vec<Value> = earlier.collect();
    picks.push(ask::element(&slot.label, &slot.options)?);
    Ok(Command::build(Plan::new().pick(&slot.path, picks)))
}

fn add_row(list: &ListView) -> Result<Command> {
    let columns = list.columns.as_deref().unwrap_or_default();
    Ok(Command::add_row(&list.key, ask::values(columns)?))
}

fn level_up(sheet: &SheetView) -> Result<Command> {
    for (number, decisions) in (1..).zip(&sheet.next_level) {
        println!("  {number}: {}", print::pairs(decisions));
    }
    let decisions = ask::numbered(&sheet.next_level)?.iter();
    let decisions = decisions.map(|(key, value)| (key.as_str(), value.clone()));
    Ok(Command::build(Plan::level_up(decisions)))
}

/// A refusal is part of play, so only other errors end the program.
fn execute(world: &mut World, command: &Command) -> Result<()> {
    match world.execute(command) {
        Ok(receipt) => print::receipt(&receipt),
        Err(error) if error.refusal().is_some() => print::refusal(&error),
        Err(error) => return Err(error.into()),
    }
    Ok(())
}
