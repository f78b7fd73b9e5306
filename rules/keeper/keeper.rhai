import "rules/keeper/traits" as traits;

const BASE_GUARD = 10;
const FULL_LAMP = 2;

// The constructor: inputs in, starting values out.
fn create(input) {
    #{ hp: input.max_hp, oil: FULL_LAMP }
}

// Ledger functions end in `self`. Each derives the field of its name.

fn guard(self) {
    BASE_GUARD + traits::bonus(self.grace) + self.mod_guard
}

// `current` is the stored value, so a charm's bonus is never saved with it.
fn might(current, self) {
    current + self.mod_might
}

fn hp(current, self) {
    clamp(current, 0, self.max_hp)
}

fn sight(self) {
    let light = if self.oil > 0 { self.mod_light } else { 0 };
    self.wit + light + if self.night_watch { 1 } else { 0 }
}

fn load(self) {
    self.worn.reduce(|sum, charm| sum + charm.weight, 0.0)
}

fn burdened(self) {
    self.load > self.might
}

fn spare_points(self) {
    pool.remaining(self, "traits") + pool.remaining(self, "skills")
}

// Actions are declared in the framework. Each writes everything or, after a refusal, nothing.

fn wear(self, args) {
    list.add(self, "worn", args.charm);
}

fn remove(self, args) {
    list.remove(self, "worn", args.charm);
}

fn hurt(self, args) {
    let was_braced = effect.remove(self, "Braced");
    let amount = if was_braced { div_ceil(args.amount, 2) } else { args.amount };
    let hp = self.hp;
    self.hp = max(0, hp - amount);
}

fn brace(self) {
    if effect.sources(self, "mod_guard").some(|source| source.label == "Braced" && source.entry == ()) {
        refuse("ALREADY_BRACED", `${self.name} is braced already`);
    }
    effect.add(self, "mod_guard", 2, "Braced");
}

fn rest(self) {
    if self.oil == 0 {
        refuse("NO_OIL", "the lamp is empty");
    }
    self.oil -= 1;
    let healed = self.hp + max(1, dice.roll("1d6") + traits::bonus(self.might));
    self.hp = min(healed, self.max_hp);
}

// Pools govern inputs only, so training may pass what point buy allows.
fn train(self, args) {
    let score = element.stored(self, args.trait);
    if score >= traits::HIGHEST {
        refuse("AT_PEAK", `${args.trait} cannot rise above ${traits::HIGHEST}`);
    }
    element.set(self, args.trait, score + 1);
}

fn carve(self, args) {
    let amount = if dice.roll("2d6") + self.lore >= 9 { 2 } else { 1 };
    let charm = element.create("charm", #{ name: args.name, boon: "Guard", boon_amount: amount });
    list.add(self, "worn", charm);
}

fn burn(self, args) {
    // The engine names what actions create after its framework, as in `charm-1`.
    if !element.id(args.charm).starts_with("charm-") {
        refuse("NOT_WOOD", "only a carved charm burns");
    }
    element.delete(args.charm);
    self.oil = FULL_LAMP;
}

// Invariants are named in the framework. Scenarios and `rulekeeper explore` check them after every step.

fn hp_is_in_range(self) {
    element.stored(self, "hp") >= 0 && self.hp <= self.max_hp
}

fn oil_fits_the_lamp(self) {
    self.oil >= 0 && self.oil <= FULL_LAMP
}

// A text says what is wrong, and no result means that all is well.
fn braces_do_not_add_up(self) {
    let braces = effect.sources(self, "mod_guard").filter(|source| source.label == "Braced" && source.entry == ());
    if braces.len() > 1 { `${self.name} is braced ${braces.len()} times` }
}
