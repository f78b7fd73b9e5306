//! The stages of a PHost run, at which an add-on can be called.

use std::fmt;
use std::str::FromStr;

use crate::diagnostic::{Diagnostic, Error};

const NAMES: [&str; 63] = [
    "Auxhost1",
    "TransferOwner",
    "LargeMeteors",
    "MeteorShowers",
    "AntiCloak_1",
    "DeluxeSuperSpy",
    "NewNativesAppear",
    "RobMission",
    "GamblingShips",
    "CargoDump",
    "CargoTransfer",
    "TrimShipCargo",
    "CrewExchange",
    "Training",
    "BeamTransfers",
    "GatherMission",
    "BeamUpCredits",
    "MinefieldDecay",
    "MineLaying",
    "MinesDestroyMines",
    "MineSweeping",
    "MinefieldScan",
    "WebDraining",
    "MoveIonStorms",
    "IonStormEffects",
    "NewIonStorms",
    "IonStormReports",
    "SpecialMissions_1",
    "BuildFighters",
    "BuildTorpedoes",
    "Alchemy",
    "ShipBuildOrders",
    "ShipBuilding_1",
    "DumpOldBaseParts",
    "BaseMissions_1",
    "SupplyRepair_1",
    "BoardingParties",
    "FreeFighters",
    "TowResolution",
    "Movement",
    "GloryDevices",
    "Chunneling",
    "AntiCloak_2",
    "ColonizeMission",
    "SupplyRepair_2",
    "BaseMissions_2",
    "Combat",
    "SupplyRepair_3",
    "Terraforming",
    "WormholeScan",
    "SensorSweep",
    "SpecialMissions_2",
    "PlanetaryProduction",
    "PlanetaryHappiness",
    "PlanetaryTaxation",
    "PlanetaryGrowth",
    "PlanetaryLosses",
    "ShipBuilding_2",
    "Assimilation",
    "SuperSpyMission",
    "ShipExploration",
    "Experience",
    "Auxhost2",
];

/// A stage of a PHost run, such as `Movement`. It is parsed from its name in any letter case, and
/// an earlier stage is the lesser.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Stage(usize);

impl Stage {
    /// PHost reads the commands of add-ons right after this one.
    pub(crate) const FIRST: Self = Self(0);
    /// The main run belongs here.
    pub(crate) const SHIP_BUILDING: Self = Self(57);

    /// Its name, as PHost spells it.
    pub(crate) fn name(self) -> &'static str {
        NAMES[self.0]
    }

    /// The first and the last are not in the `PCONTROL` section, but have a file of commands each.
    pub(crate) fn own_file(self) -> Option<String> {
        let is_outside = self.0 == 0 || self.0 == NAMES.len() - 1;
        is_outside.then(|| format!("{}.ini", self.name().to_lowercase()))
    }

    pub(crate) fn named(name: &str) -> Result<Self, Diagnostic> {
        if let Some(index) = NAMES
            .iter()
            .position(|known| known.eq_ignore_ascii_case(name))
        {
            return Ok(Self(index));
        }
        let finding = Diagnostic::error("qvs.stage", format!("PHost has no stage `{name}`"));
        let mut finding = finding.suggest(name, NAMES);
        if finding.hints.is_empty() {
            finding = finding
                .hint("among its stages are `Auxhost1`, `Movement`, `Combat` and `Auxhost2`");
        }
        Err(finding)
    }
}

impl FromStr for Stage {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Ok(Self::named(name)?)
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::Stage;

    #[test]
    fn the_constants_are_the_stages_of_their_names() {
        let names = [Stage::FIRST, Stage::SHIP_BUILDING].map(Stage::name);
        assert_eq!(names, ["Auxhost1", "ShipBuilding_2"]);
    }
}
