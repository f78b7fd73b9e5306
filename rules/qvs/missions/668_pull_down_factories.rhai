import "rules/qvs/lib/demolition" as demolition;

const MISSION = #{
    number: 668,
    name: "Pull down Factories",
    intercept: "FactoriesLeft",
    enabled: #{ setting: "missions" },
};
const PRICE = 3;

fn run(ship, args) {
    demolition::pull_down(ship, "factories", args.intercept, PRICE);
}
