//! The table of render states. Numbers from 1000 on are for what Direct3D 10 added.

use super::render_values::*;
use crate::Color;

state_table! {
    /// A render state with a value.
    RenderState,
    /// The name of a render state.
    #[doc(alias = "D3DRENDERSTATETYPE")]
    RenderStateType "D3DRS_",
    /// The values of all render states.
    RenderStates {
        /// Tests and writes depth. A device without a depth buffer starts with it off.
        ZEnable z_enable: bool = true, 7 "ZENABLE" ["USEW" = 2];
        /// What of a triangle is drawn.
        FillMode fill_mode: Fill = Fill::Solid, 8 "FILLMODE";
        /// How colours vary across a primitive.
        ShadeMode shade_mode: Shade = Shade::Gouraud, 9 "SHADEMODE";
        /// Stores the depth of fragments that pass.
        ZWriteEnable z_write_enable: bool = true, 14 "ZWRITEENABLE";
        /// Drops fragments whose alpha fails the alpha test.
        AlphaTestEnable alpha_test_enable: bool = false, 15 "ALPHATESTENABLE";
        /// Draws a line's last pixel. No effect on modern GPUs.
        LastPixel last_pixel: bool = true, 16 "LASTPIXEL";
        /// The weight of the fragment's colour.
        SrcBlend src_blend: Blend = Blend::One, 19 "SRCBLEND";
        /// The weight of the target's colour.
        DestBlend dest_blend: Blend = Blend::Zero, 20 "DESTBLEND";
        /// The winding that is dropped.
        CullMode cull_mode: Cull = Cull::CounterClockwise, 22 "CULLMODE";
        /// The depth test.
        ZFunc z_func: Compare = Compare::LessEqual, 23 "ZFUNC";
        /// What the alpha test compares with. Only the low eight bits count.
        AlphaRef alpha_ref: u32 = 0, 24 "ALPHAREF";
        /// The alpha test.
        AlphaFunc alpha_func: Compare = Compare::Always, 25 "ALPHAFUNC";
        /// Dithers. No effect on modern GPUs.
        DitherEnable dither_enable: bool = false, 26 "DITHERENABLE";
        /// Blends fragments with the target.
        AlphaBlendEnable alpha_blend_enable: bool = false, 27 "ALPHABLENDENABLE";
        /// Mixes fragments with the fog's colour.
        FogEnable fog_enable: bool = false, 28 "FOGENABLE";
        /// Computes highlights, and adds them after the texture stages.
        SpecularEnable specular_enable: bool = false, 29 "SPECULARENABLE";
        /// The fog's colour.
        FogColor fog_color: Color = Color::TRANSPARENT, 34 "FOGCOLOR";
        /// Fog computed for each pixel, which takes precedence.
        FogTableMode fog_table_mode: FogMode = FogMode::None, 35 "FOGTABLEMODE";
        /// Where linear fog begins.
        FogStart fog_start: f32 = 0.0, 36 "FOGSTART";
        /// Where linear fog is complete.
        FogEnd fog_end: f32 = 1.0, 37 "FOGEND";
        /// The density of exponential fog.
        FogDensity fog_density: f32 = 1.0, 38 "FOGDENSITY";
        /// Measures vertex fog from the eye, not along its axis.
        RangeFogEnable range_fog_enable: bool = false, 48 "RANGEFOGENABLE";
        /// Tests and writes stencil.
        StencilEnable stencil_enable: bool = false, 52 "STENCILENABLE";
        /// Applies where the stencil test fails.
        StencilFail stencil_fail: StencilOp = StencilOp::Keep, 53 "STENCILFAIL";
        /// Applies where the stencil test passes and the depth test fails.
        StencilZFail stencil_z_fail: StencilOp = StencilOp::Keep, 54 "STENCILZFAIL";
        /// Applies where both tests pass.
        StencilPass stencil_pass: StencilOp = StencilOp::Keep, 55 "STENCILPASS";
        /// The stencil test, with the reference on the left.
        StencilFunc stencil_func: Compare = Compare::Always, 56 "STENCILFUNC";
        /// The stencil reference.
        StencilRef stencil_ref: u32 = 0, 57 "STENCILREF";
        /// The bits that the stencil test compares.
        StencilMask stencil_mask: u32 = u32::MAX, 58 "STENCILMASK";
        /// The stencil bits that draws may change.
        StencilWriteMask stencil_write_mask: u32 = u32::MAX, 59 "STENCILWRITEMASK";
        /// The colour that texture stages read as `TFACTOR`.
        TextureFactor texture_factor: Color = Color::WHITE, 60 "TEXTUREFACTOR";
        /// Cylindrical wrapping of texture coordinate 0.
        Wrap0 wrap0: Wrap = Wrap::empty(), 128 "WRAP0";
        /// Cylindrical wrapping of texture coordinate 1.
        Wrap1 wrap1: Wrap = Wrap::empty(), 129 "WRAP1";
        /// Cylindrical wrapping of texture coordinate 2.
        Wrap2 wrap2: Wrap = Wrap::empty(), 130 "WRAP2";
        /// Cylindrical wrapping of texture coordinate 3.
        Wrap3 wrap3: Wrap = Wrap::empty(), 131 "WRAP3";
        /// Cylindrical wrapping of texture coordinate 4.
        Wrap4 wrap4: Wrap = Wrap::empty(), 132 "WRAP4";
        /// Cylindrical wrapping of texture coordinate 5.
        Wrap5 wrap5: Wrap = Wrap::empty(), 133 "WRAP5";
        /// Cylindrical wrapping of texture coordinate 6.
        Wrap6 wrap6: Wrap = Wrap::empty(), 134 "WRAP6";
        /// Cylindrical wrapping of texture coordinate 7.
        Wrap7 wrap7: Wrap = Wrap::empty(), 135 "WRAP7";
        /// Cylindrical wrapping of texture coordinate 8.
        Wrap8 wrap8: Wrap = Wrap::empty(), 198 "WRAP8";
        /// Cylindrical wrapping of texture coordinate 9.
        Wrap9 wrap9: Wrap = Wrap::empty(), 199 "WRAP9";
        /// Cylindrical wrapping of texture coordinate 10.
        Wrap10 wrap10: Wrap = Wrap::empty(), 200 "WRAP10";
        /// Cylindrical wrapping of texture coordinate 11.
        Wrap11 wrap11: Wrap = Wrap::empty(), 201 "WRAP11";
        /// Cylindrical wrapping of texture coordinate 12.
        Wrap12 wrap12: Wrap = Wrap::empty(), 202 "WRAP12";
        /// Cylindrical wrapping of texture coordinate 13.
        Wrap13 wrap13: Wrap = Wrap::empty(), 203 "WRAP13";
        /// Cylindrical wrapping of texture coordinate 14.
        Wrap14 wrap14: Wrap = Wrap::empty(), 204 "WRAP14";
        /// Cylindrical wrapping of texture coordinate 15.
        Wrap15 wrap15: Wrap = Wrap::empty(), 205 "WRAP15";
        /// Clips primitives. No effect: GPUs always do.
        Clipping clipping: bool = true, 136 "CLIPPING";
        /// Lights vertices in the fixed-function pipeline.
        Lighting lighting: bool = true, 137 "LIGHTING";
        /// The light that reaches every surface.
        Ambient ambient: Color = Color::TRANSPARENT, 139 "AMBIENT";
        /// Fog computed for each vertex.
        FogVertexMode fog_vertex_mode: FogMode = FogMode::None, 140 "FOGVERTEXMODE";
        /// Lets vertex colours stand for the material's.
        ColorVertex color_vertex: bool = true, 141 "COLORVERTEX";
        /// Computes highlights from the eye's position, not its axis.
        LocalViewer local_viewer: bool = true, 142 "LOCALVIEWER";
        /// Normalises normals after transforming them.
        NormalizeNormals normalize_normals: bool = false, 143 "NORMALIZENORMALS";
        /// Where the diffuse colour comes from.
        DiffuseMaterialSource diffuse_material_source: MaterialSource = MaterialSource::Color1, 145 "DIFFUSEMATERIALSOURCE";
        /// Where the specular colour comes from.
        SpecularMaterialSource specular_material_source: MaterialSource = MaterialSource::Color2, 146 "SPECULARMATERIALSOURCE";
        /// Where the ambient colour comes from.
        AmbientMaterialSource ambient_material_source: MaterialSource = MaterialSource::Material, 147 "AMBIENTMATERIALSOURCE";
        /// Where the emissive colour comes from.
        EmissiveMaterialSource emissive_material_source: MaterialSource = MaterialSource::Material, 148 "EMISSIVEMATERIALSOURCE";
        /// How many world matrices a vertex mixes.
        VertexBlend vertex_blend: VertexBlend = VertexBlend::Disable, 151 "VERTEXBLEND";
        /// A bit for each clip plane that applies.
        ClipPlaneEnable clip_plane_enable: u32 = 0, 152 "CLIPPLANEENABLE";
        /// The size of points that have none of their own.
        PointSize point_size: f32 = 1.0, 154 "POINTSIZE";
        /// The least size of a point, in pixels.
        PointSizeMin point_size_min: f32 = 1.0, 155 "POINTSIZE_MIN";
        /// Gives each point texture coordinates from 0 to 1.
        PointSpriteEnable point_sprite_enable: bool = false, 156 "POINTSPRITEENABLE";
        /// Takes point sizes in camera space.
        PointScaleEnable point_scale_enable: bool = false, 157 "POINTSCALEENABLE";
        /// The constant term of the points' attenuation.
        PointScaleA point_scale_a: f32 = 1.0, 158 "POINTSCALE_A";
        /// Its linear term.
        PointScaleB point_scale_b: f32 = 0.0, 159 "POINTSCALE_B";
        /// Its quadratic term.
        PointScaleC point_scale_c: f32 = 0.0, 160 "POINTSCALE_C";
        /// Smooths edges in a multisampled target, where wgpu cannot turn it off.
        MultisampleAntialias multisample_antialias: bool = true, 161 "MULTISAMPLEANTIALIAS";
        /// The samples that draws may change.
        MultisampleMask multisample_mask: u32 = u32::MAX, 162 "MULTISAMPLEMASK";
        /// Shapes patches. No effect, as there are none.
        PatchEdgeStyle patch_edge_style: PatchEdge = PatchEdge::Discrete, 163 "PATCHEDGESTYLE";
        /// Speaks to Direct3D's debug monitor. No effect.
        DebugMonitorToken debug_monitor_token: u32 = 0, 165 "DEBUGMONITORTOKEN";
        /// The greatest size of a point, in pixels.
        PointSizeMax point_size_max: f32 = 8192.0, 166 "POINTSIZE_MAX";
        /// Picks world matrices by the vertex's blend indices.
        IndexedVertexBlendEnable indexed_vertex_blend_enable: bool = false, 167 "INDEXEDVERTEXBLENDENABLE";
        /// The channels of render target 0 that draws may change.
        ColorWriteEnable color_write_enable: ColorWrite = ColorWrite::all(), 168 "COLORWRITEENABLE";
        /// The weight of the second position in tweening.
        TweenFactor tween_factor: f32 = 0.0, 170 "TWEENFACTOR";
        /// How the weighted colours are combined.
        BlendOp blend_op: BlendOp = BlendOp::Add, 171 "BLENDOP";
        /// Shapes N-patches. No effect, as there are none.
        PositionDegree position_degree: Degree = Degree::Cubic, 172 "POSITIONDEGREE";
        /// Shapes N-patches. No effect, as there are none.
        NormalDegree normal_degree: Degree = Degree::Linear, 173 "NORMALDEGREE";
        /// Bounds draws and clears by the scissor rectangle.
        ScissorTestEnable scissor_test_enable: bool = false, 174 "SCISSORTESTENABLE";
        /// Multiplies a triangle's depth slope, and is added to its depth.
        SlopeScaleDepthBias slope_scale_depth_bias: f32 = 0.0, 175 "SLOPESCALEDEPTHBIAS";
        /// Smooths lines. No effect: use multisampling.
        AntialiasedLineEnable antialiased_line_enable: bool = false, 176 "ANTIALIASEDLINEENABLE";
        /// Shapes patches. No effect, as there are none.
        MinTessellationLevel min_tessellation_level: f32 = 1.0, 178 "MINTESSELLATIONLEVEL";
        /// Shapes patches. No effect, as there are none.
        MaxTessellationLevel max_tessellation_level: f32 = 1.0, 179 "MAXTESSELLATIONLEVEL";
        /// Shapes patches. No effect, as there are none.
        AdaptiveTessX adaptive_tess_x: f32 = 0.0, 180 "ADAPTIVETESS_X";
        /// Shapes patches. No effect, as there are none.
        AdaptiveTessY adaptive_tess_y: f32 = 0.0, 181 "ADAPTIVETESS_Y";
        /// Shapes patches. No effect, as there are none.
        AdaptiveTessZ adaptive_tess_z: f32 = 1.0, 182 "ADAPTIVETESS_Z";
        /// Shapes patches. No effect, as there are none.
        AdaptiveTessW adaptive_tess_w: f32 = 0.0, 183 "ADAPTIVETESS_W";
        /// Shapes patches. No effect, as there are none.
        EnableAdaptiveTessellation enable_adaptive_tessellation: bool = false, 184 "ENABLEADAPTIVETESSELLATION";
        /// Gives counter-clockwise triangles stencil states of their own.
        TwoSidedStencilMode two_sided_stencil_mode: bool = false, 185 "TWOSIDEDSTENCILMODE";
        /// `StencilFail` for counter-clockwise triangles.
        CcwStencilFail ccw_stencil_fail: StencilOp = StencilOp::Keep, 186 "CCW_STENCILFAIL";
        /// `StencilZFail` for counter-clockwise triangles.
        CcwStencilZFail ccw_stencil_z_fail: StencilOp = StencilOp::Keep, 187 "CCW_STENCILZFAIL";
        /// `StencilPass` for counter-clockwise triangles.
        CcwStencilPass ccw_stencil_pass: StencilOp = StencilOp::Keep, 188 "CCW_STENCILPASS";
        /// `StencilFunc` for counter-clockwise triangles.
        CcwStencilFunc ccw_stencil_func: Compare = Compare::Always, 189 "CCW_STENCILFUNC";
        /// The channels of render target 1 that draws may change.
        ColorWriteEnable1 color_write_enable1: ColorWrite = ColorWrite::all(), 190 "COLORWRITEENABLE1";
        /// The channels of render target 2 that draws may change.
        ColorWriteEnable2 color_write_enable2: ColorWrite = ColorWrite::all(), 191 "COLORWRITEENABLE2";
        /// The channels of render target 3 that draws may change.
        ColorWriteEnable3 color_write_enable3: ColorWrite = ColorWrite::all(), 192 "COLORWRITEENABLE3";
        /// The channels of render target 4 that draws may change.
        ColorWriteEnable4 color_write_enable4: ColorWrite = ColorWrite::all(), 1004 "COLORWRITEENABLE4";
        /// The channels of render target 5 that draws may change.
        ColorWriteEnable5 color_write_enable5: ColorWrite = ColorWrite::all(), 1005 "COLORWRITEENABLE5";
        /// The channels of render target 6 that draws may change.
        ColorWriteEnable6 color_write_enable6: ColorWrite = ColorWrite::all(), 1006 "COLORWRITEENABLE6";
        /// The channels of render target 7 that draws may change.
        ColorWriteEnable7 color_write_enable7: ColorWrite = ColorWrite::all(), 1007 "COLORWRITEENABLE7";
        /// The weight that `Blend::BlendFactor` stands for.
        BlendFactor blend_factor: Color = Color::WHITE, 193 "BLENDFACTOR";
        /// Blends in linear light, and stores sRGB.
        SrgbWriteEnable srgb_write_enable: bool = false, 194 "SRGBWRITEENABLE";
        /// Added to depth as it is, whatever the depth format.
        DepthBias depth_bias: f32 = 0.0, 195 "DEPTHBIAS";
        /// Blends alpha by its own states.
        SeparateAlphaBlendEnable separate_alpha_blend_enable: bool = false, 206 "SEPARATEALPHABLENDENABLE";
        /// The weight of the fragment's alpha.
        SrcBlendAlpha src_blend_alpha: Blend = Blend::One, 207 "SRCBLENDALPHA";
        /// The weight of the target's alpha.
        DestBlendAlpha dest_blend_alpha: Blend = Blend::Zero, 208 "DESTBLENDALPHA";
        /// How the weighted alphas are combined.
        BlendOpAlpha blend_op_alpha: BlendOp = BlendOp::Add, 209 "BLENDOPALPHA";
        /// Direct3D 10: a bit for each render target that `AlphaBlendEnable` applies to.
        BlendTargets blend_targets: u32 = 0xFF, 1010 "BLENDTARGETS";
        /// Direct3D 10: covers a pixel's samples in proportion to alpha.
        AlphaToCoverageEnable alpha_to_coverage_enable: bool = false, 1011 "ALPHATOCOVERAGEENABLE";
        /// Direct3D 10: shaders see counter-clockwise triangles as the front. Culling and stencil go by winding still.
        FrontCounterClockwise front_counter_clockwise: bool = false, 1012 "FRONTCOUNTERCLOCKWISE";
        /// Direct3D 10: clips at the near and far planes. Off, depth is clamped.
        DepthClipEnable depth_clip_enable: bool = true, 1013 "DEPTHCLIPENABLE";
        /// Direct3D 10: added to depth, in the smallest steps of the depth format.
        DepthBiasUnits depth_bias_units: i32 = 0, 1014 "DEPTHBIASUNITS";
        /// Direct3D 10: bounds the bias from units and slope, unless it is zero.
        DepthBiasClamp depth_bias_clamp: f32 = 0.0, 1015 "DEPTHBIASCLAMP";
    }
}

