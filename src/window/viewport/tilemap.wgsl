// Draws the whole map on one quad. Each cell is two texels, which tilemap.rs fills:
// its colour and style; then which of its neighbours are walls, which are like it, and whether this is a side view.

const FLOOR = 0u;
const WALL = 1u;
const GLASS = 2u;
const COVER = 3u;
const SLOW = 4u;
const TINTED = 5u;
const PIT = 6u;
const PLATFORM = 7u;
const LADDER = 8u;
const LADDER_AND_PLATFORM = 9u;

const GROUND = vec3(0.082, 0.098, 0.137);
// Tiles: the radius of outer corners, and the height of a wall's face.
const CORNER = 0.14;
const FACE = 0.17;

@group(1) @binding(0) var cells: texture_2d<f32>;

// Whether the neighbours nearest to this point are in the set: beside it, above or below it, and across the corner.
fn nearest(set_bits: u32, within: vec2<f32>) -> vec3<bool> {
    let right = u32(within.x > 0.5);
    let below = u32(within.y > 0.5);
    let bits = vec3(set_bits) >> vec3(right, 2u + below, 4u + right + 2u * below);
    return (bits & vec3(1u)) == vec3(1u);
}

// The distance to the nearest of those neighbours, up to half a tile.
fn distance_to(near: vec3<bool>, edges: vec2<f32>) -> f32 {
    let each = select(vec3(0.5), vec3(edges, length(edges)), near);
    return min(min(each.x, each.y), min(each.z, 0.5));
}

// How deep this point is in a patch of like cells whose outer corners are rounded.
fn depth_in(alike: vec3<bool>, edges: vec2<f32>) -> f32 {
    let rounded = CORNER - length(max(CORNER - edges, vec2(0.0))) + max(min(edges.x, edges.y) - CORNER, 0.0);
    return select(rounded, distance_to(!alike, edges), any(alike));
}

@fragment
fn fs_main(@location(0) uv: vec2<f32>) -> @location(0) vec4<f32> {
    let size = vec2<f32>(textureDimensions(cells)) / vec2(2.0, 1.0);
    let pos = uv * size;
    let pixel = fwidth(pos.x);
    let cell = vec2<i32>(clamp(pos, vec2(0.0), size - 0.5));
    let look = textureLoad(cells, vec2(cell.x * 2, cell.y), 0);
    let facts = vec4<u32>(round(textureLoad(cells, vec2(cell.x * 2 + 1, cell.y), 0) * 255.0));
    let style = u32(round(look.a * 255.0));
    let within = pos - vec2<f32>(cell);
    let edges = min(within, 1.0 - within);
    // Fine detail fades out as tiles shrink to a few pixels.
    let detail = saturate((1.0 / pixel - 4.0) / 10.0);
    let walls = nearest(facts.x, within);

    var color = GROUND;
    if facts.z == 1u {
        color = mix(vec3(0.066, 0.082, 0.133), vec3(0.106, 0.122, 0.176), uv.y);
        color += 0.05 * detail * saturate(1.3 - length(edges) / pixel);
    } else {
        color += 0.026 * detail * f32(min(within.x, within.y) < pixel);
    }

    if style == WALL {
        let depth = depth_in(walls, edges);
        // From above, a wall shows a darker face below its top, whose outline is the wall's with the bottom raised.
        var top = depth;
        if facts.z == 0u && within.y > 0.5 {
            let raised = edges.y - FACE;
            top = depth_in(walls, vec2(edges.x, select(raised, max(raised, 0.0), walls.y)));
        }
        var wall = mix(look.rgb, look.rgb * 1.3 + 0.06, detail * saturate((max(0.03, pixel) - top) / pixel + 0.5));
        wall = mix(wall, look.rgb * 0.74, detail * saturate(-top / pixel + 0.5) * f32(!walls.y && top < depth));
        wall *= 1.35 - 0.35 * detail;
        return vec4(mix(color * 0.6, wall, max(saturate(depth / pixel + 0.5), 1.0 - detail)), 1.0);
    }

    if style >= PLATFORM {
        if style != PLATFORM {
            let rail = abs(abs(within.x - 0.5) - 0.27) - 0.04;
            let rung = max(abs(fract(within.y * 3.0) - 0.5) / 3.0 - 0.03, abs(within.x - 0.5) - 0.27);
            color = mix(color, look.rgb * 0.7, saturate(0.5 - rung / pixel));
            color = mix(color, look.rgb * 0.9, saturate(0.5 - rail / pixel));
        }
        if style != LADDER {
            let ends = select(edges.x, 0.5, nearest(facts.y, within).x || walls.x);
            let plank = length(max(vec2(0.08 - ends, within.y - 0.14), vec2(0.0))) - 0.08;
            color *= 1.0 - 0.3 * saturate(1.0 - plank / 0.2);
            color = mix(color, look.rgb * select(0.8, 1.2, within.y < 0.06), saturate(0.5 - plank / pixel));
        }
    } else if style == PIT {
        let alike = nearest(facts.y, within);
        let depth = depth_in(alike, edges);
        // The far side shows below the rim, and fades into the dark.
        let side = f32(within.y < 0.5 && !alike.y) * saturate(1.0 - within.y / 0.45);
        let rim = saturate((1.5 * pixel - depth) / pixel + 0.5);
        let pit = mix(look.rgb, GROUND * 2.4, detail * max(0.75 * side * side, rim));
        color = mix(color, pit, max(saturate(depth / pixel + 0.5), 1.0 - detail));
    } else if style != FLOOR {
        let depth = depth_in(nearest(facts.y, within), edges);
        let outline = detail * saturate((1.5 * pixel - depth) / pixel + 0.5);
        var strength = 0.55 + 0.25 * outline;
        if style == GLASS {
            let glint = saturate(0.5 - (abs(fract((pos.x + pos.y) * 1.5) - 0.5) - 0.06) / (2.1 * pixel));
            strength = 0.4 + 0.14 * glint * detail + 0.6 * outline;
        } else if style == SLOW {
            let wave = abs(fract(pos.y * 3.0 + 0.16 * sin(pos.x * 12.566)) - 0.5) / 3.0;
            strength = 0.62 + 0.38 * max(detail * saturate(1.0 - wave / pixel), outline);
        } else if style == COVER {
            let row = floor(pos.y * 3.0);
            let tuft = vec2(fract(pos.x * 4.0 + row * 0.5) - 0.5, fract(pos.y * 3.0));
            let blade = (abs(tuft.x + 0.18 * (tuft.y - 0.6)) - 0.2 * (tuft.y - 0.12)) / 4.0;
            strength = 0.55 + 0.45 * detail * saturate(0.5 - blade / pixel) * saturate((0.95 - tuft.y) * 3.0);
        }
        color = mix(color, look.rgb, saturate(strength) * max(saturate(depth / pixel + 0.5), 1.0 - detail));
    }

    let open = distance_to(walls, edges) / 0.5;
    return vec4(color * (1.0 - 0.33 * detail * (1.0 - open) * (1.0 - open)), 1.0);
}
