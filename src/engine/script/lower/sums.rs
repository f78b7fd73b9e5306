//! Sums such as `10 + self.bonus + 2 * self.level`, the commonest rule of all, as one loop over their terms.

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
    /// Both of these in one.
    weight: i64,
}

impl<'a> Lowerer<'a> {
    /// A call of `+` or `-` with two operands.
    pub fn sum(&mut self, call: &'a FnCallExpr) -> Lowering {
        let (mut written, mut rest) = (Vec::new(), call);
        let first = loop {
            written.push((&rest.args[1], rest.name == "-"));
            match &rest.args[0] {
                Expr::FnCall(inner, _) if is_sum(inner) => rest = inner,
                first => break first,
            }
        };
        let terms = [(first, false)]
            .into_iter()
            .chain(written.into_iter().rev())
            .map(|(term, is_subtracted)| self.term(term, is_subtracted));
        Ok(total(terms.collect::<Lowering<_>>()?))
    }

    fn term(&mut self, expression: &'a Expr, is_subtracted: bool) -> Lowering<Term> {
        let product = if let Expr::FnCall(call, _) = expression
            && call.name == "*"
        {
            &call.args[..]
        } else {
            &[]
        };
        let (factor, expression) = match product {
            [Expr::IntegerConstant(factor @ 0.., _), other]
            | [other, Expr::IntegerConstant(factor @ 0.., _)] => (Some(*factor), other),
            _ => (None, expression),
        };
        let weight = factor.unwrap_or(1) * if is_subtracted { -1 } else { 1 };
        Ok(Term {
            code: self.operand(expression)?,
            is_subtracted,
            factor,
            weight,
        })
    }
}

pub fn is_sum(call: &FnCallExpr) -> bool {
    matches!(call.name.as_str(), "+" | "-") && call.args.len() == 2
}

/// `a + b` or `a - b`.
pub fn of_two(a: Code, b: Code, is_subtracted: bool) -> Code {
    let term = |code, is_subtracted| Term {
        code,
        is_subtracted,
        factor: None,
        weight: if is_subtracted { -1 } else { 1 },
    };
    total(vec![term(a, false), term(b, is_subtracted)])
}

impl Term {
    #[inline(always)]
    fn added_to(&self, total: i64, value: i64) -> Option<i64> {
        // A product that only fits with its sign turned would have overflowed in Rhai.
        total.checked_add(
            value
                .checked_mul(self.weight)
                .filter(|product| *product != i64::MIN)?,
        )
    }
}

fn total(terms: Vec<Term>) -> Code {
    let known = terms.iter().try_fold(0, |total, term| {
        if let Code::Constant(Value::Integer(value)) = term.code {
            term.added_to(total, value)
        } else {
            None
        }
    });
    if let Some(total) = known {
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
                let value = finish(
                    &terms[position..],
                    (position > 0).then_some(total),
                    outcome,
                    frame,
                );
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

/// The rest of a sum from the first term that is no integer, whose outcome is `first`.
#[inline(never)]
fn finish(
    terms: &[Term],
    so_far: Option<i64>,
    first: Outcome,
    frame: &mut Frame<'_>,
) -> Option<Value> {
    let (mut total, mut first) = (so_far.map(Value::Integer), Some(frame.aside.take(first)?));
    for term in terms {
        let mut value = first.take().or_else(|| term.code.run(frame))?;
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
