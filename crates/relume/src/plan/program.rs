//! A pair of shaders, and what has been learnt of how draws use it.
//!
//! A constant or a texture that keeps breaking batches is promoted: from then on it is part of each draw's record.

use std::ops::Range;
use std::sync::Arc;

use relume_fx::shader::{Dimension, Interpolation, Port, Shader, Stage, TextureKind, Type};
use relume_types::SAMPLERS_PER_STAGE;
use rustc_hash::FxHashMap;

use super::Placement;
use super::shaders::Stages;
use crate::error::unsupported;
use crate::gpu::Gpu;
use crate::resource::Id;
use crate::state::{FILE_ROWS, File};
use crate::variant::MOST_PAGED;
use crate::{Result, Tier};

/// How often something must change within a frame to be promoted, in the vertex stage and in the pixel stage. A
/// promotion costs a pipeline, and a pixel shader that reads a record runs up to a fifth slower.
const CHANGES_TO_PROMOTE: [u32; 2] = [16, 64];
const MOST_RECORD_ROWS: u32 = 256;

pub(crate) struct Constant {
    pub(crate) addresses: Range<u32>,
    pub(crate) per_draw: bool,
    stage: usize,
    changes: u32,
}

/// One of a shader's samplings.
pub(crate) struct Reader {
    /// Its index among the state's slots.
    pub(crate) slot: u8,
    pub(crate) in_pixel_stage: bool,
    pub(crate) model: u32,
    pub(crate) dimension: Dimension,
    pub(crate) kind: TextureKind,
    pub(crate) has_sampler: bool,
    pub(crate) compares: bool,
    pub(crate) multisampled: bool,
    pub(crate) paged: bool,
    pub(crate) pageable: bool,
    last_texture: Id,
    changes: u32,
}

pub(crate) struct Program {
    pub(crate) shaders: [Arc<Shader>; 2],
    pub(crate) geometry: Option<Arc<Shader>>,
    /// Whether its draws need whole primitives, which only the geometry stage has.
    pub(crate) needs_primitives: bool,
    pub(crate) constants: Vec<Constant>,
    pub(crate) readers: Vec<Reader>,
    /// A bit for each slot that it reads.
    pub(crate) slots: u32,
    /// Those of them that several samplings read.
    pub(crate) shared_slots: u32,
    /// Whether either stage is fixed function.
    pub(crate) is_fixed: bool,
    /// Whether it reads the number of a vertex, an instance or a primitive, which merging would change.
    pub(crate) reads_ids: bool,
    pub(crate) writes_point_size: bool,
    pub(crate) has_flat_inputs: bool,
    /// A bit for each `TEXCOORD` that the vertex shader writes, and for each target that the pixel shader does.
    pub(crate) coordinates: u32,
    pub(crate) targets: u32,
    /// Where the constants lie for a draw that stands alone, and for one that may merge.
    placements: [Option<u32>; 2],
    /// The frame in which the changes were counted.
    frame: u64,
}

#[derive(Default)]
pub(crate) struct Programs {
    numbers: FxHashMap<[u64; 3], u32>,
    programs: Vec<Program>,
    pub(crate) placements: Vec<Placement>,
    pub(crate) frame: u64,
}

impl Programs {
    #[inline]
    pub(super) fn find(&mut self, gpu: &Gpu, stages: &Stages) -> Result<u32> {
        let key = [stages.shaders[0].id, stages.shaders[1].id, stages.geometry.map_or(0, |shader| shader.id)];
        if let Some(&number) = self.numbers.get(&key) {
            return Ok(number);
        }
        self.programs.push(Program::new(gpu, stages)?);
        Ok(*self.numbers.entry(key).or_insert(self.programs.len() as u32 - 1))
    }

    /// The number of a program's present placement.
    #[inline]
    pub(crate) fn placement(&mut self, program: u32, merges: bool) -> u32 {
        let program = &mut self.programs[program as usize];
        program.placements[usize::from(merges)].unwrap_or_else(|| {
            self.placements.push(Placement::new(program, merges));
            *program.placements[usize::from(merges)].insert(self.placements.len() as u32 - 1)
        })
    }

    /// Counts a change of a shared constant.
    pub(crate) fn constant_changed(&mut self, program: u32, constant: usize) {
        let program = self.programs[program as usize].in_frame(self.frame);
        let room = MOST_RECORD_ROWS.saturating_sub(program.record_rows());
        let constant = &mut program.constants[constant];
        constant.changes += 1;
        if constant.changes >= CHANGES_TO_PROMOTE[constant.stage] && constant.addresses.len() as u32 <= room {
            (constant.per_draw, program.placements[1]) = (true, None);
        }
    }

    /// Counts the readers whose textures are not those of the program's last draw.
    #[inline]
    pub(crate) fn count_texture_changes(&mut self, program: u32, textures: &[Id]) {
        let program = self.programs[program as usize].in_frame(self.frame);
        for reader in program.readers.iter_mut().filter(|reader| reader.pageable && !reader.paged) {
            let texture = textures[reader.slot as usize];
            reader.changes += u32::from(std::mem::replace(&mut reader.last_texture, texture) != texture);
            if reader.changes >= CHANGES_TO_PROMOTE[1] {
                (reader.paged, program.placements[1]) = (true, None);
            }
        }
    }

    pub(super) fn len(&self) -> usize {
        self.placements.len()
    }
}

impl std::ops::Index<u32> for Programs {
    type Output = Program;

    #[inline]
    fn index(&self, number: u32) -> &Program {
        &self.programs[number as usize]
    }
}

