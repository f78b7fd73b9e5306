//! Views and receipts as text.

use std::fmt::Display;

use rulekeeper::view::{FrameworkView, Named, SheetView};
use rulekeeper::{Error, Receipt, Value};

pub fn sheet(framework: &FrameworkView, sheet: &SheetView) {
    println!("\n{} ({})", sheet.name, framework.name);
    for (key, value) in sheet.values.iter().chain(&sheet.modifiers) {
        println!("  {key}: {value}");
    }
    for (key, entries) in &sheet.lists {
        println!("  {key}: {}", names(entries));
    }
    for (key, rows) in &sheet.rows {
        for row in rows {
            println!("  {key}: {}", pairs(row));
        }
    }
    for (id, points) in &sheet.pools {
        if let Some(budget) = points.budget {
            println!("  {id}: {} of {budget} points spent", points.spent);
        }
    }
    for slot in &sheet.slots {
        let picks = names(&slot.picks);
        println!("  {}: {picks} ({} to pick)", slot.label, slot.lacking);
    }
}

pub fn receipt(receipt: &Receipt) {
    if let Some(entry) = &receipt.entry {
        println!("{}", entry.title());
        for line in entry.lines().iter().chain(&entry.said) {
            println!("  {line}");
        }
    }
    if let Some(entry) = &receipt.undone {
        println!("Undone: {}", entry.title());
    }
}

pub fn refusal(error: &Error) {
    for reason in error.diagnostics() {
        println!("Refused ({}): {}", reason.code, reason.message);
    }
}

pub fn pairs<'a>(values: impl IntoIterator<Item = (&'a String, &'a Value)>) -> String {
    joined(
        values
            .into_iter()
            .map(|(key, value)| format!("{key}={value}")),
    )
}

pub fn joined(items: impl IntoIterator<Item = impl Display>) -> String {
    let texts: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    texts.join(", ")
}

fn names(elements: &[Named]) -> String {
    if elements.is_empty() {
        return "none".to_owned();
    }
    joined(elements.iter().map(|element| &element.name))
}
