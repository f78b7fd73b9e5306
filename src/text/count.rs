//! How many different texts a template can give, without making them.
//!
//! The template is a graph of characters. Texts that start alike stand at the same set of its
//! points, so each set is visited once, with the number of beginnings that lead to it.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::resolve::{Piece, Resolved, collapses};

/// In the worst case the sets multiply without end. Past this much work, the count is only a bound.
const MOST_STEPS: usize = 20_000_000;

pub struct Count {
    pub outputs: BigUint,
    /// Without this, `outputs` counts equal texts more than once.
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
    let mut first = next;
    for piece in pieces.iter().rev() {
        match piece {
            Piece::Text(text) => {
                for character in text.chars().rev() {
                    points.push(Point::Character(character, first));
                    first = points.len() - 1;
                }
            }
            Piece::Choice(snippets) => {
                let mut starts = Vec::new();
                for snippet in snippets {
                    starts.push(link(snippet, first, points));
                }
                points.push(Point::Fork(starts));
                first = points.len() - 1;
            }
        }
    }
    first
}

/// Takes one set at a time, follows its forks and spaces to the next visible characters, and hands
/// its number of beginnings on to the set behind each of them. Returns `None` if that takes too
/// long.
fn count_texts(points: &[Point], start: usize) -> Option<BigUint> {
    let mut texts = BigUint::zero();
    let mut steps = 0;
    // Sets are sorted downward, so the last key is one that no other set can lead to.
    let mut beginnings = BTreeMap::from([(vec![start], BigUint::one())]);
    let mut last_visit = vec![[0; 2]; points.len()];
    for visit in 1.. {
        let Some((set, ways)) = beginnings.pop_last() else {
            break;
        };
        // The key is whether a space comes first, and the next visible character.
        let mut continuations = BTreeMap::<(bool, char), Vec<usize>>::new();
        let mut pending: Vec<(usize, bool)> = set.into_iter().map(|point| (point, false)).collect();
        let mut can_end = false;
        while let Some((point, after_space)) = pending.pop() {
            steps += 1;
            let seen_at = &mut last_visit[point][usize::from(after_space)];
            if *seen_at == visit {
                continue;
            }
            *seen_at = visit;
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
    let mut draws = BigUint::one();
    for piece in pieces {
        if let Piece::Choice(snippets) = piece {
            draws *= snippets
                .iter()
                .map(|snippet| count_draws(snippet))
                .sum::<BigUint>();
        }
    }
    draws
}
