import "rules/qvs/lib/demolition" as demolition;

const MISSION = #{
    number: 669,
    name: "Pull down Defenses",
    intercept: "DefensesLeft",
    enabled: #{ setting: "missions" },
};
const PRICE = 10;

fn run(ship, args) {
    demolition::pull_down(ship, "defense", args.intercept, PRICE);
}
