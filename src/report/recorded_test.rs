//! Writes a scenario test that plays a take, and asserts one agent's changes of state.

use std::sync::Arc;

use crate::diagnostic::Diagnostic;
use crate::project::Sources;
use crate::session::{Scene, Take, lua_string};
use crate::sim::{AgentId, seconds};

/// Later ones are left out: nobody would read or mend such a test.
const MAX_CHANGES: usize = 200;

/// The start of every such file, which so needs no module of the project's.
const HELPERS: &str = r#"-- Written from play. It repeats a take's inputs against today's files, and checks one agent's changes of state.

local SLACK = 0.5 -- Seconds by which a change may come early or late.

local function find(id, time)
  repeat
    for _, agent in ipairs(world.agents()) do
      if agent.id == id then return agent end
    end
    wait(0)
  until world.time > time + SLACK
  error("the agent has not appeared", 2)
end

local function fail(agent, expected)
  error(string.format("%s is in `%s` at %.2f s, and should %s", agent.name, agent.state, world.time, expected), 3)
end

local function changes(agent, from, to, time)
  wait_until(function() return agent.state ~= from or world.time > time + SLACK end)
  if agent.state ~= to or world.time < time - SLACK then
    fail(agent, string.format("enter `%s` at %.2f s", to, time))
  end
end

local function stays(agent, state, time)
  wait_until(function() return agent.state ~= state or world.time >= time - SLACK end)
  if agent.state ~= state then
    fail(agent, string.format("stay in `%s` until %.2f s", state, time))
  end
end
"#;

const DIFFERS: &str = "-- The take was made with other files. These are the changes that it gave with the files of when this was written.\n";

pub(crate) struct RecordedTest {
    pub lua: String,
    /// Whether today's files play the take as it was recorded. They may not if some were saved meanwhile.
    pub plays_as_recorded: bool,
}

/// The changes are those that `take` gives with today's `sources`, so that the test passes when it is written.
/// `take_file` is the take's path in the project.
pub(crate) fn record_test(
    take: &Take,
    take_file: &str,
    sources: Sources,
    (id, name): (AgentId, &str),
) -> Result<RecordedTest, Diagnostic> {
    let mut scene = Scene::start(take.add_level_to(sources), take.options_on_its_map().in_batch());
    // Each state as a test sees it, after the agents' turns, with the first tick and the last.
    let mut states: Vec<(Arc<str>, u32, u32)> = Vec::new();
    while scene.tick() < take.ticks() {
        scene.repeat_edits(take);
        let takes_part = scene.world().agent(id).is_some_and(|agent| agent.alive() && *agent.name == *name);
        scene.step(&take.input_at(scene.tick() + 1));
        scene.drain_events();
        let (tick, is_full) = (scene.tick(), states.len() > MAX_CHANGES);
        match (scene.status(id).filter(|_| takes_part), states.last_mut()) {
            (Some(status), Some((state, _, last))) if state == status.name() && *last + 1 == tick => *last = tick,
            (Some(status), Some((state, ..))) if is_full || state == status.name() => (),
            (Some(status), _) => states.push((status.name().clone(), tick, tick)),
            (None, _) => (),
        }
    }
    if let Some(error) = scene.problems().into_iter().find(Diagnostic::is_error) {
        return Err(error);
    }
    let (Some((_, appears, _)), Some((last_state, _, end))) = (states.first(), states.last()) else {
        let problem = Diagnostic::error(scene.map_name(), None, format!("with today's files, this run has no {name}"));
        return Err(problem.with_hint("save any edits, press R and record again"));
    };
    let changes = states.windows(2).map(|pair| {
        format!("  changes(agent, {}, {}, {:.2})\n", lua_string(&pair[0].0), lua_string(&pair[1].0), seconds(pair[1].1))
    });
    let plays_as_recorded = take.ends_as(&scene);
    let remark = if plays_as_recorded { "" } else { DIFFERS };
    let lua = format!(
        "{}\n{remark}test({}, {{ take = {} }}, function()\n  local agent = find({}, {:.2})\n{}  stays(agent, {}, {:.2})\nend)\n",
        HELPERS,
        lua_string(&format!("{name} changes state as recorded")),
        lua_string(take_file),
        id.0,
        seconds(*appears),
        changes.collect::<String>(),
        lua_string(last_state),
        seconds(*end),
    );
    Ok(RecordedTest { lua, plays_as_recorded })
}
