//! How far a transaction has come in changing turns.

/// Where a transaction stands in changing turns.
#[derive(Clone, Copy, Default)]
pub struct Turns {
    pub is_changing: bool,
    pub is_fight_ending: bool,
    /// Whether the running turn is to end.
    pub is_cut_short: bool,
    pub stage: Stage,
}

impl Turns {
    /// A number that no other state of it has.
    pub fn as_number(self) -> usize {
        let flags = [self.is_changing, self.is_fight_ending, self.is_cut_short];
        flags.into_iter().fold(self.stage as usize, |number, flag| {
            2 * number + usize::from(flag)
        })
    }

    pub fn after_fight(is_changing: bool) -> Self {
        Self {
            is_changing,
            ..Self::default()
        }
    }
}

/// How far the current combatant's turn has come.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Stage {
    #[default]
    UnderWay,
    Ending,
    Over,
}
