const MISSION = #{ number: 680, name: "Allow external Engine Sync", enabled: #{ setting: "missions" } };

fn run(ship, args) {
    let needed = qvs.setting("XMxsyncFUEL");
    let burnt = clamp(ship.fuel, 0, needed);
    ship.fuel -= burnt;
    ship.synced = ship.fuel >= needed;
    qvs.tell(ship.player, "synced", #{ ship: ship, fuel: burnt, synced: ship.synced });
}
