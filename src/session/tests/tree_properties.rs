//! Random trees do what a plain recursive interpreter of the manual's rules does, inspected or not.

use fastrand::Rng;

use super::rig::*;
use crate::sim::AgentId;

const TICKS: u32 = 60;
const KINDS: [&str; 4] = ["selector", "sequence", "utility", "random"];

/// Times are in ticks. `when` and `score` go round their values, one for every three ticks.
#[derive(Default)]
struct Node {
    kind: &'static str,
    entries: Vec<usize>,
    no_repeat: bool,
    when: Vec<u32>,
    score: Vec<u32>,
    update: bool,
    /// How long it waits, and what it returns.
    run: Option<(u32, bool)>,
    cooldown: u32,
    min_time: u32,
    timeout: Option<u32>,
}

/// With `is_plain`, most leaves are such as `machine.plain_turns` takes.
fn grow(nodes: &mut Vec<Node>, rng: &mut Rng, depth: u32, is_plain: bool) -> usize {
    let (index, has_list) = (nodes.len(), depth == 0 || depth < 3 && rng.u32(..3) == 0);
    let mut node = Node { update: rng.u32(..4) == 0, no_repeat: rng.bool(), ..Node::default() };
    if depth > 0 {
        node.when = (0..rng.u32(..2) * 7).map(|_| rng.u32(..3).min(1)).collect();
        node.score = (0..5).map(|_| [0, 5, 20, 21, 23, 40][rng.usize(..6)]).collect();
        node.run = (rng.u32(..8) < if has_list { 1 } else { 6 }).then(|| (rng.u32(..2) * rng.u32(..9), rng.bool()));
        [node.cooldown, node.min_time] = [(); 2].map(|()| if rng.u32(..4) == 0 { rng.u32(..8) } else { 0 });
        node.timeout = (rng.u32(..5) == 0).then(|| rng.u32(..8));
    }
    if is_plain {
        (node.cooldown, node.min_time, node.timeout) = (0, 0, None);
        node.run = node.run.filter(|_| rng.u32(..3) == 0);
        node.update = !has_list && node.run.is_none();
    }
    nodes.push(node);
    if has_list {
        nodes[index].kind = KINDS[if is_plain && rng.bool() { 0 } else { rng.usize(..4) }];
        nodes[index].entries = (0..rng.u32(1..5)).map(|_| grow(nodes, rng, depth + 1, is_plain)).collect();
    }
    index
}

fn to_lua(nodes: &[Node], index: usize) -> String {
    let node = &nodes[index];
    let cycle = |values: &[u32]| {
        format!(
            "({})[world.tick // 3 % {} + 1]",
            format!("{values:?}").replace('[', "{").replace(']', "}"),
            values.len()
        )
    };
    let log = |key: &str| format!("{key} = function() print(world.tick .. ' {key} {index}') end");
    let mut keys = vec![log("enter"), log("exit")];
    keys.extend(node.update.then(|| log("update")));
    if index > 0 {
        keys.push(format!("name = 'n{index}'"));
        let times = [("cooldown", node.cooldown), ("min_time", node.min_time)];
        keys.extend(times.iter().filter(|(_, ticks)| *ticks > 0).map(|(key, ticks)| format!("{key} = {ticks} / 60")));
        keys.push(format!("score = function() return {} end", cycle(&node.score)));
        keys.extend(
            (!node.when.is_empty()).then(|| format!("when = function() return {} == 1 end", cycle(&node.when))),
        );
        keys.extend(node.timeout.map(|ticks| format!("timeout = {ticks} / 60")));
        keys.extend(
            node.run.map(|(ticks, ok)| format!("run = function() for _ = 1, {ticks} do wait(0) end return {ok} end")),
        );
    }
    if !node.entries.is_empty() {
        let entries: Vec<String> = node.entries.iter().map(|&entry| to_lua(nodes, entry)).collect();
        keys.push(format!("no_repeat = {}, {} = {{\n{} }}", node.no_repeat, node.kind, entries.join(",\n")));
    }
    format!("{{ {} }}", keys.join(", "))
}

