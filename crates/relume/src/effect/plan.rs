//! What a pass sets, in the device's own terms, and the way from each parameter to the steps that it feeds.

use std::ops::Range;
use std::sync::Arc;

use glam::{Vec3, Vec4};
use relume_fx::effect::{Description, LightField, MaterialField, Resolved, Row, ShaderKind, State, Upload};
use relume_types::{Light, Material, Sampler};

use super::Definition;
use super::values::{Values, dirty_bit};
use crate::device::SaveScope;
use crate::resource::Id;
use crate::state::{Change, File, Regions, ShaderStage, StateKey, VertexFormat, slot_of};
use crate::{Device, Result};

pub(super) struct Plan {
    /// The dirty bits that have a route.
    pub routed: u64,
    routes: [Route; 64],
    /// Whether the rest holds for the parameters' present values.
    pub is_ready: bool,
    steps: Vec<Step>,
    /// The states that it changes, but for registers.
    keys: Vec<StateKey>,
    /// The addresses of the registers that it writes.
    registers: Vec<Range<u32>>,
    pub resolved: Resolved,
    pub marker: Arc<str>,
    technique: usize,
    pass: usize,
    scratch: Vec<Row>,
}

/// What a commit does when a parameter has changed.
#[derive(Clone, Copy)]
enum Route {
    /// Four rows, which is by far the commonest.
    Matrix(Rows),
    Rows(Rows),
    Texture(TextureSlot),
    /// The steps that [`Resolved::triggers`] gives it.
    Steps,
}

enum Step {
    Change(Change),
    Rows(Rows),
    Texture(TextureSlot),
    Gathered(Regions, u32, Upload),
    Light(u32, LightField, Vec4),
    Material(MaterialField, Vec4),
}

/// Rows of the values that go to registers as they are.
#[derive(Clone, Copy)]
struct Rows {
    regions: Regions,
    address: u32,
    first: u32,
    count: u32,
}

#[derive(Clone, Copy)]
struct TextureSlot {
    slot: u8,
    object: u32,
}

/// Passes set lights and the material a field at a time, and a device takes them whole. As in D3DX, the other
/// fields are those that the effect set before, not the device's.
#[derive(Default)]
pub(super) struct Lighting {
    lights: Vec<(u32, Light)>,
    material: Material,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            routed: 0,
            routes: [Route::Steps; 64],
            is_ready: false,
            steps: Vec::new(),
            keys: Vec::new(),
            registers: Vec::new(),
            resolved: Resolved::default(),
            marker: "".into(),
            technique: 0,
            pass: 0,
            scratch: Vec::new(),
        }
    }
}

impl Plan {
    pub fn new(description: &Description, technique: usize, pass: usize) -> Self {
        let marker = format!("{} {} pass {pass}", description.name(), description.techniques()[technique].name);
        Self { marker: marker.into(), technique, pass, ..Self::default() }
    }

    /// Works the plan out for the present values. If that fails, it is left empty.
    pub fn build(&mut self, definition: &Definition, values: &Values, device: &mut Device) -> Result<()> {
        (self.routed, self.is_ready) = (0, false);
        self.steps.clear();
        self.keys.clear();
        self.registers.clear();
        let pass = &definition.description.techniques()[self.technique].passes[self.pass];
        definition.description.resolve(pass, &values.rows, &mut self.resolved)?;
        for state in &self.resolved.states {
            let step = Step::new(state, definition, device)?;
            match step.effect() {
                Ok(key) if self.keys.contains(&key) => {}
                Ok(key) => self.keys.push(key),
                Err(addresses) => self.registers.push(addresses),
            }
            self.steps.push(step);
        }
        for &(parameter, step) in &self.resolved.triggers {
            let bit = dirty_bit(parameter);
            self.routes[bit.trailing_zeros() as usize] = match self.steps[step as usize] {
                Step::Rows(rows) if self.routed & bit == 0 && rows.count == 4 => Route::Matrix(rows),
                Step::Rows(rows) if self.routed & bit == 0 => Route::Rows(rows),
                Step::Texture(texture) if self.routed & bit == 0 => Route::Texture(texture),
                _ => Route::Steps,
            };
            self.routed |= bit;
        }
        self.is_ready = true;
        Ok(())
    }

    /// Keeps all that the pass would change.
    #[inline]
    pub fn save(&self, scope: SaveScope, device: &mut Device) {
        self.keys.iter().for_each(|&key| device.save_state(scope, key));
        // Without a shader bound, only registers that the program set itself can be read again.
        if device.constants_in_use || device.state.shaders.iter().any(|shader| !shader.is_none()) {
            self.registers
                .iter()
                .cloned()
                .flatten()
                .for_each(|address| device.save_state(scope, StateKey::Constant(address)));
        }
    }

    /// As [`Self::save`], for a scope that may hold some of it already.
    pub fn save_unsaved(&self, scope: SaveScope, device: &mut Device) {
        let registers = if device.constants_in_use { &self.registers[..] } else { &[] };
        for key in self.keys.iter().copied().chain(registers.iter().cloned().flatten().map(StateKey::Constant)) {
            if !device.has_saved(scope, key) {
                device.save_state(scope, key);
            }
        }
    }

    #[inline]
    pub fn run(&mut self, values: &mut Values, lighting: &mut Lighting, device: &mut Device) {
        self.steps.iter().for_each(|step| step.run(values, lighting, &mut self.scratch, device));
    }

    /// Sends on the parameter whose dirty bit has this number.
    #[inline(always)]
    pub fn follow(&mut self, bit: u32, values: &mut Values, lighting: &mut Lighting, device: &mut Device) {
        match self.routes[bit as usize % 64] {
            Route::Matrix(rows) => Rows { count: 4, ..rows }.copy(values, device),
            Route::Rows(rows) => rows.copy(values, device),
            Route::Texture(texture) => texture.bind(values, device),
            Route::Steps => self.run_triggered(|parameter, _| parameter == bit, values, lighting, device),
        }
    }

