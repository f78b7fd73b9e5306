import "rules/qvs/lib/demolition" as demolition;

const MISSION = #{ number: 667, name: "Pull down Mines", intercept: "MinesLeft", enabled: #{ setting: "missions" } };
const PRICE = 4;

fn run(ship, args) {
    demolition::pull_down(ship, "mines", args.intercept, PRICE);
}
