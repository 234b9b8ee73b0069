//! Effects at run time: parameters, techniques, and passes that set a device's state.
//!
//! Setting a parameter stores its words and a dirty bit. Each pass keeps a [`Plan`] of what it sets, with a route
//! from each parameter to its registers, so a commit costs a copy for each dirty bit and nothing else.

mod handle;
mod parameters;
mod passes;
mod plan;
mod pool;
mod shaders;
mod values;

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use handle::{Parameter, ParameterStruct, ParameterType, ParameterValue};
use passes::Scope;
use plan::{Lighting, Plan};
pub use pool::EffectPool;
use relume_fx::effect::{Description, Pass, Program, ShaderKind, Technique};
pub use relume_fx::hlsl::{Input as EffectSource, Resolver};
pub use shaders::{ConstantTable, GeometryShader, PixelShader, VertexShader};
use values::Values;

use crate::resource::ShaderHandle;
use crate::{Error, Factory, Result, Tier};

/// How to load an effect or a shader.
#[derive(Clone, Default)]
pub struct EffectOptions {
    /// Macros, as names and their texts, that are defined before the first line of HLSL.
    #[doc(alias = "D3DXMACRO")]
    pub defines: Vec<(String, String)>,
    /// Where `#include` looks after the folders of the including file and of the effect.
    pub include_dirs: Vec<PathBuf>,
    /// Reads files in place of the disk, for those in archives.
    #[doc(alias = "ID3DXInclude")]
    pub resolver: Option<Arc<dyn Resolver>>,
    /// Holds the `shared` parameters. Without one, they are the effect's own.
    pub pool: Option<EffectPool>,
}

impl fmt::Debug for EffectOptions {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("EffectOptions")
            .field("defines", &self.defines)
            .field("include_dirs", &self.include_dirs)
            .field("pool", &self.pool)
            .finish_non_exhaustive()
    }
}

impl EffectOptions {
    fn translation(&self) -> relume_fx::hlsl::Options {
        let Self { defines, include_dirs, resolver, pool: _ } = self.clone();
        relume_fx::hlsl::Options { defines, include_dirs, resolver }
    }
}

/// Shaders and states, grouped into techniques and passes, with the parameters that they read.
///
/// It loads from a `.fx` file or from a WGSL effect, and outlives a lost device. A clone has its own copy of the
/// parameters, and takes the same handles.
///
/// ```
/// use relume::glam::Vec4;
/// use relume::{Device, DeviceDesc, Effect, Fvf, Primitive};
///
/// let mut device = Device::new(&DeviceDesc::headless(8, 8))?;
/// let mut effect = Effect::from_source(&device, "
///     float4 tint;
///     float4 place(float4 position : POSITION) : POSITION { return position; }
///     float4 shade() : COLOR { return tint; }
///     technique Flat { pass {
///         VertexShader = compile vs_2_0 place();
///         PixelShader = compile ps_2_0 shade();
///         ZEnable = false;
///     } }
/// ")?;
/// let tint = effect.parameter::<Vec4>("tint")?;
///
/// device.set_fvf(Fvf::XYZ);
/// effect.begin_pass(&mut device, 0)?;
/// effect.set(tint, Vec4::new(0.0, 1.0, 0.0, 1.0));
/// effect.commit_changes(&mut device);
/// device.draw_primitive_up(Primitive::TriangleList, 1, &[[-1.0_f32, -1.0, 0.0], [-1.0, 3.0, 0.0], [3.0, -1.0, 0.0]])?;
/// effect.end_pass(&mut device)?;
/// assert_eq!(device.read_back_buffer()?.rgba[..4], [0, 255, 0, 255]);
/// # Ok::<(), relume::Error>(())
/// ```
#[doc(alias = "ID3DXEffect", alias = "ID3D10Effect")]
pub struct Effect {
    values: Values,
    /// An empty plan, then one for each pass of each technique.
    plans: Box<[Plan]>,
    /// The plan that a commit follows.
    active: usize,
    /// The dirty bits of the parameters that any plan's expressions read.
    inputs: u64,
    technique: usize,
    scope: Option<Scope>,
    lighting: Lighting,
    definition: Arc<Definition>,
}

