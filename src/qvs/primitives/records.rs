//! From the map that a script gives `qvs.report` to the record that a client reads.

use std::ops::RangeInclusive;

use super::arguments::{Keys, bad_argument};
use super::space::TYPE_CODE;
use crate::qvs::elements::context::Transaction;
use crate::qvs::phost::{Charset, PLAYERS, UtilRecord, is_short_file_name};
use crate::qvs::report::ClientRecord;
use crate::value::Values;
use crate::{Result, Value};

/// Each kind, with its keys.
pub const KINDS: [(&str, &[&str]); 7] = [
    (
        "minefield",
        &["id", "x", "y", "owner", "units", "web", "planet", "reason"],
    ),
    ("explosion", &["x", "y", "ship", "name"]),
    (
        "object",
        &[
            "id",
            "x",
            "y",
            "colour",
            "radius",
            "speed",
            "heading",
            "name",
            "info1",
            "info2",
            "type_code",
        ],
    ),
    ("ship_score", &["name", "id", "limit", "values"]),
    ("planet_score", &["name", "id", "limit", "values"]),
    ("score", &["name", "id", "turns", "limit", "values"]),
    ("file", &["name", "text"]),
];
const COORDINATE: RangeInclusive<i64> = 0..=10_000;
const WORD: i64 = i16::MAX as i64;
const LONG: i64 = i32::MAX as i64;
/// Clients read this as "none" or "unknown".
const NONE: i64 = -1;

