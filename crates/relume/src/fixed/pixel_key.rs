//! What decides the code of the texture stages.

use relume_fx::shader::Dimension;
use relume_types::{ArgSource, TEXTURE_STAGES, TextureArg, TextureOp, TextureStageStates};

use crate::state::State;

/// The texture stages, up to the first that is disabled.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PixelKey {
    pub(super) stages: [Option<StageKey>; TEXTURE_STAGES],
    pub(super) adds_specular: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct StageKey {
    pub(super) color: Operation,
    pub(super) alpha: Operation,
    pub(super) writes_temp: bool,
    /// The stage's texture, if it has one that is read.
    pub(super) texture: Option<Dimension>,
    pub(super) projected: bool,
}

/// An operation with its arguments 0, 1 and 2. Those that it does not read are `CURRENT`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Operation {
    pub(super) op: TextureOp,
    pub(super) args: [TextureArg; 3],
}

impl PixelKey {
    /// `textures` has the dimension of the texture in each of the first pixel samplers.
    pub(crate) fn new(state: &State, textures: [Option<Dimension>; TEXTURE_STAGES]) -> Self {
        let mut stages = [None; TEXTURE_STAGES];
        let mut previous: Option<StageKey> = None;
        for (index, states) in state.stages.iter().enumerate() {
            if states.color_op == TextureOp::Disable {
                break;
            }
            previous = Some(StageKey::new(states, textures[index], previous));
            stages[index] = previous;
        }
        Self { stages, adds_specular: state.render.specular_enable }
    }
}

impl StageKey {
    fn new(states: &TextureStageStates, texture: Option<Dimension>, previous: Option<Self>) -> Self {
        let operation = |op, args| Operation::new(op, args, texture.is_some());
        let color = operation(states.color_op, [states.color_arg0, states.color_arg1, states.color_arg2]);
        let alpha = match color.op {
            // The product goes to alpha too, whatever the alpha operation is (D3DTEXTUREOP's page).
            TextureOp::DotProduct3 => color,
            _ => operation(states.alpha_op, [states.alpha_arg0, states.alpha_arg1, states.alpha_arg2]),
        };
        let premodulated = previous.is_some_and(|previous| previous.premodulates() != [false; 2]);
        let texture = texture.filter(|_| premodulated || color.reads_texture() || alpha.reads_texture());
        Self {
            color,
            alpha,
            writes_temp: states.result_arg.source == ArgSource::Temp,
            texture,
            projected: texture.is_some() && states.texture_transform_flags.projected,
        }
    }

    /// Whether the next stage's texture multiplies the colour, and the alpha, that it reads as `CURRENT`.
    pub(super) fn premodulates(&self) -> [bool; 2] {
        [self.color, self.alpha].map(|operation| operation.op == TextureOp::Premodulate)
    }
}

impl Operation {
    /// Leaves the stage's result as it was.
    const KEEP: Self = Self { op: TextureOp::Disable, args: [TextureArg::CURRENT; 3] };

    fn new(op: TextureOp, [arg0, arg1, arg2]: [TextureArg; 3], has_texture: bool) -> Self {
        use TextureOp::*;
        let unread = TextureArg::CURRENT;
        let (op, args) = match op {
            Disable | BumpEnvMap | BumpEnvMapLuminance => return Self { op, ..Self::KEEP },
            SelectArg1 | Premodulate => (op, [unread, arg1, unread]),
            SelectArg2 => (SelectArg1, [unread, arg2, unread]),
            MultiplyAdd | Lerp => (op, [arg0, arg1, arg2]),
            _ => (op, [unread, arg1, arg2]),
        };
        // An operation on a texture that is not there passes `CURRENT` on: so the default states draw vertex colours.
        if !has_texture && args.iter().any(|arg| arg.source == ArgSource::Texture) {
            return Self { op: SelectArg1, ..Self::KEEP };
        }
        Self { op, args }
    }

    fn reads_texture(&self) -> bool {
        use TextureOp::*;
        matches!(self.op, BlendTextureAlpha | BlendTextureAlphaPm | BumpEnvMap | BumpEnvMapLuminance)
            || self.args.iter().any(|arg| arg.source == ArgSource::Texture)
    }
}
