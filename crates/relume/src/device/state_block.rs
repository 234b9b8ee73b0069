//! State blocks: sets of states that are put on the device with one call.

use indexmap::IndexMap;
use relume_types::*;
use rustc_hash::FxBuildHasher;

use crate::error::invalid;
use crate::resource::Holder;
use crate::state::{CLIP_PLANES, Change, FILE_ROWS, File, Row, SLOTS, ShaderStage, StateKey, WORLD_ROWS};
use crate::{Device, Error, Factory, Result};

/// The states that a new block holds, as in Microsoft's "State Blocks Save and Restore State (Direct3D 9)".
#[doc(alias = "D3DSTATEBLOCKTYPE")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StateBlockType {
    /// Everything but the targets.
    All,
    /// The pixel shader with its constants, and the render, sampler and stage states that follow the rasteriser.
    Pixel,
    /// The vertex shader with its constants, the declaration, the lights, and the states that precede the rasteriser.
    Vertex,
}

/// States with their values. It keeps its resources alive, but a reset takes those in the default pool from it.
#[doc(alias = "IDirect3DStateBlock9")]
#[derive(Clone, Debug)]
pub struct StateBlock {
    changes: Vec<Change>,
    /// Whole files of registers, each with its address.
    registers: Vec<(u32, Vec<Row>)>,
    factory: Factory,
    _resources: Holder,
}

#[derive(Default)]
pub(super) struct Recording(IndexMap<StateKey, Change, FxBuildHasher>);

impl Recording {
    #[cold]
    #[inline(never)]
    pub(super) fn add(&mut self, change: Change) {
        self.0.insert(change.key(), change);
    }

    pub(super) fn changes(&self) -> impl Iterator<Item = &Change> {
        self.0.values()
    }
}

impl Device {
    /// A block with the present values of a set of states.
    #[doc(alias = "CreateStateBlock")]
    pub fn create_state_block(&self, block_type: StateBlockType) -> StateBlock {
        let files = [
            (File::Vertex, FILE_ROWS, block_type != StateBlockType::Pixel),
            (File::Pixel, FILE_ROWS, block_type != StateBlockType::Vertex),
            (File::Fixed, WORLD_ROWS, block_type == StateBlockType::All),
        ];
        let copy = |(file, rows, _): (File, u32, bool)| {
            (file.address(0), self.state.registers.read(file.address(0)..file.address(rows)).to_vec())
        };
        let changes = self.all_keys().filter(|&key| block_type.includes(key)).map(|key| self.state.get(key)).collect();
        self.block(changes, files.into_iter().filter(|file| file.2).map(copy).collect())
    }

    /// From now on, setters write to a new block and leave the device as it is.
    ///
    /// # Errors
    /// If a block is being recorded already.
    #[doc(alias = "BeginStateBlock")]
    pub fn begin_state_block(&mut self) -> Result<()> {
        if self.recording.is_some() {
            return Err(invalid!("a state block is being recorded already; call `end_state_block` first"));
        }
        self.recording = Some(Box::default());
        Ok(())
    }

    /// The block of all that was set since [`Self::begin_state_block`].
    ///
    /// # Errors
    /// If no block is being recorded.
    #[doc(alias = "EndStateBlock")]
    pub fn end_state_block(&mut self) -> Result<StateBlock> {
        let recording = self.recording.take().ok_or_else(|| invalid!("no state block is being recorded"))?;
        Ok(self.block(recording.0.into_values().collect(), Vec::new()))
    }

    /// Gives a block's states their present values.
    #[doc(alias = "Capture")]
    pub fn capture_state_block(&mut self, block: &mut StateBlock) {
        if self.owns(block) {
            block.changes.iter_mut().for_each(|change| *change = self.state.get(change.key()));
            for (address, rows) in &mut block.registers {
                let addresses = *address..*address + rows.len() as u32;
                rows.copy_from_slice(self.state.registers.read(addresses));
            }
            *block = self.block(std::mem::take(&mut block.changes), std::mem::take(&mut block.registers));
        }
    }

    /// Sets a block's states.
    #[doc(alias = "Apply")]
    pub fn apply_state_block(&mut self, block: &StateBlock) {
        if !self.owns(block) {
            return;
        }
        for change in &block.changes {
            let is_gone = !change.resource().is_none() && !self.resources.contains(change.resource());
            if is_gone { self.apply(&change.unbound()) } else { self.apply(change) }
        }
        block.registers.iter().for_each(|(address, rows)| self.write_registers(*address, rows));
    }

