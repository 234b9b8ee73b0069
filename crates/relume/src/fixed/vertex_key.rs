//! What decides the code of transform and lighting.

use relume_types::*;

use crate::state::{ACTIVE_LIGHTS, State};

/// What a pixel shader can read from pre-transformed vertices besides colours and texture coordinates
/// (Wine's `pretransformed_varying_test`).
pub(super) const PASSED_USAGES: [DeclUsage; 6] = {
    use DeclUsage::*;
    [BlendWeight, BlendIndices, Normal, Tangent, Binormal, Depth]
};

/// The fixed-function vertex stage, for one declaration.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct VertexKey {
    pub(super) placement: Placement,
    /// Whether vertices have a normal that is read.
    pub(super) normal: bool,
    pub(super) normalize: bool,
    /// Whether they have a diffuse and a specular colour.
    pub(super) colors: [bool; 2],
    pub(super) lighting: Option<Lighting>,
    pub(super) coordinates: [Option<Coordinates>; TEXTURE_STAGES],
    pub(super) fog: Option<VertexFog>,
    /// Whether clip planes need the position in camera space.
    pub(super) clipped: bool,
    pub(super) own_point_size: bool,
    pub(super) scales_points: bool,
    /// Which of [`PASSED_USAGES`] go to the pixel shader as they are.
    pub(super) passed: [bool; PASSED_USAGES.len()],
}

