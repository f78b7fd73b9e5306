// The roll at the heart of the game: gather dice, read the best, make progress, and face what follows.

import "rules/heist/lib/consequences" as consequences;
import "rules/heist/lib/crews" as crews;
import "rules/heist/lib/pools" as pools;
import "rules/heist/lib/stress" as stress;

const PUSH_COST = 2;
const HELPLESS = 3;
const SEVERITY = #{ controlled: 1, risky: 2, desperate: 3 };
const EFFECT_LEVEL = #{ limited: 1, standard: 2, great: 3 };
// Bonuses and harm can take an effect one level beyond either end.
const SEGMENTS_BY_LEVEL = [0, 1, 2, 3, 5];

fn clock_options(self) {
    ["next", "none"] + open_clocks(self).map(|clock| clock.name)
}

fn roll(self, args) {
    let context = context_of(self, args);
    let help = if args.helper == () { 0 } else { assist(args.helper, self, context) };
    let push = push_yourself(self, help > 0, true);
    let result = attempt(self, context, args.bonus + help + push.dice);
    announce(self, context, result);
    make_progress(self, args, context, result, push.effect);
    finish(self, context, result);
    // A helper is close enough to step in.
    let protectors = if args.helper == () { [] } else { [args.helper] };
    pay_for(self, args.danger, context, result, protectors);
}

fn lead(self, args) {
    let context = context_of(self, args);
    for friend in args.team {
        require_friend(self, friend);
    }
    let push = push_yourself(self, true, true);
    let team = [self] + args.team;
    let results = team.map(|thief| attempt(thief, context, if thief == self { push.dice } else { 0 }));
    let best = results.reduce(|best, result| pools::better(best, result), "failure");
    announce(self, context, best);
    make_progress(self, args, context, best, push.effect);
    for (thief, place) in team {
        finish(thief, context, results[place]);
    }
    let failures = results.filter(|result| result == "failure").len();
    if failures > 0 && self.status == "ready" {
        say(`${self.name} covers for the stragglers, at ${failures} stress.`);
        stress::mark(self, failures);
    }
    pay_for(self, args.danger, context, best, args.team);
}

fn set_up(self, args) {
    let context = context_of(self, args);
    require_friend(self, args.friend);
    let result = attempt(self, context, push_yourself(self, false, false).dice);
    announce(self, context, result);
    if result != "failure" {
        let options = #{ type: "setup", until: ["roll.done", "score.end"] };
        effect.add(args.friend, "mod_dice", 1, "Set up", options);
        effect.add(args.friend, "mod_effect", 1, "Set up", options);
    }
    finish(self, context, result);
    pay_for(self, args.danger, context, result, []);
}

fn flashback(self, args) {
    say(`${self.name} saw this coming.`);
    stress::mark(self, args.stress);
}

fn suffer(self, args) {
    consequences::face(self, args.danger, args.severity, args.wound);
}

// Before the dice

// This is what the `for` of an effect can ask about.
private fn context_of(thief, args) {
    #{
        skill: args.skill,
        attribute: catalogue.get("heist-skills", args.skill).attribute,
        position: if args.position == "current" { crews::of(thief)?.position ?? "risky" } else { args.position },
    }
}

private fn require_friend(thief, friend) {
    if friend == thief || thief.crew.is_empty() || friend.crew != thief.crew {
        refuse("NOT_A_FRIEND", `${thief.name} needs another member of the same crew`);
    }
}

private fn assist(helper, thief, context) {
    require_friend(thief, helper);
    let help = event.emit(helper, "assist", context + #{ stress: 1, dice: 1 });
    say(`${helper.name} lends a hand, at ${help.stress} stress.`);
    stress::mark(helper, help.stress);
    help.dice
}

// All the stress is marked at once, so that one roll brings one breakdown at most.
private fn push_yourself(thief, is_helped, has_effect) {
    let cost = 0;
    if thief.worst_harm == HELPLESS && !is_helped {
        say(`${thief.name} is badly hurt, and pays ${PUSH_COST} stress to act at all.`);
        cost += PUSH_COST;
    }
    let options = if has_effect { ["no", "die", "effect", "both"] } else { ["no", "die"] };
    if !thief.crew.is_empty() {
        options.push("bargain");
    }
    let answer = ask(thief, "push", #{
        label: "Push yourself? A die or more effect costs 2 stress. A bargain gives a die for 1 heat.",
        options: options,
        default: "no",
    });
    let push = #{ dice: 0, effect: 0 };
    if answer in ["die", "both"] {
        push.dice = 1;
        cost += PUSH_COST;
    }
    if answer in ["effect", "both"] {
        push.effect = 1;
        cost += PUSH_COST;
    }
    if answer == "bargain" {
        push.dice = 1;
        crews::add_heat(crews::of(thief), 1);
    }
    stress::mark(thief, cost);
    push
}

// The dice

private fn attempt(thief, context, bonus) {
    let count = thief[context.skill] + effect.total(thief, "mod_dice", context) + bonus;
    let roll = pools::throw_dice(count, thief.name);
    event.emit(thief, "roll.read", context + #{ dice: count, result: roll.result }).result
}

private fn announce(thief, context, result) {
    let skill = context.skill;
    let position = context.position;
    switch result {
        "critical" => say(`${thief.name} (${skill}, ${position}) does it brilliantly.`),
        "success" => say(`${thief.name} (${skill}, ${position}) does it.`),
        "partial" => say(`${thief.name} (${skill}, ${position}) does it, at a price.`),
        _ => say(`${thief.name} (${skill}, ${position}) fails.`),
    }
}

// After the dice

// The game master moves threats, and downtime moves projects, so a roll works only on obstacles.
private fn open_clocks(thief) {
    (crews::of(thief)?.clocks ?? []).filter(|clock| clock.kind == "obstacle" && !clock.full)
}

private fn make_progress(thief, args, context, result, pushed) {
    if result == "failure" {
        return;
    }
    let level = EFFECT_LEVEL[args.effect] + effect.total(thief, "mod_effect", context) + pushed;
    if result == "critical" {
        level += 1;
    }
    let segments = SEGMENTS_BY_LEVEL[clamp(level, 0, 4)];
    let wanted = args.clock;
    let clock = open_clocks(thief).find(|clock| wanted == "next" || clock.name == wanted);
    if clock == () {
        say(`On a clock, the effect would be worth ${segments}.`);
    } else {
        crews::tick(clock, segments);
    }
}

// This comes before the consequence, so a bonus that the consequence brings is kept for the next roll.
private fn finish(thief, context, result) {
    if context.position == "desperate" {
        thief.xp += 1;
    }
    event.emit(thief, "roll.done", context + #{ result: result });
    if result == "failure" {
        event.emit(thief, "roll.failed", context);
    }
    let crew = crews::of(thief);
    if crew?.opening != () {
        crew.opening = ();
    }
}

private fn pay_for(thief, danger, context, result, protectors) {
    if result in ["success", "critical"] {
        return;
    }
    let victim = thief;
    if consequences::real_danger(thief, danger) == "harm" {
        for friend in protectors {
            if friend.status == "ready" && ask(friend, "protect", #{ label: "Step in, and face the harm yourself?", default: false }) {
                victim = friend;
                break;
            }
        }
    }
    consequences::face(victim, danger, SEVERITY[context.position], "");
}
