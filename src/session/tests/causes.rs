//! What a failure stops depends on what happened, and never on the text of its message.

use super::rig::*;

/// Two foes of one script. Only the first, agent 2, runs `code`.
fn first_foe_runs(place: fn(&str) -> String, code: &str) -> Rig {
    let foe = place(&format!("self.kept = 1 if self.id == 2 then\n{code} --!\nend"));
    let mut rig = Rig::with(&[(GAME, "limits.memory_mb = 8"), (MAP, &map("@.f.f")), (FOE, &foe)]);
    rig.run(2);
    rig
}

const ENGINE_TEXTS: [&str; 4] = ["not enough memory", "stack overflow", "C stack overflow", "a limit was passed"];

#[test]
fn an_error_with_the_engines_words_is_an_ordinary_error() {
    each_row(ENGINE_TEXTS, |text| {
        for code in [format!("error('{text}')"), format!("error('{text}', 0)"), format!("assert(false, '{text}')")] {
            for place in [updating, sequence] {
                let mut rig = first_foe_runs(place, &code);
                assert_eq!(rig.problem(FOE, &[]).message, *text);
                assert_eq!([2, 3].map(|id| rig.agent(id).stopped), [true, false]);
                let id = rig.foe().id;
                assert_eq!(rig.scene.inspect(id).unwrap().memory.len(), 1);
            }
        }
    });
}

#[test]
fn the_engines_words_at_a_files_top_level_are_an_ordinary_error_and_hide_no_later_one() {
    each_row(ENGINE_TEXTS, |text| {
        let raising = format!("error('{text}', 0) --!");
        assert_eq!(Rig::new(&raising).problem(FOE, &[]).message, *text);

        let mut rig = Rig::with(&[(FOE, "return {}"), (MODULE, "return {}")]);
        let foe = "pcall(require, 'lib.tools')\nerror('later') --!";
        rig.save_all(&[(MODULE, &raising), (FOE, foe)]);
        let problems = rig.scene.problems();
        assert!(problems.iter().any(|problem| problem.message == "later"), "{problems:?}");
    });
}

#[test]
fn a_real_overflow_or_failed_allocation_stops_the_whole_script() {
    let rows = [("local function f() return 1 + f() end f()", "calls itself"), ("buffer.create(1e9)", "memory_mb")];
    each_row(rows, |(code, word)| {
        for place in [updating, sequence] {
            let rig = first_foe_runs(place, code);
            rig.error(FOE, &[word]);
            assert_eq!([2, 3].map(|id| rig.agent(id).stopped), [true, true]);
        }
    });
}

#[test]
fn an_error_deep_in_a_recursion_that_would_end_is_an_ordinary_error() {
    let code = "local function f(n) return n == 0 and self.none.x or 1 + f(n - 1) end f(19000)";
    let rig = first_foe_runs(updating, code);
    assert_eq!([2, 3].map(|id| rig.agent(id).stopped), [true, false]);
}
