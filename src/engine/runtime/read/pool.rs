//! A pool's points, where they may come from a field and go into rows.

use super::reader::Reader;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::engine::framework::Pool;
use crate::engine::runtime::cache::Dependency;
use crate::value::Element;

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

impl Reader<'_> {
    pub fn pool_method(&mut self, element: &Element, id: &str) -> Result<&'static str> {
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
        let (_, pool) = framework.pool(id)?;
        let inputs = &self.store.record(index).inputs;
        let method = pool.method(&framework.inputs, inputs)?;
        let values = match pool.column() {
            None => pool.values(inputs).unwrap_or_default(),
            Some((key, column)) => {
                let mut cells = Vec::new();
                for row in self.read(element, key)?.elements() {
                    cells.push(self.read_stored(row, column)?.as_integer().unwrap_or(0));
                }
                cells
            }
        };
        let budget = match method.budget() {
            Some((_, budget)) => Some(self.amount(budget, element, element, &pool.location)?),
            None => None,
        };
        Ok(Points {
            method: name,
            spent: method.spent(&values),
            values,
            budget,
        })
    }

    /// Refuses a pool that is overspent, unless it was no better before.
    pub fn check_points(
        &mut self,
        element: &Element,
        position: usize,
        remained: i64,
    ) -> Result<()> {
        let (index, framework) = self.open(element)?;
        let id = &framework.pools.keys()[position];
        let pool = &framework.pools[position];
        let points = self.points(element, id)?;
        let method = pool.method(&framework.inputs, &self.store.record(index).inputs)?;
        if let Some(budget) = points.budget
            && let Some(violation) = method.overspent(points.spent, budget)
            && points.remaining() < remained
        {
            return Err(Error::refused(vec![
                pool.unsatisfied(id, method, violation),
            ]));
        }
        Ok(())
    }

    /// The pools that their inputs alone cannot judge.
    pub fn computed_pools(&self, element: usize) -> Vec<usize> {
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
        for position in self.computed_pools(element.index()) {
            if pools[position].column().is_none() {
                self.check_points(element, position, 0)?;
            }
        }
        Ok(())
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
            let value = self.store.record(row).value(column).as_integer();
            if let Some(violation) = method.outside(column, value.unwrap_or(0)) {
                return Ok(Some(pool.unsatisfied(id, method, violation)));
            }
        }
        Ok(None)
    }
}
