//! Keeps scripts from making an invalid game. Nothing is clamped: a transaction that would is an error.

use std::ops::RangeInclusive;

use super::session::Session;
use super::state::DEFAULT_PRIORITY;
use super::to_world::{FRAMEWORKS, KEPT, is_supplied};
use crate::diagnostic::Diagnostic;
use crate::engine::runtime::{Changed, Extension};
use crate::engine::state::{Change, Write};
use crate::qvs::phost::{Table, encode_text};
use crate::value::Value;

const IN_THE_HOLD: [&str; 6] = [
    "tritanium",
    "duranium",
    "molybdenum",
    "supplies",
    "clans",
    "ammo",
];

impl Extension for Session {
    fn permit(&self, Write { element, change }: &Write) -> Result<(), Diagnostic> {
        let framework = element.framework();
        let field = |key: &str| Table::named(framework).and_then(|table| table.field(key));
        let problem = match change {
            _ if !FRAMEWORKS.contains(&framework) => return Ok(()),
            Change::Set { key, .. }
                if framework == "ship" && ["priority", "recycle"].contains(&key.as_str()) =>
            {
                return Ok(());
            }
            Change::Set { key, .. }
                if field(key)
                    .map_or(!is_supplied(framework, key), |field| field.range.is_some()) =>
            {
                return Ok(());
            }
            Change::EffectAdd { .. } | Change::EffectRemove { .. } => return Ok(()),
            Change::RowAdd { .. }
            | Change::RowSet { .. }
            | Change::RowRemove { .. }
            | Change::LevelSet { .. }
            | Change::LevelCut { .. }
            | Change::Pick { .. } => {
                format!(
                    "a {framework}'s rows, levels and picks would be lost at the end of the turn"
                )
            }
            Change::Set { key, .. }
            | Change::ListAdd { key, .. }
            | Change::ListRemove { key, .. } => {
                format!("a {framework}'s `{key}` can only be read")
            }
            Change::Create { .. } | Change::Delete => {
                format!(
                    "a {framework} comes and goes only through the `qvs` primitives, such as `qvs.remove`"
                )
            }
        };
        Err(Diagnostic::error("qvs.read-only", problem))
    }

    fn verify(&self, changed: &Changed<'_>) -> Result<(), Diagnostic> {
        let element = &changed.record.element;
        let problem = changed
            .before
            .keys()
            .find_map(|key| self.check_field(changed, key))
            .or_else(|| self.check_whole(changed));
        problem.map_or(Ok(()), |problem| {
            Err(Diagnostic::error(
                "qvs.range",
                format!(
                    "this would leave {} {} with {problem}",
                    element.framework(),
                    element.id()
                ),
            ))
        })
    }
}

fn before(changed: &Changed<'_>, key: &str) -> i64 {
    changed
        .before
        .get(key)
        .map_or(changed.record.number(key), |old| {
            old.as_integer().unwrap_or(0)
        })
}

/// A value that was out of range already may stay so, as long as it gets no worse.
fn check_range(what: &str, old: i64, new: i64, range: &RangeInclusive<i64>) -> Option<String> {
    let is_fine = (old.min(*range.start())..=old.max(*range.end())).contains(&new);
    (!is_fine).then(|| {
        format!(
            "{new} as its {what}, outside {} to {}",
            range.start(),
            range.end()
        )
    })
}

impl Session {
    fn check_field(&self, changed: &Changed<'_>, key: &str) -> Option<String> {
        let (record, value) = (changed.record, changed.record.value(key));
        let framework = record.element.framework();
        if key == KEPT && FRAMEWORKS.contains(&framework) {
            return check_kept(
                value,
                if ["ship", "planet"].contains(&framework) {
                    16 << 10
                } else {
                    1 << 20
                },
            );
        }
        if (framework, key) == ("ship", "priority") {
            let (priority, allowed) = (
                record.number(key),
                1..=self.game.config.ship_limit().max(500),
            );
            return check_range("`priority`", 1, priority, &allowed)
                .filter(|_| priority != DEFAULT_PRIORITY);
        }
        let table = Table::named(framework)?;
        let field = table.field(key)?;
        let range = field.range.clone()?;
        if field.is_text() {
            let length = value
                .as_text()
                .filter(|text| !text.contains(char::is_control))
                .and_then(encode_text)
                .map(|bytes| bytes.len() as i64);
            let fits = length.is_some_and(|length| range.contains(&length));
            return (!fits).then(|| {
                format!(
                    "{} as its `{key}`, which holds {} characters of code page 437",
                    value.quoted(),
                    range.end()
                )
            });
        }
        let Some(new) = value.as_integer() else {
            return Some(format!("{} as its `{key}`", value.kind()));
        };
        let narrower = self.narrower_range(changed, table, key);
        [Some(range), narrower]
            .iter()
            .flatten()
            .find_map(|range| check_range(&format!("`{key}`"), before(changed, key), new, range))
    }