/// What an effect and its clones have in common.
struct Definition {
    description: Arc<Description>,
    factory: Factory,
    /// By object.
    shaders: Vec<Option<ShaderHandle>>,
    techniques: Vec<TechniquePlans>,
}

struct TechniquePlans {
    plans: Range<usize>,
    /// What no device has for it.
    unsupported: Option<String>,
    has_geometry_stage: bool,
}

impl Effect {
    /// Loads a `.fx` file or a WGSL effect.
    ///
    /// # Errors
    /// [`Error::Effect`], with the file, line and source of each fault.
    #[doc(alias = "D3DXCreateEffectFromFile")]
    pub fn from_file(factory: &Factory, path: impl AsRef<Path>) -> Result<Self> {
        Self::load(factory, EffectSource::File(path.as_ref()), &EffectOptions::default())
    }

    /// Loads an effect from text, which is WGSL if it has a `/*fx ... */` block and HLSL otherwise.
    ///
    /// # Errors
    /// As for [`Self::from_file`].
    #[doc(alias = "D3DXCreateEffect")]
    pub fn from_source(factory: &Factory, text: &str) -> Result<Self> {
        Self::load(factory, EffectSource::Text { name: "<source>", text }, &EffectOptions::default())
    }

    /// Loads an effect with macros, include folders, a resolver or a pool.
    ///
    /// # Errors
    /// As for [`Self::from_file`], and [`Error::ParameterType`] if the pool has a parameter of another type.
    pub fn load(factory: &Factory, source: EffectSource, options: &EffectOptions) -> Result<Self> {
        let description = Arc::new(Description::load(source, &options.translation())?);
        description.warnings().iter().for_each(|warning| log::warn!("{warning}"));
        let mut values = Values::new(factory, description.clone());
        if let Some(pool) = &options.pool {
            values.join(pool, factory)?;
        }
        Ok(Self::new(Arc::new(Definition::new(factory, description)), values, 0))
    }

    fn new(definition: Arc<Definition>, values: Values, technique: usize) -> Self {
        let techniques = definition.description.techniques().iter().enumerate();
        let passes = techniques.flat_map(|(at, technique)| (0..technique.passes.len()).map(move |pass| (at, pass)));
        let plans = passes.map(|(technique, pass)| Plan::new(&definition.description, technique, pass));
        let plans = std::iter::once(Plan::default()).chain(plans).collect();
        Self { values, plans, active: 0, inputs: 0, technique, scope: None, lighting: Lighting::default(), definition }
    }

    /// Its parameters, techniques, passes and annotations.
    #[doc(alias = "GetDesc", alias = "GetParameterDesc", alias = "GetTechniqueDesc", alias = "GetPassDesc")]
    pub fn description(&self) -> &Description {
        &self.definition.description
    }

    /// The current technique: at first, the first. An effect without techniques has none.
    #[doc(alias = "GetCurrentTechnique")]
    pub fn technique(&self) -> Option<&Technique> {
        self.description().techniques().get(self.technique)
    }

    /// The place of a technique in [`Description::techniques`]. One in a group may be called `group|name`.
    ///
    /// # Errors
    /// [`Error::UnknownTechnique`].
    #[doc(alias = "GetTechniqueByName")]
    pub fn technique_index(&self, name: &str) -> Result<usize> {
        let index = self.description().techniques().iter().position(|technique| technique.is_named(name));
        index.ok_or_else(|| self.unknown_technique(name))
    }

    /// Picks the technique that passes are taken from.
    ///
    /// # Errors
    /// [`Error::UnknownTechnique`], or [`Error::EffectCall`] between `begin` and `end`.
    #[doc(alias = "SetTechnique")]
    pub fn set_technique(&mut self, name: &str) -> Result<()> {
        self.set_technique_index(self.technique_index(name)?)
    }

    /// As [`Self::set_technique`], without the search.
    ///
    /// # Errors
    /// As for [`Self::set_technique`].
    #[inline]
    pub fn set_technique_index(&mut self, index: usize) -> Result<()> {
        if index >= self.definition.techniques.len() {
            return Err(self.unknown_technique(&index.to_string()));
        }
        if index != self.technique && self.scope.is_some() {
            return Err(self.wrong_call("set_technique", "while another technique has begun; end that first"));
        }
        self.technique = index;
        Ok(())
    }

