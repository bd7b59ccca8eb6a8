//! Saving behaviours and modules while they run.

use super::rig::*;

/// Is in `inner`, within `outer`, from tick 7 on.
const WALKER: &str = "return {
  memory = { steps = 0 },
  initial = 'start',
  states = {
    start = { enter = function(self) self:damage(10) end, transitions = { { to = 'inner', on = 'damaged' } } },
    outer = { initial = 'spare', states = {
      spare = { enter = function() print('+spare') end },
      inner = {
        enter = function() print('+inner') end,
        exit = function() print('-inner') end,
        update = function(self) self.steps = self.steps + 1 self:move(vec(1, 0)) print('old') end,
      },
    } },
  },
}";

fn walker() -> Rig {
    let mut rig = Rig::new(WALKER);
    rig.run(31).assert_sound().forget();
    rig
}

#[test]
fn agents_keep_position_health_state_time_and_memory_and_enter_is_not_run_again() {
    let mut rig = walker();
    let changed = WALKER
        .replace("steps = 0", "steps = 500, fresh = { 7 }")
        .replace("print('old')", "print(self.pos, self.hp, self.state, self.time_in_state, self.steps, self.fresh[1])");
    assert_eq!(rig.save(FOE, &changed).run(1).assert_sound().printed(), ["(6, 2.5) 90 inner 0.5 31 7"]);
    assert_eq!(rig.reloads(), [FOE]);
    assert!(rig.transitions().is_empty());
}

#[test]
fn a_save_that_changes_only_a_comment_changes_nothing_in_the_run() {
    let (mut saved, mut untouched) = (walker(), walker());
    saved.save(FOE, &format!("-- A walker.\n{WALKER}"));
    assert_eq!(saved.run(30).scene.hash(), untouched.run(30).scene.hash());
}

#[test]
fn a_field_of_memory_that_an_agent_has_cleared_stays_cleared() {
    let mut rig = Rig::new(
        "return { memory = { key = 'brass' }, enter = function(self) self.key = nil end, update = function(self) print('old', self.key) end }",
    );
    assert_eq!(rig.run(1).replace(FOE, "old", "new").run(1).printed(), ["old nil", "new nil"]);
}

#[test]
fn a_behaviour_that_builds_on_another_reloads_with_it() {
    let other = "local behaviour = table.clone(require('foe')) behaviour.defaults = { speed = 5 } return behaviour";
    let mut rig = Rig::pair(&updating("print('old', self.cfg.speed)"), other);
    assert_eq!(
        rig.run(1).replace(FOE, "old", "new").run(1).assert_sound().printed(),
        ["old 3", "old 5", "new 3", "new 5"]
    );
}

#[test]
fn a_corpse_does_nothing_after_a_save() {
    let mut rig = Rig::new(
        "return { defaults = { corpse = 9 }, initial = 'old', states = { old = { enter = function(self) print('entered') self:damage(100) end } } }",
    );
    assert_eq!(rig.run(5).replace(FOE, "old", "new").run(5).assert_sound().printed(), ["entered"]);
    assert!(rig.transitions().is_empty() && !rig.foe().alive);
}

#[test]
fn a_player_whose_script_has_stopped_comes_back_and_recovers_on_a_save() {
    const HERO: &str = "scripts/hero.lua";
    let foe = "return { enter = function() player:damage(100) end }";
    let mut rig = Rig::with(&[(FOE, foe), (HERO, &updating("error('boom')")), (GAME, "[player]\nscript = 'hero'")]);
    assert!(rig.run(150).agent(1).alive);
    assert_eq!(rig.save(HERO, &updating("print('mended')")).run(1).assert_sound().printed(), ["mended"]);
}

#[test]
fn a_save_of_the_same_text_is_no_reload() {
    assert!(
        walker().save(FOE, WALKER).save(FOE, &format!("\u{feff}{}", WALKER.replace('\n', "\r\n"))).events.is_empty()
    );
}

#[test]
fn a_deleted_function_stops_being_called() {
    let mut rig = walker();
    let without: Vec<&str> = WALKER.lines().filter(|line| !line.contains("update")).collect();
    assert!(rig.save(FOE, &without.join("\n")).run(5).assert_sound().printed().is_empty());
}

#[test]
fn an_agent_whose_state_is_gone_enters_the_nearest_surviving_parents_initial() {
    let mut rig = walker();
    assert_eq!(rig.replace(FOE, "inner", "renamed").run(2).assert_sound().printed(), ["+spare"]);
    assert_eq!(rig.transitions(), ["31: inner -> spare"]);

    let mut rig = walker();
    rig.save(FOE, "return { initial = 'new', enter = function() print('+root') end, states = { new = { enter = function() print('+new') end } } }");
    assert_eq!(rig.run(2).assert_sound().printed(), ["+new"]);
}

