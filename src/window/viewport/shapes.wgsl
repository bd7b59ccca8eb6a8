// Every shape on the map is one quad, cut to its outline by a distance function. batch.rs packs the numbers.

const DISC = 0;
const RING = 1;
const LINE = 2;
const BOX = 3;
const WEDGE = 4;
const BODY = 5;
// Pixels: the radius below which a body is a plain dot, and the one from which it is drawn in full.
const DOT = 1.5;
const DETAILED = 3.5;
// Radii.
const TAIL = 3.2;
const TAU = 6.2831853;
const INK = vec3(0.043, 0.051, 0.075);

// ggez's layouts. The sixteen numbers of an instance's matrix carry the shape.
struct Uniforms { transform: mat4x4<f32>, color: vec4<f32>, scale: vec2<f32> }
struct Instance { color: vec4<f32>, source: vec4<f32>, numbers: mat4x4<f32> }

@group(0) @binding(0) var<uniform> uniforms: Uniforms;
@group(2) @binding(0) var<storage, read> instances: array<Instance>;

struct Fragment {
    @builtin(position) position: vec4<f32>,
    // Two points, in pixels.
    @location(0) @interpolate(flat) points: vec4<f32>,
    @location(1) @interpolate(flat) color: vec4<f32>,
    // The kind, its radius, and two numbers whose meaning depends on the kind.
    @location(2) @interpolate(flat) form: vec4<f32>,
    @location(3) @interpolate(flat) more: vec4<f32>,
}

@vertex
fn vs_main(@builtin(instance_index) index: u32, @location(0) corner: vec2<f32>) -> Fragment {
    let numbers = instances[index].numbers;
    let a = numbers[0].xy;
    let b = numbers[0].zw;
    let kind = i32(numbers[2].x);
    let radius = numbers[2].y;
    let side = corner * 2.0 - 1.0;
    var pixel = a + side * (radius + numbers[2].z + 1.0);
    if kind == LINE {
        let along = normalize(b - a + vec2(1e-4, 0.0));
        pixel = mix(a, b, corner.x) + (along * side.x + vec2(-along.y, along.x) * side.y) * (radius + 1.0);
    } else if kind == BOX {
        pixel = mix(a, b, corner) + side;
    } else if kind == WEDGE {
        pixel = select(a, select(b, numbers[3].xy, corner.x > 0.5), corner.y > 0.5);
    } else if kind == BODY {
        pixel = a + side * (radius * select(select(1.0, TAIL, radius >= DOT), 1.45, radius >= DETAILED) + 1.0);
    }
    return Fragment(uniforms.transform * vec4(pixel, 0.0, 1.0), numbers[0], numbers[1], numbers[2], numbers[3]);
}

// How much of a pixel is inside an outline that is this far outside it.
fn cover(distance: f32) -> f32 {
    return saturate(0.5 - distance);
}

fn dashes(along: f32, period: f32) -> f32 {
    return select(1.0, cover((abs(fract(along / period) - 0.5) - 0.27) * period), period > 0.0);
}

