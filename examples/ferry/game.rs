//! One game: a world, and what the program does to it between the player's commands.

use std::sync::mpsc::{self, Receiver};

use rulekeeper::{Element, Project, Result, World};
use serde::Deserialize;

use crate::river::{self, CROSSINGS, ON_DUSK, River, TRAVELLER};

/// A traveller as the program knows them.
#[derive(Deserialize)]
pub struct Traveller {
    pub id: String,
    pub name: String,
    pub weight: i64,
}

pub struct Game {
    pub world: World,
    pub ferry: Element,
    bell: Receiver<()>,
}

impl Game {
    pub fn new(project: &Project, seed: u64) -> Result<Self> {
        let mut world = World::new(project, seed);
        let ferry = world.create("ferry", [])?;
        let (sender, bell) = mpsc::channel();
        world.plugin::<River>()?.data_mut().bell = Some(sender);
        Ok(Self { world, ferry, bell })
    }

    /// Changes the plugin's data. Derived fields that have read it, such as `capacity`, follow.
    pub fn set_level(&mut self, level: i64) -> Result<()> {
        self.world.plugin::<River>()?.data_mut().level = level;
        Ok(())
    }

    /// Makes an element for each traveller, all in one transaction.
    pub fn welcome(&mut self, travellers: &[Traveller]) -> Result<()> {
        let mut river = self.world.plugin::<River>()?;
        river.transact("welcome", |transaction| {
            for traveller in travellers {
                let inputs = [
                    ("name", traveller.name.as_str().into()),
                    ("weight", traveller.weight.into()),
                ];
                transaction.create(TRAVELLER, Some(&traveller.id), inputs)?;
            }
            Ok(())
        })
    }

    /// Runs the scripts' hooks, and starts the count of crossings anew. Gives what the hooks said.
    pub fn dusk(&mut self) -> Result<Vec<String>> {
        let project = self.world.project().clone();
        let arguments = [self.ferry.clone().into()];
        let mut river = self.world.plugin::<River>()?;
        river.transact("dusk", |transaction| {
            for script in project.scripts() {
                if script.function(ON_DUSK).is_some() {
                    transaction.run(script.path(), ON_DUSK, &arguments)?;
                }
            }
            transaction.set_state(CROSSINGS, 0)?;
            Ok(transaction.said().to_vec())
        })
    }

    pub fn crossings(&mut self) -> Result<i64> {
        Ok(river::count(self.world.plugin::<River>()?.state(CROSSINGS)))
    }

    /// How often the bell has rung since the last call.
    pub fn take_bells(&mut self) -> i64 {
        self.bell.try_iter().map(|()| 1).sum()
    }
}
