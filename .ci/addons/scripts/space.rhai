// Changes the objects in space in the game fresh, and sends every kind of record.
// `check_space` has the bytes that must come of it.

const HOOK = #{ stages: ["Auxhost1"] };

fn at_stage(game, stage) {
    qvs.command(3, "allies add 5");
    qvs.command(11, "remote forbid 307");
}

fn after_missions(game) {
    let field = qvs.lay_minefield(#{ x: 1200, y: 1300, owner: 7, units: 22500, web: true });
    let last = element.find("minefield", 10000);
    last.units -= 1;

    let storm = element.find("ion_storm", 5);
    storm.x += 10;
    storm.voltage += 1;
    let other = element.find("ion_storm", 17);
    other.radius = 500;
    other.heading = 90;
    qvs.remove(element.find("ion_storm", 15));

    let wormhole = element.find("wormhole", 2);
    wormhole.instability = 12.5;
    qvs.remove(element.find("wormhole", 3));
    qvs.create_wormhole(#{ start_x: 1111, start_y: 1222, end_x: 2333, end_y: 2444, mass: -5000 });

    let ufo = qvs.create_ufo(#{
        name: "Köder", info1: "one", info2: "two", colour: 4, x: 1400, y: 1500,
        speed: 3, heading: 270, planet_range: 100, ship_range: 200, radius: 9,
    });
    let foreign = element.find("ufo", 3);
    foreign.x += 1;
    qvs.remove(element.find("ufo", 4));

    let ship = qvs.create_ship(#{ owner: 1, hull_type: 15, x: 1700, y: 1800, name: "Größe" });

    qvs.report(1, "minefield", #{ id: field.id });
    qvs.report(1, "minefield", #{ id: 9999, x: 1, y: 2, owner: 3, units: 70000, web: false, planet: 140, reason: "swept" });
    qvs.report(1, "explosion", #{ x: 1010, y: 1020, ship: 421, name: "Möwe" });
    qvs.report(1, "object", #{
        id: 1234, x: 1030, y: 1040, name: "Tür", colour: 2, radius: 30, speed: 4, heading: 45,
        info1: "first", info2: "second", type_code: 20900,
    });
    qvs.report(1, "score", #{ name: "Größe", id: 20823, values: #{ "2": 100000, "11": 0 }, limit: 200000, turns: 3 });
    qvs.report(1, "ship_score", #{ name: "Kills", id: 20824, values: #{ "303": 7, "1": 2 }, limit: 10 });
    qvs.report(1, "planet_score", #{ name: "Shrines", id: 20825, values: [5, (), 6], limit: 9 });
    qvs.report(1, "file", #{ name: "notes.txt", text: "one\nzwölf\n" });
    let long = "";
    for line in 0..4000 {
        long += `${10000 + line} gate` + "\n";
    }
    qvs.report(2, "file", #{ name: "long.txt", text: long });

    qvs.message(1, #{ title: "Field", about: field, lines: ["Bär Möwe Tür Gijón"] });
    qvs.message(1, #{ title: "Storm", about: storm, lines: ["a   b"] });
    qvs.message(1, #{ title: "Ufo", about: ufo, lines: [ufo.name] });
    qvs.message(1, #{ title: "Base", about: element.find("base", 140), lines: ["base"] });
    let rows = [];
    for row in 1..=15 {
        let line = `${row}`;
        line.pad(40, ".");
        rows.push(line);
    }
    qvs.message(2, #{ title: "Table", about: element.find("planet", 111), lines: rows });
}
