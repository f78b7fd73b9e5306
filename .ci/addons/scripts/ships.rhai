// Creates, gives away and trains ships in the game crowded999. `check_ships` has the bytes that must come of it.

fn after_missions(game) {
    let plain = qvs.create_ship(#{ owner: 3, hull_type: 15, x: 1500, y: 1600 });
    let armed = qvs.create_ship(#{
        owner: 2, hull_type: 22, x: 2999, y: 1000, name: "Bär", friendly_code: "abc",
        engine_type: 7, beam_type: 4, beams: 2, torpedo_type: 6, launchers: 1, fuel: 30, supplies: 5, money: 77,
    });
    armed.experience = 70000;
    qvs.message(3, #{ title: "New", about: plain, lines: ["Höhe ÷ 2"] });

    // Ship 16 is under remote control.
    qvs.give(element.find("ship", 16), 4);
    qvs.give(element.find("ship", 62), 2);

    let veteran = element.find("ship", 210);
    veteran.experience += 1000;
    // Ship 1 has gained experience in this turn, which must go as well.
    let novice = element.find("ship", 1);
    novice.experience = 0;
}