// A shaded disc with a chevron that points the way it faces, on a soft shadow.
fn body(offset: vec2<f32>, facing: vec2<f32>, radius: f32, color: vec3<f32>, is_player: bool) -> vec4<f32> {
    let reach = length(offset);
    let inside = cover(reach - radius);
    if radius < DOT {
        return vec4(color, inside);
    } else if radius < DETAILED {
        // Too small for a chevron, it shows its way with a tail.
        let back = saturate(-dot(offset, facing) / (radius * TAIL));
        return vec4(color, cover(length(offset + facing * back * radius * TAIL) - radius * (1.0 - back)) * (1.0 - 0.5 * back));
    }
    var shade = color * (0.94 - 0.14 * offset.y / radius);
    let rim = cover(radius - max(1.0, radius * select(0.09, 0.17, is_player)) - reach);
    shade = mix(shade, mix(color, vec3(1.0), select(0.38, 0.95, is_player)), rim);

    let local = vec2(dot(offset, facing), abs(dot(offset, vec2(-facing.y, facing.x)))) / radius - vec2(0.52, 0.0);
    let arm = vec2(-0.34, 0.36);
    let to_arm = length(local - arm * saturate(dot(local, arm) / dot(arm, arm)));
    let ink = select(vec3(1.0), INK, dot(color, vec3(0.3, 0.59, 0.11)) > 0.3);
    shade = mix(shade, ink, 0.85 * cover((to_arm - 0.105) * radius));

    let shadow = 0.5 * smoothstep(0.0, 1.0, (1.3 - length(offset / radius - vec2(0.0, 0.14))) / 0.5);
    let alpha = inside + shadow * (1.0 - inside);
    return vec4(shade * inside / max(alpha, 1e-4), alpha);
}

@fragment
fn fs_main(in: Fragment) -> @location(0) vec4<f32> {
    let offset = in.position.xy - in.points.xy;
    let radius = in.form.y;
    var alpha = 1.0;
    switch i32(in.form.x) {
        case DISC: {
            // form.z: how far the edge is blurred.
            alpha = smoothstep(0.0, 1.0, 0.5 + (radius - length(offset)) / (2.0 * in.form.z + 1.3));
        }
        case RING: {
            // form.z: half the width. form.w: the share that is drawn, clockwise from the top. more.x: dash period.
            let turn = fract(atan2(offset.x, -offset.y) / TAU);
            alpha = cover(abs(length(offset) - radius) - in.form.z) * dashes(turn * TAU * radius, in.more.x);
            alpha *= select(cover((turn - in.form.w) * TAU * radius), 1.0, in.form.w >= 1.0);
        }
        case LINE: {
            // form.z: 1 for round ends. form.w: opacity at the start. more.x: dash period. more.y: distance so far.
            let span = in.points.zw - in.points.xy;
            let size = max(length(span), 1e-4);
            let along = dot(offset, span) / size;
            alpha = cover(length(offset - span * saturate(along / size)) - radius) * dashes(along + in.more.y, in.more.x);
            alpha *= mix(in.form.w, 1.0, saturate(along / size)) * max(in.form.z, f32(along >= 0.0 && along < size));
        }
        case BOX: {
            // form.z: the width of the outline, or 0 to fill it.
            let half = (in.points.zw - in.points.xy) / 2.0;
            let beyond = abs(offset - half) - half + radius;
            let distance = length(max(beyond, vec2(0.0))) + min(max(beyond.x, beyond.y), 0.0) - radius;
            alpha = cover(distance) * select(1.0, cover(-distance - in.form.z), in.form.z > 0.0);
        }
        case WEDGE: {
            // A slice of a cone. form.z: half of the cone's angle. form.w: the rim's opacity. more.zw: its facing.
            let reach = length(offset);
            let spare = in.form.z - acos(clamp(dot(offset, in.more.zw) / max(reach, 1e-4), -1.0, 1.0));
            let is_all_round = in.form.z > 3.14;
            let edge = select(smoothstep(0.0, 1.0, spare * reach / (2.0 + reach * 0.035)), 1.0, is_all_round);
            let fading = 1.0 - saturate(reach / radius);
            // All-round sight covers so much that it fades to nothing.
            let fill = mix(select(0.22, 0.0, is_all_round), 1.0, fading * fading);
            alpha = edge * max(fill * cover(reach - radius), in.form.w * cover(abs(reach - radius + 1.5) - 0.5));
        }
        default: {
            // form.z: 1 for the player.
            let shaded = body(offset, in.points.zw, radius, in.color.rgb, in.form.z > 0.5);
            return vec4(shaded.rgb, shaded.a * in.color.a);
        }
    }
    return vec4(in.color.rgb, in.color.a * alpha);
}
