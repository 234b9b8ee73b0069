//! What can go wrong.

use relume_types::{DeclarationError, texel::TexelError};

/// The result of a call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. Unless it says otherwise, the call changed nothing.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No adapter fits the device's description.
    #[error("found no {wanted}; `relume caps` lists the adapters, and Mesa's drivers give software ones on Linux")]
    NoAdapter {
        /// What was asked for.
        wanted: String,
    },
    /// A name that is not a backend's.
    #[error("there is no backend `{0}`; choose vulkan, dx12, metal or gl")]
    UnknownBackend(String),
    /// A name that is not a tier's.
    #[error("there is no tier `{0}`; choose bindless, storage or uniform")]
    UnknownTier(String),
    /// The device is lost, and must be reset.
    #[doc(alias = "D3DERR_DEVICELOST")]
    #[error("the device is lost; release default-pool resources, then call `reset`")]
    DeviceLost,
    /// Resources that do not survive a reset still have handles. The device is now lost.
    #[error("cannot reset the device; first drop {}", resources.join(", "))]
    ResourcesAlive {
        /// Each of them, with the line that created it.
        resources: Vec<String>,
    },
    /// The CPU or the GPU has no room.
    #[doc(alias = "D3DERR_OUTOFVIDEOMEMORY", alias = "E_OUTOFMEMORY")]
    #[error("out of memory for {what}")]
    OutOfMemory {
        /// What did not fit.
        what: String,
    },
    /// A resource was given to another device than the one that made it.
    #[error("{resource} belongs to another device")]
    WrongDevice {
        /// The resource.
        resource: String,
    },
    /// A draw, a write or a copy reaches outside a resource.
    #[error("{what} reaches past the end of {resource}")]
    OutOfRange {
        /// What reaches too far.
        what: String,
        /// The resource, and its size.
        resource: String,
    },
    /// A draw needs something that has not been set.
    #[error("the draw has no {what}; call `{setter}` first")]
    NotBound {
        /// What is missing.
        what: String,
        /// The call that sets it.
        setter: &'static str,
    },
    /// A draw would read the texture that it writes.
    #[error("{texture} is both a target and read through sampler {sampler}; unbind one of them before drawing")]
    TargetIsSampled {
        /// The texture.
        texture: String,
        /// The sampler's number in its stage.
        sampler: u32,
    },
    /// Any other call that Direct3D refuses.
    #[doc(alias = "D3DERR_INVALIDCALL")]
    #[error("invalid call: {why}")]
    InvalidCall {
        /// What is wrong with it.
        why: String,
    },
    /// Something that relume, or this adapter, cannot do.
    #[doc(alias = "D3DERR_NOTAVAILABLE")]
    #[error("{what} is not supported")]
    Unsupported {
        /// What that is.
        what: String,
    },
    /// A vertex declaration is malformed.
    #[error(transparent)]
    Declaration(#[from] DeclarationError),
    /// Texels could not be converted.
    #[error(transparent)]
    Texels(#[from] TexelError),
    /// A window cannot be drawn to.
    #[error("cannot draw to the window: {0}")]
    Window(String),
    /// wgpu or the driver refused earlier work, whose picture is missing. It points to a fault in relume.
    #[error("the GPU refused relume's commands: {0}")]
    Gpu(String),
    /// A geometry shader that takes other primitives than the draw has.
    #[error("the geometry shader `{shader}` takes an array of {expected}, which a {primitive:?} does not fill")]
    WrongPrimitive {
        /// The shader's name.
        shader: String,
        /// The vertices of the primitives that it takes.
        expected: u32,
        /// What was drawn.
        primitive: relume_types::Primitive,
    },
    /// A stream-output declaration that does not fit its shader.
    #[error("the stream-output declaration `{declaration}` cannot be used: {why}")]
    BadStreamOutput {
        /// The declaration.
        declaration: String,
        /// What is wrong with it.
        why: String,
    },
    /// An effect or a shader does not compile. The message shows the file, the line and the source of each fault.
    #[error(transparent)]
    Effect(#[from] relume_fx::Error),
    /// An effect has no parameter of that name.
    #[error("{effect} has no parameter `{name}`")]
    UnknownParameter {
        /// The effect's name.
        effect: String,
        /// What was asked for.
        name: String,
    },
    /// A value does not suit its parameter.
    #[error("the parameter `{name}` of {effect} is a {ty}, and cannot take {given}")]
    ParameterType {
        /// The effect's name.
        effect: String,
        /// The parameter's name.
        name: String,
        /// Its type.
        ty: String,
        /// What it was given.
        given: String,
    },
    /// A parameter's handle was given to another effect than the one that made it.
    #[error("{effect} was given a parameter handle of another effect")]
    ForeignParameter {
        /// The name of the effect that was given it.
        effect: String,
    },
    /// An effect has no technique of that name or number.
    #[error("{effect} has no technique `{name}`; it has [{}]", known.join(", "))]
    UnknownTechnique {
        /// The effect's name.
        effect: String,
        /// What was asked for.
        name: String,
        /// The techniques that it has.
        known: Vec<String>,
    },
    /// A technique needs something that relume or the device lacks.
    #[error("the technique `{technique}` of {effect} needs {what}, which is not supported")]
    InvalidTechnique {
        /// The effect's name.
        effect: String,
        /// The technique's name.
        technique: String,
        /// What it needs.
        what: String,
    },
    /// A technique has no pass of that number.
    #[error("the technique `{technique}` of {effect} has no pass {pass}; it has {passes}")]
    NoSuchPass {
        /// The effect's name.
        effect: String,
        /// The technique's name.
        technique: String,
        /// What was asked for.
        pass: u32,
        /// How many passes it has.
        passes: u32,
    },
    /// An effect's calls came in the wrong order.
    #[error("`{call}` was called on {effect} {when}")]
    EffectCall {
        /// The effect's name.
        effect: String,
        /// The call.
        call: &'static str,
        /// Why it is out of order.
        when: &'static str,
    },
}

impl Error {
    #[cold]
    pub(crate) fn no_declaration() -> Self {
        Self::NotBound { what: "vertex format".to_owned(), setter: "set_fvf` or `set_vertex_declaration" }
    }

    #[cold]
    pub(crate) fn target_is_sampled(texture: impl ToString, slot: u8) -> Self {
        Self::TargetIsSampled {
            texture: texture.to_string(),
            sampler: u32::from(slot) % relume_types::SAMPLERS_PER_STAGE,
        }
    }
}

/// An [`Error::InvalidCall`] with a formatted reason.
macro_rules! invalid {
    ($($why:tt)*) => { $crate::Error::InvalidCall { why: format!($($why)*) } };
}

/// An [`Error::Unsupported`] with a formatted subject.
macro_rules! unsupported {
    ($($what:tt)*) => { $crate::Error::Unsupported { what: format!($($what)*) } };
}

pub(crate) use {invalid, unsupported};
