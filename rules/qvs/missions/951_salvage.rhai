// An example, which is off until qvs.json has "exampleSalvage": true.
// A damaged ship strips its own plating: each percent of further damage gives duranium.

const MISSION = #{
    number: 951,
    name: "Salvage Plating",
    intercept: "MaxPercent",
    enabled: #{ setting: "exampleSalvage" },
    settings: #{
        exampleSalvage: false,
        salvageYield: #{ default: 2, min: 1, max: 100 },
    },
};
const WORST_DAMAGE = 90;

fn run(ship, args) {
    if ship.damage == 0 {
        refuse("NOT_DAMAGED", "it has no loose plating.");
    }
    let each = qvs.setting("salvageYield");
    let percent = min(WORST_DAMAGE - ship.damage, ship.free_hold / each);
    if args.intercept > 0 {
        percent = min(percent, args.intercept);
    }
    if percent <= 0 {
        refuse("NOTHING_TO_DO");
    }
    ship.damage += percent;
    ship.duranium += percent * each;
    qvs.tell(ship.player, "salvage", #{ ship: ship, count: percent * each });
}
