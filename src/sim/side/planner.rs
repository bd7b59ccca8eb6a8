//! Searches for those who ask, in turn, within each tick's budget of nodes.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::pilot::Pilot;
use crate::nav::side::{Aim, Atlas, Foothold, Physique, Plan, Search};
use crate::nav::{Cell, Grid};
use crate::sim::{AgentId, World};

/// Searches under way at once. With more than one, a search of a whole huge map does not hold up everybody.
const LANES: usize = 4;
/// Nodes that a search gets before the next one's turn.
const SLICE: usize = 512;
/// What it costs, in nodes, to take up a request.
const NODES_PER_REQUEST: usize = 4;
/// Past this many remembered moves, all are forgotten.
const MOST_REMEMBERED: usize = 1 << 17;

/// What a plan answers. While an agent's question stays the same, so does its plan.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Question {
    pub physique: Physique,
    pub aim: Aim,
    pub revision: u64,
}

impl Question {
    fn key(&self, from: Cell) -> Option<Key> {
        let Aim::Reach(to) = self.aim else { return None };
        Some((self.physique.bits(), self.revision, [from, to]))
    }
}

type Key = ([u32; 5], u64, [Cell; 2]);

struct Job {
    id: AgentId,
    question: Question,
    from: Cell,
    search: Search,
}

#[derive(Default)]
pub(super) struct Planner {
    atlas: Atlas,
    waiting: VecDeque<AgentId>,
    jobs: VecDeque<Job>,
    /// A crowd asks the same from the same few cells.
    answers: FxHashMap<Key, Arc<Plan>>,
    remembered: usize,
    pub last_search: Option<Search>,
}

impl Planner {
    pub fn enqueue(&mut self, id: AgentId) {
        self.waiting.push_back(id);
    }

    /// Takes those who no longer ask out of the queue. One that asks on and off would otherwise fill it without end.
    pub fn forget_withdrawn(&mut self, pilots: &FxHashMap<AgentId, Pilot>) {
        self.waiting.retain(|id| pilots.get(id).is_some_and(|pilot| pilot.is_queued));
    }

    pub fn serve(&mut self, world: &World, pilots: &mut FxHashMap<AgentId, Pilot>, mut budget: usize) {
        let grid = &**world.grid();
        self.jobs.retain(|job| pilots.get(&job.id).is_some_and(|pilot| pilot.is_queued));
        while budget > 0 {
            if self.jobs.len() < LANES
                && let Some(id) = self.waiting.pop_front()
            {
                budget = budget.saturating_sub(NODES_PER_REQUEST);
                if let Some(pilot) = pilots.get_mut(&id).filter(|pilot| pilot.is_queued) {
                    self.take_up(world, id, pilot);
                }
            }
            let Some(mut job) = self.jobs.pop_front() else {
                if self.waiting.is_empty() {
                    break;
                }
                continue;
            };
            let mut used = 0;
            let plan = job.search.resume(grid, &mut self.atlas, SLICE.min(budget.max(1)), &mut used);
            budget = budget.saturating_sub(used);
            let Some(plan) = plan.map(Arc::new) else {
                self.jobs.push_back(job);
                continue;
            };
            if let Some(key) = job.question.key(job.from).filter(|_| job.question.revision == grid.revision()) {
                self.remember(key, &plan);
            }
            if let Some(pilot) = pilots.get_mut(&job.id) {
                pilot.receive(job.question, plan, world.tick());
            }
            self.last_search = Some(job.search);
        }
    }

    /// Answers from memory, or starts a search, for what the agent wants now and from where it is now.
    fn take_up(&mut self, world: &World, id: AgentId, pilot: &mut Pilot) {
        let from = world.agent(id).and_then(|agent| agent.space(world.grid()).locate(&agent.body));
        let (Some(from), Some(question)) = (from, pilot.question) else {
            pilot.is_queued = false;
            return;
        };
        match question.key(from.cell).and_then(|key| self.answers.get(&key)) {
            Some(plan) => pilot.receive(question, Arc::clone(plan), world.tick()),
            None => {
                let search = Search::new(question.physique, from, question.aim);
                self.jobs.retain(|job| job.id != id);
                self.jobs.push_front(Job { id, question, from: from.cell, search });
            }
        }
    }

    fn remember(&mut self, key: Key, plan: &Arc<Plan>) {
        self.remembered += plan.footholds().count() + 2;
        if self.remembered > MOST_REMEMBERED {
            self.answers.clear();
            self.remembered = 0;
        }
        self.answers.insert(key, Arc::clone(plan));
    }

    /// Searches at once, giving up after `footholds` of them or `most` nodes of work. Gives the nodes used too.
    pub fn find(
        &mut self,
        grid: &Grid,
        physique: Physique,
        [from, to]: [Foothold; 2],
        footholds: usize,
        most: usize,
    ) -> (Option<Plan>, usize) {
        let (mut search, mut used) = (Search::new(physique, from, Aim::Reach(to.cell)), 0);
        // One foothold a call, so that the caller's limit does not depend on which links are known already.
        let plan = (0..footholds.min(most))
            .map_while(|_| (used < most).then(|| search.resume(grid, &mut self.atlas, used + 1, &mut used)))
            .find_map(|plan| plan);
        self.last_search = Some(search);
        (plan, used)
    }
}
