//! The enumerations and flags that render states take.

use super::{StateValue, ValueKind};

named_enum! {
    /// What of a triangle is drawn.
    #[doc(alias = "D3DFILLMODE")]
    Fill "D3DFILL_" {
        Point = 1 "POINT",
        Wireframe = 2 "WIREFRAME",
        Solid = 3 "SOLID",
    }
}

named_enum! {
    /// How colours vary across a primitive.
    #[doc(alias = "D3DSHADEMODE")]
    Shade "D3DSHADE_" {
        Flat = 1 "FLAT",
        Gouraud = 2 "GOURAUD",
        /// Direct3D draws it as Gouraud.
        Phong = 3 "PHONG",
    }
}

named_enum! {
    /// A weight of the source or the destination in blending.
    #[doc(alias = "D3DBLEND")]
    Blend "D3DBLEND_" {
        Zero = 1 "ZERO",
        One = 2 "ONE",
        SrcColor = 3 "SRCCOLOR",
        InvSrcColor = 4 "INVSRCCOLOR",
        SrcAlpha = 5 "SRCALPHA",
        InvSrcAlpha = 6 "INVSRCALPHA",
        DestAlpha = 7 "DESTALPHA",
        InvDestAlpha = 8 "INVDESTALPHA",
        DestColor = 9 "DESTCOLOR",
        InvDestColor = 10 "INVDESTCOLOR",
        SrcAlphaSat = 11 "SRCALPHASAT",
        /// As the source's weight, it sets the destination's too.
        BothSrcAlpha = 12 "BOTHSRCALPHA",
        /// As the source's weight, it sets the destination's too.
        BothInvSrcAlpha = 13 "BOTHINVSRCALPHA",
        BlendFactor = 14 "BLENDFACTOR",
        InvBlendFactor = 15 "INVBLENDFACTOR",
    }
}

named_enum! {
    /// How the weighted source and destination are combined.
    #[doc(alias = "D3DBLENDOP")]
    BlendOp "D3DBLENDOP_" {
        Add = 1 "ADD",
        Subtract = 2 "SUBTRACT",
        RevSubtract = 3 "REVSUBTRACT",
        Min = 4 "MIN",
        Max = 5 "MAX",
    }
}

named_enum! {
    /// The winding of the triangles that are dropped.
    #[doc(alias = "D3DCULL")]
    Cull "D3DCULL_" {
        None = 1 "NONE",
        Clockwise = 2 "CW",
        CounterClockwise = 3 "CCW",
    }
}

named_enum! {
    /// A test of a new value, on the left, against a stored one.
    #[doc(alias = "D3DCMPFUNC")]
    Compare "D3DCMP_" {
        Never = 1 "NEVER",
        Less = 2 "LESS",
        Equal = 3 "EQUAL",
        LessEqual = 4 "LESSEQUAL",
        Greater = 5 "GREATER",
        NotEqual = 6 "NOTEQUAL",
        GreaterEqual = 7 "GREATEREQUAL",
        Always = 8 "ALWAYS",
    }
}

named_enum! {
    /// What happens to a stencil value.
    #[doc(alias = "D3DSTENCILOP")]
    StencilOp "D3DSTENCILOP_" {
        Keep = 1 "KEEP",
        Zero = 2 "ZERO",
        Replace = 3 "REPLACE",
        IncrSat = 4 "INCRSAT",
        DecrSat = 5 "DECRSAT",
        Invert = 6 "INVERT",
        Incr = 7 "INCR",
        Decr = 8 "DECR",
    }
}

named_enum! {
    /// How fog thickens with distance.
    #[doc(alias = "D3DFOGMODE")]
    FogMode "D3DFOG_" {
        None = 0 "NONE",
        Exp = 1 "EXP",
        Exp2 = 2 "EXP2",
        Linear = 3 "LINEAR",
    }
}

named_enum! {
    /// Where lighting takes one of the material's colours from.
    #[doc(alias = "D3DMATERIALCOLORSOURCE")]
    MaterialSource "D3DMCS_" {
        Material = 0 "MATERIAL",
        /// The vertex's diffuse colour.
        Color1 = 1 "COLOR1",
        /// The vertex's specular colour.
        Color2 = 2 "COLOR2",
    }
}

named_enum! {
    /// How many world matrices a vertex mixes: one more than its weights.
    #[doc(alias = "D3DVERTEXBLENDFLAGS")]
    VertexBlend "D3DVBF_" {
        Disable = 0 "DISABLE",
        OneWeight = 1 "1WEIGHTS",
        TwoWeights = 2 "2WEIGHTS",
        ThreeWeights = 3 "3WEIGHTS",
        /// Mixes two positions and normals by the tween factor.
        Tweening = 255 "TWEENING",
        ZeroWeights = 256 "0WEIGHTS",
    }
}

named_enum! {
    /// Whether the edges of a patch are divided in whole steps.
    #[doc(alias = "D3DPATCHEDGESTYLE")]
    PatchEdge "D3DPATCHEDGE_" {
        Discrete = 0 "DISCRETE",
        Continuous = 1 "CONTINUOUS",
    }
}

named_enum! {
    /// The order of an N-patch's interpolation.
    #[doc(alias = "D3DDEGREETYPE")]
    Degree "D3DDEGREE_" {
        Linear = 1 "LINEAR",
        Quadratic = 2 "QUADRATIC",
        Cubic = 3 "CUBIC",
        Quintic = 5 "QUINTIC",
    }
}

bitflags::bitflags! {
    /// The channels of a render target that draws may change.
    #[doc(alias = "D3DCOLORWRITEENABLE")]
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct ColorWrite: u8 {
        /// Red.
        const RED = 1;
        /// Green.
        const GREEN = 2;
        /// Blue.
        const BLUE = 4;
        /// Alpha.
        const ALPHA = 8;
    }

    /// The components of a texture coordinate that take the short way round between vertices.
    #[doc(alias = "D3DWRAPCOORD")]
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Wrap: u8 {
        /// The first component.
        const U = 1;
        /// The second.
        const V = 2;
        /// The third.
        const W = 4;
        /// The first component, by its other name.
        const COORD0 = 1;
        /// The second, by its other name.
        const COORD1 = 2;
        /// The third, by its other name.
        const COORD2 = 4;
        /// The fourth.
        const COORD3 = 8;
    }
}

macro_rules! flag_values {
    ($($flags:ty),*) => {$(
        impl StateValue for $flags {
            const KIND: ValueKind = ValueKind::Integer;

            fn from_raw(raw: u32) -> Option<Self> {
                Some(Self::from_bits_truncate(raw as u8))
            }

            fn to_raw(self) -> u32 {
                self.bits().into()
            }

            fn named(name: &str) -> Option<u32> {
                Self::from_name(&name.replace('_', "").to_ascii_uppercase()).map(Self::to_raw)
            }
        }
    )*};
}

flag_values!(ColorWrite, Wrap);
