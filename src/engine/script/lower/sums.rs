//! Sums such as `10 + self.bonus + 2 * self.level`, the commonest rule of all, as one loop over
//! their terms.

use rhai::{Expr, FnCallExpr};

use super::code::Code;
use super::frame::{Frame, Outcome};
use super::lowerer::{Lowerer, Lowering};
use super::operators::{add, numeric};
use crate::value::Value;

struct Term {
    code: Code,
    is_subtracted: bool,
    /// The integer that it is multiplied by, if it is.
    factor: Option<i64>,
    /// The factor with the term's sign, so that an integer term takes one multiplication.
    weight: i64,
}

impl<'a> Lowerer<'a> {
    /// Lowers a call of `+` or `-`. Rhai nests a long sum to the left, so this goes down the left
    /// operands and meets the terms from last to first.
    pub fn sum(&mut self, call: &'a FnCallExpr) -> Lowering {
        let mut written = Vec::new();
        let mut rest = call;
        let first = loop {
            written.push((&rest.args[1], rest.name == "-"));
            match &rest.args[0] {
                Expr::FnCall(inner, _) if is_sum(inner) => rest = inner,
                first => break first,
            }
        };
        let mut terms = vec![self.term(first, false)?];
        for (term, is_subtracted) in written.into_iter().rev() {
            terms.push(self.term(term, is_subtracted)?);
        }
        Ok(total(terms))
    }

    fn term(&mut self, expression: &'a Expr, is_subtracted: bool) -> Lowering<Term> {
        let product = match expression {
            Expr::FnCall(call, _) if call.name == "*" => &call.args[..],
            _ => &[],
        };
        let (factor, expression) = match product {
            [Expr::IntegerConstant(factor @ 0.., _), other]
            | [other, Expr::IntegerConstant(factor @ 0.., _)] => (Some(*factor), other),
            _ => (None, expression),
        };
        Ok(Term::new(self.operand(expression)?, is_subtracted, factor))
    }
}

pub fn is_sum(call: &FnCallExpr) -> bool {
    matches!(call.name.as_str(), "+" | "-") && call.args.len() == 2
}

/// `a + b` or `a - b`.
pub fn of_two(a: Code, b: Code, is_subtracted: bool) -> Code {
    total(vec![
        Term::new(a, false, None),
        Term::new(b, is_subtracted, None),
    ])
}

impl Term {
    fn new(code: Code, is_subtracted: bool, factor: Option<i64>) -> Self {
        let sign = if is_subtracted { -1 } else { 1 };
        Self {
            code,
            is_subtracted,
            factor,
            weight: sign * factor.unwrap_or(1),
        }
    }

    #[inline(always)]
    fn added_to(&self, total: i64, value: i64) -> Option<i64> {
        let product = value.checked_mul(self.weight)?;
        // A product that only fits with its sign turned would have overflowed in Rhai.
        if product == i64::MIN {
            return None;
        }
        total.checked_add(product)
    }
}

/// The sum, if all its terms are integer constants and it does not overflow.
fn constant_total(terms: &[Term]) -> Option<i64> {
    let mut total = 0;
    for term in terms {
        let Code::Constant(Value::Integer(value)) = term.code else {
            return None;
        };
        total = term.added_to(total, value)?;
    }
    Some(total)
}

fn total(terms: Vec<Term>) -> Code {
    if let Some(total) = constant_total(&terms) {
        return Code::Constant(total.into());
    }
    Code::quick(move |frame| {
        let mut total = 0;
        for (position, term) in terms.iter().enumerate() {
            let outcome = match &term.code {
                Code::Field(field) => field.read(frame),
                Code::Constant(Value::Integer(value)) => Outcome::Integer(*value),
                other => other.outcome(frame),
            };
            let Outcome::Integer(value) = outcome else {
                let so_far = (position > 0).then_some(total);
                let value = finish(&terms[position..], so_far, outcome, frame);
                return frame.aside.put(value);
            };
            let Some(sum) = term.added_to(total, value) else {
                return Outcome::Exited;
            };
            total = sum;
        }
        Outcome::Integer(total)
    })
}

/// Adds up the rest of a sum, from the first term that is no integer. That term has run already,
/// and `first` is its outcome.
#[inline(never)]
fn finish(
    terms: &[Term],
    so_far: Option<i64>,
    first: Outcome,
    frame: &mut Frame<'_>,
) -> Option<Value> {
    let mut total = so_far.map(Value::Integer);
    let mut first = Some(frame.aside.take(first)?);
    for term in terms {
        let mut value = match first.take() {
            Some(value) => value,
            None => term.code.run(frame)?,
        };
        if let Some(factor) = term.factor {
            value = numeric(&value, &factor.into(), i64::checked_mul, |a, b| a * b)?;
        }
        total = Some(match total {
            None => value,
            Some(total) if term.is_subtracted => {
                numeric(&total, &value, i64::checked_sub, |a, b| a - b)?
            }
            Some(total) => add(&total, &value, frame)?,
        });
    }
    total
}
