//! Engine fields, vectors, senses and the grid, as Lua sees them.

use super::rig::*;
use crate::session::Options;

#[test]
fn engine_fields_describe_the_agent() {
    let map = "tiles = '@.........'\n[routes]\nbeat = [[2, 0], [8, 0]]\n[[spawn]]\nkind = 'foe'\nname = 'bob'\nat = [6, 0]\nfacing = 180\nroute = 'beat'";
    let foe = sequence(
        "assert(self.id == 2 and self.name == 'bob' and self.kind == 'foe' and self.team == 'enemy')
        assert(self.pos == vec(6.5, 0.5) and self.home == self.pos and self.vel == vec(0, 0) and near(self.facing, vec(-1, 0)))
        assert(self.hp == 100 and self.max_hp == 100 and self.alive == true and self.time_in_state == 0)
        assert(#self.route == 2 and self.route[2] == vec(8.5, 0.5) and player.route == nil)
        assert(type(self.on_ground) == 'boolean')",
    );
    Rig::with(&[(MAP, map), (FOE, &foe)]).finish();
}

#[test]
fn vectors_have_operators_and_methods() {
    let facts = [
        "vec(1, 2) + vec(3, 4) == vec(4, 6) and vec(1, 2) - vec(3, 5) == vec(-2, -3) and -vec(1, 2) == vec(-1, -2)",
        "2 * vec(1, 2) == vec(2, 4) and vec(1, 2) * 2 == vec(2, 4) and vec(1, 2) / 2 == vec(0.5, 1)",
        "vec(3, 4).x == 3 and vec(3, 4).y == 4 and vec(3, 4):length() == 5",
        "near(vec(3, 4):normalized(), vec(0.6, 0.8)) and vec(0, 0):normalized() == vec(0, 0)",
        "near(vec(6, 8):limited(5), vec(3, 4)) and vec(3, 4):limited(9) == vec(3, 4) and vec(0, 0):limited(0) == vec(0, 0)",
        "vec(1, 2):dot(vec(3, 4)) == 11",
        "near(vec(0, 1):angle(), 90) and near(vec(1, -1):angle(), -45) and vec(0, 0):angle() == 0",
        "near(vec(2, 0):rotated(90), vec(0, 2))",
        "near((vec(6, 8) / vec(2, 2)):length(), 5)",
        "tostring(vec(1.5, 2)) == '(1.5, 2)' and 'at ' .. vec(1, 2) == 'at (1, 2)'",
        "near(math.atan(1, -1), 3 * math.pi / 4) and near(math.atan(1), math.pi / 4)",
    ];
    each_row(facts, |fact| passes(ROOM, &format!("assert({fact})")));
}

#[test]
fn can_see_goes_by_range_cone_and_walls() {
    let rows = [
        ("f..@", "", true),
        ("f.......@", "", true),
        ("f........@", "", false),
        ("f..@", "sight = 2.5", false),
        ("f..@", "fov = 90", true),
        ("@..f", "fov = 90", false),
        ("@..f", "", true),
        ("f.#@", "", false),
        ("f.=@", "", true),
        ("\nf#\n#@", "", false),
    ];
    each_row(rows, |(tiles, setting, seen)| {
        let foe = sequence(&format!("assert(self:can_see(player) == {seen} and self:can_see(player.pos) == {seen})"));
        Rig::with(&[(MAP, &map(tiles)), (FOE, &foe), (ENEMIES, &format!("[foe]\n{setting}"))]).finish();
    });
}

#[test]
fn last_seen_is_where_can_see_last_found_an_agent() {
    passes(
        "f..@#.",
        "assert(self:last_seen(player) == nil and self:time_since_seen(player) == math.huge)
        assert(self:distance_to(player) == 3 and self:can_see(player) and self:time_since_seen(player) == 0)
        player:teleport(vec(5.5, 0.5))
        wait(1)
        assert(not self:can_see(player))
        assert(self:last_seen(player) == vec(3.5, 0.5) and near(self:time_since_seen(player), 1))",
    );
}

#[test]
fn nearby_and_agents_apply_their_filters() {
    let rows = [
        ("self:nearby(20)", "3 4 2 1 5"),
        ("self:nearby(3.5)", "3 4 2"),
        ("self:nearby(20, { kind = 'other', limit = 2 })", "3 4"),
        ("self:nearby(20, { team = 'player' })", "1"),
        ("self:nearby(20, { visible = true })", "3 2 1"),
        ("self:nearby(20, { alive = false })", ""),
        ("world.agents()", "1 2 3 4 5 6"),
        ("world.agents({ team = 'enemy', limit = 3 })", "2 3 4"),
    ];
    let tiles = format!("{}[[spawn]]\nkind = 'foe'\nat = [4, 0]", map("@o.o.#o...o"));
    each_row(rows, |(call, ids)| {
        let foe = sequence(&format!(
            "local ids = {{}} for i, agent in ipairs({call}) do ids[i] = agent.id end print(table.concat(ids, ' '))"
        ));
        assert_eq!(Rig::with(&[(MAP, &tiles), (FOE, &foe), (OTHER, "return {}")]).finish().printed()[0], *ids);
    });
}

#[test]
fn in_state_is_true_at_any_depth() {
    let mut rig = Rig::new(
        "return { initial = 'a', states = { a = { initial = 'a1', states = { a1 = {} } }, b = {} },
          update = function(self) print(self.state, self:in_state('a'), self:in_state('a1'), self:in_state('b')) end }",
    );
    assert_eq!(rig.run(1).printed(), ["a1 true true false"]);
}

