//! The lists of who has read each field, all in one array. A vector for each field would take an
//! allocation, and several times the memory.

/// The place of a list's first entry, counted from 1. The default is the empty list.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Link(u32);

#[derive(Clone)]
pub struct Lists<T> {
    entries: Vec<(T, Link)>,
    /// The list of the entries that can be used again.
    free: Link,
    free_count: usize,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            free: Link::default(),
            free_count: 0,
        }
    }
}

impl<T: Copy + PartialEq> Lists<T> {
    #[inline]
    pub fn is_full(&self) -> bool {
        self.free_count == 0 && self.entries.len() == self.entries.capacity()
    }

    /// Grows by a quarter unless that much is free, so that sweeps stay rare and little room is wasted.
    pub fn grow_if_crowded(&mut self) {
        let quarter = (self.entries.len() / 4).max(256);
        if self.free_count < quarter {
            self.entries.reserve_exact(quarter);
        }
    }

    /// Does nothing if the list starts with this entry already.
    #[inline(always)]
    pub fn prepend(&mut self, list: &mut Link, entry: T) {
        if !self.try_prepend(list, entry) {
            self.entries.push((entry, *list));
            *list = Link(self.entries.len() as u32);
        }
    }

    /// Fails where that would need an allocation.
    #[inline(always)]
    pub fn try_prepend(&mut self, list: &mut Link, entry: T) -> bool {
        if self.entry(*list).is_some_and(|(first, _)| *first == entry) {
            return true;
        }
        if let Some(unused) = self.entries.get_mut((self.free.0 as usize).wrapping_sub(1)) {
            let next = std::mem::replace(unused, (entry, *list)).1;
            *list = std::mem::replace(&mut self.free, next);
            self.free_count -= 1;
            return true;
        }
        let has_room = self.entries.len() < self.entries.capacity();
        if has_room {
            self.entries.push((entry, *list));
            *list = Link(self.entries.len() as u32);
        }
        has_room
    }

    #[inline]
    pub fn take_first(&mut self, list: &mut Link) -> Option<T> {
        let (entry, next) = self.entries.get_mut((list.0 as usize).wrapping_sub(1))?;
        self.free = std::mem::replace(list, std::mem::replace(next, self.free));
        self.free_count += 1;
        Some(*entry)
    }

    /// Gives the list of the entries that are kept, in another order.
    pub fn retain(&mut self, mut list: Link, keep: impl Fn(T) -> bool) -> Link {
        let mut kept = Link::default();
        while let Some(entry) = self.take_first(&mut list) {
            if keep(entry) {
                self.prepend(&mut kept, entry);
            }
        }
        kept
    }

    #[inline(always)]
    fn entry(&self, list: Link) -> Option<&(T, Link)> {
        self.entries.get((list.0 as usize).wrapping_sub(1))
    }
}
