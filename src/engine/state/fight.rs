//! A fight: who is in it, in which order, and whose turn it is.

use foldhash::{HashMap, HashSet};

use crate::value::{Element, Value};

#[derive(Clone, Debug, Default)]
pub struct Fight {
    seats: Vec<Seat>,
    progress: Progress,
    /// The indices of the elements that have a seat.
    seated: HashSet<usize>,
    /// By element: the last round in which it had a turn. It outlasts the seat, so that leaving
    /// and joining again brings no second turn.
    last_rounds: HashMap<usize, i64>,
}

/// A place in the order.
#[derive(Clone, Debug)]
pub struct Seat {
    pub element: Element,
    /// As it was when the element joined. A later change moves nobody.
    pub initiative: Value,
}

#[derive(Clone, Debug, Default)]
struct Progress {
    round: i64,
    /// The position of the first seat that the round has not passed.
    next: usize,
    current: Option<Element>,
}

/// What takes one change of a fight back.
#[derive(Clone)]
pub struct EarlierFight {
    progress: Progress,
    rest: Difference,
}

#[derive(Clone)]
enum Difference {
    None,
    Joined(usize),
    Left(usize, Seat),
    HadTurn { element: usize, before: Option<i64> },
}

impl Seat {
    /// The highest initiative goes first, and of equal ones the element that was made first.
    pub fn order(&self, other: &Self) -> std::cmp::Ordering {
        let initiative = |seat: &Self| {
            seat.initiative
                .as_number()
                .map_or(f64::MIN, |number| number + 0.0)
        };
        let by_age = self.element.index().cmp(&other.element.index());
        initiative(other).total_cmp(&initiative(self)).then(by_age)
    }
}

impl Fight {
    pub fn round(&self) -> i64 {
        self.progress.round
    }

    /// Whose turn it is. It is nobody's only while a transaction changes that.
    pub fn current(&self) -> Option<&Element> {
        self.progress.current.as_ref()
    }

    pub fn seats(&self) -> &[Seat] {
        &self.seats
    }

    pub fn order(&self) -> Vec<Element> {
        self.seats.iter().map(|seat| seat.element.clone()).collect()
    }

    pub fn has(&self, element: usize) -> bool {
        self.seated.contains(&element)
    }

    pub fn has_had_turn(&self, element: usize) -> bool {
        self.last_rounds.get(&element) == Some(&self.progress.round)
    }

    /// Whose turn comes next, unless the round is over.
    pub fn next_up(&self) -> Option<&Element> {
        let mut waiting = self.seats[self.progress.next..]
            .iter()
            .map(|seat| &seat.element);
        waiting.find(|element| !self.has_had_turn(element.index()))
    }

    /// `None` if the element is in it already.
    pub fn join(&mut self, seat: Seat, position: usize) -> Option<EarlierFight> {
        if !self.seated.insert(seat.element.index()) {
            return None;
        }
        let position = position.min(self.seats.len());
        let earlier = self.earlier(Difference::Joined(position));
        self.seats.insert(position, seat);
        if position < self.progress.next {
            self.progress.next += 1;
        }
        Some(earlier)
    }

    /// `None` if the element is not in it.
    pub fn leave(&mut self, element: &Element) -> Option<EarlierFight> {
        let position = self.position_of(element)?;
        let seat = self.seats.remove(position);
        self.seated.remove(&element.index());
        let earlier = self.earlier(Difference::Left(position, seat));
        if position < self.progress.next {
            self.progress.next -= 1;
        }
        self.progress.current.take_if(|current| current == element);
        Some(earlier)
    }

    pub fn begin_round(&mut self, round: i64) -> EarlierFight {
        let earlier = self.earlier(Difference::None);
        self.progress = Progress {
            round,
            ..Progress::default()
        };
        earlier
    }

    /// `None` if the element is not in it.
    pub fn begin_turn(&mut self, element: &Element) -> Option<EarlierFight> {
        let position = self.position_of(element)?;
        let before = self
            .last_rounds
            .insert(element.index(), self.progress.round);
        let earlier = self.earlier(Difference::HadTurn {
            element: element.index(),
            before,
        });
        self.progress.next = position + 1;
        self.progress.current = Some(element.clone());
        Some(earlier)
    }

    /// A value that is equal for fights that go on alike.
    pub fn to_value(&self) -> Value {
        let mut done: Vec<usize> = self
            .last_rounds
            .keys()
            .copied()
            .filter(|it| self.has_had_turn(*it))
            .collect();
        done.sort_unstable();
        let of_seat = |seat: &Seat| vec![seat.element.clone().into(), seat.initiative.clone()];
        Value::from(vec![
            self.seats.iter().map(of_seat).collect(),
            done.into_iter().map(|element| element as i64).collect(),
            self.progress.round.into(),
            (self.progress.next as i64).into(),
            self.progress
                .current
                .clone()
                .map(Value::from)
                .unwrap_or_default(),
        ])
    }

    pub fn restore(&mut self, earlier: EarlierFight) {
        self.progress = earlier.progress;
        match earlier.rest {
            Difference::None => {}
            Difference::Joined(position) => {
                let seat = self.seats.remove(position);
                self.seated.remove(&seat.element.index());
            }
            Difference::Left(position, seat) => {
                self.seated.insert(seat.element.index());
                self.seats.insert(position, seat);
            }
            Difference::HadTurn {
                element,
                before: Some(round),
            } => _ = self.last_rounds.insert(element, round),
            Difference::HadTurn {
                element,
                before: None,
            } => _ = self.last_rounds.remove(&element),
        }
    }

    fn earlier(&self, rest: Difference) -> EarlierFight {
        let progress = self.progress.clone();
        EarlierFight { progress, rest }
    }

    /// The search starts at the next seat, where a new turn finds its element at once.
    fn position_of(&self, element: &Element) -> Option<usize> {
        let next = self.progress.next;
        let mut positions = (next..self.seats.len()).chain(0..next);
        positions.find(|&position| self.seats[position].element.index() == element.index())
    }
}
