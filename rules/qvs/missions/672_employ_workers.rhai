import "rules/qvs/lib/missions" as missions;
import "rules/qvs/lib/workers" as workers;

const MISSION = #{
    number: 672,
    name: "Employ Social Workers",
    intercept: "MaxWorkers",
    enabled: #{ setting: "missions" },
};

fn run(ship, args) {
    let planet = missions::own_planet(ship);
    if planet.natives <= 0 {
        refuse("NO_NATIVES");
    }
    let count = missions::up_to(args.intercept, workers::idle(ship.player));
    if count <= 0 {
        refuse("NO_IDLE_WORKERS");
    }
    workers::employ(planet, ship.player, count);
    qvs.tell(ship.player, "workers", #{ ship: ship, planet: planet, deed: "employed", count: count });
}
