// What the fixed-function stages read. `constants.rs` places and fills it.

// In camera space.
struct Light {
    diffuse: vec4f,
    specular: vec4f,
    ambient: vec4f,
    position_and_range: vec4f,
    direction: vec4f,
    attenuation: vec4f,
    // The cosines of half of theta and of half of phi, then the falloff.
    cone: vec4f,
}

struct Material { diffuse: vec4f, ambient: vec4f, specular: vec4f, emissive: vec4f, power: f32 }

struct Bump { matrix: vec4f, luminance_scale_and_offset: vec2f }

// What changes separately is a member of its own, since a draw's record holds each member that changes.
struct Constants {
    world0: mat4x4f, world1: mat4x4f, world2: mat4x4f, world3: mat4x4f,
    // The same registers, for indexed blending.
    worlds: array<mat4x4f, 256>,
    view: mat4x4f,
    view_for_normals: mat3x3f,
    projection: mat4x4f,
    // A scale and an offset from pixels to clip space.
    unproject: mat2x4f,
    material: Material,
    ambient: vec4f,
    light0: Light, light1: Light, light2: Light, light3: Light,
    light4: Light, light5: Light, light6: Light, light7: Light,
    // Start, end and density.
    fog: vec4f,
    // The three terms of the attenuation, then the size.
    point: vec4f,
    viewport_height: vec4f,
    tween: vec4f,
    texture_factor: vec4f,
    texture_matrix0: mat4x4f, texture_matrix1: mat4x4f, texture_matrix2: mat4x4f, texture_matrix3: mat4x4f,
    texture_matrix4: mat4x4f, texture_matrix5: mat4x4f, texture_matrix6: mat4x4f, texture_matrix7: mat4x4f,
    stage_constant0: vec4f, stage_constant1: vec4f, stage_constant2: vec4f, stage_constant3: vec4f,
    stage_constant4: vec4f, stage_constant5: vec4f, stage_constant6: vec4f, stage_constant7: vec4f,
    bump0: Bump, bump1: Bump, bump2: Bump, bump3: Bump,
    bump4: Bump, bump5: Bump, bump6: Bump, bump7: Bump,
}

@group(0) @binding(0) var<uniform> constants: Constants;
