//! What an effect holds, without a GPU: parameters, techniques, passes and their states.
//!
//! A [`Description`] never changes. The values of its parameters live in rows of words that the caller owns, and
//! [`Description::resolve`] turns a pass and those values into a flat list of [`State`]s.
//!
//! ```
//! use relume_fx::effect::{Description, Resolved, State};
//! use relume_types::RenderState;
//!
//! let effect = Description::from_wgsl("cutout.wgsl", "/*fx
//!     int cutoff = 64;
//!     technique Cutout { pass { AlphaRef = (cutoff * 2); } }
//! */")?;
//! let mut resolved = Resolved::default();
//! effect.resolve(&effect.techniques()[0].passes[0], effect.initial_values(), &mut resolved)?;
//! assert_eq!(resolved.states, [State::Render(RenderState::AlphaRef(128))]);
//! # Ok::<(), relume_fx::Error>(())
//! ```

mod block;
mod declare;
mod define;
mod input;
mod layout;
mod link;
mod load;
mod parameter;
mod resolve;
mod state;
mod state_objects;
mod target;
mod technique;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::sync::Arc;

pub use layout::{Row, Upload};
pub use link::{BOOL_REGISTERS, INT_REGISTERS, Program};
pub use parameter::{Annotation, AnnotationValue, Parameter, Part};
pub use resolve::Resolved;
use rustc_hash::FxHashMap;
pub use state::{LightField, MaterialField, ShaderKind, State};
use technique::Assignment;
pub use technique::{Pass, Technique};

use crate::evaluate::Scope;
pub use crate::evaluate::{Member, Number, Scalar, Struct, Type};
use crate::source::{Report, Sources, Span};
pub use crate::syntax::{Dimension, Object as ObjectType, Shape};

/// One of an effect's strings, textures, samplers, shaders or state objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ObjectId(u32);

impl ObjectId {
    /// `NULL`.
    pub const NULL: Self = Self(0);

    /// A number below [`Description::object_count`].
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug)]
enum Object {
    Null,
    String(String),
    /// A texture that the program sets, and the parameter that it is part of.
    Texture(u32),
    /// A sampler, or a state object of Direct3D 10.
    States(Vec<Assignment>),
    Shader(Arc<Program>),
    /// Something that cannot run, and why.
    Unsupported(String),
}

/// A loaded effect.
#[derive(Debug, Default)]
pub struct Description {
    name: String,
    parameters: Vec<Parameter>,
    by_name: FxHashMap<String, usize>,
    techniques: Vec<Technique>,
    objects: Vec<Object>,
    /// Row 0 stays zero. Each parameter starts a row, and its components follow without gaps.
    values: Vec<Row>,
    scope: Scope,
    sources: Sources,
    /// The WGSL's place in `sources`.
    whole: Span,
    warnings: Vec<Report>,
    files: Vec<PathBuf>,
}

impl Description {
    /// The name of its file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The parameters: those of the block, then those that only the WGSL declares.
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// The techniques, in order.
    pub fn techniques(&self) -> &[Technique] {
        &self.techniques
    }

    /// What the parameters start as. [`Part::words`] finds one in them.
    pub fn initial_values(&self) -> &[Row] {
        &self.values
    }

    /// The number of objects, `NULL` included.
    pub fn object_count(&self) -> usize {
        self.objects.len()
    }

    /// The shader that an object is.
    pub fn program(&self, object: ObjectId) -> Option<&Program> {
        match self.objects.get(object.index())? {
            Object::Shader(program) => Some(program),
            _ => None,
        }
    }

    /// Every shader.
    pub fn programs(&self) -> impl Iterator<Item = (ObjectId, &Program)> {
        (0..self.objects.len() as u32).map(ObjectId).filter_map(|id| Some((id, self.program(id)?)))
    }

    /// The initial values of the numbers within a part.
    pub fn numbers(&self, part: Part) -> Vec<Number> {
        part.ty.numbers(&self.words()[part.words()])
    }

    /// The text of a part that is a `string`.
    pub fn string(&self, part: Part) -> Option<&str> {
        match &self.objects[self.object(part)?.index()] {
            Object::String(text) => Some(text),
            _ => None,
        }
    }

    /// The texture that a part is.
    pub fn texture(&self, part: Part) -> Option<ObjectId> {
        self.object(part).filter(|id| matches!(self.objects[id.index()], Object::Texture(_)))
    }

    /// The textures within a part, in order.
    pub fn textures(&self, part: Part) -> Vec<ObjectId> {
        let mut objects = self.objects_in(part);
        objects.retain(|id| matches!(self.objects[id.index()], Object::Texture(_)));
        objects
    }

    /// The object that a part is.
    pub fn object(&self, part: Part) -> Option<ObjectId> {
        matches!(part.ty, Type::Object(_)).then(|| ObjectId(self.words()[part.first_word]))
    }

    fn objects_in(&self, part: Part) -> Vec<ObjectId> {
        let (mut words, mut objects) = (self.words()[part.words()].iter(), Vec::new());
        part.ty.for_each_component(|scalar| {
            objects.extend(words.next().filter(|_| scalar.is_none()).map(|&word| ObjectId(word)));
        });
        objects
    }

    fn words(&self) -> &[u32] {
        self.values.as_flattened()
    }

    fn add_object(&mut self, object: Object) -> ObjectId {
        self.objects.push(object);
        ObjectId(self.objects.len() as u32 - 1)
    }
}
