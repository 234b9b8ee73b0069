//! A WGSL file, parsed and validated once, and what it declares.

use std::ops::Range;

use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{AddressSpace, ArraySize, Handle, ImageClass, ImageDimension, ScalarKind, TypeInner};
use rustc_hash::FxHashMap;

use super::nesting::{too_chained, too_deep};
use super::tokens::Tokens;
use super::{Dimension, Parameter, Result, Sampler, Scalar, Texture, TextureKind, Type};
use crate::Error;
use crate::source::{Diagnostic, Sources, Span};

/// The most bytes in one `var<uniform>`: sixteen of Direct3D 10's constant buffers.
const MAX_UNIFORM_BYTES: u32 = 1 << 20;
/// The most structs and arrays around a number in a parameter.
const MAX_NESTING: u32 = 32;

/// What an author may use beyond core WGSL. Arrays of textures become single textures before a GPU sees them.
const CAPABILITIES: Capabilities = Capabilities::CLIP_DISTANCES
    .union(Capabilities::CUBE_ARRAY_TEXTURES)
    .union(Capabilities::LINEAR_INTERPOLATION)
    .union(Capabilities::MULTISAMPLED_SHADING)
    .union(Capabilities::PRIMITIVE_INDEX)
    .union(Capabilities::TEXTURE_AND_SAMPLER_BINDING_ARRAY)
    .union(Capabilities::TEXTURE_AND_SAMPLER_BINDING_ARRAY_NON_UNIFORM_INDEXING);

/// A place in the module's textures or samplers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum ObjectId {
    Texture(usize),
    Sampler(usize),
}

/// A global that is bound from outside.
#[derive(Debug)]
pub(super) enum Global {
    Parameter(usize),
    /// A struct's name, and the parameters that are its members.
    Buffer {
        ty: String,
        members: Range<usize>,
    },
    Object(ObjectId),
    /// An error, but only for the entry points that reach it.
    Unsupported(&'static str),
}

/// Valid WGSL.
#[derive(Debug)]
pub struct Module {
    name: String,
    pub(super) ir: naga::Module,
    pub(super) tokens: Tokens,
    pub(super) items: FxHashMap<String, Range<usize>>,
    pub(super) globals: FxHashMap<String, Global>,
    /// Each entry point's place among naga's.
    pub(super) entry_points: FxHashMap<String, usize>,
    pub(super) parameter_numbers: FxHashMap<String, usize>,
    parameters: Vec<Parameter>,
    textures: Vec<Texture>,
    samplers: Vec<Sampler>,
}

impl Module {
    /// Parses and validates `text`. `name` is the file's name in messages.
    ///
    /// # Errors
    /// If the text is not valid WGSL, if it nests too deep, or if two parameters have one name.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let tokens = Tokens::new(text);
        let items = tokens.items();
        if let Some((place, limit)) = too_deep(text, tokens.all_bytes()).or_else(|| too_chained(&tokens, &items)) {
            return Err(report(name, text, &limit, Some(place), []));
        }
        let ir = naga::front::wgsl::parse_str(text).map_err(|error| {
            let notes = error.labels().map(|(_, label)| label).chain(error.notes()).map(str::to_owned);
            let place = error.labels().find_map(|(span, _)| span.to_range());
            report(name, text, error.message(), place, notes.filter(|note| !note.is_empty() && note != error.message()))
        })?;
        Validator::new(ValidationFlags::all(), CAPABILITIES).validate(&ir).map_err(|error| {
            let outer: &dyn std::error::Error = error.as_inner();
            let causes = std::iter::successors(outer.source(), |cause| cause.source()).map(ToString::to_string);
            // The last span is the narrowest.
            let place = error.spans().filter_map(|(span, _)| span.to_range()).last();
            report(name, text, &outer.to_string(), place, causes)
        })?;
        let mut module = Self {
            name: name.to_owned(),
            entry_points: ir.entry_points.iter().map(|entry| entry.name.clone()).zip(0..).collect(),
            ir,
            items,
            tokens,
            globals: FxHashMap::default(),
            parameter_numbers: FxHashMap::default(),
            parameters: Vec::new(),
            textures: Vec::new(),
            samplers: Vec::new(),
        };
        module.reflect()?;
        Ok(module)
    }

    /// The parameters, in order of declaration.
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// The textures, in order of declaration.
    pub fn textures(&self) -> &[Texture] {
        &self.textures
    }

    /// The samplers, in order of declaration.
    pub fn samplers(&self) -> &[Sampler] {
        &self.samplers
    }

    /// Whether a function has that name.
    pub fn has_function(&self, name: &str) -> bool {
        self.items.get(name).is_some_and(|item| self.tokens.text(item.start) == "fn")
    }

    pub(super) fn error_at(&self, token: usize, message: String) -> Error {
        report(&self.name, self.tokens.source(), &message, Some(self.tokens.bytes(token)), [])
    }

    /// An error at the declaration of `name`, if there is one.
    pub(super) fn error_at_item(&self, name: &str, message: String) -> Error {
        match self.items.get(name) {
            Some(item) => self.error_at(self.tokens.declared_name(item.start), message),
            None => Error::message(format!("{}: {message}", self.name)),
        }
    }

    fn reflect(&mut self) -> Result<()> {
        let mut variables: Vec<_> = (self.ir.global_variables.iter())
            .filter(|(_, variable)| variable.space != AddressSpace::Private)
            .filter_map(|(_, variable)| Some((variable.name.clone()?, variable.space, variable.ty)))
            .collect();
        // naga orders declarations by their dependencies.
        variables.sort_by_cached_key(|(name, ..)| self.items.get(name).map(|item| item.start));
        for (name, space, ty) in variables {
            let global = match space {
                AddressSpace::Uniform => self.uniform(&name, ty).map_err(|why| self.error_at_item(&name, why))?,
                AddressSpace::Handle => self.object(&name, ty, None),
                AddressSpace::Storage { .. } => Global::Unsupported("a storage buffer"),
                _ => Global::Unsupported("in an address space other than `uniform` and `private`"),
            };
            self.globals.insert(name, global);
        }
        Ok(())
    }

