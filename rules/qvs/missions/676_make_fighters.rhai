import "rules/qvs/lib/ammunition" as ammunition;

const MISSION = #{
    number: 676,
    name: "Make Fighters",
    intercept: "MaxFighters",
    friendlyCode: #{ setting: "XMmkfFCODE" },
    races: #{ setting: "XMmkfALLOWED" },
    enabled: #{ setting: "missions" },
};

fn run(ship, args) {
    if ship.bays <= 0 {
        refuse("NO_BAYS");
    }
    ammunition::make(ship, args, qvs.setting("XMmkfCOST"), "fighters");
}
