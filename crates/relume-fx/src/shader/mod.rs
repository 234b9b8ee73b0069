//! From a WGSL module to shaders that can be linked.
//!
//! A [`Module`] is WGSL that has been parsed and validated. An [`EntryPoint`] is one of its
//! functions with all that it reaches, and a [`Shader`] is that with a register for each parameter
//! and a slot for each texture.
//!
//! ```
//! use relume_fx::shader::{Module, Shader, Stage, Storage};
//!
//! let module = Module::parse("tint.wgsl", "
//!     struct Params { unused: mat4x4f, tint: vec4f }
//!     @group(0) @binding(0) var<uniform> params: Params;
//!     @fragment fn shade() -> @location(0) vec4f { return params.tint; }
//! ")?;
//! let entry = module.entry_point("shade", Stage::Pixel)?;
//! assert_eq!(entry.parameters[0].name, "tint");
//! let shader = Shader::new(entry, 3, |_| Storage::at(7), |_| 0);
//! assert_eq!((shader.constants[0].storage.register, shader.constants[0].rows), (7, 1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod accessors;
mod entry;
mod module;
mod nesting;
mod ports;
mod sampling;
mod splice;
#[cfg(test)]
mod tests;
mod tokens;
mod types;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

pub use entry::{EntryPoint, Geometry, OutputTopology, Stage};
pub use module::Module;
pub use ports::{Interpolation, Port, SamplePoint};
pub use sampling::{Object, Sampling, TextureCall, TextureFunction};
pub use types::{Dimension, Parameter, Sampler, Scalar, Texture, TextureKind, Type, leading};

type Result<T, E = crate::Error> = std::result::Result<T, E>;

/// Where and how a parameter lies in its stage's registers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Storage {
    /// Its first row.
    pub register: u32,
    /// Whether its matrices are transposed, as Direct3D stores `column_major` ones.
    pub transposed: bool,
    /// Whether its integers are stored as floats, as Direct3D 9 stores them in `c` registers.
    pub as_floats: bool,
}

impl Storage {
    /// From `register` on, untransposed and in the parameter's own scalar types.
    pub fn at(register: u32) -> Self {
        Self { register, ..Self::default() }
    }
}

/// The registers that a shader reads one parameter from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Constant {
    /// Where they start and what they hold.
    pub storage: Storage,
    /// How many there are.
    pub rows: u32,
}

/// An entry point whose parameters have registers and whose textures have slots.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shader {
    /// A hash of all the rest, so that equal shaders share their pipelines.
    pub id: u64,
    /// The major version of the shader model whose rules it follows.
    pub model: u32,
    /// The code and its interface.
    pub entry: EntryPoint,
    /// The registers of each of [`EntryPoint::parameters`].
    pub constants: Vec<Constant>,
    /// The slot of each of [`EntryPoint::samplings`].
    pub slots: Vec<u32>,
    /// What it writes to the stream-output buffer, such as `"POSITION.xyz; SIZE.x"`.
    pub stream_output: Option<String>,
}

impl Shader {
    /// Places an entry point's parameters and samplings. Each callback is called once for each, in order.
    pub fn new(
        entry: EntryPoint,
        model: u32,
        mut storage: impl FnMut(&Parameter) -> Storage,
        slot: impl FnMut(&Sampling) -> u32,
    ) -> Self {
        let place = |parameter: &Parameter| {
            let storage = storage(parameter);
            Constant { storage, rows: parameter.ty.rows(storage.transposed) }
        };
        let constants: Vec<_> = entry.parameters.iter().map(place).collect();
        let slots: Vec<_> = entry.samplings.iter().map(slot).collect();
        Self { id: hash((&entry, model, &constants, &slots)), model, entry, constants, slots, stream_output: None }
    }

    /// The same shader for the geometry stage, with stream output. A vertex shader serves there only to
    /// say that the vertex stage's own output is written.
    #[doc(alias = "ConstructGSWithSO")]
    #[must_use]
    pub fn with_stream_output(&self, declaration: &str) -> Self {
        Self { id: hash((self.id, declaration)), stream_output: Some(declaration.to_owned()), ..self.clone() }
    }

    /// Makes a shader from generated WGSL, with registers by parameter name and slots by sampler
    /// name (or by texture name, for a texture without a sampler).
    ///
    /// # Errors
    /// Those of [`Module::parse`] and [`Module::entry_point`].
    pub fn from_wgsl(
        text: &str,
        entry: &str,
        stage: Stage,
        model: u32,
        mut register: impl FnMut(&str) -> u32,
        mut slot: impl FnMut(&str) -> u32,
    ) -> Result<Self> {
        Ok(Self::new(
            Module::parse("generated.wgsl", text)?.entry_point(entry, stage)?,
            model,
            |parameter| Storage::at(register(&parameter.name)),
            |sampling| slot(&sampling.sampler.as_ref().unwrap_or(&sampling.texture).name),
        ))
    }

    /// The shader as WGSL without bindings or stage attributes, for a linker to complete.
    ///
    /// With `vs` standing for [`Stage::prefix`], `fn vs_main()` runs it, and `fn vs_reset()` readies it
    /// to run again. It reads the private variables
    /// [`Stage::input`], writes [`Stage::output`], and calls hooks that the linker supplies:
    ///
    /// | hook | gives |
    /// |---|---|
    /// | `vs_row{k}(row: u32) -> vec4u` | a row of constant `k` |
    /// | `vs_call{k}(..)` | the result of [`EntryPoint::texture_calls`]`[k]` |
    /// | `gs_emit()`, `gs_restart()` | nothing: they take the outputs as a vertex, and end a strip |
    ///
    /// A geometry shader's inputs are arrays, and it also reads `gs_primitive` and `gs_instance`.
    /// The text's other names start with `v_`, `g_`, `p_`, `l_` or the stage's prefix.
    pub fn wgsl(&self) -> String {
        let mut text = self.entry.text.clone();
        accessors::write(self, &mut text);
        text
    }
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
