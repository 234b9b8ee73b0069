// Particles whose place, size and brightness are functions of their age.

struct Params {
    view_projection: mat4x4f,
    eye: vec3f,
    // The middle of the ring.
    ring: vec3f,
    viewport: vec2f,
    size_scale: f32,
    time: f32,
    // For births on the GPU: the seconds between two, and the first one's number in 65536s and in ones.
    interval: f32,
    first_high: i32,
    first_low: i32,
}
@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var flame: texture_2d<f32>;
@group(0) @binding(2) var smooth_clamp: sampler;

const TAU = 6.2831855;
const RISE = vec3f(0.0, 0.9, 0.0);

struct Particle {
    // The start point and the size, in sixteenths.
    @location(0) position: vec4f,
    // The velocity, and the mass less one.
    @location(1) texcoord0: vec4f,
    // The time of its birth, and its life.
    @location(2) texcoord1: vec2f,
}

struct Sprite {
    @builtin(position) clip: vec4f,
    @location(0) color: vec4f,
    // In pixels.
    @location(1) psize: f32,
}

fn sprite_of(particle: Particle) -> Sprite {
    let start = 16.0 * particle.position;
    let mass = 1.0 + particle.texcoord0.w;
    let age = params.time - particle.texcoord1.x;

    let turn = vec2f(cos(0.5 * mass * age), sin(0.5 * mass * age));
    let turned = vec3f(start.x * turn.x - start.y * turn.y, start.x * turn.y + start.y * turn.x, start.z);
    let flight = vec3f(0.0, mass * sin(6.0 * age), 0.0) + particle.texcoord0.xyz * age + 0.5 * RISE * age * age;
    let point = params.ring + turned + flight;

    let size = params.viewport.y * (start.w + 8.0 * age * age) / (1.0 + 8.0 * distance(point, params.eye));
    let brightness = 1.0 - age / particle.texcoord1.y;
    return Sprite(params.view_projection * vec4f(point, 1.0), vec4f(brightness), size * params.size_scale);
}

@vertex
fn fly(particle: Particle) -> Sprite {
    return sprite_of(particle);
}

// With point sprites on, the device supplies the texture coordinates.
@fragment
fn glow(@location(0) color: vec4f, @location(1) texcoord: vec2f) -> @location(0) vec4f {
    return color * textureSample(flame, smooth_clamp, texcoord);
}

// The same fire wholly on the GPU. Two passes stream the living to a buffer, and a third draws that buffer.

var<private> seed: u32;

fn between(low: f32, high: f32) -> f32 {
    let state = seed * 747796405u + 2891336453u;
    let word = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
    seed = (word >> 22u) ^ word;
    return low + (high - low) * (f32(seed >> 8u) / 16777216.0);
}

fn direction_at(angle: f32) -> vec2f {
    return vec2f(cos(angle), sin(angle));
}

fn give_birth(sv_vertexid: u32) -> Particle {
    let low = params.first_low + i32(sv_vertexid);
    let number = vec2i(params.first_high + (low >> 16u), low & 0xFFFF);
    seed = u32((number.x << 16u) | number.y);

    let on_circle = direction_at(between(0.0, TAU)) * between(10.0, 14.0);
    let start = vec4f(on_circle, between(-1.0, 1.0), between(10.0, 15.0));
    let z = between(-1.0, 1.0);
    let motion = vec4f(direction_at(between(0.0, TAU)) * sqrt(1.0 - z * z), z, between(0.0, 1.0));
    let birth = (65536.0 * f32(number.x) + f32(number.y)) * params.interval;
    return Particle(start / 16.0, motion, vec2f(birth, between(2.0, 4.0)));
}

fn pass_on(particle: Particle) -> Particle {
    return particle;
}

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) color: vec4f,
    @location(1) texcoord: vec2f,
}

// The device supplies the bodies.
fn emit_particle(particle: Particle) {}
fn emit_corner(corner: Corner) {}

fn keep_if_alive(particles: array<Particle, 1>) {
    if params.time - particles[0].texcoord1.x < particles[0].texcoord1.y {
        emit_particle(particles[0]);
    }
}

fn expand(particles: array<Particle, 1>) {
    let sprite = sprite_of(particles[0]);
    for (var corner = 0; corner < 4; corner++) {
        let texcoord = vec2f(f32(corner % 2), f32(corner / 2));
        let offset = vec2f(2.0, -2.0) * (texcoord - 0.5) * max(sprite.psize, 1.0) / params.viewport;
        emit_corner(Corner(sprite.clip + vec4f(offset * sprite.clip.w, 0.0, 0.0), sprite.color, texcoord));
    }
}

/*fx
sampler smooth_clamp = sampler_state {
    MinFilter = Linear; MagFilter = Linear; MipFilter = Linear; AddressU = Clamp; AddressV = Clamp;
};

technique PointSprites {
    pass {
        VertexShader = fly;
        PixelShader = glow;
        PointSpriteEnable = true;
        AlphaBlendEnable = true;
        SrcBlend = One;
        DestBlend = One;
        ZWriteEnable = false;
    }
}

GeometryShader keep_living = ConstructGSWithSO(
    CompileShader(gs_4_0, keep_if_alive(PointStream, 1)), "POSITION.xyzw; TEXCOORD0.xyzw; TEXCOORD1.xy");
BlendState add { BlendEnable[0] = true; SrcBlend = ONE; DestBlend = ONE; };
DepthStencilState no_depth { DepthEnable = false; };
DepthStencilState read_depth { DepthWriteMask = ZERO; };

technique10 StreamOutput {
    pass Survive {
        SetVertexShader(CompileShader(vs_4_0, pass_on()));
        SetGeometryShader(keep_living);
        SetPixelShader(NULL);
        SetDepthStencilState(no_depth, 0);
    }
    pass BeBorn {
        SetVertexShader(CompileShader(vs_4_0, give_birth()));
        SetGeometryShader(keep_living);
        SetPixelShader(NULL);
        SetDepthStencilState(no_depth, 0);
    }
    pass Glow {
        SetVertexShader(CompileShader(vs_4_0, pass_on()));
        SetGeometryShader(CompileShader(gs_4_0, expand(TriangleStream, 4)));
        SetPixelShader(CompileShader(ps_4_0, glow()));
        SetBlendState(add, float4(0, 0, 0, 0), 0xFFFFFFFF);
        SetDepthStencilState(read_depth, 0);
    }
}
*/
