//! Movement requests and steering, as Lua sees them.

use super::rig::*;

#[test]
fn the_last_request_wins_and_an_agent_that_makes_none_stops() {
    passes(
        ROOM,
        "self:move_to(player) self:move(vec(0, -6)) self:move(vec(6, 0))
        wait(0)
        assert(near(self.pos, vec(5.6, 2.5)) and near(self.vel, vec(6, 0)) and near(self.facing, vec(1, 0)))
        wait(0)
        assert(near(self.pos, vec(5.6, 2.5)) and self.vel == vec(0, 0))",
    );
}

#[test]
fn move_to_is_moving_until_it_arrives() {
    passes(
        "\n@.#.f\n..#..\n.....",
        "local goal = vec(1.5, 0.5)
        local arrived, why = self:move_to(goal)
        assert(arrived == false and why == 'moving')
        assert(wait_until(function() return self:move_to(goal) end, 5) and self:distance_to(goal) < 0.1)",
    );
}

#[test]
fn arriving_at_an_agent_means_touching_it() {
    passes(ROOM, "assert(self:walk_to(player) == true) assert(math.abs(self:distance_to(player) - 0.75) < 0.1)");
}

#[test]
fn walk_to_waits_for_as_long_as_its_speed_and_the_ground_take() {
    each_row([("@f......", "nil", 2.0), ("@f......", "6", 1.0), ("@f.~~~..", "6", 2.0)], |(tiles, speed, seconds)| {
        passes(
            tiles,
            &format!(
                "assert(self:walk_to(vec(7.5, 0.5), {speed})) assert(math.abs(world.time - {seconds}) < 0.1, world.time)"
            ),
        );
    });
}

#[test]
fn move_to_gets_as_near_as_it_can_and_says_unreachable() {
    let rows = [
        ("@f...#..", "vec(5.5, 0.5)"),
        ("@f...#..", "vec(7.5, 0.5)"),
        ("@f...", "vec(40, 0.5)"),
        (".f...#.@", "player"),
    ];
    each_row(rows, |(tiles, goal)| {
        passes(
            tiles,
            &format!(
                "for _ = 1, 120 do
                  local arrived, why = self:move_to({goal})
                  assert(arrived == false and why == 'unreachable', why)
                  wait(0)
                end
                assert(self.pos.x > 4.4 and self.pos.x < 4.7, self.pos.x)
                assert(select(2, self:walk_to({goal})) == 'unreachable')"
            ),
        );
    });
}

#[test]
fn a_changed_tile_opens_and_closes_a_way_at_the_ticks_end() {
    passes(
        "@f.#..",
        "local door, goal = vec(3.5, 0.5), vec(5.5, 0.5)
        grid.set(door, '.')
        assert(grid.get(door) == '#' and not grid.path(self.pos, goal))
        wait(0)
        assert(grid.get(door) == '.' and self:walk_to(goal))
        grid.set(self.pos, '#')
        wait(0)
        assert(grid.walkable(self.pos))",
    );
}

#[test]
fn patrol_goes_round_its_route_from_the_nearest_waypoint() {
    let map = "tiles = '''\n@......\n.......\n.......\n.......\n'''\n[routes]\nloop = [[2, 1], [6, 1], [6, 3], [2, 3]]\n[[spawn]]\nkind = 'foe'\nat = [5, 3]\nroute = 'loop'";
    let foe = updating(
        "self:patrol()
        for index, point in ipairs(self.route) do
          if self:distance_to(point) < 0.3 and self.last ~= index then self.last = index print(index) end
        end",
    );
    assert_eq!(Rig::with(&[(MAP, map), (FOE, &foe)]).run(300).printed()[..5], ["3", "4", "1", "2", "3"]);
}

#[test]
fn patrol_with_no_route_goes_from_wall_to_wall() {
    passes(
        "@#..f..#",
        "assert(wait_until(function() self:patrol() return self.pos.x > 6.4 end, 2))
        assert(wait_until(function() self:patrol() return self.pos.x < 2.6 end, 2))",
    );
}

