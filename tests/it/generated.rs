//! Random ledger functions and actions. Most are sound, and some overflow, divide by zero or mix up types.

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};

/// What the functions can use, beside the hero's own inputs and lists.
pub const PRELUDE: &str = r#"
import "rules/lib" as lib;
const K = 7;
const NAMES = ["a", "ruby", ""];
const TABLE = #{ a: 1, ruby: 2.5, len: 9 };
fn create(input) {
    #{
        hp: 12, weight: 2.5, title: "Zoë b", brave: true, none: (),
        marks: #{ a: 3 }, steps: [4, -1, 0],
    }
}
fn hp(current, self) { current + self.mod_luck }
fn broken(self) { self.level / (self.level - 3) }
fn missing(self) { element.find("gem", "none").amount }
fn loops(self) { self.loops_too + 1 }
fn loops_too(self) { self["loops"] }
private fn same(x) { x }
private fn twice(x) { x += x; x }
private fn of(self, key) { if key == "" { return -1; } self[key] }
private fn fact(n) { if n <= 1 { 1 } else { n * fact(n - 1) } }
fn fill_bag(self) { list.add(self, "bag", "ruby"); list.add(self, "bag", "onyx"); }
fn set_hp(self) { self.hp = 2; }
fn add_effect(self) { effect.add(self, "mod_luck", 2, "Joy"); }
fn set_scalars(self) { self.weight = -0.5; self.title = "ruby"; self.brave = false; }
fn set_collections(self) {
    self.marks = #{ a: -1, ruby: 2 };
    self.steps = [1, 2, 7, 0];
    self.none = #{ a: #{ b: 4 } };
}
fn create_gem(self) {
    list.add(self, "bag", element.create("gem", #{ target: "Luck", amount: 2 }));
}
fn change_gem(self) { let gem = self.bag[-1]; gem.amount = -2; }
fn take_ruby(self) { list.remove(self, "bag", "ruby"); }
fn end_effect(self) { effect.remove(self, "Joy"); }
"#;

/// The actions of the prelude, in an order in which each can run. Together they change all that
/// the functions read, except the input `level`. Each changes little, because a function that is
/// evaluated again for one of its dependencies would hide that it has missed another.
pub const ACTIONS: [&str; 9] = [
    "fill_bag",
    "set_hp",
    "add_effect",
    "set_scalars",
    "set_collections",
    "create_gem",
    "change_gem",
    "take_ruby",
    "end_effect",
];

pub const LIBRARY: &str = "const K = -2;
fn half(x) { div_floor(x, 2) + K }
fn luck(who) { who.mod_luck + twice(1) }
fn twice(x) { x * 200 }";

/// In a form, a capital after `$` stands for an expression of that type: integer, float, boolean,
/// text, list or element.
const FORMS: [(char, &str); 6] = [
    (
        'I',
        r#"0;1;-1;2;3;10;K;lib::K;global::K;self.level;self.hp;self["hp"]
        ;element.var(self, "mod_luck");hp(self);self.marks.a;TABLE.len;($I + $I);($I - $I)
        ;($I * $I);($I / $I);($I % $I);($I ** 2);(2 ** $I);(-$I);min($I, $I);max($I, $I);abs($I)
        ;$I.sign();div_floor($I, $I);div_ceil($I, $F);div_round($I, $I);clamp($I, -3, $I)
        ;twice($I);lib::half($I);lib::luck(self);of(self, $T);of(self, "level");$F.to_int()
        ;$L.len();$L.len;$T.len();self.steps[$I];$E.amount;($E?.amount ?? $I)
        ;(self.none?.a.b ?? $I);(self.marks.get($T) ?? $I);(self.steps.get($I) ?? 0);self[$T]
        ;element.stored(self, "hp");(if $B { $I } else { $I })
        ;(switch $I { 0 | 1 => $I, 2 if $B => $I, -1 => $I, 2..5 => $I, 5..=9 if $B => $I, _ => $I })
        ;(switch $T { "a" => $I, "" => $I, _ => $I })
        ;(switch $F { 1 => 1, 2.5 => 2, 0..3 => 3, _ => 4 })
        ;self.steps.reduce(|a, b| a + b * $I, $I)
        ;self.bag.reduce(|a, gem| a + gem.amount + self.level, 0)
        ;catalogue.get("ranks", $I).bonus;catalogue.get("ranks", 4).bonus
        ;element.find("gem", "onyx").amount;element.find("gem", "glass")[$T];#{ a: $I, b: $T }.a
        ;[$I, $I][$I];{ $S $I };{ let v = $I!! v * v }"#,
    ),
    (
        'F',
        r#"0.0;0.1;-2.5;3.0;self.weight;TABLE.ruby;($F + $F);($F - $I);($I * $F);($F / $F)
        ;($F % $I);($F ** $I);(-$F);min($F, $I);max($I, $F);$I.to_float();$F.floor();$F.ceiling()
        ;round($F);sqrt($F);$F.abs();clamp($F, 0, $I);(0.1 + 0.2);$F.sign()"#,
    ),
    (
        'B',
        r#"true;false;self.brave;($I < $I);($I >= $F);($F <= $F);($F > $I);($F == $F);($I != $I)
        ;($T == $T);($T < $T);($B != $B);($B > $B);($E == $E);($E != ());(self.none == ())
        ;(self.none >= ());(!$B);($B && $B);($B || $B || $B);($T in $L);($I !in $L)
        ;($I in -1..=3);($I in 0..$I);($T in self.marks);($T in $T);($E in self.bag)
        ;($L == $L);($L != [$I, $A]);(self.steps == [4, -1, 0]);$L.is_empty();$T.is_empty;list.has(self, "bag", $T);list.has(self, "bag", "onyx")
        ;catalogue.has("ranks", $I);self.bag.some(|gem| gem.amount > $I)
        ;self.steps.all(|a| $B || a > 0);NAMES.contains($T);(0.1 + 0.2 == 0.3)"#,
    ),
    (
        'T',
        r#""a";"";"ruby";"level";"hp";self.title;NAMES[$I];NAMES[-2];`x${$I}`;`${$F} ${$B}${$T}`
        ;`${$E}${self.none}`;($T + $T);($T + $I);($F + $T);($B + $T);element.id($E)
        ;type_of($A);$I.to_string();$F.to_string();(if $B { $T } else { $T })
        ;(switch $B { true => $T, false => "no" })"#,
    ),
    (
        'L',
        r#"[];NAMES;self.steps;self.bag;[$I, $I];[$T, "a"];[$F, 1];$T.split()
        ;self.steps.filter(|a| a > $I);$L.map(|a| `${a}`);NAMES.filter(|a| $B)
        ;list.items(self, "bag");self.steps.order(|a, b| b * $I - a);$L.order(|a, b| $A)
        ;self.steps.order(|a, b| a * $F - b);self.steps.order(|a, b| a > b)
        ;self.bag.order(|a, b| a.amount - b.amount);{ let m = #{ l: [1] }!! m.l.map(|a| m.len()) }
        ;{ let e = $E!! e.steps.filter(|a| a > e.level) }"#,
    ),
    (
        'E',
        r#"self;element.find("gem", "ruby");element.find("gem", $T);self.bag[0]
        ;element.all("gem")[$I]"#,
    ),
];

/// What lowered code must leave to the interpreter, or fail on in the same way.
const ODD: &str = r#"
    9223372036854775807;(-9223372036854775807 - 1);1e308;1e-14;1e15;();'c';self.broken
    ;self.missing;self.loops;self.marks;TABLE;[[1]];fact(4);(1 << 2);(1..3);$T.to_upper();$I;$F
    ;$B;$T;$L;$E"#;

const STATEMENTS: &str = r#"
    let $N = $I!!;let $N = $I!!;let $N = $A!!;$V = $I!!;$V += $I!!;$V *= $F!!;$V -= $A!!
    ;if $B { $S } else { $S };if $B { return $A!! };if $B && $B { throw $T!! }
    ;for $N in $L { $S };for $N in 0..min($I, 4) { if $B { continue!! } $S }
    ;for (item, $N) in self.steps { $S if $B { break!! } }
    ;{ let n = 0!! while n < 3 { n += 1!! $S } }
    ;{ let m = #{}!! m[$T] = $A!! m.b = 2!! $V = m.len()!! }
    ;{ let m = TABLE!! m.a += 1!! $V = m.a!! };$V = { $V = 4!! 2 } + $V!!
    ;switch $I { 1 => { $S } _ => $V = 2 }
    ;{ let m = self.marks!! m.z = $I!! if $B { return m!! } }"#;

/// What actions can use, beside the prelude.
pub const PRELUDE_FOR_ACTIONS: &str = r#"
    private fn hurt(who, n) { who.steps.push(n); say(`${n} harm`); dice.roll("1d4") + n }
    private fn stubborn(n) { let roll = dice.roll("1d6"); do { n += 1; } while n < 0; n + roll }
    fn on_poke(self, event) { self.marks.a += dice.roll("1d3"); #{ n: event.get("n") ?? 0 } }
"#;

/// Expressions that write, roll or ask. Each is an integer.
const DEEDS: &str = r#"
    dice.roll("1d6");dice.roll("2d4+1", $T);dice.roll(`1d${$I}`);dice.faces("3d4")[$I];hurt(self, $I)
    ;stubborn($I);ask(self, "how", #{ options: [1, 2, $I] });event.emit(self, "poke", #{ n: $I }).n
    ;(self.steps.pop() ?? 0);(self.steps.shift() ?? 0);(self.marks.remove($T) ?? 0);self.steps.len()
    ;{ self.hp = $I!! 1 };{ self.steps = [$I]!! 0 };(self.steps.find(|a| a > dice.roll("1d4")) ?? 0)
    ;self.steps.map(|a| [a, hurt(self, a)]).len();self.marks.keys().len();self.marks.values()[$I]
    ;$T.split($T).len();$T.sub_string($I, $I).len();$L.index_of($A);$T.to_upper().len()"#;

const WRITES: &str = r#"
    self.hp = $I!!;self.weight += $F!!;self.weight *= $I!!;self.title = $T!!;self.title += $A!!
    ;self.brave = $B!!;self.none = $A!!;self[$T] = $I!!;self.level += 1!!;self.hp -= 1!!
    ;self.steps.push($I)!!;self.steps += $L!!;self.steps += $I!!;self.steps[$I] = $I!!
    ;self.steps[$I] += $I!!;self.steps.remove($I)!!;self.steps.sort()!!;self.steps.reverse()!!
    ;self.steps.append($L)!!;self.steps.len()!!;self.marks[$T] = $A!!;self.marks.a -= $I!!
    ;self.marks += #{ b: [$I] }!!;self.marks.b.push($I)!!;self.title.trim()!!
    ;self.title.replace($T, $T)!!;$E.amount = $I!!;for gem in self.bag { gem.amount += 1!! }
    ;{ let m = #{ who: self, all: [[$I]] }!! m.who.steps.push($I)!! m.all[0][0] += 1!! self.none = m.all!! }
    ;{ let a = self.steps!! a.push($I)!! say(`${a.len()} ${self.steps.len()}`)!! }
    ;for a in [self.steps] { a.push(1)!! };{ const C = [1]!! self.none = C + [$I]!! }
    ;say($T)!!;say(`${$A}`)!!;if $B { refuse("NO", $T)!! };list.add(self, "bag", $T)!!
    ;list.remove(self, "bag", "ruby")!!;effect.add(self, "mod_luck", $I, $T)!!;effect.remove(self, $T)!!
    ;list.add(self, "bag", element.create("gem", #{ amount: $I }))!!;set_hp(self)!!
    ;element.act(self, "fill_bag", #{})!!;event.emit(self, "poke")!!;time.pass(1)!!
    ;try { self.hp = 1 / $I!! } catch { say("caught")!! }"#;

pub struct Author {
    random: ChaCha8Rng,
    variables: Vec<&'static str>,
    /// How many fields have been written, which later ones may read.
    fields: usize,
    writes_actions: bool,
}

impl Author {
    pub fn new(seed: u64) -> Self {
        Self {
            random: ChaCha8Rng::seed_from_u64(seed),
            variables: Vec::new(),
            fields: 0,
            writes_actions: false,
        }
    }

    fn below(&mut self, bound: usize) -> usize {
        self.random.next_u32() as usize % bound
    }

    /// The function for the field `f0`, then `f1`, and so on.
    pub fn function(&mut self) -> String {
        self.variables = vec!["x"];
        let body = ["$A", "$S $A", "$S $S x", "$S $S $S $A"][self.below(4)];
        let body = self.fill(body, 3);
        let function = format!(
            "fn f{}(self) {{ let x = self.level; {body} }}\n",
            self.fields
        );
        self.fields += 1;
        function
    }

    /// The action with a number.
    pub fn action(&mut self, number: usize) -> String {
        self.variables = vec!["x"];
        self.writes_actions = true;
        let body = ["$S", "$S $S", "$S $S $S say(`${x}`);"][self.below(3)];
        format!(
            "fn a{number}(self) {{ let x = self.level; {} }}\n",
            self.fill(body, 2)
        )
    }

    /// `$S` is a statement, `$A` any expression, `$V` a variable, `$N` a new one, and `!!` a
    /// semicolon.
    fn fill(&mut self, form: &str, depth: usize) -> String {
        let mut text = String::new();
        let mut declared = None;
        let outer = self.variables.len();
        let mut parts = form.split('$');
        text += parts.next().unwrap();
        for part in parts {
            if part.starts_with('{') {
                text.push('$');
                text += part;
                continue;
            }
            let filled = match part.chars().next().unwrap() {
                // `x` hides an outer variable, and `K` a constant.
                'N' => {
                    let name = ["x", "y", "z", "K"][self.below(4)];
                    declared = Some(name);
                    name.to_owned()
                }
                'V' => "x".to_owned(),
                'S' if depth == 0 => "x += 1;".to_owned(),
                'S' => {
                    if let Some(name) = declared.take() {
                        self.variables.push(name);
                    }
                    let writes = self.writes_actions && self.below(3) > 0;
                    self.one_of(if writes { WRITES } else { STATEMENTS }, depth)
                }
                kind => self.expression(kind, depth),
            };
            text += &filled;
            text += &part[1..];
        }
        self.variables.truncate(outer);
        // Only a `let` declares a variable that outlives its form.
        if let Some(name) = declared
            && form.starts_with("let")
        {
            self.variables.push(name);
        }
        text.replace("!!", ";")
    }

    fn expression(&mut self, kind: char, depth: usize) -> String {
        let any = self.below(FORMS.len());
        let forms = FORMS
            .iter()
            .find(|(own, _)| *own == kind)
            .unwrap_or(&FORMS[any])
            .1;
        let variable = self.below(self.variables.len());
        let field = self.below(self.fields.max(1));
        match self.below(48) {
            // Behind a call, the parser cannot see that the type is wrong.
            0 => format!("same({})", self.one_of(ODD, depth)),
            1 if self.fields > 0 => format!("self.f{field}"),
            15..=28 if kind == 'I' && self.writes_actions => self.one_of(DEEDS, depth),
            2..=14 if kind == 'I' => self.variables[variable].to_owned(),
            _ => self.one_of(forms, depth),
        }
    }

    fn one_of(&mut self, forms: &str, depth: usize) -> String {
        let is_leaf = |form: &&str| !form.contains('$');
        let forms: Vec<&str> = forms
            .split(';')
            .map(str::trim)
            .filter(|form| depth > 0 || is_leaf(form))
            .collect();
        let form = forms[self.below(forms.len())];
        let filled = self.fill(form, depth.saturating_sub(1));
        let mut statements = STATEMENTS.split(';').chain(WRITES.split(';'));
        let is_statement = statements.any(|statement| statement.trim() == form);
        let needs_brackets =
            form.starts_with(|first: char| first.is_ascii_digit() || "-{#".contains(first));
        if needs_brackets && !is_statement {
            format!("({filled})")
        } else {
            filled
        }
    }
}
