//! Applying the players' swap priorities.

use super::world::{Scope, Turn};
use crate::Result;
use crate::qvs::elements::to_game::note;
use crate::qvs::elements::to_world::values;
use crate::qvs::orders::{self, BadLine, Order};

/// More bad lines than this mean that the file is no list at all.
const MOST_BAD_LINES: usize = 20;

impl Turn<'_> {
    /// `source` is `list` or `command`.
    pub fn apply_orders(&mut self, player: i64, source: &str, text: &str) -> Result<()> {
        if text.is_empty() {
            return Ok(());
        }
        let highest = self.context.game.config.ship_limit().max(500);
        let bad_lines = self.transact("orders", Scope::Game, |transaction| {
            let current = |id: i64| {
                let ship = transaction
                    .stored(&transaction.find("ship", &id.to_string())?)
                    .ok()?;
                let note = (ship.integer("owner") == player).then(|| note(ship))?;
                Some(Order {
                    priority: note.priority,
                    recycle: note.recycle,
                })
            };
            let (orders, bad_lines) = orders::parse(text, highest, current);
            for (id, order) in orders {
                if let Some(ship) = transaction.find("ship", &id.to_string()) {
                    transaction.set(&ship, "priority", order.priority)?;
                    transaction.set(&ship, "recycle", order.recycle)?;
                }
            }
            Ok(bad_lines)
        })?;
        self.tell_of_bad_lines(player, source, &bad_lines, highest);
        Ok(())
    }

    fn tell_of_bad_lines(&mut self, player: i64, source: &str, lines: &[BadLine], highest: i64) {
        for (index, line) in lines.iter().enumerate().take(MOST_BAD_LINES + 1) {
            let reason = if index < MOST_BAD_LINES {
                line.reason
            } else {
                "more"
            };
            let details = values([
                ("source", source.into()),
                ("line", (line.number as i64).into()),
                ("text", line.text.as_str().into()),
                ("reason", reason.into()),
                ("highest", highest.into()),
                ("count", ((lines.len() - index) as i64).into()),
            ]);
            let event = self.message(player, "bad-line", &details);
            self.add_event(event);
        }
    }
}
