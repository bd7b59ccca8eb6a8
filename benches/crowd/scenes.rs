//! The benchmark's projects, made from the shipped horde.

use crate::common::{Project, shipped};

/// Sets the chasers on the player, and in each second kills one in a hundred of the crowd and spawns them again.
const REAPER: &str = r#"
local function enlist(self, index, agent)
  self.crowd[index] = agent
  if agent.kind == "chaser" then agent:change_state("chase") end
end

return {
  enter = function(self)
    self.crowd, self.due = {}, 0
    for _, agent in ipairs(world.agents()) do
      if agent.kind == "chaser" or agent.kind == "zombie" then enlist(self, #self.crowd + 1, agent) end
    end
  end,
  update = function(self, dt)
    self.due = self.due + #self.crowd * dt / 100
    while self.due >= 1 do
      local index = math.random(#self.crowd)
      local victim = self.crowd[index]
      victim:damage(victim.hp, player)
      enlist(self, index, world.spawn(victim.kind, victim.home))
      self.due = self.due - 1
    end
  end,
}
"#;

/// The horde's map with `count` zombies, cut down or repeated to a square of the same density.
fn horde_of(count: usize) -> String {
    let side = (256.0 * (count as f64 / 10_000.0).sqrt()).round() as usize;
    let mut map: toml::Table =
        shipped("maps/horde.toml").replace("count = 2500", &format!("count = {}", count / 4)).parse().unwrap();
    let rows: Vec<&str> = map["tiles"].as_str().unwrap().lines().collect();
    let first = 256_usize.saturating_sub(side) / 2;
    let tile = |x: usize, y: usize| match rows[1 + (first + y) % 254].as_bytes()[1 + (first + x) % 254] {
        b'@' if x.max(y) >= 254 => '.',
        symbol => char::from(symbol),
    };
    let rows: Vec<String> = (0..side).map(|y| (0..side).map(|x| tile(x, y)).collect()).collect();
    map["tiles"] = rows.join("\n").into();
    if side < 256 {
        map["routes"] = toml::toml! { tour = [[24, 24], [56, 8], [72, 56], [40, 72], [8, 56]] }.into();
        map["spawn"][0]["at"] = vec![40, 40].into();
    }
    map.to_string()
}

impl Project {
    /// The maps `horde`, `small` with 1,000 zombies, `empty` with none, and `fight`. Release 0.1 can run them.
    pub fn horde() -> Self {
        let mut kinds: toml::Table = shipped("config/enemies.toml").parse().unwrap();
        kinds.retain(|kind, _| ["zombie", "autopilot"].contains(&kind));
        let mut chaser = kinds["zombie"].as_table().unwrap().clone();
        chaser.extend(toml::toml! { script = "zombie" lose = 1000 });
        kinds.insert("chaser".into(), chaser.into());

        let horde = shipped("maps/horde.toml");
        let fight = horde.replace("count = 2500", "count = 1500")
            + "[[spawn]]\nkind = 'chaser'\ncount = 4000\n[[spawn]]\nkind = 'reaper'\nset.solid = false";
        let copied = ["config/game.toml", "scripts/zombie.lua", "scripts/autopilot.lua", "maps/horde.toml"];
        (copied.iter().fold(Self::empty(), |project, path| project.with(path, &shipped(path))))
            .with("config/enemies.toml", &kinds.to_string())
            .with("scripts/reaper.lua", REAPER)
            .with("maps/fight.toml", &fight)
            .with("maps/small.toml", &horde_of(1000))
            .with("maps/empty.toml", &horde[..horde.find("[[spawn]]\nkind = \"zombie\"").unwrap()])
    }

    /// A `horde` of 50,000, who take four turns a second while they patrol.
    pub fn resting_horde() -> Self {
        let script = shipped("scripts/zombie.lua").replace("patrol = {", "patrol = { interval = 0.25,");
        Self::horde().with("scripts/zombie.lua", &script).with("maps/horde.toml", &horde_of(50_000))
    }

    /// Two teams and one `boss`, spread over open ground at the horde's density. Each runs `query` in every tick.
    pub fn querying(query: &str, count: usize) -> Self {
        let side = (count as f64 * 6.5).sqrt() as usize;
        let tiles = (".".repeat(side) + "\n").repeat(side).replacen('.', "@", 1);
        let spawn = |kind, count, team| {
            format!("[[spawn]]\nkind = '{kind}'\ncount = {count}\nset = {{ team = '{team}', solid = false }}\n")
        };
        let spawns = spawn("asker", count / 2, "red") + &spawn("asker", count / 2, "blue") + &spawn("boss", 1, "gold");
        Self::empty()
            .with("scripts/asker.lua", &format!("return {{ update = function(self) {query} end }}"))
            .with("scripts/boss.lua", "return { update = function() end }")
            .with("maps/field.toml", &format!("tiles = '''\n{tiles}'''\n{spawns}"))
    }
}