#[derive(Clone, Default)]
struct Memory {
    running: Option<usize>,
    entered: u32,
    left: Option<u32>,
    failed: Option<u32>,
    last_pick: Option<usize>,
}

/// `None` while a node goes on, else whether it succeeded.
type Status = Option<bool>;

struct Reference<'a> {
    nodes: &'a [Node],
    memory: Vec<Memory>,
    now: u32,
    log: Vec<String>,
    /// The engine's log. A `random` list follows its draw, if that is one that the rules allow.
    engine: &'a [&'a str],
}

impl Reference<'_> {
    fn note(&mut self, what: &str, node: usize) {
        self.log.push(format!("{} {what} {node}", self.now));
    }

    fn value(&self, values: &[u32]) -> u32 {
        if values.is_empty() { 1 } else { values[self.now as usize / 3 % values.len()] }
    }

    fn is_cooling(&self, node: usize) -> bool {
        self.memory[node].left.is_some_and(|left| self.now - left < self.nodes[node].cooldown)
    }

    fn is_ready(&mut self, node: usize, is_scored: bool) -> bool {
        let Node { when, score, .. } = &self.nodes[node];
        let ready = !self.is_cooling(node) && self.value(when) == 1 && (!is_scored || self.value(score) > 0);
        let now = self.now;
        self.memory[node].failed.take_if(|failed| !ready && *failed < now);
        ready
    }

    fn is_held(&self, node: usize) -> bool {
        let Memory { entered, running, .. } = self.memory[node];
        self.now - entered < self.nodes[node].min_time || running.is_some_and(|inner| self.is_held(inner))
    }

    fn best(&mut self, list: usize) -> Option<usize> {
        let mut entries = self.nodes[list].entries.clone();
        entries.retain(|&entry| {
            Some(entry) != self.memory[list].running
                && self.is_ready(entry, true)
                && self.memory[entry].failed.is_none()
        });
        entries.into_iter().rev().max_by_key(|&entry| self.value(&self.nodes[entry].score))
    }

    fn pick(&mut self, list: usize, from: usize) -> Option<usize> {
        let Node { kind, entries, no_repeat, .. } = &self.nodes[list];
        match *kind {
            "selector" => entries[from..].iter().copied().find(|&entry| self.is_ready(entry, false)),
            "sequence" => Some(entries[from]).filter(|&entry| self.is_ready(entry, false)),
            "utility" => self.best(list),
            _ => {
                let mut ready: Vec<usize> =
                    entries.iter().copied().filter(|&entry| self.is_ready(entry, false)).collect();
                if *no_repeat && ready.len() > 1 {
                    ready.retain(|&entry| Some(entry) != self.memory[list].last_pick);
                }
                let drawn = self.engine.get(self.log.len()).and_then(|line| line.rsplit(' ').next()?.parse().ok());
                let picked = drawn.filter(|drawn| ready.contains(drawn)).or(ready.first().copied())?;
                self.memory[list].last_pick = Some(picked);
                Some(picked)
            }
        }
    }

    fn start_list(&mut self, list: usize) -> Status {
        self.nodes[list].entries.iter().for_each(|&entry| self.memory[entry].failed = None);
        let first = self.pick(list, 0);
        self.go_to(list, first)
    }

    fn go_to(&mut self, list: usize, entry: Option<usize>) -> Status {
        let Some(entry) = entry else { return Some(false) };
        self.memory[list].running = Some(entry);
        (self.memory[entry].entered, self.memory[entry].failed) = (self.now, None);
        self.note("enter", entry);
        let node = &self.nodes[entry];
        let ok = if node.entries.is_empty() {
            (node.run.is_none() && !node.update).then_some(true)
        } else {
            self.start_list(entry)
        }?;
        self.end_entry(list, ok, false)
    }

    fn leave_entry(&mut self, list: usize) -> Option<usize> {
        let entry = self.memory[list].running.take()?;
        self.leave_entry(entry);
        self.note("exit", entry);
        self.memory[entry].left = Some(self.now);
        Some(entry)
    }

    fn end_entry(&mut self, list: usize, ok: bool, has_lapsed: bool) -> Status {
        let (entry, Node { kind, entries, .. }) = (self.leave_entry(list).unwrap(), &self.nodes[list]);
        let after = entries.iter().position(|&other| other == entry).unwrap() + 1;
        self.memory[entry].failed = (!ok && !has_lapsed && !self.is_cooling(entry)).then_some(self.now);
        match (*kind, ok) {
            ("sequence", true) if after < entries.len() => (),
            ("selector" | "utility", false) => (),
            _ => return Some(ok),
        }
        let next = self.pick(list, after);
        self.go_to(list, next)
    }

    /// Interruptions, timeouts and conditions, outermost first.
    fn review(&mut self, list: usize) -> Status {
        let entry = self.memory[list].running.filter(|&entry| self.memory[entry].entered < self.now)?;
        let (Node { kind, entries, .. }, node, is_held) = (&self.nodes[list], &self.nodes[entry], self.is_held(entry));
        let mut rival = None;
        if *kind == "selector" {
            let mut earlier = entries.iter().copied().take_while(|&other| other != entry);
            rival = earlier.find(|&other| self.is_ready(other, false) && self.memory[other].failed.is_none());
        }
        if rival.is_none() || is_held {
            if node.timeout.is_some_and(|ticks| self.now - self.memory[entry].entered >= ticks) {
                return self.end_entry(list, false, false);
            } else if self.value(&node.when) == 0 && !is_held {
                return self.end_entry(list, false, true);
            } else if *kind == "utility" {
                rival = self
                    .best(list)
                    .filter(|&best| 10 * self.value(&self.nodes[best].score) > 11 * self.value(&node.score));
            }
        }
        if rival.is_some() && !is_held {
            self.leave_entry(list);
            return self.go_to(list, rival);
        }
        let ok = self.review(entry)?;
        self.end_entry(list, ok, false)
    }

    /// `update` and `run`, outermost first.
    fn work(&mut self, node: usize) -> Status {
        if self.nodes[node].update {
            self.note("update", node);
        }
        if let Some((_, ok)) = self.nodes[node].run.filter(|(ticks, _)| self.now - self.memory[node].entered >= *ticks)
        {
            return Some(ok);
        }
        while let Some(entry) = self.memory[node].running {
            let ok = self.work(entry)?;
            if let Some(ok) = self.end_entry(node, ok, false) {
                return Some(ok);
            }
        }
        None
    }
}

#[test]
fn random_trees_agree_with_a_reference_interpreter() {
    each_row(0..240, |&seed| {
        let mut nodes = Vec::new();
        grow(&mut nodes, &mut Rng::with_seed(seed), 0, seed % 3 == 0);
        let script = format!("return {}", to_lua(&nodes, 0));
        let mut rig = Rig::new(&script);
        rig.scene.explain((seed % 2 == 0).then_some(AgentId(2)));
        assert!(!rig.run(TICKS).foe().stopped, "{:?}", rig.scene.problems());

        let (engine, memory) = (rig.printed(), vec![Memory::default(); nodes.len()]);
        let mut reference = Reference { nodes: &nodes, memory, now: 1, log: Vec::new(), engine: &engine };
        reference.note("enter", 0);
        for now in 1..=TICKS {
            reference.now = now;
            if reference.memory[0].running.is_some() {
                reference.review(0)
            } else {
                reference.start_list(0)
            };
            reference.work(0);
        }
        let same = engine.iter().zip(&reference.log).take_while(|(a, b)| a == b).count();
        let from = same.saturating_sub(6);
        assert_eq!(engine[from..], reference.log[from..], "{script}");
    });
}