    /// A range that depends on the hull or on the game's configuration.
    fn narrower_range(
        &self,
        changed: &Changed<'_>,
        table: Table,
        key: &str,
    ) -> Option<RangeInclusive<i64>> {
        let hull = |limit| {
            Some(
                0..=self
                    .game
                    .number(Table::Hull, changed.record.number("hull_type"), limit),
            )
        };
        let configured = |limit| {
            Some(
                0..=self
                    .game
                    .config
                    .number(limit, changed.record.number("owner")),
            )
        };
        match (table, key) {
            (Table::Ship, "fuel") => hull("tank"),
            (Table::Ship, "crew") => hull("crew"),
            (Table::Ship, "beams") => hull("max_beams"),
            (Table::Ship, "launchers") => hull("max_launchers"),
            (Table::Ship, "x" | "y") => self
                .game
                .config
                .wraparound()
                .map(|edges| edges[usize::from(key == "y")].clone()),
            (Table::Base, "fighters") => configured("MaximumFightersOnBase"),
            (Table::Base, "defense") => configured("MaximumDefenseOnBase"),
            _ => None,
        }
    }

    /// What concerns several fields at once.
    fn check_whole(&self, changed: &Changed<'_>) -> Option<String> {
        let (now, then) = (|key| changed.record.number(key), |key| before(changed, key));
        let newly = |is_wrong: fn(&dyn Fn(&'static str) -> i64) -> bool, problem: &str| {
            (is_wrong(&now) && !is_wrong(&then)).then(|| problem.to_owned())
        };
        match Table::named(changed.record.element.framework())? {
            Table::Ship => {
                let hold = self.game.number(Table::Hull, now("hull_type"), "hold");
                check_range(
                    "cargo",
                    IN_THE_HOLD.map(then).iter().sum(),
                    IN_THE_HOLD.map(now).iter().sum(),
                    &(0..=hold),
                )
                .or_else(|| {
                    newly(
                        |ship| {
                            ship("ammo") > 0
                                && ship("bays") == 0
                                && ship("launchers") * ship("torpedo_type") == 0
                        },
                        "`ammo`, but nothing to fire it",
                    )
                })
            }
            Table::Planet => newly(
                |planet| planet("owner") != 0 && planet("clans") == 0,
                "an owner, but no clans",
            )
            .or_else(|| {
                newly(
                    |planet| planet("owner") == 0 && planet("clans") > 0,
                    "clans, but no owner",
                )
            })
            .or_else(|| {
                newly(
                    |planet| planet("natives") > 0 && planet("native_race") == 0,
                    "natives, but no `native_race`",
                )
            })
            .or_else(|| {
                let has_traces = |planet: &dyn Fn(&'static str) -> i64| {
                    planet("natives") == 0
                        && ["native_race", "native_government", "native_tax"].map(planet) != [0; 3]
                };
                newly(
                    has_traces,
                    "no natives, but a `native_race`, `native_government` or `native_tax`",
                )
            }),
            _ => None,
        }
    }
}

fn check_kept(kept: &Value, most_bytes: usize) -> Option<String> {
    fn holds_element(value: &Value) -> bool {
        match value {
            Value::Map(map) => map.values().any(holds_element),
            other => other.as_element().is_some() || other.items().iter().any(holds_element),
        }
    }
    if holds_element(kept) {
        return Some(
            "an element in `kept`, which would not outlast the turn: keep its id".to_owned(),
        );
    }
    (kept.quoted().len() > most_bytes).then(|| format!("more than {most_bytes} bytes in `kept`"))
}