#[test]
fn a_state_that_gains_children_enters_its_initial_one() {
    let mut rig = Rig::new("return { initial = 'a', states = { a = {} } }");
    rig.run(5).save(FOE, "return { initial = 'a', states = { a = { enter = error, initial = 'child', states = { child = { enter = function() print('+child') end } } } } }");
    assert_eq!(rig.run(2).assert_sound().printed(), ["+child"]);
}

#[test]
fn an_unfinished_run_starts_over_with_its_original_event_and_a_finished_one_does_not() {
    let mut rig = Rig::new(
        "return { initial = 'a', run = function(self) print('old root') self:send('go', { n = 7 }) end, states = {
          a = { transitions = { { to = 'b', on = 'go' } } },
          b = { run = function(self, event) print('old', event.n) wait(1) print('old end') end } } }",
    );
    rig.run(30).forget().replace(FOE, "old", "new");
    assert_eq!(rig.run(59).printed(), ["new 7"]);
    assert_eq!(rig.run(5).assert_sound().printed(), ["new 7", "new end"]);
}

#[test]
fn events_on_their_way_survive_a_reload() {
    let mut rig = Rig::new(
        "return { initial = 'a', states = { b = {}, a = { run = function() end, transitions = { { to = 'b', on = 'done' } } } } } -- old",
    );
    assert_eq!(rig.run(1).replace(FOE, "old", "new").run(3).transitions(), ["2: a -> b"]);
}

#[test]
fn the_first_failure_after_a_reload_enters_the_state_again_with_a_warning() {
    let mut rig = walker();
    rig.save(
        FOE,
        &WALKER
            .replace("function() print('+inner')", "function(self) self.goal = vec(1, 2)")
            .replace("print('old') end,", "print(self.goal.y) end, --!"),
    );
    rig.run(3).warning(FOE, &["`inner`", "entered again"]);
    assert_eq!(rig.printed(), ["2", "2"]);
    assert!(!rig.foe().stopped);
}

#[test]
fn a_failure_that_entering_again_does_not_mend_is_an_error() {
    let mut rig = walker();
    rig.replace(FOE, "print('old') end,", "print(self.goal.y) end, --!").run(5).error(FOE, &["nil"]);
    assert_eq!(rig.printed(), ["+inner"]);
    assert!(rig.foe().stopped);
}

#[test]
fn a_failure_in_a_later_state_is_an_error_at_once() {
    let mut rig = Rig::new("return { initial = 'a', states = { a = {} } }");
    rig.run(1).save(FOE, "return { initial = 'a', states = { a = { transitions = { { to = 'b' } } }, b = { update = function() error('boom') end } } }");
    assert!(rig.run(1).problem(FOE, &["boom"]).is_error());
}

#[test]
fn the_last_good_version_runs_on_until_the_error_is_mended() {
    let breakages: [fn(&mut Rig) -> &mut Rig; 6] = [
        |rig| rig.save(FOE, "return {\n  update = = 1 --!\n}"),
        |rig| rig.save(FOE, "\nerror('boom') --!"),
        |rig| rig.save(FOE, "return {\n  udpate = print --!\n}"),
        |rig| rig.save(FOE, ""),
        |rig| rig.save(FOE, " \n"),
        |rig| rig.delete(FOE),
    ];
    each_row(0..breakages.len(), |&row| {
        let mut rig = walker();
        assert_eq!(breakages[row](&mut rig).run(2).printed(), ["old", "old"]);
        assert!(rig.reloads().is_empty() && rig.problem(FOE, &[]).is_error());

        rig.save(OTHER, "return {}").save(ENEMIES, "[foe]\nhp = 50").run(60);
        assert_eq!(rig.reloads(), [OTHER, ENEMIES]);
        assert!(rig.problem(FOE, &[]).is_error() && rig.told().len() == 1 && rig.foe().max_hp == 50.0);

        assert_eq!(rig.forget().save(FOE, WALKER).run(1).assert_sound().printed(), ["old"]);
    });
}

#[test]
fn a_good_file_saved_together_with_a_broken_one_still_loads() {
    let mut rig = Rig::pair(&updating("print('old foe')"), &updating("print('old other')"));
    rig.save_all(&[(FOE, "error('boom')"), (OTHER, &updating("print('new other')"))]);
    assert_eq!(rig.run(1).printed(), ["old foe", "new other"]);
    assert_eq!(rig.reloads(), [OTHER]);
}

