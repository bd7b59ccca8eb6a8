//! Spreads a large crowd's work over the processor's cores. Each piece of work reads what no other writes, so the
//! result is the same on any number of them.

use rayon::prelude::*;

/// The fewest agents in one piece of work.
const MIN_PIECE: usize = 512;
/// With fewer agents in the world, waking the other cores takes longer than they save.
const MIN_AGENTS: usize = 4096;

/// Whether a world is large enough for more cores than one.
#[derive(Clone, Copy)]
pub(in crate::sim) struct Cores {
    are_many: bool,
}

impl Cores {
    pub fn for_agents(count: usize) -> Self {
        Self { are_many: count >= MIN_AGENTS }
    }

    /// Does `work` on this thread, and `beside` meanwhile.
    pub fn join(self, work: impl FnOnce(), beside: impl FnOnce() + Send) {
        if self.are_many {
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| beside());
                work();
            });
        } else {
            beside();
            work();
        }
    }

    /// Moves to the thread pool once, for `work` that has several parallel loops.
    pub(super) fn enter(self, work: impl FnOnce() + Send) {
        if self.are_many { rayon::scope(|_| work()) } else { work() }
    }

    /// Calls `work` with each index and item, in any order.
    #[inline]
    pub(super) fn for_each<T: Send>(self, items: &mut [T], work: impl Fn(usize, &mut T) + Sync) {
        let piece = |(piece, items): (usize, &mut [T])| {
            items.iter_mut().zip(piece * MIN_PIECE..).for_each(|(item, index)| work(index, item));
        };
        if self.are_many { items.par_chunks_mut(MIN_PIECE).enumerate().for_each(piece) } else { piece((0, items)) }
    }

    /// Replaces `list` by what `make` gives for each index below `len`.
    #[inline]
    pub(super) fn fill<T: Send>(self, list: &mut Vec<T>, len: usize, make: impl Fn(usize) -> T + Sync + Send) {
        list.clear();
        crate::sim::world::make_room(list, len);
        if self.are_many {
            list.par_extend((0..len).into_par_iter().with_min_len(MIN_PIECE).map(make));
        } else {
            list.extend((0..len).map(make));
        }
    }
}