    /// Runs the steps that depend on the parameters that `is_wanted` picks.
    #[inline(never)]
    pub fn run_triggered(
        &mut self,
        is_wanted: impl Fn(u32, &Values) -> bool,
        values: &mut Values,
        lighting: &mut Lighting,
        device: &mut Device,
    ) {
        for &(parameter, step) in &self.resolved.triggers {
            if is_wanted(parameter, values) {
                self.steps[step as usize].run(values, lighting, &mut self.scratch, device);
            }
        }
    }
}

impl Step {
    fn new(state: &State, definition: &Definition, device: &mut Device) -> Result<Self> {
        let slot = |sampler: Sampler| slot_of(sampler).expect("a resolved state's indices are in range");
        Ok(Self::Change(match *state {
            State::Render(state) => Change::Render(state),
            State::Stage(stage, state) => Change::Stage(stage, state),
            State::Sampler(sampler, state) => Change::Sampler(slot(sampler), state),
            State::Transform(transform, matrix) => Change::Transform(transform, matrix),
            State::LightEnable(index, enable) => Change::LightEnable(index, enable),
            State::Fvf(fvf) => {
                Change::VertexFormat(Some(VertexFormat { declaration: fvf.declaration()?, fvf: Some(fvf) }))
            }
            State::Shader(kind, object) => {
                let shader = definition.shaders[object.index()].as_ref();
                Change::Shader(
                    stage(kind),
                    shader.map_or(Ok(Id::NONE), |shader| device.resources.shaders.id_of(shader))?,
                )
            }
            State::Constant(kind, register, row) => {
                device.constants_in_use = true;
                Change::Constant(address(kind, register), row)
            }
            State::Texture(sampler, object) => {
                return Ok(Self::Texture(TextureSlot { slot: slot(sampler), object: object.index() as u32 }));
            }
            State::Upload(kind, ref upload) => return Ok(Self::upload(kind, upload)),
            State::Light(index, field, value) => return Ok(Self::Light(index, field, value)),
            State::Material(field, value) => return Ok(Self::Material(field, value)),
        }))
    }

    fn upload(kind: ShaderKind, upload: &Upload) -> Self {
        let (address, count) = (address(kind, upload.register), upload.registers().len() as u32);
        let regions = Regions::of(address..address + count);
        match upload.direct_rows() {
            Some(rows) => Self::Rows(Rows { regions, address, first: rows.start, count }),
            None => Self::Gathered(regions, address, upload.clone()),
        }
    }

    /// The state that it changes, or else the registers.
    fn effect(&self) -> Result<StateKey, Range<u32>> {
        match *self {
            Self::Change(ref change) => Ok(change.key()),
            Self::Texture(texture) => Ok(StateKey::Texture(texture.slot)),
            Self::Light(index, ..) => Ok(StateKey::Light(index)),
            Self::Material(..) => Ok(StateKey::Material),
            Self::Rows(rows) => Err(rows.address..rows.address + rows.count),
            Self::Gathered(_, address, ref upload) => Err(address..address + upload.registers().len() as u32),
        }
    }

    #[inline(always)]
    fn run(&self, values: &mut Values, lighting: &mut Lighting, scratch: &mut Vec<Row>, device: &mut Device) {
        match *self {
            Self::Change(ref change) => device.apply(change),
            Self::Rows(rows) => rows.copy(values, device),
            Self::Texture(texture) => texture.bind(values, device),
            Self::Gathered(regions, address, ref upload) => {
                device.state.registers.write_in(regions, address, upload.rows(&values.rows, scratch));
            }
            Self::Light(index, field, value) => lighting.set_light(index, field, value, device),
            Self::Material(field, value) => lighting.set_material(field, value, device),
        }
    }
}

impl Rows {
    #[inline(always)]
    fn copy(self, values: &Values, device: &mut Device) {
        let rows = &values.rows[self.first as usize..self.first as usize + self.count as usize];
        device.state.registers.write_in(self.regions, self.address, rows);
    }
}

impl TextureSlot {
    #[inline(always)]
    fn bind(self, values: &mut Values, device: &mut Device) {
        match values.textures.id(self.object as usize, device) {
            Ok(id) => device.change(move || Change::Texture(self.slot, id)),
            Err(error) => device.defer(error),
        }
    }
}

impl Lighting {
    #[inline(never)]
    fn set_light(&mut self, index: u32, field: LightField, value: Vec4, device: &mut Device) {
        let at = self.lights.iter().position(|&(known, _)| known == index).unwrap_or_else(|| {
            self.lights.push((index, Light { diffuse: Vec4::ZERO, direction: Vec3::ZERO, ..Light::default() }));
            self.lights.len() - 1
        });
        field.set(&mut self.lights[at].1, value);
        device.apply(&Change::Light(index, self.lights[at].1));
    }

    #[inline(never)]
    fn set_material(&mut self, field: MaterialField, value: Vec4, device: &mut Device) {
        field.set(&mut self.material, value);
        device.apply(&Change::Material(self.material));
    }
}

fn stage(kind: ShaderKind) -> ShaderStage {
    match kind {
        ShaderKind::Vertex => ShaderStage::Vertex,
        ShaderKind::Pixel => ShaderStage::Pixel,
        ShaderKind::Geometry => ShaderStage::Geometry,
    }
}

/// Where a stage's register lies in the device's memory.
pub(super) fn address(kind: ShaderKind, register: u32) -> u32 {
    if kind == ShaderKind::Pixel { File::Pixel.address(register) } else { File::Vertex.address(register) }
}
