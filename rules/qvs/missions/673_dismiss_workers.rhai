import "rules/qvs/lib/missions" as missions;
import "rules/qvs/lib/workers" as workers;

const MISSION = #{
    number: 673,
    name: "Dismiss Social Workers",
    intercept: "MaxWorkers",
    enabled: #{ setting: "missions" },
};

fn run(ship, args) {
    let planet = missions::any_planet(ship);
    let count = missions::up_to(args.intercept, workers::on(planet, ship.player));
    if count == 0 {
        refuse("NO_WORKERS");
    }
    workers::employ(planet, ship.player, -count);
    qvs.tell(ship.player, "workers", #{ ship: ship, planet: planet, deed: "dismissed", count: count });
}
