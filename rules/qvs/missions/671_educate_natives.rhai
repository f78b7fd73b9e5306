import "rules/qvs/lib/goods" as goods;
import "rules/qvs/lib/missions" as missions;

const MISSION = #{ number: 671, name: "Educate Natives", enabled: #{ setting: "missions" } };

fn run(ship, args) {
    let planet = missions::own_planet(ship);
    if planet.natives <= 0 {
        refuse("NO_NATIVES");
    }
    if planet.native_happiness < qvs.setting("XMeduMINHAPPY") {
        refuse("NATIVES_UNHAPPY");
    }
    if planet.clans >= goods::MOST_CLANS {
        refuse("NO_ROOM");
    }
    let taught = max(qvs.setting("XMeduMINCLANS"), ship.crew / qvs.setting("XMeduCREWPERCLAN"));
    let price = qvs.setting("XMeduCOSTMC");
    let count = missions::affordable(ship, price, min(min(taught, planet.natives), goods::MOST_CLANS - planet.clans));
    if count <= 0 {
        refuse(if taught <= 0 { "NOTHING_TO_DO" } else { "NO_MONEY" });
    }
    ship.money -= count * price;
    planet.natives -= count;
    planet.clans += count;
    missions::change_native_happiness(planet, qvs.setting("XMeduHAPPYCHG"));
    if planet.natives == 0 {
        planet.native_race = 0;
        planet.native_government = 0;
        planet.native_tax = 0;
    }
    qvs.tell(ship.player, "educated", #{ ship: ship, planet: planet, count: count });
}
