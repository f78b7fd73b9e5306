//! What is left of a duration, in words.

use super::reader::Reader;
use crate::engine::framework::events::{COMBAT_END, ROUND_START, TURN_END, TURN_START};
use crate::engine::state::{AwaitedEvent, Ending, Fight, Timer};

impl Reader<'_> {
    /// One phrase for each way in which it may end, such as `until Ilse's next turn ends`.
    pub fn endings_in_words(&mut self, timer: &Timer) -> Vec<String> {
        let in_words = |ending: &Ending| match ending {
            Ending::Event(event) => self.event_in_words(event),
            Ending::Time(time) => {
                let left = time.saturating_sub(self.play.time);
                format!("until the clock shows {time}, {left} from now")
            }
        };
        timer.endings.iter().map(in_words).collect()
    }

    fn event_in_words(&mut self, event: &AwaitedEvent) -> String {
        if event.needs_fight()
            && self
                .play
                .fight
                .as_ref()
                .is_some_and(|fight| !fight.has(event.of.index()))
        {
            return "until the fight ends".to_owned();
        }
        let name = self
            .title_of(&event.of)
            .unwrap_or_else(|_| event.of.id().to_owned());
        let current = self.play.fight.as_ref().and_then(Fight::current);
        let ends_this_turn = current == Some(&event.of) && !event.is_dormant;
        // The turn that is under way has begun already, so it is never one of those that are counted.
        match (
            event.name.as_str(),
            event.count - i64::from(ends_this_turn && event.name == TURN_END),
        ) {
            (TURN_END, 0) => format!("until {name}'s turn ends"),
            (TURN_END, 1) => format!("until {name}'s next turn ends"),
            (TURN_END, count) => format!("until {count} more turns of {name} have ended"),
            (TURN_START, 1) => format!("until {name}'s next turn starts"),
            (TURN_START, count) => format!("until {count} more turns of {name} have started"),
            (ROUND_START, 1) => "until the next round starts".to_owned(),
            (ROUND_START, count) => format!("until {count} more rounds have started"),
            (COMBAT_END, 1) => "until the fight ends".to_owned(),
            (other, 1) => format!("until {name}'s next `{other}`"),
            (other, count) => format!("until {name} has had `{other}` {count} more times"),
        }
    }
}
