//! Messages, noises, damage and death, as handlers see them.

use super::rig::*;

fn listener(event: &str, fields: &str) -> String {
    format!("return {{ on = {{ {event} = function(self, event) print(world.tick, {fields}) end }} }}")
}

const TO_OTHER: &str = "local other = world.agents({ kind = 'other' })[1]";

#[test]
fn events_arrive_on_the_next_tick_in_order_with_name_source_and_fields() {
    let sender = sequence(&format!(
        "{TO_OTHER} local data = {{ n = 1 }} other:send('order', data) data.n = 2 other:send('order', data) other:send('order')"
    ));
    let mut rig = Rig::pair(&sender, &listener("order", "event.name, event.source.kind, event.n"));
    assert_eq!(rig.run(5).printed(), ["finished", "2 order foe 1", "2 order foe 2", "2 order foe nil"]);
}

#[test]
fn an_event_lasts_one_tick() {
    let mut rig = Rig::new(
        "return { initial = 'a', enter = function(self) self:send('go') end, states = {
          a = { transitions = { { to = 'b', on = 'go' } } }, b = { transitions = { { to = 'a', on = 'go' } } } } }",
    );
    assert_eq!(rig.run(10).transitions(), ["2: a -> b"]);
}

#[test]
fn only_active_states_handle_events() {
    let mut rig = Rig::new(
        "local function state(name) return { on = { go = function(self) print(name) self:change_state('b') end } } end
        return { initial = 'a', enter = function(self) self:send('go') self:send('go') end,
          states = { a = state('a'), b = state('b'), c = state('c') } }",
    );
    assert_eq!(rig.run(5).printed(), ["a", "b"]);
}

#[test]
fn a_broadcast_reaches_every_other_agent_in_range_with_a_table_each() {
    let foe = "return { enter = function(self) self:broadcast('alarm', 3, { n = 1 }) end, on = { alarm = function() print('itself') end } }";
    let other = "return { on = { alarm = function(self, event) print(self.id, event.n) event.n = 9 end } }";
    let mut rig = Rig::with(&[(MAP, &map("@...o.f#o..o")), (FOE, foe), (OTHER, other)]);
    assert_eq!(rig.run(3).printed(), ["2 1", "4 1"]);
}

#[test]
fn inner_states_see_what_a_handler_did_to_an_event_however_many_hear_it() {
    let foe = "return { enter = function(self) self:broadcast('alarm', 9) end }";
    let other = "return { on = { alarm = function(self, event) event.name = 'flee' end },
      states = { idle = { on = { flee = function(self) print(self.id) end } } } }";
    let mut rig = Rig::with(&[(MAP, &map("@.o.f.o")), (FOE, foe), (OTHER, other)]);
    assert_eq!(rig.run(3).assert_sound().printed(), ["2", "4"]);
}

#[test]
fn damaged_has_the_scaled_amount_and_the_source() {
    let attacker = sequence(&format!("{TO_OTHER} other:damage(10) other:damage(4, player)"));
    let mut rig = Rig::with(&[
        (MAP, &map(SHARED_ROOM)),
        (FOE, &attacker),
        (OTHER, &listener("damaged", "event.amount, event.source.kind, self.hp")),
        (ENEMIES, "[other]\ndamage_scale = 0.5"),
    ]);
    assert_eq!(rig.run(3).printed(), ["finished", "2 5 foe 93", "2 2 player 93"]);
}

#[test]
fn died_reaches_the_victims_handlers_once_and_before_its_exits() {
    let attacker = updating(
        "for _, other in self:nearby(9, { kind = 'other' }) do other:damage(60) other:damage(60) other:damage(60) end",
    );
    let victim = "return { defaults = { corpse = 1 }, exit = function() print('exit') end, update = function() print('update') end,
      on = { died = function(self, event) print(self.alive, self.hp, event.source.kind) end } }";
    assert_eq!(Rig::pair(&attacker, victim).run(90).assert_sound().printed(), ["update", "false 0 foe", "exit"]);
}

#[test]
fn a_dying_agent_can_spawn_send_and_make_a_noise() {
    let foe = "return { enter = function(self) self:damage(100) end, on = { died = function(self)
      world.spawn('other', self.pos):send('legacy', { from = self.name })
      self:broadcast('legacy', 5)
      world.noise(self.pos, 3, self)
    end } }";
    let mut rig = Rig::pair(foe, &listener("legacy", "self.id, event.from, event.source.alive"));
    assert_eq!(rig.run(5).assert_sound().printed(), ["3 3 nil false", "3 4 foe#2 false"]);
}

#[test]
fn noise_travels_round_walls_and_not_through_them() {
    let rows = "
@.f#o
...#.
.....";
    each_row([(3, None), (9, Some("2 (2.5, 0.5) foe"))], |(radius, heard)| {
        let foe = format!("return {{ enter = function(self) world.noise(self.pos, {radius}, self) end }}");
        let mut rig =
            Rig::with(&[(MAP, &map(rows)), (FOE, &foe), (OTHER, &listener("noise", "event.pos, event.source.kind"))]);
        assert_eq!(rig.run(3).assert_sound().printed(), heard.as_slice());
    });
}

#[test]
fn a_shot_names_its_source_long_after_the_shooter_has_gone() {
    let foe = "return { defaults = { team = 'red' }, enter = function(self) self:shoot(self.pos + vec(1, 0), { speed = 0.5 }) self:despawn() end }";
    let mut rig = Rig::pair(foe, &listener("damaged", "event.source.name, event.source.alive"));
    assert!(rig.run(400).assert_sound().printed()[0].ends_with(" foe#2 false"), "{:?}", rig.printed());
}
