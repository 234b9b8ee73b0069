// The device's own draws: clears of a part of a target, and stretches.

struct Corner { @location(0) position: vec2f, @location(1) texcoord: vec2f }
struct Varyings { @builtin(position) clip: vec4f, @location(0) texcoord: vec2f }

@vertex fn place(corner: Corner) -> Varyings {
    return Varyings(vec4f(corner.position, 0, 1), corner.texcoord);
}

@group(0) @binding(0) var<uniform> color: vec4f;

struct Targets {
    @location(0) target0: vec4f, @location(1) target1: vec4f, @location(2) target2: vec4f, @location(3) target3: vec4f,
    @location(4) target4: vec4f, @location(5) target5: vec4f, @location(6) target6: vec4f, @location(7) target7: vec4f,
}

@fragment fn fill() -> Targets {
    return Targets(color, color, color, color, color, color, color, color);
}

@group(1) @binding(0) var source: texture_2d<f32>;
@group(1) @binding(1) var source_sampler: sampler;

@fragment fn stretch(varyings: Varyings) -> @location(0) vec4f {
    return textureSampleLevel(source, source_sampler, varyings.texcoord, 0);
}
