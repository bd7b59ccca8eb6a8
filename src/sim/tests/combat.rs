//! Hitboxes and arcs, against brute force and the equations of motion.

use fastrand::Rng;

use super::*;

#[test]
fn the_distance_to_a_hitbox_is_that_to_the_nearest_of_its_points() {
    let mut rng = Rng::with_seed(1);
    for case in 0..200 {
        let (heading, length, width) = (rng.f32() * 6.3, 0.2 + rng.f32() * 3.0, rng.f32());
        let (origin, facing) = (vec2(5.0, 5.0), Vec2::from_angle(heading));
        let shape = match case % 2 {
            0 => HitShape::Cone { range: length, arc: 360.0 * width },
            _ => HitShape::Box { size: vec2(length, 3.0 * width) },
        };
        let point_of = |along: f32, across: f32| match shape {
            HitShape::Cone { range, arc } => {
                origin + Vec2::from_angle(heading + arc.to_radians() * across) * range * along
            }
            HitShape::Box { size } => origin + facing * size.x * along + facing.perp() * size.y * across,
        };
        let points =
            (0..=30_u8).flat_map(|a| (0..=90_u8).map(move |b| (f32::from(a) / 30.0, f32::from(b) / 90.0 - 0.5)));
        let probe = vec2(rng.f32(), rng.f32()) * 8.0 + 1.0;
        let nearest = points.map(|(along, across)| point_of(along, across).distance(probe)).fold(f32::MAX, f32::min);
        let distance = Hitbox { origin, facing, shape }.distance_to(probe);
        assert!((-1e-4..0.13).contains(&(nearest - distance)), "{shape:?} to {probe}: {distance}, not {nearest}");
    }
}

#[test]
fn a_lob_follows_its_parabola_to_the_target() {
    let from = vec2(20.0, 30.0);
    for (offset, speed, gravity) in
        [(vec2(12.0, -5.0), 13.0, 40.0), (vec2(-8.0, 6.0), 5.0, 9.0), (vec2(0.0, -6.0), 6.0, 30.0)]
    {
        let mut stage = Stage::new(open(40, 40));
        let (vel, arc) = Shot::aim(offset, Vec2::X, speed, gravity);
        let extras = ShotExtras { gravity, ..ShotExtras::default() };
        stage.tick(|commands| commands.shoot(Shot { range: arc + 1.0, extras: extras.clone(), ..shot(from, vel) }));
        let time = offset.length() / speed;
        for tick in 1..=ticks(time.into()) {
            let now = tick as f32 * DT;
            let sag = Vec2::Y * gravity * now * (now - time) / 2.0;
            assert_near(stage.world().shots()[0].pos, from + offset * now / time + sag, 1e-3);
            stage.idle(1);
        }
    }
}

#[test]
fn a_homing_shot_turns_at_its_rate_and_keeps_its_speed() {
    let mut stage = Stage::new(open(40, 40));
    let foe = stage.add(at(2, 38), Stats::default());
    let extras = ShotExtras { homing: Some((foe, 60.0)), ..ShotExtras::default() };
    stage.tick(|commands| commands.shoot(Shot { extras: extras.clone(), ..shot(at(20, 2), vec2(4.0, 0.0)) }));
    stage.idle(89);
    assert_near(stage.world().shots()[0].vel, vec2(0.0, 4.0), 1e-3);
}