#[test]
fn flee_face_push_and_teleport_move_an_agent() {
    let bodies = [
        "assert(wait_until(function() self:flee_from(player) return self:distance_to(player) > 8 end, 2))",
        "self:face(player) self:move(vec(1, 0)) wait(0) assert(near(self.facing, vec(-1, 0)))",
        "self:push(vec(4, 0), 0.5) wait_until(function() self:move(vec(-3, 0)) end, 0.5) assert(math.abs(self.pos.x - 7.5) < 0.1)",
        "self:teleport(vec(9.25, 1.5)) wait(0) assert(self.pos == vec(9.25, 1.5))",
        "self:teleport(vec(-50, 1.5)) wait(0) assert(grid.walkable(self.pos))",
    ];
    each_row(bodies, |body| passes(ROOM, body));
}

#[test]
fn steering_functions_give_velocities() {
    let facts = [
        "near(steer.seek(self, player), vec(-3, 0)) and near(steer.seek(self, player.pos, 5), vec(-5, 0))",
        "near(steer.flee(self, player), vec(3, 0))",
        "near(steer.pursue(self, player), vec(-3, 0)) and near(steer.evade(self, player, 1), vec(1, 0))",
        "near(steer.arrive(self, player, 2, 1), vec(-2, 0)) and steer.arrive(self, player, 2, 16):length() < 1.5",
        "near(steer.wander(self, 2):length(), 2)",
        "steer.separate(self, 3.5).x < 0 and steer.separate(self, 1) == vec(0, 0)",
        "steer.cohere(self, 9, { kind = 'other' }).x > 0 and steer.cohere(self, 9, { kind = 'player' }).x < 0",
        "steer.align(self, 9) == vec(0, 0)",
    ];
    each_row(facts, |fact| passes(SHARED_ROOM, &format!("assert({fact})")));
}

#[test]
fn avoid_walls_pushes_away_from_a_wall_ahead() {
    passes(
        ROOM,
        "self:teleport(vec(10.4, 2.5)) wait(0) self:move(vec(3, 0)) wait(0) assert(steer.avoid_walls(self).x < 0)",
    );
}

#[test]
fn aiming_at_ones_own_position_keeps_every_number_finite() {
    passes(
        ROOM,
        "for _, name in ipairs({ 'seek', 'flee', 'pursue', 'evade', 'arrive' }) do
          assert(steer[name](self, self):length() <= 3.01 and steer[name](self, self.pos):length() <= 3.01, name)
        end
        assert(self:move_to(self.pos) and self:move_to(self) and self:can_see(self.pos))
        self:face(self) self:shoot(self.pos) self:flee_from(self)
        wait(0)
        assert(near(self.facing:length(), 1) and self:distance_to(self.home) < 1)",
    );
}

#[test]
fn two_agents_on_one_point_part_by_separation_alone() {
    let foe = "return { defaults = { solid = false },
      enter = function(self) self:teleport(vec(5.5, 2.5)) end,
      update = function(self) self:move(steer.separate(self, 1.5)) end }";
    let mut rig = Rig::pair(foe, foe);
    rig.run(1);
    assert_eq!(rig.foe().pos, rig.agent(3).pos);
    rig.run(90).assert_sound();
    assert!((1.0..3.0).contains(&rig.foe().pos.distance(rig.agent(3).pos)));
}

#[test]
fn a_fixture_on_the_goal_is_not_waited_for_even_if_it_asks_to_move() {
    let fixture = "return { defaults = { speed = 0 }, update = function(self) self:move_to(player) end }";
    let foe = sequence("assert(self:walk_to(vec(8.5, 2.5)) and self:distance_to(vec(8.5, 2.5)) < 1)");
    Rig::pair(&foe, fixture).finish();
}
