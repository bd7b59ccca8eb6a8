//! Entering, leaving and updating states, and `change_state`.

use super::rig::*;

/// States that print their enters and exits: `a` holds `a1` and `a2`, and `b` holds `b1`. `root` has further keys.
fn nested(root: &str) -> String {
    format!(
        "local function loud(name, state)
          state.enter = function() print('+' .. name) end
          state.exit = function() print('-' .. name) end
          return state
        end
        return loud('root', {{ initial = 'a', {root}, states = {{
          a = loud('a', {{ initial = 'a1', states = {{ a1 = loud('a1', {{}}), a2 = loud('a2', {{}}) }} }}),
          b = loud('b', {{ initial = 'b1', states = {{ b1 = loud('b1', {{}}) }} }}),
        }} }})"
    )
}

#[test]
fn a_table_with_only_update_is_a_behaviour() {
    let mut rig = Rig::new("return { update = function(self, dt) print(dt == 1 / 60, world.tick) end }");
    assert_eq!(rig.run(2).assert_sound().printed(), ["true 1", "true 2"]);
}

#[test]
fn exits_run_innermost_first_and_enters_outermost_first_and_a_shared_parent_is_left_alone() {
    let rows = [
        ("to = 'a2'", "-a1 +a2"),
        ("to = 'b'", "-a1 -a +b +b1"),
        ("to = 'b1'", "-a1 -a +b +b1"),
        ("to = 'a1'", ""),
        ("to = 'a'", ""),
        ("to = 'a1', reenter = true", "-a1 +a1"),
        ("to = 'a', reenter = true", "-a1 -a +a +a1"),
    ];
    each_row(rows, |(rule, expected)| {
        let rules = format!("transitions = {{ {{ {rule}, when = function() return world.tick == 2 end }} }}");
        let mut rig = Rig::new(&nested(&rules));
        assert_eq!(rig.run(1).printed(), ["+root", "+a", "+a1"]);
        assert_eq!(rig.forget().run(3).assert_sound().printed().join(" "), *expected);
    });
}

#[test]
fn exits_run_once_at_death_and_despawn() {
    let endings =
        ["self:damage(500)", "self:despawn()", "self:damage(500) self:despawn()", "self:despawn() self:despawn()"];
    each_row(endings.into_iter().flat_map(|ending| [(ending, 0), (ending, 1)]), |(ending, corpse)| {
        let mut rig =
            Rig::new(&nested(&format!("defaults = {{ corpse = {corpse} }}, update = function(self) {ending} end")));
        assert_eq!(rig.run(100).assert_sound().printed(), ["+root", "+a", "+a1", "-a1", "-a", "-root"]);
        assert_eq!(rig.scene.agents().count(), 1);
    });
}

#[test]
fn a_turn_is_handlers_then_transitions_then_update_and_run_outermost_first() {
    let mut rig = Rig::new(
        "local function say(text) return function() print(text) end end
        local function level(name, state)
          state.on = { ping = say(name .. ' handler') }
          state.transitions = { { to = 'elsewhere', when = say(name .. ' when') } }
          state.update = function(self) print(name .. ' update') if world.tick == 1 and name == 'inner' then self:send('ping') end end
          state.run = function() while true do print(name .. ' run') wait(0) end end
          return state
        end
        return level('outer', { initial = 'inner', states = { inner = level('inner', {}), elsewhere = {} } })",
    );
    assert_eq!(
        rig.run(1).forget().run(1).assert_sound().printed().join(", "),
        "outer handler, inner handler, outer when, inner when, outer update, outer run, inner update, inner run"
    );
}

#[test]
fn agents_take_their_turns_in_id_order() {
    let script = updating("print(self.id)");
    let mut rig = Rig::with(&[(MAP, &map("@.o.f.o.f")), (FOE, &script), (OTHER, &script)]);
    assert_eq!(rig.run(1).printed(), ["2", "3", "4", "5"]);
}

#[test]
fn state_time_in_state_memory_and_shared_are_live_and_other_fields_hold() {
    let foe = "return { initial = 'a', states = {
      a = { transitions = { { to = 'b', after = 0.5 } } },
      b = { enter = function(self)
        self.note, world.shared.note = 'mine', 'ours'
        self:damage(10)
        self:teleport(vec(2.5, 1.5))
      end },
    } }";
    let other = sequence(
        "local foe = world.agents({ kind = 'foe' })[1]
        wait(0.25)
        assert(near(foe.time_in_state, 0.25))
        wait(0.25)
        assert(foe.state == 'b' and foe.time_in_state == 0 and foe.note == 'mine' and world.shared.note == 'ours')
        assert(foe.hp == 100 and foe.pos == vec(5.5, 2.5))
        wait(0)
        assert(foe.hp == 90 and foe.pos == vec(2.5, 1.5))",
    );
    Rig::pair(foe, &other).finish();
}