/// How a vertex gets to camera space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Placement {
    Pretransformed,
    /// Through the first world matrix, from between two positions and perhaps two normals.
    Tweened {
        normals: bool,
    },
    /// Through `weights + 1` world matrices: the first ones, or those that indices of this type pick.
    Blended {
        weights: u8,
        indices: Option<DeclType>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Lighting {
    pub(super) lights: [Option<LightType>; ACTIVE_LIGHTS],
    pub(super) diffuse: MaterialSource,
    pub(super) ambient: MaterialSource,
    pub(super) emissive: MaterialSource,
    /// None without highlights.
    pub(super) specular: Option<MaterialSource>,
    pub(super) local_viewer: bool,
}

/// A stage's texture coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Coordinates {
    pub(super) generate: TexGen,
    /// The vertex's set that they come from, if they are not generated and it has that set.
    pub(super) set: Option<u8>,
    /// How many components the source has.
    pub(super) given: u8,
    pub(super) transformed: bool,
    /// How many go on to the pixel stage.
    pub(super) kept: u8,
    pub(super) projected: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum VertexFog {
    SpecularAlpha,
    ByDepth(FogMode),
    ByRange(FogMode),
}

/// What a declaration holds, gathered in one walk.
#[derive(Default)]
struct Elements([[Option<DeclType>; TEXTURE_STAGES]; DeclUsage::ALL.len()]);

impl Elements {
    fn new(declaration: &VertexDeclaration) -> Self {
        let mut elements = Self::default();
        for VertexElement { semantic, decl_type, .. } in declaration.elements() {
            let index = semantic.index() as usize;
            if let Some(slot) = semantic.usage().and_then(|usage| elements.0[usage as usize].get_mut(index)) {
                *slot = Some(*decl_type);
            }
        }
        elements
    }

    fn get(&self, usage: DeclUsage, index: usize) -> Option<DeclType> {
        *self.0[usage as usize].get(index)?
    }

    fn has(&self, usage: DeclUsage, index: usize) -> bool {
        self.get(usage, index).is_some()
    }
}

impl VertexKey {
    pub(crate) fn new(state: &State, declaration: &VertexDeclaration, fixed_pixel_stage: bool) -> Self {
        let (render, elements) = (&state.render, Elements::new(declaration));
        let placement = Placement::new(render, &elements);
        let in_pixels = placement == Placement::Pretransformed;
        let colors = [0, 1].map(|index| elements.has(DeclUsage::Color, index));
        let lighting = (render.lighting && !in_pixels).then(|| Lighting::new(state, colors));

        let enabled = state.stages.iter().take_while(|stage| stage.color_op != TextureOp::Disable).count();
        let coordinates: [_; TEXTURE_STAGES] = std::array::from_fn(|stage| {
            let is_read = !fixed_pixel_stage || (stage < enabled && !state.textures[stage].is_none());
            is_read.then(|| Coordinates::new(&state.stages[stage], &elements, in_pixels)).flatten()
        });

        let generates_from_normal =
            |each: &Coordinates| !matches!(each.generate, TexGen::PassThru | TexGen::CameraSpacePosition);
        let normal = elements.has(DeclUsage::Normal, 0)
            && (lighting.is_some_and(|lighting| lighting.lights[0].is_some())
                || coordinates.iter().flatten().any(generates_from_normal));
        Self {
            placement,
            normal,
            normalize: normal && render.normalize_normals,
            colors,
            lighting,
            coordinates,
            fog: VertexFog::new(render, in_pixels),
            clipped: render.clip_plane_enable != 0,
            own_point_size: elements.has(DeclUsage::PointSize, 0),
            scales_points: render.point_scale_enable && !in_pixels,
            passed: PASSED_USAGES.map(|usage| in_pixels && !fixed_pixel_stage && elements.has(usage, 0)),
        }
    }
}

impl Placement {
    fn new(render: &RenderStates, elements: &Elements) -> Self {
        let indices = elements.get(DeclUsage::BlendIndices, 0).filter(|_| render.indexed_vertex_blend_enable);
        match render.vertex_blend {
            _ if elements.has(DeclUsage::PositionT, 0) => Self::Pretransformed,
            VertexBlend::Tweening if elements.has(DeclUsage::Position, 1) => {
                Self::Tweened { normals: elements.has(DeclUsage::Normal, 1) }
            }
            VertexBlend::Disable | VertexBlend::Tweening => Self::Blended { weights: 0, indices: None },
            VertexBlend::ZeroWeights => Self::Blended { weights: 0, indices },
            VertexBlend::OneWeight => Self::Blended { weights: 1, indices },
            VertexBlend::TwoWeights => Self::Blended { weights: 2, indices },
            VertexBlend::ThreeWeights => Self::Blended { weights: 3, indices },
        }
    }
}

impl Lighting {
    fn new(state: &State, colors: [bool; 2]) -> Self {
        let render = &state.render;
        let source = |source| match source {
            MaterialSource::Color1 if render.color_vertex && colors[0] => source,
            MaterialSource::Color2 if render.color_vertex && colors[1] => source,
            _ => MaterialSource::Material,
        };
        let mut lights = state.active_lights().map(|light| light.light_type);
        Self {
            lights: std::array::from_fn(|_| lights.next()),
            diffuse: source(render.diffuse_material_source),
            ambient: source(render.ambient_material_source),
            emissive: source(render.emissive_material_source),
            specular: render.specular_enable.then(|| source(render.specular_material_source)),
            local_viewer: render.specular_enable && render.local_viewer,
        }
    }
}

impl Coordinates {
    /// None if they would be zeros.
    fn new(stage: &TextureStageStates, elements: &Elements, in_pixels: bool) -> Option<Self> {
        let (TexCoordIndex { set, generate }, flags) = (stage.tex_coord_index, stage.texture_transform_flags);
        let generate = if in_pixels { TexGen::PassThru } else { generate };
        let element = elements.get(DeclUsage::TexCoord, set.into()).filter(|_| generate == TexGen::PassThru);
        // `COUNT1` leaves the matrix out (Wine's `test_texture_transform_flags`).
        let counted = flags.count >= 2;
        let transformed = counted && !in_pixels;
        let given = match element {
            Some(element) => element.components() as u8,
            None if generate != TexGen::PassThru || transformed => 3,
            None => return None,
        };
        Some(Self {
            generate,
            set: element.map(|_| set as u8),
            given,
            transformed,
            kept: if transformed || (counted && flags.projected) { flags.count.min(4) } else { given },
            // Generated coordinates that no matrix applies to have a w of 1.
            projected: flags.projected && (transformed || element.is_some()),
        })
    }
}

impl VertexFog {
    fn new(render: &RenderStates, in_pixels: bool) -> Option<Self> {
        (render.fog_enable && render.fog_table_mode == FogMode::None).then_some(match render.fog_vertex_mode {
            mode if in_pixels || mode == FogMode::None => Self::SpecularAlpha,
            mode if render.range_fog_enable => Self::ByRange(mode),
            mode => Self::ByDepth(mode),
        })
    }
}
