//! The public `Session`, as a host game uses it.

use std::collections::BTreeMap;

use foesmith::{AgentId, Error, Event, EventKind, Options, Session, Value, Vec2};

use crate::project::*;

const PLAYER: AgentId = AgentId::PLAYER;
const ROOM: &str = "\
##########
#@.......#
#....#...#
#....#...#
##########";
const CHASER: &str = "return { defaults = { speed = 3 }, update = function(self) self:move_to(player) end }";
const LISTENER: &str = "return {
  defaults = { word = 'old' },
  memory = { count = 1, helper = print },
  before_damage = function(self, hit) return hit.fire and hit.amount * 2 or nil end,
  on = {
    noise = function(self, event) print('noise', event.pos, event.source) end,
    order = function(self, event) self:emit('obeys', { to = event.list[2], word = self.cfg.word }) end,
  },
  update = function(self)
    self.target = player
    if self.notes then table.insert(self.notes, #self.notes + 1) end
  end,
}";

fn start(foe: &str, rows: &str, options: Options) -> Session {
    let game = Session::from_texts([(FOE, foe)], options.tiles(rows, BTreeMap::new(), 0.0));
    assert_eq!(game.problems(), []);
    game
}

fn at(x: f32, y: f32) -> Vec2 {
    Vec2::new(x, y)
}

fn table<const N: usize>(fields: [(&str, Value); N]) -> BTreeMap<String, Value> {
    fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

fn numbers(numbers: &[f64]) -> Value {
    Value::List(numbers.iter().copied().map(Value::Number).collect())
}

fn printed(events: Vec<Event>) -> Vec<String> {
    let text = |event: Event| if let EventKind::Log { text, .. } = event.kind { Some(text) } else { None };
    events.into_iter().filter_map(text).collect()
}

#[test]
fn a_host_that_follows_the_desired_velocity_takes_the_same_steps_as_the_sandbox() {
    let ledges = "############\n#..........#\n#.@........#\n#####......#\n#####..#...#\n############";
    for (rows, gravity, from) in [(ROOM, 0.0, at(7.5, 3.5)), (ledges, 40.0, at(10.5, 4.5))] {
        let foe = "return { defaults = { speed = 4, acceleration = 30, solid = false, jump_height = 3 },
          update = function(self) self:move_to(player) end }";
        let [mut free, mut driven] = [(); 2].map(|()| {
            let mut game = Session::from_texts([(FOE, foe)], Options::default().tiles(rows, [].into(), gravity));
            game.spawn("foe", from).unwrap();
            game
        });
        let (id, mut pos, mut vel) = (AgentId(2), from, Vec2::ZERO);
        for _ in 0..300 {
            driven.drive(id, pos, Some(vel), None).unwrap();
            drop((free.step(), driven.step()));
            let body = driven.agent(id).unwrap();
            assert!(body.pos.distance(pos) < 1e-3, "a driven body stays where it is put");
            vel = body.desired_vel;
            pos += vel / 60.0;
        }
        let ends = (pos, free.agent(id).unwrap().pos);
        assert!(ends.0.distance(ends.1) < 0.1 && ends.0.distance(free.agent(PLAYER).unwrap().pos) < 1.0, "{ends:?}");
    }
}

#[test]
fn a_driven_body_gets_its_velocity_from_its_moves_at_any_frame_rate_until_it_is_released() {
    for frames_a_second in [30.0, 60.0, 120.0] {
        let mut game = start(CHASER, ROOM, Options::default());
        let foe = game.spawn("foe", at(8.5, 3.5)).unwrap();
        game.drive(foe, at(8.5, 3.5), None, Some(at(0.0, -2.0))).unwrap();
        for frame in 1..=frames_a_second as u32 {
            game.drive(PLAYER, at(1.5 + 2.0 * frame as f32 / frames_a_second, 1.5), None, None).unwrap();
            game.advance(1.0 / f64::from(frames_a_second)).unwrap();
        }
        let (player, held) = (game.agent(PLAYER).unwrap(), game.agent(foe).unwrap());
        assert_eq!((game.tick(), player.pos, held.pos, held.facing), (60, at(3.5, 1.5), at(8.5, 3.5), Vec2::NEG_Y));
        assert!(player.vel.distance(at(2.0, 0.0)) < 0.01, "{} at {frames_a_second}", player.vel);
        game.release(foe).unwrap();
        game.advance(0.5).unwrap();
        assert!(game.agent(foe).unwrap().pos.distance(at(8.5, 3.5)) > 1.0);
    }
}

