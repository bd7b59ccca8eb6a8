//! A script that holds too much memory is stopped and its memory won back, and the others run on.

use super::rig::*;

const LIMIT: usize = 8 << 20;

/// The other comes before and after the foes, holds some memory of its own, and makes garbage.
fn beside_innocents(foe: &str) -> Rig {
    let innocent = "return { enter = function(self) self.born = self.born or world.tick end, update = function(self)
      self.held = ('y'):rep(20000 + world.tick)
      assert(self.born <= 2)
    end }";
    Rig::with(&[
        (GAME, "[limits]\nmemory_mb = 8\ntick_seconds = 60"),
        (MAP, &map("@.o.f.f.o")),
        (FOE, foe),
        (OTHER, innocent),
        (MODULE, "return { kept = {} }"),
    ])
}

fn leaking(code: &str) -> String {
    format!(
        "local tools, kept = require('lib.tools'), {{}}\nreturn {{ memory = {{ kept = {{}} }}, run = function(self)\n{code}\nend }}"
    )
}

const HOARDS: [&str; 5] = ["own", "kept", "self.kept", "tools.kept", "world.shared"];

#[track_caller]
fn assert_won_back(rig: &mut Rig) {
    let problem = rig.error(FOE, &["8 MB", "memory_mb"]);
    assert!(problem.line.is_some(), "{problem}");
    assert_eq!([2, 3, 4, 5].map(|id| rig.agent(id).stopped), [false, true, true, false]);
    assert!(rig.memory_held() < LIMIT / 2, "{} bytes", rig.memory_held());
    rig.save(FOE, &updating("print(#('z'):rep(1e6))")).forget();
    assert_eq!(rig.run(1).assert_sound().printed(), ["1000000", "1000000"]);
}

#[test]
fn a_fast_leak_is_stopped_wherever_it_is_kept() {
    each_row(HOARDS, |hoard| {
        let mut rig = beside_innocents(&leaking(&format!(
            "local own = {{}} while true do table.insert({hoard}, buffer.create(10000)) end --!"
        )));
        assert_won_back(rig.run(3));
    });
}

#[test]
fn a_slow_leak_is_stopped_wherever_it_is_kept() {
    each_row(HOARDS, |hoard| {
        let mut rig = beside_innocents(&leaking(&format!(
            "local own = {{}} while true do table.insert({hoard}, buffer.create(100000)) wait(0) end"
        )));
        rig.run(20).assert_sound();
        assert_won_back(rig.run(60));
    });
}

#[test]
fn a_table_that_only_grows_is_billed_to_the_script_that_uses_it() {
    each_row(HOARDS, |hoard| {
        let code =
            format!("local own = {{}} while true do for n = 1, 20000 do table.insert({hoard}, n) end wait(0) end");
        assert_won_back(beside_innocents(&leaking(&code)).run(40));
    });
}

#[test]
fn memory_is_won_back_from_a_script_that_another_error_has_stopped() {
    let mut rig = beside_innocents(&leaking("table.insert(kept, buffer.create(5e6)) error('boom')"));
    assert!(rig.run(3).memory_held() < LIMIT / 2 && !rig.agent(2).stopped);
}

#[test]
fn one_huge_allocation_is_refused() {
    let rows = [
        "local s = 'x' while true do s = s .. s end",
        "local s = ('x'):rep(1000):rep(1e6)",
        "local t = table.create(5e7, 0)",
        "local b = buffer.create(1e9)",
        "local s = ('x'):rep(1e5) s = s:gsub('.', s)",
        "local s = ('x'):rep(1e6) s = table.concat(table.create(1000, s))",
        "local s = ('x'):rep(1e6) while true do s = s .. self .. s end",
    ];
    each_row(rows, |code| assert_won_back(beside_innocents(&leaking(&format!("{code} --!"))).run(3)));
}

#[test]
fn a_leak_that_pcall_hides_is_stopped() {
    let code = "pcall(function() while true do table.insert(kept, buffer.create(1000)) end end) wait(9)";
    assert_won_back(beside_innocents(&leaking(code)).run(3));
}

#[test]
fn a_file_that_fills_the_memory_as_it_loads_is_refused() {
    each_row(
        HOARDS[..2].iter().chain(&HOARDS[3..]).flat_map(|hoard| [(hoard, "1e9"), (hoard, "1200")]),
        |(hoard, count)| {
            let mut rig = beside_innocents(&leaking("wait(9)"));
            let hog = format!(
            "local tools, own = require('lib.tools'), {{}} kept = {{}} for _ = 1, {count} do table.insert({hoard}, buffer.create(10000)) end
            return {{ update = function() return own end }}"
        );
            rig.run(1).save(FOE, &hog).run(3).error(FOE, &["memory_mb"]);
            assert!(!rig.agent(2).stopped && rig.memory_held() < LIMIT / 2);
        },
    );
}

#[test]
fn garbage_does_not_count() {
    beside_innocents(&updating("for _ = 1, 200 do self.last = buffer.create(100000) end")).run(10).assert_sound();
}

#[test]
fn agents_that_come_and_go_leave_nothing_behind() {
    let mut rig = Rig::with(&[
        (
            FOE,
            &updating(
                "for _ = 1, 5 do world.spawn('other', self.pos, { set = { speed = math.random() } }):send('hello') end",
            ),
        ),
        (
            OTHER,
            "return { defaults = { solid = false }, memory = { bag = { 1, 2, 3 } }, run = function(self) self:set('sight', self.id % 99) wait(0.1) self:damage(100) end }",
        ),
    ]);
    let early = rig.run(300).memory_held();
    let late = rig.run(1200).assert_sound().memory_held();
    assert!(late < early + 100_000, "{early} bytes, then {late}");
}
