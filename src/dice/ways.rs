//! Every way that the dice of some work can fall.
//!
//! The work is run once for each way. Its rolls are forks, at which it is sent down the branch whose
//! turn it is. A way that comes to the same point as an earlier one stops there, and shares its future.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, Zero};

use super::die::Faces;
use super::expression::{Dice, Group};
use super::roll::Roll;
use crate::diagnostic::{Diagnostic, Result};

/// What a way costs beside its scripts.
const WORK_FOR_A_WAY: u64 = 100;

const MOST_ROLLS_ON_A_WAY: usize = 1000;

/// The results of one roll or one die.
struct Fork {
    /// Each result, and how many of the equally likely outcomes give it.
    branches: Vec<(i64, BigUint)>,
    outcomes: BigUint,
}

/// A fork, or else a point at which ways can meet.
struct Node {
    fork: Option<Arc<Fork>>,
    /// Where each branch leads, as far as that is known.
    next: Vec<Link>,
}

#[derive(Clone, Copy)]
enum Link {
    Node(usize),
    /// The caller's number for what has come of the work.
    End(usize),
}

/// A node on the present way, and how the way leaves it.
struct Step {
    node: usize,
    branch: usize,
    /// No other step has had this number.
    number: usize,
    /// The stretch whose ways meet here.
    meeting_of: Option<Stretch>,
}

/// One run of a part of the work, such as a call or a loop. All ways through it have the same past.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stretch {
    after_step: usize,
    number: usize,
}

/// How far the present run has come.
#[derive(Default)]
struct Run {
    /// It never includes the first step, which is no part of the work.
    steps_passed: usize,
    stretches_since_step: usize,
    /// The forks so far, each with the branch taken.
    taken: Vec<(Arc<Fork>, usize)>,
    has_met_another: bool,
}

#[derive(Default)]
pub struct Ways {
    nodes: Vec<Node>,
    /// The nodes of which all branches are known. Each comes after all that it leads to.
    finished: Vec<usize>,
    meetings: HashMap<(Stretch, Vec<u8>), usize>,
    path: Vec<Step>,
    steps_made: usize,
    run: Run,
    forks_of_totals: HashMap<String, Arc<Fork>>,
    forks_of_faces: HashMap<Vec<i64>, Arc<Fork>>,
    work: u64,
}

/// How many of some equally likely outcomes lead to each end.
pub struct Shares {
    pub counts: BTreeMap<usize, BigUint>,
    pub outcomes: BigUint,
}

impl Ways {
    /// The work for one result, in the operations of scripts.
    pub const MOST_WORK: u64 = 200_000_000;

    pub fn work(&self) -> u64 {
        self.work
    }

    /// Begins another piece of work, at its first way. The budget goes on.
    pub fn begin(&mut self) {
        self.nodes.clear();
        self.finished.clear();
        self.meetings.clear();
        self.path.clear();
        self.run = Run::default();
        self.add_node(None, None);
    }

    /// Ends a run, and says whether there is another way. A way that has met another has no end of its own.
    pub fn go_to_next(&mut self, end: Option<usize>) -> bool {
        if let Some(end) = end {
            self.link(Link::End(end));
        }
        self.run.taken.clear();
        self.run = Run {
            taken: std::mem::take(&mut self.run.taken),
            ..Run::default()
        };
        while let Some(step) = self.path.last_mut() {
            let fork = &self.nodes[step.node].fork;
            if step.branch + 1 < fork.as_ref().map_or(1, |fork| fork.branches.len()) {
                self.steps_made += 1;
                step.number = self.steps_made;
                step.branch += 1;
                return true;
            }
            self.finished.push(step.node);
            self.path.pop();
        }
        false
    }

    pub fn has_met_another(&self) -> bool {
        self.run.has_met_another
    }

    pub fn spend(&mut self, work: u64) -> Result<(), Diagnostic> {
        self.work = self.work.saturating_add(work);
        if self.work > Self::MOST_WORK {
            return Err(past_the_limit("the dice can fall in too many ways"));
        }
        Ok(())
    }

