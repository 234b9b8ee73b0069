//! Gives an entry point's parameters their registers, and its textures their slots.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use relume_types::SAMPLERS_PER_STAGE;

use super::load::{Loader, ObjectTwin};
use super::{Object, ObjectId, Scalar, ShaderKind, Type, Upload};
use crate::evaluate::{Evaluated, Fault};
use crate::shader::{self, EntryPoint, Sampling, Shader, Stage, Storage};
use crate::source::Span;
use crate::syntax::Register;

/// The rows of a stage's register file that are `c0` and so on.
const FLOAT_REGISTERS: Range<u32> = 0..4096;
/// The rows of a stage's register file that are `i0` to `i15`.
pub const INT_REGISTERS: Range<u32> = 4096..4112;
/// The rows of a stage's register file that are `b0` to `b15`.
pub const BOOL_REGISTERS: Range<u32> = 4112..4128;
/// A geometry shader shares the vertex stage's files, and counts its registers and slots from their far end.
const fn counts_backwards(stage: Stage) -> bool {
    matches!(stage, Stage::Geometry(_))
}

/// A shader of an effect, with what feeds its registers and slots.
#[derive(Clone, Debug)]
pub struct Program {
    /// The code.
    pub shader: Arc<Shader>,
    /// The stage that it is set on. A vertex shader whose output is streamed out counts as a geometry shader.
    pub kind: ShaderKind,
    /// Such as `vs_2_0`.
    pub profile: String,
    /// One for each parameter that it reads.
    pub uploads: Vec<Upload>,
    pub(super) bindings: Vec<Binding>,
}

/// What an effect puts in a slot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Binding {
    pub slot: u32,
    pub sampler: Option<ObjectId>,
    /// The twin of the texture global.
    pub texture: Option<ObjectId>,
    /// Whether that twin wins over the sampler's `Texture` state.
    pub texture_is_named: bool,
}

/// What makes two `compile` expressions the same.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Compilation {
    pub entry: Arc<str>,
    pub stage: Stage,
    pub profile: String,
    pub model: u32,
}

impl Program {
    /// The slot of a sampler or a texture that it reads.
    pub fn slot_of(&self, object: ObjectId) -> Option<u32> {
        let binding = self.bindings.iter().find(|binding| [binding.sampler, binding.texture].contains(&Some(object)));
        binding.map(|binding| binding.slot)
    }
}