#[test]
fn a_file_that_is_broken_at_the_start_recovers_on_a_save() {
    each_row(["return {", "", "error('boom')", "return 3"], |broken| {
        let mut rig = Rig::with(&[(FOE, broken), (ENEMIES, "[foe]\nlose = 4")]);
        assert!(rig.run(5).problem(FOE, &[]).is_error());
        rig.save(FOE, "return { defaults = { lose = 9 }, memory = { n = 1 }, initial = 'a', enter = function(self) print(self.cfg.lose, self.n) end, states = { a = { enter = function() print('+a') end } } }");
        assert_eq!(rig.run(2).assert_sound().printed(), ["4 1", "+a"]);
        assert!(rig.transitions().is_empty());
    });
}

#[test]
fn a_script_that_is_written_later_makes_the_maps_agents() {
    let mut rig = Rig::with(&[]);
    assert!(rig.run(5).problem(MAP, &["`foe`"]).is_error());
    assert_eq!(rig.save(FOE, &updating("print('here')")).run(1).assert_sound().printed(), ["here"]);
}

#[test]
fn the_next_good_save_enters_a_stopped_agents_states_again() {
    let mut rig = Rig::new(&WALKER.replace("print('old')", "error('boom')"));
    assert!(rig.run(10).foe().stopped);
    assert!(rig.save(FOE, "return {").run(1).foe().stopped);
    assert_eq!(rig.forget().save(FOE, WALKER).run(1).assert_sound().printed(), ["+inner", "old"]);
    assert_eq!((rig.foe().stopped, rig.foe().hp), (false, 90.0));
}

#[test]
fn an_unused_script_can_be_deleted() {
    let mut rig = Rig::with(&[(FOE, "return {}"), (OTHER, "return {}"), (MODULE, "return {}")]);
    assert_eq!(rig.delete(OTHER).delete(MODULE).assert_sound().scene.kinds(), ["foe"]);
}

const DEEP: &str = "scripts/lib/deep.lua";

/// Both behaviours require `tools`, which requires `deep`.
fn module_users() -> Rig {
    let user = format!(
        "local tools = require('lib.tools') local word = tools.word:upper() {}",
        updating("print(word, tools.count())")
    );
    let mut rig = Rig::with(&[
        (MAP, &map(SHARED_ROOM)),
        (FOE, &user),
        (OTHER, &user),
        (DEEP, "return 'old'"),
        (
            MODULE,
            "local calls = 0
            return { word = require('lib.deep'), count = function()
              calls, world.shared.calls = calls + 1, (world.shared.calls or 0) + 1
              return calls .. '/' .. world.shared.calls
            end }",
        ),
    ]);
    rig.run(1).assert_sound().forget();
    rig
}

#[test]
fn a_module_two_requires_deep_changes_all_its_users_and_shared_stays() {
    assert_eq!(module_users().save(DEEP, "return 'new'").run(1).assert_sound().printed(), ["NEW 1/3", "NEW 2/4"]);
}

#[test]
fn saving_a_behaviour_leaves_its_modules_as_they_are() {
    assert_eq!(module_users().replace(FOE, "upper", "lower").run(1).printed(), ["old 3/3", "OLD 4/4"]);
}

#[test]
fn a_module_and_its_users_reload_together_or_not_at_all() {
    let mut rig = module_users();
    rig.replace(OTHER, "local word", "assert(tools.word == 'old', 'too new') local word").save(DEEP, "return 'new'");
    assert_eq!(rig.forget().run(1).printed(), ["OLD 3/3", "OLD 4/4"]);
    rig.problem(OTHER, &["too new"]);
    rig.replace(OTHER, "== 'old'", "== 'new'");
    assert_eq!(rig.run(1).assert_sound().printed()[2..], ["NEW 1/5", "NEW 2/6"]);
}

#[test]
fn a_module_that_is_broken_or_missing_runs_on() {
    each_row([Some("return ="), Some(""), Some("error('boom')"), None], |text| {
        let mut rig = module_users();
        match text {
            Some(text) => rig.save(DEEP, text),
            None => rig.delete(DEEP),
        };
        assert_eq!(rig.replace(FOE, "upper", "lower").run(1).printed(), ["old 3/3", "OLD 4/4"]);
        assert!(rig.problem(DEEP, &[]).is_error());
    });
}

#[test]
fn a_behaviour_loads_once_the_module_that_it_lacked_is_there() {
    let mut rig = Rig::new(&format!("local word = require('lib.tools') {}", updating("print(word)")));
    rig.run(1).error(FOE, &["lib.tools"]);
    assert_eq!(rig.save(MODULE, "return 'found'").run(1).assert_sound().printed(), ["found"]);
}

#[test]
fn a_module_required_inside_a_function_reloads_too() {
    let mut rig = Rig::with(&[(FOE, &updating("print(require('lib.tools'))")), (MODULE, "return 'old'")]);
    assert_eq!(rig.run(1).save(MODULE, "return 'new'").run(1).assert_sound().printed(), ["old", "new"]);
}
