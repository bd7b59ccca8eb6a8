//! Terrain for each kind, as files and scripts meet it.

use super::rig::*;

const LEGEND: &str = "D = { solid = true }\nP = { pit = true }\nF = { cost = 30, speed = 1 }\n";

fn rig(top: &str, rows: &str, enemies: &str, body: &str) -> Rig {
    Rig::with(&[(MAP, &format!("{top}\n{}{LEGEND}", map(rows))), (ENEMIES, enemies), (FOE, &sequence(body))])
}

#[test]
fn a_guard_passes_its_door_in_both_views_until_it_loses_the_key() {
    each_row(["", "gravity = 30"], |top| {
        let body = "wait(0.2)
            local far = grid.center(6, 1)
            assert(not grid.path(self, far) and grid.path(self, far, { agent = self }))
            local function rightmost(from) return select(2, grid.best(from, 9, function(place) return place.x end)) end
            assert(rightmost(self) == 7.5 and rightmost(player) == 3.5)
            assert(self:walk_to(far))
            self:set('terrain', { D = { solid = true } })
            wait(0.1)
            assert(self.cfg.terrain['~'].cost == 2, 'the layers below stay')
            assert(select(2, self:walk_to(self.home)) == 'unreachable')
            self:set('terrain', nil)
            wait(0.1)
            assert(self:walk_to(self.home))";
        let enemies = "foe.terrain = { D = { solid = false }, '~' = { cost = 2 } }";
        rig(top, "\n#########\n#@.fD...#\n#########", enemies, body).finish();
    });
}

#[test]
fn in_a_side_view_speed_sets_the_pace_and_cost_does_not() {
    let body = "wait(0.2)
        local function pace() for _ = 1, 3 do self:move(vec(3, 0)) wait(0.01) end return self.vel.x end
        self:teleport(grid.center(4, 0))
        wait(0.1)
        assert(near(pace(), 3))
        self:set('terrain', { F = { speed = 0.5 } })
        assert(near(pace(), 1.5))";
    rig("gravity = 30", "\n@.fFFFFF\n########", "", body).finish();
}

#[test]
fn shots_cross_a_pit_and_nothing_is_put_in_one() {
    let body = "assert(not grid.walkable(grid.center(2, 0)) and not grid.path(self, player))
        assert(not grid.raycast(self, player) and self:can_see(player))
        self:shoot(player)
        wait(1)
        assert(player.hp < player.max_hp)
        self:teleport(vec(2.9, 0.5))
        wait(0.1)
        assert(grid.get(self) == '.')";
    rig("", "\n@.P.f", "", body).finish();
}

#[test]
fn blocked_cells_are_walls_for_one_query_alone() {
    let body = "local top, bottom = grid.center(2, 0), grid.center(2, 1)
        assert(near(select(2, grid.path(self, player, { blocked = { top } })), 2 + 2 * math.sqrt(2)))
        assert(select(2, grid.path(self, player, { blocked = { top, bottom, vec(-5, 99) } })) == 'unreachable')
        assert(select(2, grid.path(self, player, { blocked = { player } })) == 'goal is blocked')
        assert(select(2, grid.path(self, player, { blocked = {} })) == 4)
        local ok, why = pcall(grid.path, self, player, { blocked = top })
        assert(not ok and why:find('a list of positions'), why)";
    rig("", "\n@...f\n.....", "", body).finish();
}

#[test]
fn path_length_counts_tiles_whatever_they_cost() {
    each_row(["", "gravity = 30"], |top| {
        let body = "wait(0.2)
            local goal = grid.center(8, 0)
            assert(self:path_length() == nil)
            for _ = 1, 3 do self:move_to(goal) wait(0.01) end
            assert(near(self:path_length(), goal.x - self.pos.x), self:path_length())
            while not self:move_to(goal) do wait(0.01) end
            assert(self:path_length() == 0)
            for _ = 1, 3 do self:move_to(grid.center(10, 0)) wait(0.01) end
            assert(self:path_length() == nil)";
        rig(top, "\n@f.~~F...D.", "", body).finish();
    });
}

#[test]
fn a_side_view_offers_only_places_that_the_agent_can_get_to() {
    let rows = "\n.........\n......###\n.........\n.........\n@.f......";
    let body = "wait(0.2)
        local function highest(from) return -select(2, grid.best(from, 9, function(place) return -place.y end)) end
        assert(highest(self) == 4.5 and highest(self.home) == 4.5)
        for _ = 1, 30 do assert(grid.random_point(self, 9).y == 4.5) end
        self:set('jump_height', 4)
        wait(0.1)
        assert(highest(self) == 0.5)";
    rig("gravity = 30", rows, "", body).finish();
}

#[test]
fn mistakes_in_terrain_are_named() {
    let rows: [(&str, &[&str]); 5] = [
        ("'water'", &["`terrain` must be a table"]),
        ("{ water = { cost = 2 } }", &["`water`", "one character"]),
        ("{ '~' = 2 }", &["terrain.\"~\"", "must be a table"]),
        ("{ D = { soild = false } }", &["did you mean `solid`"]),
        ("{ D = { cost = 0 } }", &["terrain.D.cost", "0.01 to 1000"]),
    ];
    each_row(rows, |(value, words)| {
        rig("", ROOM, &format!("[foe]\nterrain = {value} #!"), "").error(ENEMIES, words);
    });
    let map = map(ROOM) + "P = { pit = true, solid = true } #!";
    Rig::with(&[(MAP, &map), (FOE, "return {}")]).error(MAP, &["a pit cannot"]);
}

#[test]
fn a_scripts_own_setting_named_terrain_stays_its_own() {
    let foe = "return { defaults = { terrain = 'swamp' }, enter = function(self) print(self.cfg.terrain) end }";
    let mut rig = Rig::with(&[(FOE, foe), (ENEMIES, "foe.terrain = 'hills'")]);
    assert_eq!(rig.run(2).assert_sound().printed(), ["hills"]);
}
