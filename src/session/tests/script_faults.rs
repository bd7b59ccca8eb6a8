//! Faults that are hard to trace: the wrong script stopped, slow built-ins, orders that vary, and silent mistakes.

use super::rig::*;

#[test]
fn the_heavy_user_of_a_shared_limit_is_stopped_and_not_the_one_that_asks_for_one_more() {
    let rows = [
        ("self:shoot(self.pos + vec(0, 1), { speed = 0.1 })", "shots", 40),
        ("world.spawn('dust', self.pos)", "agents", 37),
        ("self:send('again')", "events", 40),
        ("draw.circle(self.pos, 1)", "shapes", 40),
        ("print('again')", "log_lines", 40),
    ];
    each_row(rows, |(call, limit, count)| {
        let mut rig = Rig::with(&[
            (GAME, &format!("limits.{limit} = 40")),
            (MAP, &map(SHARED_ROOM)),
            (FOE, &updating(&format!("if world.tick == 1 then for _ = 1, {count} do {call} end end"))),
            (OTHER, &updating(call)),
            ("scripts/dust.lua", "return { defaults = { solid = false } }"),
        ]);
        rig.run(5).error(FOE, &[&format!("`{limit}`")]);
        assert!(rig.foe().stopped && !rig.agent(3).stopped);
        assert!(rig.scene.agents().count() <= 40 && rig.scene.world().shots().len() <= 40);
    });
}

#[test]
fn one_slow_built_in_call_is_stopped_by_the_clock() {
    // Each would run for hours.
    let rows = [
        "local s = ('a'):rep(4e7) local t = {} for i = 1, 3e5 do t[i] = i < 3 and s .. i or t[i - 2] end table.sort(t)",
        "local t = table.create(3e5, ('a'):rep(4e7)) table.sort(t, string.lower)",
    ];
    each_row(rows, |code| {
        let foe = updating(&format!("\n{code} --!"));
        let limits = "[limits]\nsteps = 1000000000\ntick_seconds = 1";
        Rig::with(&[(GAME, limits), (FOE, &foe)]).run(1).error(FOE, &["tick_seconds"]);
    });
}

#[test]
fn with_a_huge_value_about_the_clock_is_read_after_nearly_every_call() {
    // One call outlasts the limit, however fast the machine is.
    let foe = updating(
        "self.held = self.held or ('a'):rep(1e4):rep(2e4)
        while world.tick > 1 do utf8.len(self.held) print('again') end",
    );
    let mut rig = Rig::with(&[(GAME, "limits.tick_seconds = 60"), (FOE, &foe)]);
    rig.run(1).save(GAME, "limits.tick_seconds = 0.01").run(1);
    assert!(rig.foe().stopped && rig.printed().len() <= 2, "{}", rig.printed().len());
}

#[test]
fn pairs_has_one_order_whatever_keys_a_table_once_had() {
    passes(
        ROOM,
        "local t, names = {}, {}
        for i = 1, 40 do t[{}], t[i % 2 == 0 and self or player], t['k' .. (i * 7) % 41 + 100] = 1, 1, 1 end
        for key in next, t do if type(key) ~= 'string' then t[key] = nil end end
        for key in pairs(t) do names[#names + 1] = key end
        for i = 1, 40 do assert(names[i] == 'k' .. i + 100) end
        names = {}
        for key in pairs({ 'a', 'b', [10] = 1, [-1] = 1, x = 1, [self] = 1 }) do names[#names + 1] = tostring(key) end
        assert(table.concat(names, ' ') == '-1 1 2 10 x ' .. tostring(self))",
    );
}

#[test]
fn live_data_just_under_the_memory_limit_gets_one_warning_and_few_full_collections() {
    let foe = updating("self.held = self.held or buffer.create(7e6) self.garbage = buffer.create(50000)");
    let mut rig = Rig::with(&[(GAME, "limits.memory_mb = 8"), (FOE, &foe)]);
    rig.run(300).warning(FOE, &["8 MB", "memory_mb"]);
    assert_eq!(rig.told().len(), 1);
    // It makes 15 MB of garbage, and has under 1 MB to spare.
    assert!(rig.scripts().0.full_collections() <= 5 && !rig.foe().stopped);
}

#[test]
fn memory_that_creeps_past_the_limit_and_stays_there_is_still_found() {
    let foe = "return { run = function(self)
      self.held = buffer.create(7e6)
      for _ = 1, 40 do self.garbage = buffer.create(50000) wait(0) end
      self.more = buffer.create(2e6)
    end }";
    Rig::with(&[(GAME, "limits.memory_mb = 8"), (FOE, foe)]).run(700).error(FOE, &["over 8 MB"]);
}

#[test]
fn assigning_a_setting_on_self_is_warned_of_unless_it_is_read_back() {
    Rig::new(&updating("\nself.speed = 10 --!\nprint(self.cfg.speed) -- self.speed"))
        .warning(FOE, &["self:set(\"speed\""]);
    Rig::new("return { defaults = { rage = 1 },\nenter = function(self) self.rage=2 end } --!")
        .warning(FOE, &["self:set"]);
    Rig::new(&updating("self.speed = 10 self:move(vec(self.speed, 0))")).assert_sound();
    Rig::new(&updating("self.pace = 10")).assert_sound();
    Rig::pair(&updating("self.speed = 10"), &updating("print(self:nearest().speed)")).assert_sound();
}

#[test]
fn the_editors_definitions_have_exactly_the_globals_that_scripts_have() {
    let definitions = [include_str!("../../../types/foesmith.lua"), include_str!("../../../types/luau.lua")];
    let declared = definitions.iter().flat_map(|text| text.lines()).filter_map(|line| {
        let name = line.strip_prefix("function ").unwrap_or(line).split([' ', '(']).next()?;
        let is_global = name.starts_with(|first: char| first.is_lowercase() || first == '_') && !name.contains(':');
        (is_global && !["local", "test"].contains(&name)).then_some(name)
    });
    let declared: Vec<&str> = declared.chain(["coroutine", "math", "string", "table"]).collect();
    let mut rig =
        Rig::new(&updating(&declared.iter().map(|name| format!("assert({name}, '{name}')\n")).collect::<String>()));
    let globals = rig.run(1).assert_sound().scripts().0.global_names();
    let missing: Vec<_> = globals.iter().filter(|name| !declared.contains(&name.as_str())).collect();
    assert!(globals.len() > 30 && missing.is_empty(), "{missing:?}");
}