    fn uniform(&mut self, name: &str, ty: Handle<naga::Type>) -> Result<Global, String> {
        if self.ir.types[ty].inner.size(self.ir.to_ctx()) > MAX_UNIFORM_BYTES {
            return Err(format!("`{name}` is larger than {MAX_UNIFORM_BYTES} bytes"));
        }
        let first = self.parameters.len();
        match self.parameter_type(ty, 0).map_err(|why| format!("`{name}` {why}"))? {
            Type::Struct { name: ty, members } => {
                for (member, ty) in members {
                    self.add_parameter(Parameter { name: member, buffer: Some(name.to_owned()), ty })?;
                }
                Ok(Global::Buffer { ty, members: first..self.parameters.len() })
            }
            ty => self
                .add_parameter(Parameter { name: name.to_owned(), buffer: None, ty })
                .map(|()| Global::Parameter(first)),
        }
    }

    fn add_parameter(&mut self, parameter: Parameter) -> Result<(), String> {
        if self.parameter_numbers.insert(parameter.name.clone(), self.parameters.len()).is_some() {
            return Err(format!("two parameters are named `{}`; rename one of them", parameter.name));
        }
        self.parameters.push(parameter);
        Ok(())
    }

    fn parameter_type(&self, ty: Handle<naga::Type>, depth: u32) -> Result<Type, String> {
        if depth > MAX_NESTING {
            return Err(format!("nests structs and arrays more than {MAX_NESTING} deep"));
        }
        let naga::Type { name, inner } = &self.ir.types[ty];
        Ok(match *inner {
            TypeInner::Matrix { columns, rows, .. } => Type::Matrix { columns: columns.into(), rows: rows.into() },
            TypeInner::Array { base, size: ArraySize::Constant(length), .. } => {
                Type::Array(Box::new(self.parameter_type(base, depth + 1)?), length.get())
            }
            TypeInner::Struct { ref members, .. } => Type::Struct {
                name: name.clone().unwrap_or_default(),
                members: (members.iter())
                    .map(|member| {
                        Ok((member.name.clone().unwrap_or_default(), self.parameter_type(member.ty, depth + 1)?))
                    })
                    .collect::<Result<_, String>>()?,
            },
            _ => {
                let (scalar, components) = vector(inner).ok_or("holds a type that no parameter can have")?;
                Type::Vector(scalar, components)
            }
        })
    }

    fn object(&mut self, name: &str, ty: Handle<naga::Type>, count: Option<u32>) -> Global {
        match self.ir.types[ty].inner {
            TypeInner::BindingArray { base, size: ArraySize::Constant(count) } => {
                self.object(name, base, Some(count.get()))
            }
            TypeInner::Sampler { comparison } => {
                self.samplers.push(Sampler { name: name.to_owned(), count, comparison });
                Global::Object(ObjectId::Sampler(self.samplers.len() - 1))
            }
            TypeInner::Image { dim, arrayed, class } => {
                let (kind, multisampled) = match class {
                    ImageClass::Sampled { kind: ScalarKind::Sint, multi } => (TextureKind::Int, multi),
                    ImageClass::Sampled { kind: ScalarKind::Uint, multi } => (TextureKind::Uint, multi),
                    ImageClass::Sampled { multi, .. } => (TextureKind::Float, multi),
                    ImageClass::Depth { multi } => (TextureKind::Depth, multi),
                    ImageClass::External | ImageClass::Storage { .. } => {
                        return Global::Unsupported("a storage texture");
                    }
                };
                let dimension = match (dim, arrayed) {
                    (ImageDimension::D1, _) => Dimension::D1,
                    (ImageDimension::D2, false) => Dimension::D2,
                    (ImageDimension::D2, true) => Dimension::D2Array,
                    (ImageDimension::D3, _) => Dimension::D3,
                    (ImageDimension::Cube, false) => Dimension::Cube,
                    (ImageDimension::Cube, true) => Dimension::CubeArray,
                };
                self.textures.push(Texture { name: name.to_owned(), count, dimension, kind, multisampled });
                Global::Object(ObjectId::Texture(self.textures.len() - 1))
            }
            _ => Global::Unsupported("an array without a length"),
        }
    }
}

/// The type and the number of components of a scalar or a vector.
pub(super) fn vector(ty: &TypeInner) -> Option<(Scalar, u32)> {
    let (size, scalar) = ty.vector_size_and_scalar()?;
    let scalar = match scalar.kind {
        ScalarKind::Float | ScalarKind::AbstractFloat => Scalar::Float,
        ScalarKind::Sint | ScalarKind::AbstractInt => Scalar::Int,
        ScalarKind::Uint => Scalar::Uint,
        ScalarKind::Bool => Scalar::Bool,
    };
    Some((scalar, size.map_or(1, u32::from)))
}

fn report(
    name: &str,
    text: &str,
    message: &str,
    place: Option<Range<usize>>,
    notes: impl IntoIterator<Item = String>,
) -> Error {
    let mut sources = Sources::default();
    let whole: Span = sources.add(name, text, None);
    let diagnostic = match place {
        Some(place) => Diagnostic::error(message, whole.slice(place)),
        None => Diagnostic::error(format!("{name}: {message}"), None),
    };
    sources.error([notes.into_iter().fold(diagnostic, Diagnostic::with_note)])
}
