//! Beginning and ending a fight, and joining and leaving it.

use super::running::Transaction;
use super::turn_stage::Turns;
use crate::diagnostic::{Error, Result};
use crate::engine::framework::events::{COMBAT_END, COMBAT_START};
use crate::engine::state::{Change, Fight, Seat, whole_world};
use crate::value::{Element, Values};

impl Transaction<'_> {
    pub fn start_combat(&mut self) -> Result<()> {
        if self.turns.is_changing || self.turns.is_fight_ending {
            let message = "no fight can begin while a turn or a fight is beginning or ending";
            return Err(Error::refuse("IN_FIGHT", message));
        }
        self.reader().first_to_start()?;
        if self.play().fight.is_some() {
            self.end_combat()?;
        }
        let starting = self.reader().combatants();
        for element in &starting {
            self.run_start_role(element)?;
        }
        // The roles may have brought more combatants, or deleted some.
        let combatants = self.reader().combatants();
        let seats = combatants.iter().map(|element| self.seat_for(element));
        let mut seats = seats.collect::<Result<Vec<_>>>()?;
        seats.sort_by(Seat::order);
        if seats.is_empty() || self.play().fight.is_some() {
            return Ok(());
        }
        self.changing_turns(|this| {
            for (
                position,
                Seat {
                    element,
                    initiative,
                },
            ) in seats.into_iter().enumerate()
            {
                this.write(
                    &element,
                    Change::CombatJoin {
                        position,
                        initiative,
                    },
                )?;
            }
            this.write(&whole_world(), Change::CombatRound { round: 1 })?;
            this.emit_on_each_combatant(COMBAT_START)?;
            this.emit_round_start()
        })
    }

    pub fn next_turn(&mut self) -> Result<()> {
        self.fight()?;
        self.changing_turns(|this| {
            this.turns.is_cut_short = true;
            Ok(())
        })
    }

    pub fn end_combat(&mut self) -> Result<()> {
        self.fight()?;
        if self.turns.is_fight_ending {
            return Ok(());
        }
        self.turns.is_fight_ending = true;
        let result = self.wind_up_fight();
        self.turns = Turns::after_fight(self.turns.is_changing);
        result
    }

    fn wind_up_fight(&mut self) -> Result<()> {
        if let Some(element) = self.fight()?.current().cloned() {
            self.close_turn(&element)?;
        }
        // Who has left gets no event, but what it has until the fight ends must not last into the next.
        let mut of_others = Vec::new();
        for (id, timer) in self.play().timers.all() {
            let awaited = timer
                .events()
                .filter(|event| event.name == COMBAT_END && !self.is_in_fight(&event.of));
            of_others.extend(awaited.map(|event| (id, event.of.clone())));
        }
        self.emit_on_each_combatant(COMBAT_END)?;
        self.write(&whole_world(), Change::CombatEnd)?;
        for (id, element) in of_others {
            self.count_down(&[id], &element, COMBAT_END)?;
        }
        self.end_all_needing_fight(None)
    }

    pub fn join_combat(&mut self, element: &Element) -> Result<()> {
        let element = &self.store().changeable(element)?.element.clone();
        self.require_newcomer(element)?;
        self.run_start_role(element)?;
        // The role is a script, and may have changed the fight.
        self.require_newcomer(element)?;
        let seat = self.seat_for(element)?;
        let seats = self.fight()?.seats();
        let position = seats.partition_point(|other| other.order(&seat).is_lt());
        let initiative = seat.initiative;
        self.write(
            element,
            Change::CombatJoin {
                position,
                initiative,
            },
        )
    }

    fn require_newcomer(&self, element: &Element) -> Result<()> {
        let id = element.id();
        if self.fight()?.has(element.index()) {
            return Err(Error::refuse(
                "IN_FIGHT",
                format!("`{id}` is in the fight already"),
            ));
        }
        if self.open(element)?.1.combat.is_none() {
            return Err(Error::refuse(
                "NO_SUCH_ROLE",
                format!("`{id}` has no combat roles"),
            ));
        }
        Ok(())
    }

    pub fn leave_combat(&mut self, element: &Element) -> Result<()> {
        let element = &self.store().living(element)?.element.clone();
        if !self.fight()?.has(element.index()) {
            let message = format!("`{}` is not in the fight", element.id());
            return Err(Error::refuse("NOT_IN_FIGHT", message));
        }
        self.changing_turns(|this| {
            this.give_up_seat(element)?;
            this.end_all_needing_fight(Some(element))
        })
    }

    /// Ends its turn first, if that is running. The fight ends with the last to leave it.
    pub(super) fn give_up_seat(&mut self, element: &Element) -> Result<()> {
        if self.is_turn_of(element) && !self.turns.is_fight_ending {
            self.end_turn()?;
        }
        if !self.is_in_fight(element) {
            return Ok(());
        }
        if self.fight()?.seats().len() == 1 && !self.turns.is_fight_ending {
            return self.end_combat();
        }
        self.write(element, Change::CombatLeave)
    }

    fn fight(&self) -> Result<&Fight> {
        let fight = self.play().fight.as_ref();
        fight.ok_or_else(|| Error::refuse("NO_FIGHT", "no fight is under way"))
    }

    fn run_start_role(&mut self, element: &Element) -> Result<()> {
        let combat = self.open(element)?.1.combat.as_ref();
        if let Some(action) = combat.and_then(|combat| combat.named("start")) {
            self.run_action(element, action, &Values::new())?;
        }
        Ok(())
    }

    fn seat_for(&mut self, element: &Element) -> Result<Seat> {
        let initiative = self.reader().role_value(element, "initiative")?;
        Ok(Seat {
            element: element.clone(),
            initiative,
        })
    }
}
