//! A number that stands for the states which programs switch back and forth.
//!
//! It is the exclusive or of a 64-bit hash of each such state with its value, as in Zobrist hashing. So a change costs
//! two hashes, and undoing the change brings the number back.

use std::hash::BuildHasher;

use relume_types::*;
use rustc_hash::FxBuildHasher;

use super::{Dirty, ShaderStage, State};

/// A state that the fingerprint covers.
#[derive(Clone, Copy)]
pub(super) enum Covered {
    Render(RenderStateType),
    Sampler(u8, SamplerStateType),
    Stage(u8, TextureStageStateType),
    HasTexture(u8),
    Shader(ShaderStage),
    Declaration,
    Stride(u8),
}

impl Covered {
    /// SplitMix64, with the state as its step and the value as its seed.
    #[inline(always)]
    fn hash(self, value: u64) -> u64 {
        let (kind, index, state) = match self {
            Self::Render(state) => (1, 0, state as u64),
            Self::Sampler(slot, state) => (2, slot, state as u64),
            Self::Stage(stage, state) => (3, stage, state as u64),
            Self::HasTexture(slot) => (4, slot, 0),
            Self::Shader(stage) => (5, stage as u8, 0),
            Self::Declaration => (6, 0, 0),
            Self::Stride(stream) => (7, stream, 0),
        };
        let step = state << 16 | u64::from(index) << 8 | kind;
        let x = value.wrapping_add(step.wrapping_mul(0x9E37_79B9_7F4A_7C15));
        let x = (x ^ x >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let x = (x ^ x >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        x ^ x >> 31
    }
}

/// Each takes the old value and the new one.
impl State {
    #[inline(always)]
    pub(super) fn cover(&mut self, state: Covered, [old, new]: [u64; 2], stale: Dirty) {
        if old != new {
            self.covered |= stale;
            // A batch follows those in the registers.
            if !Dirty::ALL_FIXED_CONSTANTS.contains(stale) {
                self.fingerprint ^= state.hash(old) ^ state.hash(new);
            }
        }
    }

    #[inline]
    pub(super) fn cover_render(&mut self, values: [RenderState; 2]) {
        let state = values[0].state_type();
        self.cover(Covered::Render(state), values.map(|value| value.to_raw().into()), Dirty::after_render_state(state));
    }

    #[inline]
    pub(super) fn cover_sampler(&mut self, slot: u8, values: [SamplerState; 2]) {
        let state = Covered::Sampler(slot, values[0].state_type());
        self.cover(state, values.map(|value| value.to_raw().into()), Dirty::SAMPLERS);
    }

    #[inline]
    pub(super) fn cover_stage(&mut self, stage: u8, values: [TextureStageState; 2]) {
        let state = values[0].state_type();
        let raw = values.map(|value| value.to_raw().into());
        self.cover(Covered::Stage(stage, state), raw, Dirty::after_stage_state(state));
    }

    pub(super) fn cover_declaration(&mut self, values: [Option<&VertexDeclaration>; 2]) {
        let stale = Dirty::INPUT | Dirty::FIXED_KEYS | Dirty::SHADERS;
        self.cover(Covered::Declaration, values.map(|value| FxBuildHasher.hash_one(value)), stale);
    }
}
