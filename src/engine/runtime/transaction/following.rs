//! A transaction as one of all the ways that its dice can fall.

use super::dice::{DiceSource, Following};
use super::running::Transaction;
use crate::diagnostic::Result;
use crate::dice::{Stretch, past_the_limit};
use crate::engine::runtime::fingerprint::Fingerprint;
use crate::value::Value;

impl<'a> Transaction<'a> {
    /// Takes its dice from the way whose turn it is.
    pub fn follow(&mut self, following: &'a mut Following) {
        following.drawn_texts.clear();
        self.following = Some(following);
        self.dice = DiceSource::along_a_way();
    }

    pub(super) fn begin_followed_stretch(&mut self) -> Option<Stretch> {
        let following = self
            .following
            .as_mut()
            .filter(|_| self.dice.is_along_a_way())?;
        Some(following.ways.begin_stretch())
    }

    pub(super) fn end_followed_stretch(
        &mut self,
        stretch: Stretch,
        round: usize,
        values: &[Value],
    ) -> Result<()> {
        let Some(Following { ways, baseline, .. }) = self.following.as_deref_mut() else {
            return Ok(());
        };
        ways.end_stretch(stretch, || {
            let mut print = Fingerprint::new();
            print.add_number(round);
            print.add_all(values);
            print.add_number(self.turns.as_number());
            print.add_number(self.done.course.answers.len());
            for answer in &self.done.course.answers {
                print.add_text(&answer.id);
            }
            self.pending.add_to(&mut print);
            baseline.compare(self.writer.state(), &mut print);
            print.0
        })
    }

    /// Texts are no forks, since nearly all of them are only said. Any other might decide something.
    pub(super) fn require_drawn_texts_said(&self) -> Result<()> {
        for (path, text) in self
            .following
            .iter()
            .flat_map(|following| &following.drawn_texts)
        {
            if !self.done.said.iter().any(|line| line.contains(text)) {
                return Err(past_the_limit(&format!(
                    "a text of `{path}` is drawn, and not just said"
                ))
                .into());
            }
        }
        Ok(())
    }
}
