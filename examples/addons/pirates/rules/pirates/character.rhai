// Scripts of the game beneath are imported by their usual path.
import "rules/srd5/lib/life" as life;

const MOST_SWAGGER = 2;

fn create(input) {
    inherited(input) + #{ doubloons: 0 }
}

// The house rule: nobody wears plate on deck, so a bold look protects those who go without armor.
fn swagger(self) {
    if self.armor.is_empty() { clamp(self.cha_mod, 0, MOST_SWAGGER) } else { 0 }
}

fn ac(self) {
    inherited(self) + self.swagger
}

fn swim_speed(self) {
    if self.speed == 0 { 0 } else { div_floor(self.speed, 2) + self.mod_swim }
}

fn plunder(self) {
    life::require_able(self);
    let haul = dice.roll("2d6");
    self.doubloons += haul;
    say(`${self.name} finds ${haul} doubloons`);
}

fn carouse(self, args) {
    if args.cost > self.doubloons {
        refuse("NO_COIN", `${self.name} has only ${self.doubloons} doubloons`);
    }
    self.doubloons -= args.cost;
    self.temp_hp = max(self.temp_hp, div_floor(args.cost, 2));
}