#[test]
fn each_agent_has_its_own_deep_copy_of_memory() {
    let foe = "return { memory = { count = 0, awake = false, bag = { items = {} } }, update = function(self)
      self.count = self.count + 1
      table.insert(self.bag.items, self.id)
      print(self.count, self.awake, table.concat(self.bag.items), self.unset)
    end }";
    let mut rig = Rig::with(&[(MAP, &map("@.f.f")), (FOE, foe)]);
    assert_eq!(rig.run(2).printed(), ["1 false 2 nil", "1 false 3 nil", "2 false 22 nil", "2 false 33 nil"]);
}

#[test]
fn a_state_shows_its_own_colour_or_else_its_parents() {
    let mut rig = Rig::new(
        "return { initial = 'a', states = { a = { color = '#102030', initial = 'plain', states = {
          plain = { transitions = { { to = 'bright', after = 0.1 } } },
          bright = { color = 'red' },
        } } } }",
    );
    let color = |rig: &mut Rig| {
        let frame = crate::session::Frame::capture(&rig.scene, None);
        frame.appearance(frame.body(rig.foe().id).unwrap()).color.to_string()
    };
    assert_eq!(color(rig.run(1)), "#102030");
    assert_eq!(color(rig.run(10)), "#ff0000");
}

#[test]
fn change_state_ignores_min_time_and_waits_for_the_function_to_return() {
    let mut rig = Rig::new(
        "return { initial = 'a', states = {
          a = {
            min_time = 10,
            update = function(self) self:change_state('b') print('still ' .. self.state) end,
            exit = function() print('-a') end,
          },
          b = { enter = function(self) print('+' .. self.state) end },
        } }",
    );
    assert_eq!(rig.run(2).printed(), ["still a", "-a", "+b"]);
    assert_eq!(rig.transitions(), ["1: a -> b"]);
}

#[test]
fn change_state_inside_enter_runs_each_exit_and_enter_once_in_order() {
    let mut rig = Rig::new(
        "local function passing(name, onward)
          return {
            enter = function(self) if onward then self:change_state(onward) end print('+' .. name) end,
            exit = function() print('-' .. name) end,
          }
        end
        return { initial = 'a', states = { a = passing('a', 'b'), b = passing('b', 'c'), c = passing('c') } }",
    );
    assert_eq!(rig.run(3).assert_sound().printed(), ["+a", "-a", "+b", "-b", "+c"]);
    assert_eq!(rig.transitions(), ["1: a -> b", "1: b -> c"]);
}

#[test]
fn a_parents_enter_can_choose_any_of_its_children() {
    each_row(["first", "second"], |child| {
        let mut rig = Rig::new(&format!(
            "local function loud(name) return {{ enter = function() print('+' .. name) end, exit = function() print('-' .. name) end }} end
            return {{ initial = 'parent', states = {{ parent = {{
              enter = function(self) self:change_state('{child}') end,
              initial = 'first',
              states = {{ first = loud('first'), second = loud('second') }},
            }} }} }}"
        ));
        assert_eq!(rig.run(3).assert_sound().printed(), [format!("+{child}")]);
        assert_eq!(rig.foe().state, *child);
    });
}

#[test]
fn change_state_in_when_or_exit_is_an_error() {
    let rows = [
        ("transitions = { { to = 'b', when = function(self)\n self:change_state('b') --!\n end } }", "`when`"),
        ("transitions = { { to = 'b' } }, exit = function(self)\n self:change_state('a') --!\n end", "`exit`"),
    ];
    each_row(rows, |(state, word)| {
        let mut rig = Rig::new(&format!("return {{ initial = 'a', states = {{ b = {{}}, a = {{ {state} }} }} }}"));
        rig.run(2).error(FOE, &["change_state", word]);
    });
}

#[test]
fn a_chain_of_over_sixteen_changes_is_an_error() {
    let chain = |changes: u32| {
        format!(
            "local states = {{ s{changes} = {{}} }}
            for i = 0, {changes} - 1 do states['s' .. i] = {{ enter = function(self) self:change_state('s' .. i + 1) end }} end
            return {{ initial = 's0', states = states }}"
        )
    };
    assert_eq!(Rig::new(&chain(16)).run(1).assert_sound().foe().state, "s16");
    Rig::new(&chain(17)).run(1).error(FOE, &["16"]);
}

#[test]
fn an_endless_chain_names_its_cycle() {
    let mut rig = Rig::new(
        "local function onward(name) return { enter = function(self) self:change_state(name) end } end --!
        return { initial = 'start', states = { start = onward('ping'), ping = onward('pong'), pong = onward('ping') } }",
    );
    let problem = rig.run(2).error(FOE, &["ping -> pong"]);
    assert!(!problem.message.contains("start") && rig.foe().stopped, "{problem}");
}

#[test]
fn another_agent_can_change_an_agents_state() {
    let foe = "return { initial = 'a', states = { a = {}, b = { enter = function(self) print(self.kind) end } } }";
    let other = sequence(
        "local foe = world.agents({ kind = 'foe' })[1] foe:change_state('b') wait(0) assert(foe.state == 'b')",
    );
    assert_eq!(Rig::pair(foe, &other).finish().printed(), ["foe", "finished"]);
}