#[test]
fn elapsed_seconds_become_whole_ticks_and_a_fraction() {
    let mut game = start(CHASER, ROOM, Options::default());
    let mut advance = |seconds| game.advance(seconds).map(|_| (game.tick(), (game.fraction() * 100.0).round()));
    assert_eq!([advance(0.01), advance(0.01), advance(0.98)], [Ok((0, 60.0)), Ok((1, 20.0)), Ok((60, 0.0))]);
}

#[test]
fn scripts_meet_what_the_host_does_and_its_take_replays() {
    let mut game = start(LISTENER, ROOM, Options::default());
    let (near, far) = (game.spawn("foe", at(4.5, 3.5)).unwrap(), game.spawn("foe", at(6.5, 3.5)).unwrap());
    game.drive(PLAYER, at(2.5, 2.5), None, None).unwrap();
    game.noise(at(3.5, 3.5), 3.2, Some(PLAYER)).unwrap();
    assert_eq!(printed(game.step()), ["noise (3.5, 3.5) player"]);

    game.damage(near, 20.0, Some(PLAYER), table([("fire", Value::Bool(true))])).unwrap();
    game.heal(near, 5.0).unwrap();
    game.tune("foe", "word", Some(Value::Text("tuned".into()))).unwrap();
    game.set(far, "word", Some(Value::Text("own".into()))).unwrap();
    game.set_memory(near, "notes", Some(numbers(&[1.0]))).unwrap();
    let hit = game.step().pop().unwrap();
    assert_eq!((hit.name(), &hit.fields()["source"]), ("damage", &Some(Value::Number(1.0))));
    assert_eq!(game.agent(near).unwrap().hp, 65.0);
    assert_eq!(game.memory(near, "notes"), Ok(Some(numbers(&[1.0, 2.0]))));
    assert_eq!((game.memory(near, "target"), game.memory(far, "notes")), (Ok(Some(Value::Number(1.0))), Ok(None)));

    [near, far].into_iter().for_each(|id| game.send(id, "order", table([("list", numbers(&[7.0, 8.0]))])).unwrap());
    let emitted =
        |word: &str| Some(Value::Table(table([("to", Value::Number(8.0)), ("word", Value::Text(word.into()))])));
    let data: Vec<_> = game.step().iter().map(|event| event.fields()["data"].clone()).collect();
    assert_eq!(data, [emitted("tuned"), emitted("own")]);

    let (west, east) = (at(4.5, 3.5), at(6.5, 3.5));
    assert!(game.path(west, east, Some(near)).unwrap().unwrap().iter().any(|point| point.y < 2.0));
    game.set_tile((5, 1).into(), '#').unwrap();
    assert_eq!((game.path(west, east, None), game.line_of_sight(west, east)), (Ok(None), Ok(false)));
    game.despawn(far).unwrap();
    game.set_text(FOE, &LISTENER.replace("self.target = player", "self:move(vec(-1, 0))"));
    game.advance(1.0).unwrap();
    assert_eq!((game.problems(), game.agents().count()), (vec![], 2));
    assert!(game.agent(near).unwrap().pos.x < 4.0);

    let project = Project::with(&[]);
    game.save_take(project.path("bug.take")).unwrap();
    project.run("replay bug.take").expect(0, &[&format!("{:016x}", game.hash())]);
}