impl Program {
    #[cold]
    fn new(gpu: &Gpu, stages: &Stages) -> Result<Self> {
        let [vertex, pixel] = stages.shaders;
        let has = |ports: &[Port], name| ports.iter().any(|port| port.semantic.name() == name);
        let bits = |ports: &[Port], name| {
            let named = ports.iter().filter(|port| port.semantic.name() == name);
            named.fold(0, |bits, port| bits | 1u32.checked_shl(port.semantic.index()).unwrap_or(0))
        };
        let mut program = Self {
            shaders: [vertex.clone(), pixel.clone()],
            geometry: stages.geometry.cloned(),
            needs_primitives: stages.geometry.is_some()
                || has(&vertex.entry.outputs, "SV_RENDERTARGETARRAYINDEX")
                || has(&pixel.entry.inputs, "SV_PRIMITIVEID")
                    && !gpu.features.contains(wgpu::Features::PRIMITIVE_INDEX),
            constants: Vec::new(),
            readers: Vec::new(),
            slots: 0,
            shared_slots: 0,
            is_fixed: stages.fixed != [false; 2],
            reads_ids: has(&vertex.entry.inputs, "SV_VERTEXID")
                || has(&vertex.entry.inputs, "SV_INSTANCEID")
                || has(&pixel.entry.inputs, "SV_PRIMITIVEID"),
            writes_point_size: has(&vertex.entry.outputs, "PSIZE"),
            has_flat_inputs: pixel.entry.inputs.iter().any(|port| port.interpolation == Interpolation::Flat),
            coordinates: bits(&vertex.entry.outputs, "TEXCOORD"),
            targets: bits(&pixel.entry.outputs, "SV_TARGET"),
            placements: [None; 2],
            frame: 0,
        };
        // A geometry shader shares the vertex stage's registers and slots.
        let geometry = stages.geometry.filter(|shader| shader.entry.stage != Stage::Vertex).map(|shader| (0, shader));
        if let Some((_, shader)) =
            geometry.filter(|(_, shader)| shader.slots.iter().any(|slot| vertex.slots.contains(slot)))
        {
            let names = format!("`{}` and `{}`", vertex.entry.name, shader.entry.name);
            return Err(unsupported!(
                "drawing with {names}, whose textures do not fit in {SAMPLERS_PER_STAGE} slots together,"
            ));
        }
        for (stage, shader) in [Some((0, vertex)), geometry, Some((1, pixel))].into_iter().flatten() {
            let file = if stages.fixed[stage] { File::Fixed } else { [File::Vertex, File::Pixel][stage] };
            program.add_constants(shader, stage, file)?;
            program.add_readers(shader, stage == 1, gpu.tier)?;
        }
        let rows = Placement::new(&program, false).layout.shared_rows;
        if rows > gpu.uniform_rows() {
            let (name, most) = (&vertex.entry.name, gpu.uniform_rows());
            return Err(unsupported!("drawing `{name}` with {rows} registers in all, on an adapter with {most},"));
        }
        Ok(program)
    }

    fn add_constants(&mut self, shader: &Shader, stage: usize, file: File) -> Result<()> {
        for (constant, parameter) in shader.constants.iter().zip(&shader.entry.parameters) {
            let register = constant.storage.register;
            if register.saturating_add(constant.rows) > FILE_ROWS {
                return Err(unsupported!("the constant `{}`, which ends past the last register,", parameter.name));
            }
            // Nearly every program moves its objects with a matrix, so matrices need not prove that they change.
            let moves = match file {
                File::Vertex => matches!(parameter.ty, Type::Matrix { .. }),
                File::Pixel => false,
                File::Fixed => parameter.name == "world0",
            };
            let per_draw = moves && self.record_rows() + constant.rows <= MOST_RECORD_ROWS;
            let addresses = file.address(register)..file.address(register + constant.rows);
            self.constants.push(Constant { addresses, per_draw, stage, changes: 0 });
        }
        Ok(())
    }

    fn add_readers(&mut self, shader: &Shader, in_pixel_stage: bool, tier: Tier) -> Result<()> {
        for (index, (&slot, sampling)) in shader.slots.iter().zip(&shader.entry.samplings).enumerate() {
            if slot >= SAMPLERS_PER_STAGE {
                return Err(unsupported!("the shader `{}`, which reads sampler {slot},", shader.entry.name));
            }
            let slot = (slot + if in_pixel_stage { 0 } else { SAMPLERS_PER_STAGE }) as u8;
            let is_plain = sampling.dimension == Dimension::D2 && sampling.kind == TextureKind::Float;
            let can_page = tier == Tier::Bindless && in_pixel_stage && index < MOST_PAGED;
            self.shared_slots |= self.slots & 1 << slot;
            self.slots |= 1 << slot;
            self.readers.push(Reader {
                slot,
                in_pixel_stage,
                model: shader.model,
                dimension: sampling.dimension,
                kind: sampling.kind,
                has_sampler: sampling.sampler.is_some(),
                compares: sampling.comparison,
                multisampled: sampling.multisampled,
                paged: false,
                pageable: can_page && is_plain && !sampling.multisampled,
                last_texture: Id::NONE,
                changes: 0,
            });
        }
        Ok(())
    }

    fn record_rows(&self) -> u32 {
        self.constants.iter().filter(|constant| constant.per_draw).map(|constant| constant.addresses.len() as u32).sum()
    }

    #[inline]
    fn in_frame(&mut self, frame: u64) -> &mut Self {
        if std::mem::replace(&mut self.frame, frame) != frame {
            self.constants.iter_mut().for_each(|constant| constant.changes = 0);
            self.readers.iter_mut().for_each(|reader| reader.changes = 0);
        }
        self
    }
}
