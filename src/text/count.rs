//! How many different texts a template can give, without making them.
//!
//! The template is a graph of characters. Texts that start alike stand at the same set of its
//! points, so each set is visited once, with the number of beginnings that lead to it.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::resolve::{Piece, Resolved, collapses};

/// In the worst case the sets multiply without end, and the count settles for a bound.
const MOST_STEPS: usize = 20_000_000;

pub struct Count {
    pub outputs: BigUint,
    /// If not, `outputs` counts equal texts more than once.
    pub is_exact: bool,
}

/// A point leads only to points with lower indices.
enum Point {
    End,
    Character(char, usize),
    Fork(Vec<usize>),
}

impl Resolved<'_> {
    pub fn count(&self) -> Count {
        let mut points = vec![Point::End];
        let start = link(&self.pieces, 0, &mut points);
        match count_texts(&points, start) {
            Some(outputs) => Count {
                outputs,
                is_exact: true,
            },
            None => Count {
                outputs: count_draws(&self.pieces),
                is_exact: false,
            },
        }
    }
}

/// Adds the points of pieces that lead on to `next`, and gives the first.
fn link(pieces: &[Piece<'_>], next: usize, points: &mut Vec<Point>) -> usize {
    pieces.iter().rev().fold(next, |next, piece| match piece {
        Piece::Text(text) => text.chars().rev().fold(next, |next, character| {
            points.push(Point::Character(character, next));
            points.len() - 1
        }),
        Piece::Choice(snippets) => {
            let starts = snippets
                .iter()
                .map(|snippet| link(snippet, next, points))
                .collect();
            points.push(Point::Fork(starts));
            points.len() - 1
        }
    })
}

fn count_texts(points: &[Point], start: usize) -> Option<BigUint> {
    let (mut texts, mut steps) = (BigUint::zero(), 0);
    // Sets are sorted downward, so the last key is one that no other set can lead to.
    let mut beginnings = BTreeMap::from([(vec![start], BigUint::one())]);
    let mut last_visit = vec![[0; 2]; points.len()];
    for visit in 1.. {
        let Some((set, ways)) = beginnings.pop_last() else {
            break;
        };
        // By the next visible character, and whether a space comes before it.
        let mut continuations = BTreeMap::<(bool, char), Vec<usize>>::new();
        let mut pending: Vec<(usize, bool)> = set.into_iter().map(|point| (point, false)).collect();
        let mut can_end = false;
        while let Some((point, after_space)) = pending.pop() {
            steps += 1;
            if std::mem::replace(&mut last_visit[point][usize::from(after_space)], visit) == visit {
                continue;
            }
            match &points[point] {
                Point::End => can_end = true,
                Point::Fork(starts) => {
                    pending.extend(starts.iter().map(|&start| (start, after_space)))
                }
                // A space before the first character is dropped.
                Point::Character(character, next) if collapses(*character) => {
                    pending.push((*next, visit > 1))
                }
                Point::Character(character, next) => continuations
                    .entry((after_space, *character))
                    .or_default()
                    .push(*next),
            }
        }
        steps += continuations.len() * (1 + ways.bits() as usize / 1024);
        if steps > MOST_STEPS {
            return None;
        }
        for mut set in continuations.into_values() {
            set.sort_unstable_by(|a, b| b.cmp(a));
            set.dedup();
            *beginnings.entry(set).or_default() += &ways;
        }
        if can_end {
            texts += ways;
        }
    }
    Some(texts)
}

fn count_draws(pieces: &[Piece<'_>]) -> BigUint {
    let choices = pieces.iter().filter_map(|piece| {
        if let Piece::Choice(snippets) = piece {
            Some(snippets)
        } else {
            None
        }
    });
    choices
        .map(|snippets| {
            snippets
                .iter()
                .map(|snippet| count_draws(snippet))
                .sum::<BigUint>()
        })
        .product()
}
