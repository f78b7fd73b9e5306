// Ability checks and saving throws that the table calls for. Characters and monsters share the scripts in this folder.

import "rules/srd5/lib/creature" as creature;
import "rules/srd5/lib/d20" as d20;
import "rules/srd5/lib/saves" as saves;

fn ability_mod(key, self) { div_floor(self[key] - 10, 2) }

fn roll_check(self, args) {
    let ability = element.id(args.ability);
    let face = roll_face(self, ability, [], args.edge);
    report_check(self, args.ability, ability, face + self[`check_${ability}`]);
}

fn roll_skill(self, args) {
    let skill = args.skill;
    let field = `skill_${element.id(skill)}`;
    field.replace("-", "_");
    let face = roll_face(self, skill.ability, if field == "skill_stealth" { ["stealth"] } else { [] }, args.edge);
    if creature::has_feature(self, "reliable-talent") && list.has(self, "skills", skill) {
        face = max(face, 10);
    }
    report_check(self, skill, skill.ability, face + self[field]);
}

private fn roll_face(self, ability, kinds, edge) {
    let edges = d20::edges_of(self, d20::kinds_of("checks", ability) + kinds, #{ ability: ability });
    d20::roll(self, d20::net(edges + [edge]))
}

private fn report_check(self, what, ability, rolled) {
    let total = d20::boosted(self, "check", rolled, ());
    let mighty = ability == "str" && creature::has_feature(self, "indomitable-might");
    say(`${self.name} rolls ${if mighty { max(total, self.str) } else { total }} for ${element.name(what)}`);
}

fn roll_save(self, args) {
    let total = saves::roll(self, element.id(args.ability), (), #{ edge: args.edge });
    if total != () {
        say(`${self.name} rolls ${total} for the ${element.name(args.ability)} save`);
    }
}