impl Loader<'_> {
    pub fn compile(&mut self, compilation: Compilation, span: Span) -> Evaluated<ObjectId> {
        let Some(module) = self.module else { return Ok(ObjectId::NULL) };
        if let Some(&known) = self.compiled.get(&compilation) {
            return Ok(known);
        }
        if !module.has_function(&compilation.entry) {
            return Err(Fault::new(format!("the WGSL has no function `{}`", compilation.entry), span));
        }
        let object = match module.entry_point(&compilation.entry, compilation.stage) {
            Ok(entry) => match self.link(entry, &compilation) {
                Ok(program) => Object::Shader(Arc::new(program)),
                Err(why) => Object::Unsupported(format!("`{}` {why}", compilation.entry)),
            },
            Err(error) => {
                self.shader_error.get_or_insert(error);
                Object::Null
            }
        };
        let id = self.effect.add_object(object);
        self.compiled.insert(compilation, id);
        Ok(id)
    }

    fn link(&self, entry: EntryPoint, compilation: &Compilation) -> Result<Program, String> {
        let twin = |twin: &shader::Parameter| self.twin(&twin.name).ok_or_else(|| format!("reads `{}`", twin.name));
        let parameters = entry.parameters.iter().map(twin).collect::<Result<Vec<_>, _>>()?;
        let storages = self.allocate_registers(&entry, &parameters, compilation)?;
        let upload = |((twin, &index), &storage): ((&shader::Parameter, _), _)| {
            Upload::new(self.effect.whole(index), &twin.ty, storage)
        };
        let uploads = entry.parameters.iter().zip(&parameters).zip(&storages).map(upload).collect();
        let mut bindings = self.allocate_slots(&entry.samplings, compilation)?;
        let (mut storages, mut slots) = (storages.into_iter(), bindings.iter().map(|binding| binding.slot));
        let (storage, slot) = (|_: &_| storages.next().unwrap_or_default(), |_: &_| slots.next().unwrap_or_default());
        let shader = Arc::new(Shader::new(entry, compilation.model, storage, slot));
        bindings.dedup();
        let (kind, profile) = (compilation.stage.into(), compilation.profile.clone());
        Ok(Program { shader, kind, profile, uploads, bindings })
    }

    /// The `register` of one of `classes` that holds for this profile. The most exact profile wins.
    fn register(&self, parameter: usize, classes: &str, compilation: &Compilation) -> Option<&Register> {
        let profile = |register: &Register| register.profile.as_ref().map_or_default(|name| name.name.to_lowercase());
        let registers = self.placements[parameter].registers.iter();
        registers
            .filter(|_| compilation.model < 4 || self.all_registers_known && !counts_backwards(compilation.stage))
            .filter(|register| classes.contains(register.class) && compilation.profile.starts_with(&profile(register)))
            .max_by_key(|register| (profile(register).len(), register.class != 'c'))
    }

    fn allocate_registers(
        &self,
        entry: &EntryPoint,
        parameters: &[usize],
        compilation: &Compilation,
    ) -> Result<Vec<Storage>, String> {
        let (mut storages, mut unplaced, mut taken) = (Vec::new(), Vec::new(), Vec::new());
        for (twin, &parameter) in entry.parameters.iter().zip(parameters) {
            let classes = match self.effect.parameters[parameter].ty.innermost() {
                Type::Numeric(Scalar::Bool, _) => "bc",
                Type::Numeric(Scalar::Int | Scalar::Uint, _) => "ic",
                _ => "c",
            };
            let register = self.register(parameter, classes, compilation);
            let (placement, class) = (self.placements[parameter], register.map_or('c', |register| register.class));
            let is_known = register.is_some() || (self.all_registers_known && placement.in_block);
            let as_floats = is_known && class == 'c' && compilation.model < 4;
            let mut storage = Storage { register: 0, transposed: is_known && !placement.row_major, as_floats };
            let rows = twin.ty.rows(storage.transposed);
            if let Some(Register { index, .. }) = register {
                let file = register_file(class);
                storage.register = file.start.saturating_add(*index);
                if storage.register.saturating_add(rows) > file.end {
                    return Err(format!("reads `{}` from beyond the last `{class}` register", twin.name));
                }
                taken.push(storage.register..storage.register + rows);
            } else {
                unplaced.push((rows, storages.len()));
            }
            storages.push(storage);
        }
        unplaced.sort_unstable();
        let mut free = Free::new(FLOAT_REGISTERS.end, taken, compilation.stage);
        for (rows, at) in unplaced {
            let too_many = || format!("reads more than {} registers", FLOAT_REGISTERS.end);
            storages[at].register = free.take(rows).ok_or_else(too_many)?;
        }
        Ok(storages)
    }

    /// One binding for each sampling. Below shader model 4, samplings with one sampler and texture share a slot.
    fn allocate_slots(&self, samplings: &[Sampling], compilation: &Compilation) -> Result<Vec<Binding>, String> {
        let too_many = || format!("reads more than {SAMPLERS_PER_STAGE} pairs of texture and sampler");
        let twins = |sampling: &Sampling| {
            (
                sampling.sampler.as_ref().and_then(|sampler| self.object_twin(sampler)),
                self.object_twin(&sampling.texture),
            )
        };
        let mut order: Vec<_> = samplings.iter().map(twins).enumerate().collect();
        order.sort_by_key(|(_, (sampler, texture))| sampler.or(*texture).map(|twin| twin.id.0));
        let mut free = Free::new(SAMPLERS_PER_STAGE, self.reserved_slots(compilation), compilation.stage);
        let samplers = order.iter().filter_map(|(_, (sampler, _))| *sampler).filter(|_| compilation.model < 4);
        let arrays = self.place_arrays(samplers, &mut free, compilation);
        let mut bindings: Vec<(usize, Binding)> = Vec::new();
        for (at, (sampler, texture)) in order {
            let texture = texture.filter(|twin| matches!(self.effect.objects[twin.id.index()], Object::Texture(_)));
            let texture_is_named =
                compilation.model >= 4 && texture.is_some_and(|twin| self.placements[twin.parameter].in_block);
            let ids = (sampler.map(|twin| twin.id), texture.map(|twin| twin.id));
            let same = bindings.iter().find(|(_, other)| (other.sampler, other.texture) == ids && ids != (None, None));
            let in_array = sampler.and_then(|twin| Some(arrays.get(&twin.parameter)? + twin.offset));
            let explicit = self.explicit_slot(sampler, texture, compilation).or(in_array);
            let explicit =
                explicit.filter(|&slot| bindings.iter().all(|(_, other)| other.slot != slot || other.sampler != ids.0));
            let slot = same.map(|(_, other)| other.slot).or(explicit).or_else(|| free.take(1));
            let slot = slot.filter(|&slot| slot < SAMPLERS_PER_STAGE).ok_or_else(too_many)?;
            bindings.push((at, Binding { slot, sampler: ids.0, texture: ids.1, texture_is_named }));
        }
        bindings.sort_by_key(|&(at, _)| at);
        Ok(bindings.into_iter().map(|(_, binding)| binding).collect())
    }

    /// The first slot of each array of samplers that names none. Microsoft's compiler places arrays first, the longest
    /// before the others, each up to its last element in use (vkd3d's `sampler` test).
    fn place_arrays(
        &self,
        samplers: impl Iterator<Item = ObjectTwin>,
        free: &mut Free,
        compilation: &Compilation,
    ) -> BTreeMap<usize, u32> {
        // The samplers come in order, so an array's last element stays.
        let lengths: BTreeMap<_, _> = samplers.map(|twin| (twin.parameter, twin.offset + 1)).collect();
        let is_unplaced =
            |&(parameter, length): &(usize, u32)| length > 1 && self.register(parameter, "s", compilation).is_none();
        let mut arrays: Vec<_> = lengths.into_iter().filter(is_unplaced).collect();
        arrays.sort_by_key(|&(_, length)| Reverse(length));
        arrays.into_iter().filter_map(|(parameter, length)| Some((parameter, free.take(length)?))).collect()
    }

    fn explicit_slot(&self, sampler: Option<ObjectTwin>, texture: Option<ObjectTwin>, of: &Compilation) -> Option<u32> {
        let (twin, class) = if of.model < 4 { (sampler?, "s") } else { (texture?, "t") };
        self.register(twin.parameter, class, of).map(|register| register.index.saturating_add(twin.offset))
    }

    /// The slots that `register`s name. Microsoft's compiler keeps clear of those of unused samplers too.
    fn reserved_slots(&self, compilation: &Compilation) -> Vec<Range<u32>> {
        let class = if compilation.model < 4 { "s" } else { "t" };
        let reserved = |&index: &usize| {
            let first = self.register(index, class, compilation)?.index;
            Some(first..first.saturating_add(self.effect.parameters[index].ty.components() as u32))
        };
        self.registered_objects.iter().filter_map(reserved).collect()
    }
}

fn register_file(class: char) -> Range<u32> {
    match class {
        'i' => INT_REGISTERS,
        'b' => BOOL_REGISTERS,
        _ => FLOAT_REGISTERS,
    }
}

/// Hands out the lowest free numbers.
struct Free {
    end: u32,
    taken: Vec<Range<u32>>,
    backwards: bool,
}

impl Free {
    fn new(end: u32, mut taken: Vec<Range<u32>>, stage: Stage) -> Self {
        taken.sort_by_key(|range| range.start);
        Self { end, taken, backwards: counts_backwards(stage) }
    }

    fn take(&mut self, count: u32) -> Option<u32> {
        let (mut start, mut at) = (0_u32, 0);
        while let Some(range) = self.taken.get(at).filter(|range| range.start < start.saturating_add(count)) {
            (start, at) = (start.max(range.end), at + 1);
        }
        let end = start.checked_add(count).filter(|&end| end <= self.end)?;
        self.taken.insert(at, start..end);
        Some(if self.backwards { self.end - end } else { start })
    }
}