    /// A roll of which only the total counts. `forks_passed` may go back, and the same results then come again.
    pub fn roll_total(&mut self, dice: &Dice, forks_passed: &mut usize) -> Result<Roll> {
        let fork = match self.forks_of_totals.get(dice.notation()) {
            Some(fork) => fork.clone(),
            None => {
                let too_large = |_| past_the_limit(&format!("`{}` is too large", dice.notation()));
                let fork = Fork::new(dice.counts().map_err(too_large)?);
                self.spend(fork.branches.len() as u64 * WORK_FOR_A_WAY)?;
                self.forks_of_totals
                    .insert(dice.notation().to_owned(), fork.clone());
                fork
            }
        };
        Ok(dice.with_total(self.take_branch(fork, forks_passed)?))
    }

    /// A roll whose faces count too, so that each die is a fork.
    pub fn roll_faces(&mut self, dice: &Dice, forks_passed: &mut usize) -> Result<Roll> {
        let groups = dice.sum.groups();
        let of_group = |group: &&Group| {
            (group.die.staying_faces().max(1) as u64).saturating_pow(group.count as u32)
        };
        if groups
            .iter()
            .map(of_group)
            .fold(WORK_FOR_A_WAY, u64::saturating_mul)
            > Self::MOST_WORK
        {
            return Err(
                past_the_limit(&format!("`{}` has too many faces", dice.notation())).into(),
            );
        }
        // A die that is rolled until a face stays shows each such face equally often.
        let rerolled = dice
            .as_group()
            .map(|group| &group.die)
            .filter(|die| !die.rerolls_once);
        dice.roll_with(|faces: &Faces| {
            self.spend(faces.end().abs_diff(*faces.start()))?;
            let stays = |face: &i64| !rerolled.is_some_and(|die| die.is_rerolled(*face));
            let fork = self
                .forks_of_faces
                .entry(faces.clone().filter(stays).collect());
            let fork = fork.or_insert_with_key(|faces| {
                Fork::new(faces.iter().map(|face| (*face, BigUint::one())))
            });
            let fork = fork.clone();
            self.take_branch(fork, forks_passed)
        })
    }

    fn take_branch(&mut self, fork: Arc<Fork>, forks_passed: &mut usize) -> Result<i64> {
        if self.run.has_met_another {
            return Err(end_of_way().into());
        }
        let branch = match self.run.taken.get(*forks_passed) {
            Some((earlier, branch)) if Arc::ptr_eq(earlier, &fork) => *branch,
            Some(_) => {
                return Err(past_the_limit("a plugin takes rolls back and rolls others").into());
            }
            None => self.pass_fork(&fork)?,
        };
        *forks_passed += 1;
        Ok(fork.branches[branch].0)
    }

    fn pass_fork(&mut self, fork: &Arc<Fork>) -> Result<usize> {
        if self.run.taken.len() >= MOST_ROLLS_ON_A_WAY {
            let reason = format!("one way has more than {MOST_ROLLS_ON_A_WAY} rolls");
            return Err(past_the_limit(&reason).into());
        }
        if self.is_on_new_ground() {
            self.spend(fork.branches.len() as u64 * WORK_FOR_A_WAY)?;
            self.add_node(Some(fork.clone()), None);
        }
        self.pass_step();
        let branch = self.last_step().branch;
        self.run.taken.push((fork.clone(), branch));
        Ok(branch)
    }

    pub fn begin_stretch(&mut self) -> Stretch {
        self.run.stretches_since_step += 1;
        Stretch {
            after_step: self.last_step().number,
            number: self.run.stretches_since_step,
        }
    }

    /// Passes the end of a stretch, or of one of its rounds. `state` gives all on which the rest of
    /// the work depends. The error stops a way that has met another.
    pub fn end_stretch(&mut self, stretch: Stretch, state: impl FnOnce() -> Vec<u8>) -> Result<()> {
        if self.run.has_met_another {
            return Err(end_of_way().into());
        }
        let last = self.last_step();
        // Without a fork since, there is no other way to meet.
        if last.number == stretch.after_step || last.meeting_of == Some(stretch) {
            return Ok(());
        }
        if self.is_on_new_ground() {
            let state = state();
            self.spend(state.len() as u64)?;
            let new = self.nodes.len();
            let node = *self.meetings.entry((stretch, state)).or_insert(new);
            if node != new {
                self.link(Link::Node(node));
                self.run.has_met_another = true;
                return Err(end_of_way().into());
            }
            self.add_node(None, Some(stretch));
        }
        self.pass_step();
        Ok(())
    }

