//! The primitives of lists, row lists and catalogues.

use super::elements::set;
use super::options::{Options, UNTIL};
use super::primitive::{Primitive, impure, pure};
use crate::diagnostic::Result;
use crate::engine::runtime::arguments::Arguments;
use crate::engine::runtime::cache::Dependency;
use crate::engine::runtime::read::Reader;
use crate::engine::runtime::signature::Parameter::{
    self, Catalogue, CatalogueKey, Column, Entry, Inputs, List, Other, RowList, Subject, WrittenKey,
};
use crate::engine::runtime::transaction::Transaction;
use crate::engine::runtime::write::Author;
use crate::value::Value;

const WITH_END: Parameter = Parameter::Options(&[UNTIL]);

pub fn lists() -> Vec<Primitive> {
    vec![
        impure("list.add", &[Subject, List, Entry], add_entry).doc(
            "e, key, entry",
            "Adds an element, which may be given by its id, or refuses.",
        ),
        impure("list.add", &[Subject, List, Entry, WITH_END], add_entry)
            .doc("e, key, entry, options", "The same, with `until` in a map."),
        impure("list.remove", &[Subject, List, Entry], remove_entry)
            .doc("e, key, entry", "Takes one such entry out, or refuses."),
        pure("list.has", &[Subject, List, Entry], |reader, given| {
            let has_it = reader.has_named(given.element(0)?, given.text(1)?, given.value(2))?;
            Ok(has_it.into())
        })
        .doc("e, key, entry", "Whether the list holds the entry."),
        pure("list.items", &[Subject, List], |reader, given| {
            reader.entries(given.element(0)?, given.text(1)?)
        })
        .doc("e, key", "The list's entries."),
    ]
}

fn add_entry(transaction: &mut Transaction<'_>, given: Arguments<'_>) -> Result<Value> {
    let (holder, key) = (given.element(0)?, given.text(1)?);
    let entry = transaction.reader().entry(holder, key, given.value(2))?;
    let endings = Options::at(given, 3, &[UNTIL])?.endings(holder, transaction)?;
    transaction.add_entry(holder, key, entry.clone())?;
    transaction.end_with(holder, key, entry.into(), endings)?;
    Ok(Value::Null)
}

fn remove_entry(transaction: &mut Transaction<'_>, given: Arguments<'_>) -> Result<Value> {
    let (holder, key) = (given.element(0)?, given.text(1)?);
    let entry = transaction.reader().entry(holder, key, given.value(2))?;
    transaction.remove_entry(holder, key, entry)?;
    Ok(Value::Null)
}

pub fn rows() -> Vec<Primitive> {
    vec![
        impure("row.add", &[Subject, RowList, Inputs], add_row)
            .doc("e, key, columns", "Adds a row, and gives it."),
        impure("row.add", &[Subject, RowList, Inputs, WITH_END], add_row).doc(
            "e, key, columns, options",
            "The same, with `until` in a map.",
        ),
        impure("row.set", &[Subject, WrittenKey, Other], set_column).doc(
            "row, column, value",
            "Changes a row. Short: `row.column = value`.",
        ),
        impure("row.remove", &[Subject], remove_row).doc("row", "Removes a row for good."),
        pure("row.find", &[Subject, RowList, Column, Other], find_row).doc(
            "e, key, column, value",
            "The first row with that value, or `()`.",
        ),
    ]
}

fn add_row(transaction: &mut Transaction<'_>, given: Arguments<'_>) -> Result<Value> {
    let (owner, key) = (given.element(0)?, given.text(1)?);
    let endings = Options::at(given, 3, &[UNTIL])?.endings(owner, transaction)?;
    let row = transaction.add_row(owner, key, given.map(2)?)?;
    transaction.end_with(owner, key, row.clone().into(), endings)?;
    Ok(row.into())
}

fn set_column(transaction: &mut Transaction<'_>, given: Arguments<'_>) -> Result<Value> {
    transaction.reader().require_row(given.element(0)?)?;
    set(transaction, given)
}

fn remove_row(transaction: &mut Transaction<'_>, given: Arguments<'_>) -> Result<Value> {
    transaction.remove_row(given.element(0)?, Author::Rules)?;
    Ok(Value::Null)
}

fn find_row(reader: &mut Reader<'_>, given: Arguments<'_>) -> Result<Value> {
    let (owner, key) = (given.element(0)?, given.text(1)?);
    let found = reader.find_row(owner, key, given.text(2)?, given.value(3))?;
    Ok(found.map_or(Value::Null, Value::from))
}

pub fn catalogues() -> Vec<Primitive> {
    vec![
        pure("catalogue.get", &[Catalogue, CatalogueKey], catalogue_row).doc(
            "id, key",
            "The row for a key, or for a number in its range.",
        ),
        pure("catalogue.has", &[Catalogue, Other], |reader, given| {
            let (_, catalogue) = reader.rules.catalogue(given.text(0)?)?;
            Ok(catalogue.find(given.value(1)).is_some().into())
        })
        .doc("id, key", "Whether there is such a row."),
        pure("catalogue.rows", &[Catalogue], |reader, given| {
            let (_, catalogue) = reader.rules.catalogue(given.text(0)?)?;
            Ok(catalogue.rows.clone().into())
        })
        .doc("id", "All rows, as written."),
    ]
}

fn catalogue_row(reader: &mut Reader<'_>, given: Arguments<'_>) -> Result<Value> {
    let id = given.text(0)?;
    let (position, catalogue) = reader.rules.catalogue(id)?;
    let row = catalogue.require(id, given.value(1))?;
    reader.note_in_trace(Dependency::CatalogueRow {
        catalogue: position,
        row,
    });
    Ok(catalogue.rows[row].clone())
}