    fn owns(&mut self, block: &StateBlock) -> bool {
        let owns = block.factory == *self.factory();
        if !owns {
            self.defer(Error::WrongDevice { resource: "the state block".to_owned() });
        }
        owns
    }

    fn block(&self, changes: Vec<Change>, registers: Vec<(u32, Vec<Row>)>) -> StateBlock {
        let _resources = Holder::new(self.factory(), changes.iter().map(Change::resource));
        StateBlock { changes, registers, factory: self.factory().clone(), _resources }
    }

    /// Every state but the registers, which hold the world matrices too.
    fn all_keys(&self) -> impl Iterator<Item = StateKey> {
        use StateKey as Key;
        let samplers = |slot| {
            SamplerStateType::ALL.iter().map(move |&state| Key::Sampler(slot, state)).chain([Key::Texture(slot)])
        };
        let stages = |stage| {
            let states = TextureStageStateType::ALL.iter().map(move |&state| Key::Stage(stage, state));
            states.chain([Key::Transform(Transform::Texture(stage))])
        };
        (RenderStateType::ALL.iter().map(|&state| Key::Render(state)))
            .chain((0..SLOTS as u8).flat_map(samplers))
            .chain((0..TEXTURE_STAGES as u8).flat_map(stages))
            .chain((0..MAX_STREAMS as u8).flat_map(|stream| [Key::Stream(stream), Key::Frequency(stream)]))
            .chain((0..CLIP_PLANES as u8).map(Key::ClipPlane))
            .chain(self.state.lights.keys().flat_map(|&index| [Key::Light(index), Key::LightEnable(index)]))
            .chain([ShaderStage::Vertex, ShaderStage::Pixel, ShaderStage::Geometry].map(Key::Shader))
            .chain([Transform::View, Transform::Projection].map(Key::Transform))
            .chain([Key::Material, Key::Viewport, Key::Scissor, Key::VertexFormat, Key::Indices])
    }
}

impl StateBlockType {
    fn includes(self, key: StateKey) -> bool {
        use {RenderStateType::*, StateKey as Key};
        const VERTEX: [bool; 2] = [true, false];
        const PIXEL: [bool; 2] = [false, true];
        let [vertex, pixel] = match key {
            Key::Render(ShadeMode | FogStart | FogEnd | FogDensity) => [true; 2],
            Key::Stage(_, TextureStageStateType::TexCoordIndex | TextureStageStateType::TextureTransformFlags) => {
                [true; 2]
            }
            Key::Render(CullMode | Clipping | ClipPlaneEnable | MultisampleAntialias | MultisampleMask) => VERTEX,
            Key::Render(FogEnable | FogColor | FogTableMode | FogVertexMode | RangeFogEnable) => VERTEX,
            Key::Render(Lighting | Ambient | ColorVertex | LocalViewer | NormalizeNormals | SpecularEnable) => VERTEX,
            Key::Render(
                DiffuseMaterialSource | SpecularMaterialSource | AmbientMaterialSource | EmissiveMaterialSource,
            ) => VERTEX,
            Key::Render(VertexBlend | IndexedVertexBlendEnable | TweenFactor) => VERTEX,
            Key::Render(PointSize | PointSizeMin | PointSizeMax | PointSpriteEnable) => VERTEX,
            Key::Render(PointScaleEnable | PointScaleA | PointScaleB | PointScaleC) => VERTEX,
            Key::Render(
                PatchEdgeStyle | PositionDegree | NormalDegree | MinTessellationLevel | MaxTessellationLevel,
            ) => VERTEX,
            Key::Render(EnableAdaptiveTessellation | AdaptiveTessX | AdaptiveTessY | AdaptiveTessZ | AdaptiveTessW) => {
                VERTEX
            }
            Key::Sampler(_, SamplerStateType::DmapOffset) | Key::Shader(ShaderStage::Vertex) => VERTEX,
            Key::Light(_) | Key::LightEnable(_) | Key::VertexFormat | Key::Frequency(_) => VERTEX,
            Key::Render(_) | Key::Sampler(..) | Key::Stage(..) | Key::Shader(ShaderStage::Pixel) => PIXEL,
            _ => [false; 2],
        };
        match self {
            Self::All => true,
            Self::Vertex => vertex,
            Self::Pixel => pixel,
        }
    }
}
