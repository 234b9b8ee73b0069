// The formulas of "Mathematics of Lighting" and its neighbours in Direct3D 9's documentation, in camera space.

fn unit(v: vec3f) -> vec3f {
    let squared = dot(v, v);
    return select(v * inverseSqrt(squared), v, squared == 0.0);
}

// The inverse transpose of `world`, times `normal`. A matrix that flattens, as a planar shadow's does, has no inverse.
fn world_normal(world: mat4x4f, normal: vec3f) -> vec3f {
    let x = world[0].xyz;
    let y = world[1].xyz;
    let z = world[2].xyz;
    let cofactors = mat3x3f(cross(y, z), cross(z, x), cross(x, y));
    let volume = dot(x, cofactors[0]);
    return cofactors * normal / select(volume, 1.0, volume == 0.0);
}

// The way to a light, and how much of it arrives.
struct Ray { to_light: vec3f, strength: f32 }

fn directional_ray(light: Light, position: vec3f) -> Ray {
    return Ray(-light.direction.xyz, 1.0);
}

fn point_ray(light: Light, position: vec3f) -> Ray {
    let offset = light.position_and_range.xyz - position;
    let d = length(offset);
    // Terms that are all zero saturate what the light reaches, and must not make a NaN of the rest.
    let divisor = max(dot(light.attenuation.xyz, vec3f(1.0, d, d * d)), 1e-20);
    return Ray(unit(offset), select(0.0, 1.0 / divisor, d <= light.position_and_range.w));
}

fn spot_ray(light: Light, position: vec3f) -> Ray {
    let ray = point_ray(light, position);
    let rho = -dot(ray.to_light, light.direction.xyz);
    let between = pow((rho - light.cone.y) / (light.cone.x - light.cone.y), light.cone.z);
    let spot = select(select(between, 0.0, rho <= light.cone.y), 1.0, rho > light.cone.x);
    return Ray(ray.to_light, ray.strength * spot);
}

fn highlight(ray: Ray, normal: vec3f, to_eye: vec3f, power: f32) -> f32 {
    let alignment = dot(normal, unit(ray.to_light + to_eye));
    return select(0.0, pow(alignment, power) * ray.strength, alignment > 0.0 && dot(normal, ray.to_light) > 0.0);
}

fn sphere_map(reflection: vec3f) -> vec3f {
    return vec3f(unit(reflection - vec3f(0, 0, 1)).xy * 0.5 + 0.5, 0);
}

// Fog that starts where it ends covers everything (Wine's `fog_test`).
fn linear_fog(depth: f32) -> f32 {
    let fog = constants.fog;
    return select((fog.y - depth) / (fog.y - fog.x), 0.0, fog.x == fog.y);
}

fn exp_fog(depth: f32) -> f32 {
    return exp(-depth * constants.fog.z);
}

fn exp2_fog(depth: f32) -> f32 {
    let thickness = depth * constants.fog.z;
    return exp(-thickness * thickness);
}

fn scaled_point(size: f32, d: f32) -> f32 {
    return constants.viewport_height.x * size * inverseSqrt(max(dot(constants.point.xyz, vec3f(1.0, d, d * d)), 1e-20));
}

// Pixels and a reciprocal w, back in clip space.
fn unproject(position: vec4f) -> vec4f {
    let w = select(1.0 / position.w, 1.0, position.w == 0.0);
    return (vec4f(position.xyz, 0) * constants.unproject[0] + constants.unproject[1]) * w;
}
