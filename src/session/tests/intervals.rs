//! `interval`: agents that rest between turns.

use super::rig::*;

const LOGS_TURNS: &str = "update = function(self, dt) print(world.tick .. ':' .. math.round(dt * 60)) end";

#[test]
fn turns_come_that_often_spread_by_id_and_dt_is_the_time_since_the_last() {
    let script = format!("return {{ interval = 0.25, {LOGS_TURNS} }}");
    let mut rig = Rig::pair(&script, &script);
    assert_eq!(rig.run(30).assert_sound().printed(), ["1:1", "1:1", "12:11", "13:12", "27:15", "28:15"]);
}

#[test]
fn the_innermost_interval_counts_and_an_event_gives_a_turn_at_once() {
    let foe = format!(
        "return {{ defaults = {{ pace = 0.5 }}, interval = 'pace', {LOGS_TURNS}, initial = 'doze', states = {{
          doze = {{ transitions = {{ {{ to = 'alert', on = 'poke' }} }} }},
          alert = {{ interval = 0, transitions = {{ {{ to = 'doze', after = 2 / 60 }} }} }} }} }}"
    );
    let mut rig = Rig::pair(&foe, &sequence("wait(0.1) world.agents({ kind = 'foe' })[1]:send('poke')"));
    assert_eq!(rig.run(60).printed(), ["1:1", "finished", "8:7", "9:1", "10:1", "28:18", "58:30"]);
}

#[test]
fn the_movement_request_stands_until_a_turn_makes_none() {
    let foe = "return { interval = 0.25, update = function(self)
      if world.tick < 28 then self:move(vec(2, 0)) self:face(player) end end }";
    // The other's going moves the foe to another slot.
    let mut rig = Rig::with(&[(MAP, &map("\n@.o..f....")), (FOE, foe), (OTHER, &sequence("wait(0.1) self:despawn()"))]);
    assert_eq!(rig.run(20).agent(3).facing.x, -1.0);
    // Agent 3 has turns on ticks 12, 27 and 42, so it walks for 41 ticks.
    let x = rig.run(40).agent(3).pos.x;
    assert!((x - (5.5 + 41.0 / 30.0)).abs() < 0.01, "{x}");
}

#[test]
fn a_request_stops_standing_with_an_error_a_death_or_a_reload() {
    let foe = |also: &str| {
        format!(
            "return {{ defaults = {{ corpse = 9 }}, interval = 10, update = function(self) self:move(vec(1, 0)) end, {also} }}"
        )
    };
    let stands_still = |rig: &mut Rig| rig.run(5).foe().pos == rig.run(5).foe().pos;
    let hurts = |amount: u32| sequence(&format!("wait(0.1) world.agents({{ kind = 'foe' }})[1]:damage({amount})"));
    assert!(!stands_still(Rig::pair(&foe(""), &hurts(1)).run(10)));
    assert!(stands_still(Rig::pair(&foe(""), &hurts(100)).run(10)));
    assert!(stands_still(Rig::pair(&foe("on = { damaged = error }"), &hurts(1)).run(10)));
    assert!(stands_still(Rig::new(&foe("")).run(10).save(FOE, "return {}")));
}

#[test]
fn waits_keep_to_the_clock_and_end_at_the_next_turn() {
    let mut rig = Rig::new(
        "return { interval = 0.25, run = function() wait(0.3) print(world.tick) wait_until(print, 0.4) print(world.tick) end }",
    );
    assert_eq!(rig.run(70).printed(), ["28", "", "", "", "58"]);
}

#[test]
fn a_list_that_ends_starts_over_at_the_next_turn() {
    let mut rig =
        Rig::new("return { interval = 0.25, selector = { { name = 'a', run = function() print(world.tick) end } } }");
    assert_eq!(rig.run(30).printed(), ["1", "13", "28"]);
}

#[test]
fn resting_agents_cost_the_others_no_steps() {
    let spawner = sequence("for _ = 1, 60 do for _ = 1, 10 do world.spawn('other', self.pos) end wait(0) end");
    let other = "return { defaults = { solid = false }, interval = 1000 }";
    Rig::with(&[(FOE, &spawner), (OTHER, other), (GAME, "[limits]\nsteps = 500")]).finish();
}

#[test]
fn turns_keep_their_order_and_times_while_agents_come_and_go() {
    let foe = "local function turn(self) print(world.tick .. ' ' .. self.id) end
      return { initial = 'busy', states = { resting = { interval = 0.1, update = turn }, busy = { update = turn,
        transitions = { { to = 'resting', when = function(self) return self.id % 3 == 0 and world.tick > 3 end } } } } }";
    // Agent N is spawned in tick N - 3, and every fourth is despawned twenty ticks later.
    let other = "return { update = function(self)
      self[world.tick] = world.spawn('foe', self.pos, { set = { solid = false } })
      local old = self[world.tick - 20]
      if old and old.id % 4 == 0 then old:despawn() end end }";
    let has_turn = |&(tick, id): &(u32, u32)| {
        let (first, last) = (id.max(3) - 2, if id % 4 == 0 { id + 17 } else { u32::MAX });
        id != 3 && (first..=last).contains(&tick) && (id % 3 != 0 || tick == first || (tick + id) % 6 == 0)
    };
    let turns = (1..=70).flat_map(|tick| (2..80).map(move |id| (tick, id))).filter(has_turn);
    let expected: Vec<_> = turns.map(|(tick, id)| format!("{tick} {id}")).collect();
    assert_eq!(Rig::pair(foe, other).run(70).assert_sound().printed(), expected);
}