#[test]
fn the_grid_answers_questions_about_tiles_and_lines() {
    let facts = [
        "grid.width == 6 and grid.height == 2",
        "table.concat({ grid.cell(vec(2.9, 1.1)) }, ' ') == '2 1' and grid.cell(vec(-0.5, 0)) == -1",
        "grid.center(0, 0) == vec(0.5, 0.5) and grid.center(grid.cell(self.pos)) == self.pos",
        "grid.walkable(vec(2.5, 0.5)) and not grid.walkable(vec(3.5, 0.5)) and not grid.walkable(vec(-1, 0))",
        "grid.get(vec(2.5, 0.5)) == '~' and grid.get(self.pos) == '.' and grid.get(vec(99, 0)) == '#'",
        "#grid.find('~') == 2 and grid.find('~')[2] == vec(2.5, 1.5)",
        "not grid.los(self.pos, vec(5.5, 0.5)) and grid.los(vec(0.5, 1.5), vec(5.5, 1.5))",
        "near(grid.raycast(self.pos, vec(5.5, 0.5)), vec(3, 0.5)) and grid.raycast(self.pos, player.pos) == nil",
        "near(grid.raycast(vec(0.5, 1.5), vec(5.5, 1.5)), vec(3, 1.5))",
        "grid.best(self.pos, 9, function(pos) return pos.x + pos.y end) == vec(2.5, 1.5)",
        "grid.best(self.pos, 9, function() end) == nil",
    ];
    each_row(facts, |fact| passes("\n@f~#..\n..~=..", &format!("assert({fact})")));
}

#[test]
fn random_point_gives_every_reachable_centre_in_range_and_no_other() {
    passes(
        "@..f.#..",
        "local seen = {}
        for _ = 1, 200 do seen[grid.random_point(self.pos, 2.2).x] = true end
        for x = 0.5, 7.5 do assert((seen[x] or false) == (x > 1 and x < 5), x) end",
    );
}

#[test]
fn path_gives_centres_with_both_ends_and_the_cost() {
    passes(
        "\n@...\n.#..\n...f",
        "local points, cost = grid.path(player.pos, self.pos + vec(0.2, 0.2))
        assert(#points == 5 and points[1] == player.pos and points[5] == self.pos and near(cost, 3 + math.sqrt(2)))
        points, cost = grid.path(player, self, { diagonal = false })
        assert(#points == 6 and cost == 5)
        points, cost = grid.path(self.pos, self.pos)
        assert(#points == 1 and cost == 0)",
    );
}

#[test]
fn path_gives_nil_and_a_reason_when_there_is_none() {
    let rows = [
        ("\nf#\n#@", "self.pos, player.pos"),
        ("f.#.@", "self.pos, vec(2.5, 0.5)"),
        ("f.#.@", "vec(2.5, 0.5), self.pos"),
        ("f...@", "self.pos, vec(-3, 0.5)"),
        ("f...@", "vec(1e6, 1e6), self.pos"),
        ("f...@", "self.pos, player.pos, { radius = 0.9 }"),
        ("f.~.~.~.@", "self.pos, player.pos, { max_nodes = 2 }"),
    ];
    each_row(rows, |(tiles, arguments)| {
        passes(tiles, &format!("local points, why = grid.path({arguments}) assert(points == nil and #why > 5)"));
    });
}

#[test]
fn each_agent_has_a_random_stream_of_its_own_that_the_seed_starts() {
    let draws = |seed: u64, other: &str| {
        let foe = updating("print(math.random(1000000))");
        let files = [(MAP, &*map("@.o.f")), (FOE, &foe), (OTHER, &updating(other))];
        Rig::with_options(&files, Options::default().seed(seed)).run(3).printed().join(" ")
    };
    assert_eq!(draws(1, ""), draws(1, "math.random()"));
    assert_ne!(draws(1, ""), draws(2, ""));
    passes(
        ROOM,
        "local seen = {}
        for _ = 1, 200 do local x = math.random() assert(x >= 0 and x < 1) seen[math.random(-1, 2)] = true end
        assert(seen[-1] and seen[0] and seen[1] and seen[2] and not seen[3] and not seen[-2])",
    );
}

#[test]
fn pairs_gives_agents_as_keys_in_id_order() {
    passes(
        "@oooooooooooooooof",
        "local by_agent, last = {}, 0
        for _, agent in ipairs(self:nearby(99)) do by_agent[agent] = true end
        for agent in pairs(by_agent) do assert(agent.id == last + 1) last = agent.id end
        assert(last == 17)",
    );
}

#[test]
fn agents_among_a_tables_keys_leave_the_order_of_the_others_repeatable() {
    passes(
        ROOM,
        "local mixed, order = { [self] = 1, [player] = 1, [7] = 1, [-2] = 1 }, {}
        for letter in ('qwertyuiop'):gmatch('.') do mixed[letter] = 1 end
        for key in pairs(mixed) do order[#order + 1] = tostring(key) end
        order = table.concat(order, ' ')
        assert(order == '-2 7 e i o p q r t u w y player foe#2', order)",
    );
}