#[test]
fn a_wrong_call_gets_an_error_and_changes_nothing() {
    let [mut game, mut untouched] = [(); 2].map(|()| start(LISTENER, ROOM, Options::default()));
    for game in [&mut game, &mut untouched] {
        let [_, stale] = [(); 2].map(|()| game.spawn("foe", at(3.5, 2.5)).unwrap());
        game.despawn(stale).unwrap();
    }
    let (foe, stale, nan, here) = (AgentId(2), AgentId(3), at(f32::NAN, 1.0), at(2.5, 2.5));
    let deep = (0..40).fold(Value::Bool(true), |inner, _| Value::List(vec![inner]));
    let stale_calls = [
        game.drive(stale, here, None, None),
        game.despawn(stale),
        game.damage(foe, 1.0, Some(stale), [].into()),
        game.send(stale, "order", [].into()),
        game.path(here, here, Some(stale)).map(drop),
    ];
    assert!(stale_calls.iter().all(|result| *result == Err(Error::NoSuchAgent(stale))), "{stale_calls:?}");
    let rows = [
        (game.drive(foe, here, Some(nan), None), "`vel`"),
        (game.spawn("fo", here).map(drop), "did you mean `foe`"),
        (game.spawn("player", here).map(drop), "no kind `player`"),
        (game.spawn("foe", Vec2::INFINITY).map(drop), "`pos`"),
        (game.despawn(PLAYER), "player"),
        (game.damage(foe, f32::NAN, None, [].into()), "`amount`"),
        (game.heal(foe, -1.0), "`amount`"),
        (game.send(foe, "order", table([("a", Value::Number(f64::NAN))])), "finite"),
        (game.noise(here, f32::INFINITY, None), "`radius`"),
        (game.set_tile((10, 0).into(), '#'), "off the map"),
        (game.set_tile((1, 1).into(), 'x'), "legend"),
        (game.tune("foe", "sped", Some(Value::Number(1.0))), "speed"),
        (game.tune("foe", "speed", Some(Value::Number(-1.0))), "speed"),
        (game.set(foe, "word", Some(Value::Bool(true))), "word"),
        (game.set_memory(foe, "hp", None), "built in"),
        (game.set_memory(foe, "notes", Some(deep)), "deep"),
        (game.memory(foe, "helper").map(drop), "function"),
        (game.advance(f64::NAN).map(drop), "`seconds`"),
        (game.line_of_sight(nan, here).map(drop), "`a`"),
    ];
    for (result, words) in rows {
        assert!(matches!(&result, Err(Error::BadArgument(message)) if message.contains(words)), "{words}: {result:?}");
    }
    assert_eq!((game.advance(0.1), game.hash()), (untouched.advance(0.1), untouched.hash()));
}

#[test]
fn a_save_reloads_the_scripts_and_keeps_the_hosts_own_level() {
    let project = Project::new("return { update = function(self) draw.circle(self.pos, 2, 'red') end }");
    let legend = table([("f", Value::Text("foe".into()))]);
    let mut game = Session::open(project.path(""), Options::default().tiles("@.f", legend, 0.0)).unwrap();
    game.step();
    let circle = game.shapes().next().unwrap();
    assert_eq!(
        (circle.kind, circle.points, circle.radius, circle.color),
        ("circle", vec![at(2.5, 0.5)], 2.0, [255, 0, 0, 255])
    );

    project.write(FOE, "return { update = function(self) draw.hud('new') self:shoot(player, { speed = 1 }) end }");
    game.reload();
    game.step();
    assert_eq!((game.problems(), game.grid().width(), game.hud().collect()), (vec![], 3, vec!["new"]));
    assert_eq!(game.shots().map(|shot| (shot.owner, shot.vel)).collect::<Vec<_>>(), [(AgentId(2), Vec2::NEG_X)]);
}

#[test]
fn a_level_of_the_hosts_own_has_areas_and_routes_and_its_take_can_be_a_test() {
    let project = Project::new("return { update = function(self) self:patrol() end }");
    let foe = table([("kind", Value::Text("foe".into())), ("route", Value::Text("home".into()))]);
    let level = Options::default()
        .areas(table([("den", numbers(&[6.0, 0.0, 1.0, 1.0]))]))
        .tiles("@#f....", table([("f", Value::Table(foe))]), 0.0)
        .routes(table([("home", Value::List(vec![numbers(&[6.0, 0.0])]))]));
    let mut game = Session::open(project.path(""), level).unwrap();
    game.advance(3.0).unwrap();
    assert_eq!((game.tiles().collect(), game.problems()), (vec![".#.....".to_owned()], vec![]));
    assert!(game.spawn("foe", at(320.0, 16.0)).unwrap_err().to_string().contains("in tiles"));

    game.save_take(project.path("host.take")).unwrap();
    let tests = "local function goes_home()
          local foe = world.agents({ kind = 'foe' })[1]
          assert(not foe:in_area('den') and wait_until(function() return foe:in_area('den') end, 3))
        end
        test('in the take', { take = 'host.take' }, goes_home)
        test('in place', { tiles = '@#f..', legend = { f = { kind = 'foe', route = 'home' } },
          areas = { den = { 4, 0, 1, 1 } }, routes = { home = { { 4, 0 } } } }, goes_home)";
    project.write("scripts/tests/home.lua", tests);
    project.run("test").expect(0, &["2 passed"]);
}

#[test]
fn a_session_that_is_not_recorded_has_no_take_and_the_same_run() {
    let [mut recorded, mut not] = [true, false].map(|record| start(CHASER, ROOM, Options::default().record(record)));
    for game in [&mut recorded, &mut not] {
        game.spawn("foe", at(8.5, 3.5)).and_then(|_| game.advance(1.0)).unwrap();
    }
    assert_eq!(recorded.hash(), not.hash());
    assert!(not.save_take(Project::with(&[]).path("no.take")).unwrap_err().to_string().contains("recording off"));
}
