//! Where the members of `constants.wgsl` lie in the fixed-function registers, and what they hold.

use bytemuck::Pod;
use glam::{Mat3, Mat4, Vec4, vec4};
use relume_types::{Light, TEXTURE_STAGES};

use crate::state::{ACTIVE_LIGHTS, Dirty, FIXED_ROWS, File, Registers, Row, State, WORLD_ROWS};

/// A member, or a numbered family of them.
#[derive(Clone, Copy)]
struct Member {
    name: &'static str,
    first: u32,
    rows: u32,
    count: u32,
}

const WORLDS: Member = Member { name: "worlds", first: 0, rows: WORLD_ROWS, count: 1 };
const WORLD: Member = Member { name: "world", first: 0, rows: 4, count: WORLD_ROWS / 4 };
const VIEW: Member = WORLD.then("view", 4, 1);
const VIEW_FOR_NORMALS: Member = VIEW.then("view_for_normals", 3, 1);
const PROJECTION: Member = VIEW_FOR_NORMALS.then("projection", 4, 1);
const UNPROJECT: Member = PROJECTION.then("unproject", 2, 1);
const MATERIAL: Member = UNPROJECT.then("material", 5, 1);
const AMBIENT: Member = MATERIAL.then("ambient", 1, 1);
const LIGHT: Member = AMBIENT.then("light", 7, ACTIVE_LIGHTS);
const FOG: Member = LIGHT.then("fog", 1, 1);
const POINT: Member = FOG.then("point", 1, 1);
const VIEWPORT_HEIGHT: Member = POINT.then("viewport_height", 1, 1);
const TWEEN: Member = VIEWPORT_HEIGHT.then("tween", 1, 1);
const TEXTURE_FACTOR: Member = TWEEN.then("texture_factor", 1, 1);
const TEXTURE_MATRIX: Member = TEXTURE_FACTOR.then("texture_matrix", 4, TEXTURE_STAGES);
const STAGE_CONSTANT: Member = TEXTURE_MATRIX.then("stage_constant", 1, TEXTURE_STAGES);
const BUMP: Member = STAGE_CONSTANT.then("bump", 2, TEXTURE_STAGES);
const _: () = assert!(BUMP.end() <= WORLD_ROWS + FIXED_ROWS);

#[rustfmt::skip]
const MEMBERS: [Member; 17] = [
    WORLDS, WORLD, VIEW, VIEW_FOR_NORMALS, PROJECTION, UNPROJECT, MATERIAL, AMBIENT, LIGHT,
    FOG, POINT, VIEWPORT_HEIGHT, TWEEN, TEXTURE_FACTOR, TEXTURE_MATRIX, STAGE_CONSTANT, BUMP,
];

impl Member {
    const fn then(self, name: &'static str, rows: u32, count: usize) -> Self {
        Self { name, first: self.end(), rows, count: count as u32 }
    }

    const fn end(self) -> u32 {
        self.first + self.rows * self.count
    }

    /// Stores the family's `index`-th member, and tells whether it had another value.
    #[inline(always)]
    fn store(self, registers: &mut Registers, index: usize, value: impl Pod) -> bool {
        let rows: &[Row] = bytemuck::cast_slice(std::slice::from_ref(&value));
        debug_assert_eq!(rows.len(), self.rows as usize);
        let address = File::Fixed.address(self.first + self.rows * index as u32);
        let changed = registers.read(address..address + self.rows) != rows;
        if changed {
            registers.write(address, rows);
        }
        changed
    }
}

/// The first register of a member of `Constants`.
pub(super) fn register(name: &str) -> u32 {
    let (family, index) = super::split_index(name);
    let member = MEMBERS.iter().find(|member| member.name == family).expect("every member has registers");
    member.first + member.rows * index
}

/// Brings the registers that `stale` covers up to date.
pub(crate) fn write_constants(state: &mut State, stale: Dirty) {
    if stale.contains(Dirty::MATERIAL) {
        let material = &state.material;
        let power = Vec4::splat(material.power);
        let rows = [material.diffuse, material.ambient, material.specular, material.emissive, power];
        MATERIAL.store(&mut state.registers, 0, rows);
    }
    if stale.contains(Dirty::LIGHTS) {
        for (position, index) in state.enabled_lights.iter().take(ACTIVE_LIGHTS).enumerate() {
            LIGHT.store(&mut state.registers, position, in_camera_space(&state.lights[index], &state.view));
        }
    }
    if stale.contains(Dirty::FIXED_CONSTANTS) {
        write_camera(state);
        write_render_states(state);
        write_stages(state);
    }
}

fn in_camera_space(light: &Light, view: &Mat4) -> [Vec4; 7] {
    let [constant, linear, quadratic] = light.attenuation;
    [
        light.diffuse,
        light.specular,
        light.ambient,
        (*view * light.position.extend(1.0)).with_w(light.range),
        (*view * light.direction.extend(0.0)).truncate().normalize_or_zero().extend(0.0),
        vec4(constant, linear, quadratic, 0.0),
        vec4((light.theta / 2.0).cos(), (light.phi / 2.0).cos(), light.falloff, 0.0),
    ]
}

fn write_camera(State { registers, view, projection, viewport, .. }: &mut State) {
    if VIEW.store(registers, 0, *view) {
        let linear = Mat3::from_mat4(*view);
        let normals = if linear.determinant() == 0.0 { linear } else { linear.inverse().transpose() };
        let columns = [normals.x_axis, normals.y_axis, normals.z_axis];
        VIEW_FOR_NORMALS.store(registers, 0, columns.map(|column| column.extend(0.0)));
    }
    PROJECTION.store(registers, 0, *projection);

    let [width, height] = [viewport.width, viewport.height].map(|size| size.max(1) as f32);
    let scale = vec4(2.0 / width, -2.0 / height, 1.0, 0.0);
    let offset = vec4(-1.0, 1.0, 0.0, 1.0) - scale * vec4(viewport.x as f32, viewport.y as f32, 0.0, 0.0);
    UNPROJECT.store(registers, 0, [scale, offset]);
    VIEWPORT_HEIGHT.store(registers, 0, Vec4::splat(height));
}

fn write_render_states(State { registers, render, .. }: &mut State) {
    AMBIENT.store(registers, 0, Vec4::from(render.ambient));
    FOG.store(registers, 0, vec4(render.fog_start, render.fog_end, render.fog_density, 0.0));
    POINT.store(
        registers,
        0,
        vec4(render.point_scale_a, render.point_scale_b, render.point_scale_c, render.point_size),
    );
    TWEEN.store(registers, 0, Vec4::splat(render.tween_factor));
    TEXTURE_FACTOR.store(registers, 0, Vec4::from(render.texture_factor));
}

fn write_stages(State { registers, stages, texture_matrices, .. }: &mut State) {
    for (index, (stage, matrix)) in stages.iter().zip(texture_matrices).enumerate() {
        TEXTURE_MATRIX.store(registers, index, *matrix);
        STAGE_CONSTANT.store(registers, index, Vec4::from(stage.constant));
        let matrix = vec4(stage.bump_env_mat00, stage.bump_env_mat01, stage.bump_env_mat10, stage.bump_env_mat11);
        BUMP.store(registers, index, [matrix, vec4(stage.bump_env_l_scale, stage.bump_env_l_offset, 0.0, 0.0)]);
    }
}
