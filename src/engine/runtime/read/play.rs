//! Reading the fight and the clock.

use super::reader::{Caller, Reader};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::runtime::cache::Dependency;
use crate::engine::state::{Fight, PlayFact};
use crate::value::Value;

impl Reader<'_> {
    pub fn play_fact(&mut self, fact: PlayFact) -> Result<Value> {
        if let Caller::Constructor { .. } = self.caller {
            let message = "a constructor runs again whenever a world is opened, so it cannot read the fight or the clock";
            let finding = Diagnostic::error("script.impure", message);
            return Err(finding
                .hint("do it in a ledger function, or give the value as an input")
                .into());
        }
        self.depend(Dependency::Play(fact));
        let fight = self.play.fight.as_ref();
        Ok(match fact {
            PlayFact::Round => fight.map_or(0, Fight::round).into(),
            PlayFact::Turn => fight
                .and_then(Fight::current)
                .cloned()
                .map_or(Value::Null, Value::from),
            PlayFact::Order => fight.into_iter().flat_map(Fight::order).collect(),
            PlayFact::Time => self.play.time.into(),
        })
    }
}
