//! What a frame drew, and why its draws did not all merge.

use std::fmt;
use std::time::Duration;

/// The figures of a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FrameStats {
    /// The draws that the program made.
    pub draws: u64,
    /// The calls to wgpu that they became, with those for partial clears and stretches.
    pub draws_sent: u64,
    /// The triangles that they asked for, in all instances.
    pub triangles: u64,
    /// The vertices or indices that they took, in all instances.
    pub vertices: u64,
    /// How long the calling thread waited for the GPU.
    pub gpu_wait: Duration,
    /// Why draws could not join the one before.
    pub breaks: Breaks,
}

/// What kept a draw from joining the one before it. Where several things did, the first in this list counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Break {
    /// The recorded work was sent: its buffer was full, or the program read something back.
    Flush,
    /// A resource that earlier draws use was written or copied.
    Transfer,
    /// The targets changed, or were cleared.
    Target,
    /// Other shaders ran. For fixed function, that is any change of lights, stages or vertex format.
    Shaders,
    /// A render state, the vertex layout or the kind of primitive changed.
    States,
    /// A parameter changed that is not part of each draw's record.
    Parameters,
    /// A texture or a sampler state changed.
    Textures,
    /// The vertices or the indices lie elsewhere.
    Buffers,
    /// The viewport, the scissor rectangle, the stencil reference or the blend factor changed.
    Viewport,
    /// An occlusion query began or ended.
    Query,
    /// The draw has instances of its own, expands points, wraps coordinates or reads ids; or merging is off.
    Unmergeable,
}

impl Break {
    /// Every cause.
    pub const ALL: [Self; 11] = {
        use Break::*;
        [Flush, Transfer, Target, Shaders, States, Parameters, Textures, Buffers, Viewport, Query, Unmergeable]
    };
}

/// A count for each [`Break`]. It is shown as `12 shaders, 3 textures`, the commonest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Breaks(pub(super) [u64; Break::ALL.len()]);

impl Breaks {
    /// The causes that occurred with their counts, the commonest first.
    pub fn commonest(&self) -> Vec<(Break, u64)> {
        let mut counts: Vec<_> = Break::ALL.into_iter().zip(self.0).filter(|&(_, count)| count > 0).collect();
        counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        counts
    }
}

impl std::ops::Index<Break> for Breaks {
    type Output = u64;

    fn index(&self, cause: Break) -> &u64 {
        &self.0[cause as usize]
    }
}

impl fmt::Display for Breaks {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let parts: Vec<_> =
            self.commonest().iter().map(|(cause, count)| format!("{count} {cause:?}").to_lowercase()).collect();
        formatter.write_str(&if parts.is_empty() { "none".to_owned() } else { parts.join(", ") })
    }
}