impl RenderStates {
    /// The write mask of each render target.
    #[rustfmt::skip]
    pub const fn color_writes(&self) -> [ColorWrite; 8] {
        [
            self.color_write_enable, self.color_write_enable1, self.color_write_enable2, self.color_write_enable3,
            self.color_write_enable4, self.color_write_enable5, self.color_write_enable6, self.color_write_enable7,
        ]
    }

    /// Gives every render target the same write mask.
    #[rustfmt::skip]
    pub const fn set_color_writes(&mut self, mask: ColorWrite) {
        [
            self.color_write_enable, self.color_write_enable1, self.color_write_enable2, self.color_write_enable3,
            self.color_write_enable4, self.color_write_enable5, self.color_write_enable6, self.color_write_enable7,
        ] = [mask; 8];
    }

    /// The wrapping of each texture coordinate.
    #[rustfmt::skip]
    pub const fn wraps(&self) -> [Wrap; 16] {
        [
            self.wrap0, self.wrap1, self.wrap2, self.wrap3, self.wrap4, self.wrap5, self.wrap6, self.wrap7,
            self.wrap8, self.wrap9, self.wrap10, self.wrap11, self.wrap12, self.wrap13, self.wrap14, self.wrap15,
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_state_survives_its_name_and_its_bits() {
        for state in RenderStates::default().iter() {
            let state_type = RenderStateType::from_name(&state.state_type().name().to_lowercase()).unwrap();
            assert_eq!(RenderStateType::from_raw(state_type.to_raw()), Some(state_type));
            assert_eq!(RenderState::from_raw(state_type, state.to_raw()), Some(state));
        }
    }

    #[test]
    fn a_value_that_a_state_does_not_take_is_refused() {
        assert_eq!(RenderState::from_raw(RenderStateType::CullMode, 4), None);
        assert_eq!(RenderStateType::CullMode.value_named("Wireframe"), None);
    }
}
