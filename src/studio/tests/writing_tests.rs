//! The window writes a test from the run so far.

use super::*;
use crate::report::TestSuite;

/// It changes state on keys, and one state has a name that needs quoting.
const LISTENER: &str = r#"return { defaults = { delay = 1 }, initial = "calm", states = {
  calm = { transitions = { { to = 'a "b"\n\\', when = function() return input.pressed("j") end } } },
  ['a "b"\n\\'] = { transitions = { { to = "calm", after = "delay" } } },
} }"#;

impl Fixture {
    /// Returns the notice.
    fn write_test(&mut self) -> String {
        self.studio.act(Action::WriteTest);
        let view = self.wait_for(|studio| studio.test_writer.is_none());
        view.log.notices.iter().rfind(|notice| !notice.text.starts_with("Reloaded")).unwrap().text.clone()
    }

    /// The error of the project's one test, with its source line.
    fn failure(&self) -> Option<String> {
        let sources = Folder::open(Some(self.root.path())).unwrap().read();
        let suite = TestSuite::find(&sources, "").with_takes(Some(self.root.path()));
        assert!(suite.problems.is_empty() && suite.cases.len() == 1, "{:?}", suite.problems);
        let error = suite.run_once(&suite.cases[0], None).0.error?;
        Some(format!("{error} {}", sources.line(&error.file, error.line.unwrap()).unwrap()))
    }

    fn tap(&mut self) {
        [true, false].into_iter().for_each(|down| self.studio.act(Action::Key { name: "j", down }));
    }
}

#[test]
fn a_written_test_passes_until_the_agent_behaves_otherwise() {
    let mut fixture = Fixture::with(&[("scripts/walker.lua", LISTENER)]);
    fixture.steps(60);
    fixture.tap();
    fixture.steps(180);
    assert!(fixture.write_test().contains("select an agent"));
    fixture.act(Action::Select(Some(WALKER)));
    assert_eq!(fixture.write_test(), "Wrote scripts/tests/hall-1.lua for takes/hall-1.take");
    assert_eq!(fixture.failure(), None);

    let relapse = LISTENER.replace("input.pressed(\"j\")", "input.pressed(\"j\") or world.tick == 170");
    for (script, line) in [
        (LISTENER.replace("delay = 1", "delay = 1.25"), None),
        (LISTENER.replace("delay = 1", "delay = 2"), Some("\"calm\", 2.02)")),
        (LISTENER.replace("delay = 1", "delay = 0.25"), Some("\"calm\", 2.02)")),
        (LISTENER.replace("\"j\"", "\"k\""), Some(", 1.02)")),
        (relapse, Some("stays(agent, \"calm\", 4.00)")),
    ] {
        fs::write(fixture.root.path().join("scripts/walker.lua"), &script).unwrap();
        let failure = fixture.failure();
        assert!(
            line.map_or(failure.is_none(), |line| failure.as_ref().is_some_and(|it| it.ends_with(line))),
            "{failure:?}"
        );
    }
}

#[test]
fn a_test_of_a_run_with_tools_and_saves_passes_with_todays_files() {
    let mut fixture = Fixture::with(&[("scripts/walker.lua", LISTENER)]);
    fixture.steps(10);
    fixture.act(Action::Edit(Edit::Drop { kind: "walker".into(), pos: Vec2::new(9.5, 2.5) }));
    fixture.steps(60);
    fixture.tap();
    fixture.steps(120);
    fixture.save("scripts/walker.lua", &LISTENER.replace("delay = 1", "delay = 0.1"));
    fixture.act(Action::Select(Some(AgentId(3))));
    assert!(fixture.write_test().contains("today's files play that differently"));
    assert_eq!(fixture.failure(), None);
}

#[test]
fn a_test_that_is_written_from_the_past_starts_no_what_if() {
    let mut fixture = Fixture::new();
    fixture.act(Action::Select(Some(WALKER)));
    fixture.steps(60);
    fixture.act(Action::Seek(30));
    fixture.write_test();
    assert!(fixture.wait_for(|studio| !studio.files.sources.tests().is_empty()).what_if.is_none());
}

#[test]
fn a_test_that_cannot_be_written_leaves_no_take() {
    let mut fixture = Fixture::new();
    fixture.act(Action::Select(Some(WALKER)));
    fixture.steps(60);
    fixture.save("scripts/walker.lua", "oops");
    assert!(fixture.write_test().starts_with("No test was written"));
    assert_eq!(fixture.root.path().join("takes").read_dir().unwrap().count(), 0);
}
