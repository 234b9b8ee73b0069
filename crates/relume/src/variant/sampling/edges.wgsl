// What a sampler does near a texture's edges, where a shader must do it in its place.

// The two levels that a filter reads, and how much it takes of the second.
struct Footprint { size: vec3f, next_size: vec3f, share: f32, is_smooth: bool }

fn level_of_detail(x: vec3f, y: vec3f) -> f32 {
    return 0.5 * log2(max(max(dot(x, x), dot(y, y)), 1e-20));
}

// `is_smooth` is for magnification, minification and the choice of level. `levels` are the first and the last.
fn footprint_at(size: vec3f, detail: f32, is_smooth: vec3<bool>, levels: vec2f) -> Footprint {
    let level = clamp(select(floor(detail + 0.5), detail, is_smooth.z), levels.x, levels.y);
    let shrunk = size / f32(1u << u32(level));
    let minifies = detail > 0.0 || levels.x > 0.0;
    let one = vec3f(1);
    return Footprint(
        max(floor(shrunk), one), max(floor(shrunk / 2.0), one), fract(level), select(is_smooth.x, is_smooth.y, minifies),
    );
}

fn inside_level(at: vec3f, size: vec3f, is_smooth: bool, bordered: vec3<bool>) -> f32 {
    let smoothly = saturate(min(at, 1.0 - at) * size + 0.5);
    let sharply = vec3f(at >= vec3f()) * vec3f(at < vec3f(1));
    let inside = select(vec3f(1), select(sharply, smoothly, is_smooth), bordered);
    return inside.x * inside.y * inside.z;
}

// How much of a filter lies inside the texture, along the axes that have a border.
fn inside_border(at: vec3f, footprint: Footprint, bordered: vec3<bool>) -> f32 {
    let first = inside_level(at, footprint.size, footprint.is_smooth, bordered);
    return mix(first, inside_level(at, footprint.next_size, footprint.is_smooth, bordered), footprint.share);
}

// Where a direction meets the cube from -1 to 1.
fn on_cube(direction: vec3f) -> vec3f {
    let lengths = abs(direction);
    return direction / max(max(lengths.x, lengths.y), max(lengths.z, 1e-20));
}

// True for the one axis that picks a direction's face.
fn face_axis(direction: vec3f) -> vec3<bool> {
    let lengths = abs(direction);
    let z = lengths.z >= max(lengths.x, lengths.y);
    let y = !z && lengths.y >= lengths.x;
    return vec3(!y && !z, y, z);
}

// Keeps a filter on one face, as Direct3D 9 does. Later APIs blend across the edges.
fn within_face(direction: vec3f, footprint: Footprint) -> vec3f {
    let limit = vec3f(1.0 - mix(1.0 / footprint.size.x, 1.0 / footprint.next_size.x, footprint.share));
    return select(clamp(on_cube(direction), -limit, limit), on_cube(direction), face_axis(direction));
}

// The place at which a gather's last component is the texel at `at`.
fn past_texel(at: vec2f, size: vec2f) -> vec2f {
    return (floor(at * size) + 0.75) / size;
}

fn past_cube_texel(direction: vec3f, size: f32) -> vec3f {
    let at = on_cube(direction);
    let axis = face_axis(direction);
    // The sum of the directions in which the face's columns and rows count up.
    let diagonal = select(select(vec3f(at.z, -1, 0), vec3f(1, 0, at.y), axis.y), vec3f(0, -1, -at.x), axis.x);
    let texel = min(floor((at * 0.5 + 0.5) * size), vec3f(size - 1.0));
    return select((texel + 0.5 + 0.25 * diagonal) / size * 2.0 - 1.0, at, axis);
}
