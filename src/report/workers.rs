//! Works on every core, and hands the outcomes back in order, so that nothing depends on the number of threads.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::thread;

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use crate::session::STACK_BYTES;

/// How many jobs each thread may get ahead of the slowest. Their outcomes wait in memory.
const JOBS_AHEAD: usize = 64;

pub(crate) struct Workers {
    pool: ThreadPool,
    is_interrupted: fn() -> bool,
}

impl Workers {
    /// One thread for each core, or fewer if `jobs` says so.
    pub fn new(jobs: Option<NonZeroUsize>, is_interrupted: fn() -> bool) -> Result<Self, ThreadPoolBuildError> {
        let cores = thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
        let threads = jobs.map_or(cores, |jobs| jobs.min(cores)).get();
        Ok(Self {
            pool: ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build()?,
            is_interrupted,
        })
    }

    /// Calls `work` for each job on some thread, and `receive` with the outcomes on this one, in the jobs' order.
    ///
    /// `work` gets a function that says when to give up, and then returns `None`. No later outcome is received, and the
    /// result is false.
    pub(super) fn in_order<Job: Send, Outcome: Send, E>(
        &self,
        mut jobs: impl Iterator<Item = Job>,
        work: impl Fn(Job, &dyn Fn() -> bool) -> Option<Outcome> + Sync,
        mut receive: impl FnMut(Outcome) -> Result<(), E>,
    ) -> Result<bool, E> {
        let is_over = AtomicBool::new(false);
        let is_cancelled = || is_over.load(Ordering::Relaxed) || (self.is_interrupted)();
        let (work, is_cancelled) = (&work, &is_cancelled);
        self.pool.in_place_scope_fifo(|scope| {
            let mut pending = VecDeque::new();
            let ending = loop {
                for job in jobs.by_ref().take(JOBS_AHEAD * self.pool.current_num_threads() - pending.len()) {
                    let (sender, receiver) = mpsc::sync_channel(1);
                    pending.push_back(receiver);
                    scope.spawn_fifo(move |_| {
                        sender.send(if is_cancelled() { None } else { work(job, is_cancelled) }).ok();
                    });
                }
                let Some(oldest) = pending.pop_front() else { break Ok(true) };
                match oldest.recv().ok().flatten().map(&mut receive) {
                    Some(Ok(())) => (),
                    Some(Err(error)) => break Err(error),
                    None => break Ok(false),
                }
            };
            is_over.store(true, Ordering::Relaxed);
            ending
        })
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;

    use super::*;

    #[test]
    fn outcomes_come_in_order_and_few_wait() {
        let (workers, started) = (Workers::new(None, || false).unwrap(), AtomicUsize::new(0));
        let work = |job: usize, _: &dyn Fn() -> bool| {
            started.fetch_add(1, Ordering::Relaxed);
            thread::sleep(std::time::Duration::from_millis(if job == 0 { 50 } else { 0 }));
            Some(job)
        };
        let mut taken = Vec::new();
        let is_complete = workers.in_order(0..50_000, work, |job| {
            assert!(started.load(Ordering::Relaxed) <= job + JOBS_AHEAD * workers.pool.current_num_threads());
            taken.push(job);
            Ok::<(), ()>(())
        });
        assert!(is_complete == Ok(true) && taken.into_iter().eq(0..50_000));
    }

    #[test]
    fn a_failure_to_receive_an_outcome_cancels_the_jobs_that_have_begun() {
        let work = |job: u64, is_cancelled: &dyn Fn() -> bool| {
            while job > 0 && !is_cancelled() {
                thread::yield_now();
            }
            Some(job)
        };
        assert_eq!(Workers::new(None, || false).unwrap().in_order(0.., work, Err), Err(0));
    }
}
