//! Reading one group of dice and its rules, such as `4d6r1kh3`.

use super::comparison::{Comparison, Relation};
use super::cursor::Cursor;
use super::die::Die;
use super::expression::{Group, Keep};

/// A die may need so many throws on average until one stays.
const MOST_THROWS: i64 = 100;

/// Each as it may be written, and in its plain spelling.
const RELATIONS: [(&str, &str, Relation); 7] = [
    (">=", ">=", Relation::AtLeast),
    ("≥", ">=", Relation::AtLeast),
    ("<=", "<=", Relation::AtMost),
    ("≤", "<=", Relation::AtMost),
    (">", ">", Relation::More),
    ("<", "<", Relation::Less),
    ("=", "=", Relation::Equal),
];

impl Cursor<'_> {
    /// Reads what follows the `d`. The rules may come in any order.
    pub fn group(&mut self, count: i64) -> Result<Group, String> {
        let mut die = self.die()?;
        let mut keep = None;
        loop {
            self.label()?;
            if let Some(rule) = self.keep(count, "dice")? {
                set_once(&mut keep, rule, "keeps or drops dice")?;
            } else if self.rule_of(&mut die)? {
                self.is_ambiguous = true;
            } else {
                break;
            }
        }
        check_rules(&die)?;
        let keep = keep.unwrap_or(Keep::all(count));
        Ok(Group { count, die, keep })
    }

    fn die(&mut self) -> Result<Die, String> {
        if self.eat_as("f", "F") {
            self.is_ambiguous = true;
            return Ok(Die::plain(-1..=1));
        }
        let sides = if self.eat("%") {
            Some(100)
        } else {
            self.number()?
        };
        self.is_ambiguous |= sides == Some(66);
        match sides {
            None => Err(self.unexpected("the number of sides")),
            Some(0) => Err("a die has at least one side".to_owned()),
            Some(sides) => Ok(Die::plain(1..=sides)),
        }
    }

    /// Reads `kh1` or one of its kin, for so many dice or totals.
    pub fn keep(&mut self, count: i64, noun: &str) -> Result<Option<Keep>, String> {
        let starts_with_digit = |rest: &str| rest.starts_with(|c: char| c.is_ascii_digit());
        let rules = ["kh", "kl", "dh", "dl", "k", "d"].into_iter();
        let mut rules =
            rules.filter(|rule| *rule != "d" || self.after("d").is_some_and(starts_with_digit));
        let Some(rule) = rules.find(|rule| self.after(rule).is_some()) else {
            return Ok(None);
        };
        self.eat(rule);
        self.is_ambiguous |= rule.len() == 1;
        let named = self.number()?.unwrap_or(1);
        if count == 0 {
            return Ok(Some(Keep::all(0)));
        }
        let kept = if rule.starts_with('k') {
            named
        } else {
            count - named
        };
        if named == 0 || !(1..=count).contains(&kept) {
            return Err(format!(
                "`{rule}{named}` must name at least one of the {count} {noun}, and leave at least one"
            ));
        }
        Ok(Some(Keep {
            count: kept,
            highest: matches!(rule, "kh" | "dl" | "k" | "d"),
        }))
    }

    /// Reads one rule into a die, and says whether there was any.
    fn rule_of(&mut self, die: &mut Die) -> Result<bool, String> {
        if self.eat("r") {
            let is_once = self.eat("o");
            if !die.rerolls.is_empty() && die.rerolls_once != is_once {
                return Err("a group has either `r` or `ro`".to_owned());
            }
            die.rerolls_once = is_once;
            die.rerolls.push(self.required_test()?);
        } else if self.eat("min") {
            set_once(&mut die.min, self.signed_number()?, "has a `min`")?;
        } else if self.eat("max") {
            set_once(&mut die.max, self.signed_number()?, "has a `max`")?;
        } else if self.eat("!") || (!self.multiplies_by_x() && self.eat_as("x", "!")) {
            let highest = Comparison::equal_to(*die.faces.end());
            set_once(
                &mut die.explodes,
                self.test()?.unwrap_or(highest),
                "explodes",
            )?;
        } else if self.eat("cs") || self.starts_with_relation() {
            set_once(&mut die.succeeds, self.required_test()?, "counts successes")?;
        } else if self.eat("f") {
            set_once(&mut die.fails, self.required_test()?, "counts failures")?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// Whether an `x` comes next, with a number or a bracket after it.
    fn multiplies_by_x(&self) -> bool {
        let starts_factor = |c: char| c.is_ascii_digit() || c == '(';
        self.after("x")
            .is_some_and(|rest| rest.starts_with(starts_factor))
    }

    pub fn starts_with_relation(&self) -> bool {
        RELATIONS
            .iter()
            .any(|(sign, ..)| self.after(sign).is_some())
    }

    /// Reads `>=5`, or a bare number that is to be equalled.
    fn test(&mut self) -> Result<Option<Comparison>, String> {
        for (sign, spelling, relation) in RELATIONS {
            if self.eat_as(sign, spelling) {
                let number = self.signed_number()?;
                return Ok(Some(Comparison { relation, number }));
            }
        }
        Ok(self.number()?.map(Comparison::equal_to))
    }

    fn required_test(&mut self) -> Result<Comparison, String> {
        let test = self.test()?;
        test.ok_or_else(|| self.unexpected("a number or a test such as `<3`"))
    }

    fn signed_number(&mut self) -> Result<i64, String> {
        let sign = if self.eat("-") { -1 } else { 1 };
        let number = self.number()?;
        Ok(sign * number.ok_or_else(|| self.unexpected("a number"))?)
    }
}

fn set_once<T>(rule: &mut Option<T>, value: T, what: &str) -> Result<(), String> {
    match rule.replace(value) {
        Some(_) => Err(format!("a group {what} only once")),
        None => Ok(()),
    }
}

fn check_rules(die: &Die) -> Result<(), String> {
    if die.fails.is_some() && die.succeeds.is_none() {
        return Err(
            "`f` takes failures from successes, so it needs a test such as `>=8`".to_owned(),
        );
    }
    if die.is_plain() {
        return Ok(());
    }
    let staying = die.staying_faces();
    if staying == 0 {
        return Err("the die would always be rolled again".to_owned());
    }
    if !die.rerolls_once && staying * MOST_THROWS < die.sides() {
        return Err(format!("less than one throw in {MOST_THROWS} would stay"));
    }
    if die.min.zip(die.max).is_some_and(|(min, max)| min > max) {
        return Err("its `min` is more than its `max`".to_owned());
    }
    if die.always_explodes() {
        return Err("the die would always explode".to_owned());
    }
    Ok(())
}
