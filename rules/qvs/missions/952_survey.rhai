// An example that keeps values from turn to turn. It is off until qvs.json has "exampleSurvey": true.
// A ship that surveys one planet for some turns finds a deposit, once for each planet.

import "rules/qvs/lib/missions" as missions;

const MISSION = #{
    number: 952,
    name: "Deep Survey",
    friendlyCode: "qds",
    after: 669,
    enabled: #{ setting: "exampleSurvey" },
    settings: #{
        exampleSurvey: false,
        surveyTurns: #{ default: 3, min: 1, max: 50 },
    },
};

fn run(ship, args) {
    let planet = missions::own_planet(ship);
    if "surveyed" in planet.kept {
        refuse("SURVEYED", "this planet has been surveyed already.");
    }
    let earlier = ship.kept.get("survey");
    let turns = if earlier?.planet == planet.id { earlier.turns + 1 } else { 1 };
    let needed = qvs.setting("surveyTurns");
    let found = if turns >= needed { dice.roll("2d6*100") } else { 0 };
    ship.kept.survey = #{ planet: planet.id, turns: turns };
    if found > 0 {
        planet.ground_molybdenum += found;
        planet.kept.surveyed = true;
    }
    qvs.tell(ship.player, "survey", #{ ship: ship, planet: planet, done: found > 0, found: found, turns: turns, needed: needed });
}
