//! `sim --picture` with many agents, and with deaths.

use crate::project::*;

/// Every fourth one dies after a second. The others rest after two.
const MORTAL: &str =
    "return { initial = 'walk', states = { rest = {}, walk = { transitions = { { to = 'rest', after = 2 } },
  run = function(self) wait(1) if self.id % 4 == 0 then self:damage(self.hp) end end } } }";

fn texts(foes: usize, ticks: u32) -> Vec<String> {
    let map = format!(
        "tiles = '''\n@{}'''\n[[spawn]]\nkind = 'foe'\ncount = {foes}",
        &"....................\n".repeat(10)[1..]
    );
    let project = Project::with(&[(MAP, &map), (FOE, MORTAL)]);
    project.run(&format!("sim --ticks {ticks} --picture run.svg")).expect(0, &[]);
    let svg = project.read("run.svg");
    let picture = roxmltree::Document::parse(&svg).unwrap();
    let shown = picture.descendants().filter(|node| node.has_tag_name("text") || node.has_tag_name("title"));
    shown.map(|node| format!("{}: {}", node.tag_name().name(), node.text().unwrap().trim())).collect()
}

#[test]
fn a_few_agents_have_a_row_each_and_their_deaths_are_marked() {
    let texts = texts(4, 90);
    for words in ["text: foe#2", "text: foe#5", "title: foe#4 died", "title: died"] {
        assert_eq!(texts.iter().filter(|text| *text == words).count(), 1, "{words} in {texts:?}");
    }
}

#[test]
fn a_crowd_has_one_timeline_that_counts_every_agent() {
    // 30 walk for 2 s and rest for 8, and 10 walk for 1 s: 70 s against 240.
    let texts = texts(40, 600);
    for words in [
        "text: player",
        "text: foe",
        "text: up to 40 alive",
        "text: 10 died",
        "text: rest 77%",
        "text: walk 23%",
        "title: foe#40 died",
    ] {
        assert!(texts.iter().any(|text| text == words), "no {words} in {texts:?}");
    }
    assert!(texts.iter().all(|text| !text.starts_with("text: foe#")));
}