    /// The odds of the ends, once all ways have been followed.
    pub fn shares(&self) -> Shares {
        // For each node: a number of outcomes that all forks from there on divide evenly.
        let mut enough = vec![BigUint::one(); self.nodes.len()];
        for &index in &self.finished {
            let Node { fork, next } = &self.nodes[index];
            let mut outcomes = BigUint::one();
            for link in next {
                if let Link::Node(later) = *link {
                    make_multiple_of(&mut outcomes, &enough[later]);
                }
            }
            enough[index] = match fork {
                Some(fork) => outcomes * &fork.outcomes,
                None => outcomes,
            };
        }
        let outcomes = enough.swap_remove(0);
        let mut reaching = vec![BigUint::zero(); self.nodes.len()];
        reaching[0] = outcomes.clone();
        let mut counts = BTreeMap::<usize, BigUint>::new();
        for &index in self.finished.iter().rev() {
            let Node { fork, next } = &self.nodes[index];
            let all = std::mem::take(&mut reaching[index]);
            let each = match fork {
                Some(fork) => all / &fork.outcomes,
                None => all,
            };
            for (branch, link) in next.iter().enumerate() {
                let sum = match *link {
                    Link::Node(later) => &mut reaching[later],
                    Link::End(end) => counts.entry(end).or_default(),
                };
                match fork.as_ref().map(|fork| &fork.branches[branch].1) {
                    Some(count) if !count.is_one() => *sum += &each * count,
                    _ => *sum += &each,
                }
            }
        }
        Shares { counts, outcomes }
    }

    fn is_on_new_ground(&self) -> bool {
        self.run.steps_passed + 1 == self.path.len()
    }

    fn last_step(&self) -> &Step {
        &self.path[self.run.steps_passed]
    }

    fn pass_step(&mut self) {
        self.run.steps_passed += 1;
        self.run.stretches_since_step = 0;
    }

    fn add_node(&mut self, fork: Option<Arc<Fork>>, meeting_of: Option<Stretch>) {
        let node = self.nodes.len();
        self.link(Link::Node(node));
        self.nodes.push(Node {
            fork,
            next: Vec::new(),
        });
        self.steps_made += 1;
        self.path.push(Step {
            node,
            branch: 0,
            number: self.steps_made,
            meeting_of,
        });
    }

    fn link(&mut self, link: Link) {
        if let Some(step) = self.path.last() {
            self.nodes[step.node].next.push(link);
        }
    }

    /// Whether the run has passed all the forks that led an earlier one to its last.
    pub fn has_kept_to_its_way(&self) -> bool {
        self.is_on_new_ground()
    }
}

impl Fork {
    fn new(branches: impl IntoIterator<Item = (i64, BigUint)>) -> Arc<Self> {
        let branches = Vec::from_iter(branches);
        let outcomes = branches.iter().map(|(_, count)| count).sum();
        Arc::new(Self { branches, outcomes })
    }
}

/// Makes a number the least that it and another both divide. Mostly they are equal, which is far quicker to see.
pub fn make_multiple_of(number: &mut BigUint, other: &BigUint) {
    if number.is_one() {
        number.clone_from(other);
    } else if number != other && !other.is_one() {
        *number = number.lcm(other);
    }
}

pub fn past_the_limit(reason: &str) -> Diagnostic {
    Diagnostic::error(
        "limit.odds",
        format!("there are no exact odds, since {reason}"),
    )
    .hint("ask for an estimate, as with `--samples 10000`")
}

/// Nobody gets to see this, since the caller first asks whether the way has met another.
fn end_of_way() -> Diagnostic {
    Diagnostic::error("script.internal", "")
}
