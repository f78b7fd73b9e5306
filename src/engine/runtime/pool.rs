//! A pool's points, where they may come from a field and go into rows.

use super::cache::Dependency;
use super::machine::Machine;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::engine::framework::Pool;
use crate::value::{Element, Value};

pub struct Points {
    pub method: &'static str,
    pub values: Vec<i64>,
    pub spent: i64,
    /// `None` for a method without points.
    pub budget: Option<i64>,
}

impl Points {
    pub fn remaining(&self) -> i64 {
        self.budget
            .map_or(0, |budget| budget.saturating_sub(self.spent))
    }
}

impl Machine<'_> {
    pub(super) fn pool_method(&mut self, element: &Element, id: &str) -> Result<&'static str> {
        let (index, framework) = self.open(element)?;
        let (position, pool) = framework.pool(id)?;
        self.depend(Dependency::Pool {
            element: index,
            pool: position,
        });
        Ok(pool
            .method(&framework.inputs, &self.store.record(index).inputs)?
            .name())
    }

    pub fn points(&mut self, element: &Element, id: &str) -> Result<Points> {
        let name = self.pool_method(element, id)?;
        let (index, framework) = self.open(element)?;
        let (pool, inputs) = (
            framework.pool(id)?.1,
            self.store.record(index).inputs.clone(),
        );
        let method = pool.method(&framework.inputs, &inputs)?;
        let values = match pool.column() {
            None => pool.values(&inputs).unwrap_or_default(),
            Some((key, column)) => {
                let rows = self.read(element, key)?;
                let cells = rows
                    .items()
                    .iter()
                    .filter_map(Value::as_element)
                    .map(|row| self.read_stored(row, column));
                cells
                    .map(|cell| Ok(cell?.as_integer().unwrap_or(0)))
                    .collect::<Result<_>>()?
            }
        };
        let budget = method
            .budget()
            .map(|(_, budget)| self.amount(budget, element, element, &pool.location))
            .transpose()?;
        Ok(Points {
            method: name,
            spent: method.spent(&values),
            values,
            budget,
        })
    }

    /// Refuses a pool that is overspent, unless it was no better before.
    pub(super) fn check_points(
        &mut self,
        element: &Element,
        position: usize,
        remained: i64,
    ) -> Result<()> {
        let (index, framework) = self.open(element)?;
        let (id, pool) = (
            &framework.pools.keys()[position],
            &framework.pools[position],
        );
        let points = self.points(element, id)?;
        let method = pool.method(&framework.inputs, &self.store.record(index).inputs)?;
        match points
            .budget
            .and_then(|budget| method.overspent(points.spent, budget))
        {
            Some(violation) if points.remaining() < remained => Err(Error::refused(vec![
                pool.unsatisfied(id, method, violation),
            ])),
            _ => Ok(()),
        }
    }

    /// The pools that their inputs alone cannot judge.
    pub(super) fn computed_pools(&self, element: usize) -> Vec<usize> {
        let is_computed = |pool: &Pool| {
            pool.column().is_some()
                || pool.methods.iter().any(|method| {
                    method
                        .budget()
                        .is_some_and(|(_, budget)| budget.fixed().is_none())
                })
        };
        self.framework_of(element)
            .pools
            .values()
            .enumerate()
            .filter(|(_, pool)| is_computed(pool))
            .map(|(position, _)| position)
            .collect()
    }

    /// Judges the pools of a new element, which has no rows yet.
    pub fn check_new_pools(&mut self, element: &Element) -> Result<()> {
        let pools = &self.framework_of(element.index()).pools;
        let mut over_inputs = self
            .computed_pools(element.index())
            .into_iter()
            .filter(|&position| pools[position].column().is_none());
        over_inputs.try_for_each(|position| self.check_points(element, position, 0))
    }

    /// Why a row's value in a column is outside the range of a pool that covers it.
    pub(super) fn outside_pool(
        &self,
        owner: usize,
        key: &str,
        row: usize,
        only: Option<&str>,
    ) -> Result<Option<Diagnostic>> {
        let framework = self.framework_of(owner);
        for (id, pool) in &framework.pools {
            let covered = pool
                .column()
                .filter(|(list, column)| *list == key && only.is_none_or(|only| only == *column));
            let Some((_, column)) = covered else { continue };
            let method = pool.method(&framework.inputs, &self.store.record(owner).inputs)?;
            if let Some(violation) = method.outside(column, self.store.record(row).number(column)) {
                return Ok(Some(pool.unsatisfied(id, method, violation)));
            }
        }
        Ok(None)
    }
}
