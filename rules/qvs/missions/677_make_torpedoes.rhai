import "rules/qvs/lib/ammunition" as ammunition;

const MISSION = #{
    number: 677,
    name: "Make Torps",
    intercept: "MaxTorps",
    friendlyCode: #{ setting: "XMmktpFCODE" },
    races: #{ setting: "XMmktpALLOWED" },
    enabled: #{ setting: "missions" },
};

fn run(ship, args) {
    if ship.torpedo == () || ship.bays > 0 {
        refuse("NO_LAUNCHERS");
    }
    let cost = qvs.setting("XMmktpCOST");
    cost.money += ship.torpedo.price;
    ammunition::make(ship, args, cost, "torpedoes");
}