pub fn make(
    transaction: &mut Transaction<'_, '_>,
    player: i64,
    kind: &str,
    given: &Values,
) -> Result<ClientRecord> {
    let charset = transaction.data().context()?.game.charset;
    let Some((_, known)) = KINDS.iter().find(|(known, _)| *known == kind) else {
        let finding = bad_argument(format!("`qvs.report` knows no `{kind}`"));
        return Err(finding.suggest(kind, KINDS.map(|(known, _)| known)).into());
    };
    let mut keys = Keys::new(&format!(r#"qvs.report(…, "{kind}")"#), given, known)?;
    let encoded = match kind {
        "minefield" => vec![minefield(transaction, &mut keys)?],
        "explosion" => vec![explosion(&mut keys, charset)?],
        "object" => vec![object(&mut keys, charset)?],
        "ship_score" => vec![unit_score(49, 999, &mut keys, charset)?],
        "planet_score" => vec![unit_score(50, 500, &mut keys, charset)?],
        "score" => vec![player_score(&mut keys, charset)?],
        _ => file(&keys, charset)?,
    };
    Ok(ClientRecord {
        player,
        kind: kind.to_owned(),
        fields: keys.values,
        encoded,
    })
}

/// What is left out is as the minefield with that id has it.
fn minefield(transaction: &Transaction<'_, '_>, keys: &mut Keys) -> Result<UtilRecord> {
    let id = keys.integer("id", 1..=10_000)?;
    if let Some(field) = transaction.find("minefield", &id.to_string()) {
        let field = transaction.stored(&field)?;
        for key in ["x", "y", "owner", "units", "web"] {
            keys.default(key, field.get(key).clone());
        }
    }
    keys.default("web", false);
    keys.default("planet", 0);
    keys.default("reason", "scanned");
    // Clients that know only 500 minefields pass over the second type.
    let mut record = UtilRecord::new(if id <= 500 { 0 } else { 46 });
    record.word(id);
    record.word(keys.integer("x", COORDINATE)?);
    record.word(keys.integer("y", COORDINATE)?);
    record.word(keys.integer("owner", 1..=12)?);
    record.long(keys.integer("units", 0..=LONG)?);
    record.word(keys.get("web", "true or false", Value::as_bool)?.into());
    record.word(keys.integer("planet", 0..=500)?);
    record.word(
        keys.get("reason", r#""laid", "swept" or "scanned""#, |reason| {
            let mut reasons = (0..).zip(["laid", "swept", "scanned"]);
            Some(
                reasons
                    .find(|(_, known)| reason.as_text() == Some(known))?
                    .0,
            )
        })?,
    );
    Ok(record)
}

fn explosion(keys: &mut Keys, charset: Charset) -> Result<UtilRecord> {
    keys.default("ship", 0);
    let mut record = UtilRecord::new(1);
    record.word(keys.integer("x", COORDINATE)?);
    record.word(keys.integer("y", COORDINATE)?);
    record.word(keys.integer("ship", 0..=999)?);
    if keys.has("name") {
        record.text(&keys.short_text("name", 20, charset)?, 20);
    }
    Ok(record)
}

fn object(keys: &mut Keys, charset: Charset) -> Result<UtilRecord> {
    let numbers = [
        ("id", 1..=WORD, None),
        ("x", COORDINATE, None),
        ("y", COORDINATE, None),
        ("colour", 1..=15, Some(15)),
        ("radius", 0..=WORD, Some(5)),
        ("speed", 0..=15, Some(0)),
        ("heading", NONE..=359, Some(NONE)),
    ];
    let mut record = UtilRecord::new(33);
    for (key, range, default) in numbers {
        if let Some(default) = default {
            keys.default(key, default);
        }
        record.word(keys.integer(key, range)?);
    }
    keys.default("info1", "");
    keys.default("info2", "");
    keys.default("type_code", TYPE_CODE);
    for key in ["name", "info1", "info2"] {
        record.text(&keys.short_text(key, 20, charset)?, 20);
    }
    record.word(keys.integer("type_code", 0..=WORD)?);
    Ok(record)
}

fn begin_score(kind: u16, keys: &mut Keys, charset: Charset) -> Result<UtilRecord> {
    keys.default("limit", NONE);
    let mut record = UtilRecord::new(kind);
    record.text(&keys.short_text("name", 50, charset)?, 50);
    record.word(keys.integer("id", 1..=WORD)?);
    Ok(record)
}

fn unit_score(kind: u16, last_id: i64, keys: &mut Keys, charset: Charset) -> Result<UtilRecord> {
    let mut record = begin_score(kind, keys, charset)?;
    record.word(keys.integer("limit", NONE..=WORD)?);
    for (id, value) in values_by_id(keys, last_id, WORD)? {
        record.word(id);
        record.word(value);
    }
    Ok(record)
}

fn player_score(keys: &mut Keys, charset: Charset) -> Result<UtilRecord> {
    keys.default("turns", NONE);
    let mut record = begin_score(51, keys, charset)?;
    record.word(keys.integer("turns", NONE..=WORD)?);
    record.long(keys.integer("limit", NONE..=LONG)?);
    let values = values_by_id(keys, *PLAYERS.end(), LONG)?;
    for player in PLAYERS {
        let known = values.iter().find(|(id, _)| *id == player);
        record.long(known.map_or(NONE, |(_, value)| *value));
    }
    Ok(record)
}

/// `values` is a map by id, or a list that starts with id 1. A `()` in it is no value.
fn values_by_id(keys: &Keys, last_id: i64, most: i64) -> Result<Vec<(i64, i64)>> {
    let wanted = format!("a map by id from 1 to {last_id}, or a list, of integers within ±{most}");
    keys.get("values", &wanted, |values| {
        let entries: Vec<(i64, &Value)> = match values {
            Value::List(items) => (1..).zip(items.iter()).collect(),
            _ => {
                let entries = values.as_map()?.iter();
                entries
                    .map(|(id, value)| Some((id.parse().ok()?, value)))
                    .collect::<Option<_>>()?
            }
        };
        let mut pairs = Vec::new();
        for (id, value) in entries
            .into_iter()
            .filter(|(_, value)| **value != Value::Null)
        {
            let value = value
                .as_integer()
                .filter(|value| (-most..=most).contains(value))?;
            pairs.push((Some(id).filter(|id| (1..=last_id).contains(id))?, value));
        }
        pairs.sort_unstable();
        pairs.dedup_by_key(|(id, _)| *id);
        Some(pairs)
    })
}

fn file(keys: &Keys, charset: Charset) -> Result<Vec<UtilRecord>> {
    let wanted = "a name such as `gates.txt`, of up to 8 and 3 letters or digits";
    let name = keys.get("name", wanted, |name| {
        name.as_text().filter(|name| is_short_file_name(name))
    })?;
    let text = keys.get("text", "a text", Value::as_text)?;
    Ok(UtilRecord::text_file(name, &charset.encode_lossy(text)))
}