    /// Checks that the device can run a technique.
    ///
    /// # Errors
    /// [`Error::InvalidTechnique`] with the reason, or [`Error::UnknownTechnique`].
    #[doc(alias = "ValidateTechnique")]
    pub fn validate_technique(&self, name: &str) -> Result<()> {
        self.runnable(self.technique_index(name)?).map(drop)
    }

    /// The techniques that the device can run, with their indices.
    #[doc(alias = "FindNextValidTechnique")]
    pub fn valid_techniques(&self) -> impl Iterator<Item = (usize, &Technique)> {
        let all = self.description().techniques().iter().enumerate();
        all.filter(|&(index, _)| self.definition.missing(index).is_none())
    }

    /// The plans of a technique that can run.
    #[inline]
    fn runnable(&self, index: usize) -> Result<Range<usize>> {
        match self.definition.techniques.get(index) {
            Some(technique) if self.definition.missing(index).is_none() => Ok(technique.plans.clone()),
            _ => Err(self.invalid_technique(index)),
        }
    }

    #[cold]
    fn invalid_technique(&self, index: usize) -> Error {
        let Some(what) = self.definition.missing(index) else {
            return self.unknown_technique(&index.to_string());
        };
        let (effect, technique) = (self.name(), self.description().techniques()[index].name.clone());
        Error::InvalidTechnique { effect, technique, what: what.to_owned() }
    }

    #[cold]
    fn unknown_technique(&self, name: &str) -> Error {
        let known = self.description().techniques().iter().map(|technique| technique.name.clone()).collect();
        Error::UnknownTechnique { effect: self.name(), name: name.to_owned(), known }
    }

    #[cold]
    fn wrong_call(&self, call: &'static str, when: &'static str) -> Error {
        Error::EffectCall { effect: self.name(), call, when }
    }

    fn name(&self) -> String {
        self.description().name().to_owned()
    }
}

impl Definition {
    fn new(factory: &Factory, description: Arc<Description>) -> Self {
        let mut shaders = vec![None; description.object_count()];
        for (id, program) in description.programs() {
            shaders[id.index()] = Some(ShaderHandle::create(factory, program.shader.clone()));
        }
        let mut end = 1;
        let place = |technique: &Technique| {
            let plans = end..end + technique.passes.len();
            end = plans.end;
            TechniquePlans::new(&description, technique, plans)
        };
        let techniques = description.techniques().iter().map(place).collect();
        Self { description, factory: factory.clone(), shaders, techniques }
    }

    /// What the device lacks to run a technique. A reset may change its tier.
    #[inline]
    fn missing(&self, technique: usize) -> Option<&str> {
        let technique = self.techniques.get(technique)?;
        let lacks_storage = technique.has_geometry_stage && self.factory.tier() == Tier::Uniform;
        technique.unsupported.as_deref().or(lacks_storage.then_some("a geometry shader on the `uniform` tier"))
    }
}

impl TechniquePlans {
    fn new(description: &Description, technique: &Technique, plans: Range<usize>) -> Self {
        let has = |pass: &Pass, test: fn(&Program) -> bool| {
            pass.shaders.iter().filter_map(|&id| description.program(id)).any(test)
        };
        let geometry_passes =
            || technique.passes.iter().filter(|pass| has(pass, |each| each.kind == ShaderKind::Geometry));
        let mixes =
            geometry_passes().any(|pass| has(pass, |each| each.kind == ShaderKind::Vertex && each.shader.model < 4));
        let mixed = mixes.then_some("a geometry shader after a vertex shader below model 4");
        let unsupported = technique.unsupported().or(mixed).map(str::to_owned);
        Self { plans, unsupported, has_geometry_stage: geometry_passes().next().is_some() }
    }
}

/// The clone has the same values, technique and pool, and has not begun.
impl Clone for Effect {
    #[doc(alias = "CloneEffect")]
    fn clone(&self) -> Self {
        Self::new(self.definition.clone(), self.values.clone(), self.technique)
    }
}

impl fmt::Debug for Effect {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Effect").field(&self.description().name()).finish()
    }
}
