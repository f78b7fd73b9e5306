// Who is who. A target may be a character, a monster, or of another game and known only by its combat roles.

fn is_character(e) { element.find("srd5", element.id(e)) == e }
fn is_monster(e) { element.find("monster", element.id(e)) == e }
fn is_ours(e) { is_character(e) || is_monster(e) }

fn is_dead(e) { is_ours(e) && e.dead }
fn is_fighting(e) { e in combat.order() }
fn type(e) { if is_monster(e) { e.type } else { "humanoid" } }

fn has_feature(e, id) { is_character(e) && list.has(e, "features", id) }
fn has_status(e, id) { is_ours(e) && list.has(e, "statuses", id) }

// `by` is the creature type of whoever would cause the condition.
fn is_immune(e, condition, by) {
    (is_monster(e) && condition in e.condition_immunities)
        || (is_ours(e) && effect.total(e, "mod_condition_immunity", #{ condition: condition, by: by }) > 0)
}

// Haste, Slow and the like change a speed that is otherwise complete.
fn paced(self, speed) {
    if self.halted {
        return 0;
    }
    let times = if list.has(self, "statuses", "haste") { 2 } else { 1 };
    max(0, div_floor(times * speed, 1 + self.mod_speed_halved))
}
