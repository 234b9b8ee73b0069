//! From a pass and the parameters' values to the states that it sets.

use relume_types::{RenderStates, Sampler};

use super::link::Binding;
use super::target::Target;
use super::technique::{Assigned, Assignment};
use super::{Description, Object, ObjectId, ObjectType, Pass, Program, Row, ShaderKind, State, state, state_objects};
use crate::Error;
use crate::evaluate::{Evaluated, Evaluator, Value};

/// What a pass sets. Resolving into it again reuses its memory.
#[derive(Clone, Debug, Default)]
pub struct Resolved {
    /// The states, in the order in which to set them.
    pub states: Vec<State>,
    /// Pairs of a parameter and a place in `states`: a change to the parameter sets that state again.
    pub triggers: Vec<(u32, u32)>,
    /// The parameters that expressions read. When one changes, the pass must be resolved again.
    pub inputs: Vec<u32>,
    /// The parameters that led to the assignment at hand.
    causes: Vec<u32>,
}

impl Description {
    /// Works out what one of this effect's passes sets while its parameters have `values`.
    ///
    /// # Errors
    /// If an expression has no value, or one that its state does not take.
    ///
    /// # Panics
    /// If `values` is shorter than [`Self::initial_values`].
    pub fn resolve(&self, pass: &Pass, values: &[Row], resolved: &mut Resolved) -> Result<(), Error> {
        resolved.clear();
        let mut resolver = Resolver { effect: self, words: values.as_flattened(), out: resolved };
        let assign = |assignment: &Assignment| resolver.assign(assignment.target, assignment);
        pass.assignments.iter().try_for_each(assign).map_err(|fault| self.sources.error([*fault.diagnostic]))
    }
}

impl Resolved {
    fn clear(&mut self) {
        self.states.clear();
        self.triggers.clear();
        self.inputs.clear();
        self.causes.clear();
    }

    fn push(&mut self, state: State, also: Option<u32>) {
        let at = self.states.len() as u32;
        self.triggers.extend(self.causes.iter().chain(&also).map(|&parameter| (parameter, at)));
        self.states.push(state);
    }
}

struct Resolver<'a> {
    effect: &'a Description,
    words: &'a [u32],
    out: &'a mut Resolved,
}

impl<'a> Resolver<'a> {
    /// Evaluates the right side, and adds what it reads to the causes.
    fn value(&mut self, assignment: &Assignment) -> Evaluated<Value> {
        match &assignment.value {
            Assigned::Constant(value) => Ok(value.clone()),
            Assigned::Computed(expr) => {
                let named = |name: &str| assignment.target.value_named(name);
                let mut evaluator = Evaluator::new(&self.effect.scope, self.words).with_names(&named);
                let value = evaluator.evaluate(expr);
                self.out.inputs.extend(&evaluator.reads);
                self.out.causes.extend(&evaluator.reads);
                value
            }
        }
    }

    fn assign(&mut self, target: Target, assignment: &Assignment) -> Evaluated<()> {
        let outer = self.out.causes.len();
        let value = self.value(assignment)?;
        let object = |kind| state::object(&value, kind, assignment.span);
        match (target, target.object_type().map(object).transpose()?) {
            (Target::Texture(slot), Some(id)) => self.texture(slot, id),
            (Target::SamplerObject(slot), Some(id)) => _ = self.sampler(slot, id, false, true)?,
            (Target::Shader(kind), Some(id)) => self.shader(kind, id)?,
            (Target::StateObject(kind), Some(id)) => self.state_object(kind, id)?,
            _ => state::states(target, &value, assignment.span, &mut |state| self.out.push(state, None))?,
        }
        self.out.causes.truncate(outer);
        Ok(())
    }

    fn assignments(&self, object: ObjectId) -> &'a [Assignment] {
        match &self.effect.objects[object.index()] {
            Object::States(assignments) => assignments,
            _ => &[],
        }
    }

    fn texture(&mut self, slot: Sampler, id: ObjectId) {
        match self.effect.objects[id.index()] {
            Object::Texture(parameter) => self.out.push(State::Texture(slot, id), Some(parameter)),
            _ => self.out.push(State::Texture(slot, ObjectId::NULL), None),
        }
    }

    /// Sets a sampler's states, and says whether a texture was among them.
    fn sampler(&mut self, slot: Sampler, id: ObjectId, is_direct3d10: bool, with_texture: bool) -> Evaluated<bool> {
        let is_texture = |assignment: &Assignment| matches!(assignment.target, Target::Texture(_));
        let (assignments, first) = (self.assignments(id), self.out.states.len());
        for assignment in assignments.iter().filter(|assignment| with_texture || !is_texture(assignment)) {
            self.assign(assignment.target.in_slot(slot), assignment)?;
        }
        if is_direct3d10 {
            for &default in state_objects::SAMPLER_DEFAULTS {
                let is_set =
                    |state: &State| matches!(state, State::Sampler(_, set) if set.state_type() == default.state_type());
                if !self.out.states[first..].iter().any(is_set) {
                    self.out.push(State::Sampler(slot, default), None);
                }
            }
        }
        Ok(with_texture && assignments.iter().any(is_texture))
    }

    fn shader(&mut self, kind: ShaderKind, id: ObjectId) -> Evaluated<()> {
        let program = self.effect.program(id);
        self.out.push(State::Shader(kind, program.map_or(ObjectId::NULL, |_| id)), None);
        let Some(program) = program else { return Ok(()) };
        for upload in &program.uploads {
            self.out.push(State::Upload(kind, upload.clone()), Some(upload.parameter));
        }
        program.bindings.iter().try_for_each(|binding| self.binding(program, binding))
    }

    fn binding(&mut self, program: &Program, binding: &Binding) -> Evaluated<()> {
        let slot = program.kind.sampler(binding.slot);
        let has_texture = match binding.sampler {
            Some(sampler) => self.sampler(slot, sampler, program.shader.model >= 4, !binding.texture_is_named)?,
            None => false,
        };
        if let Some(texture) = binding.texture.filter(|_| !has_texture) {
            self.texture(slot, texture);
        }
        Ok(())
    }

    /// An object sets all of its states, whichever it names.
    fn state_object(&mut self, kind: ObjectType, id: ObjectId) -> Evaluated<()> {
        let mut states = RenderStates::default();
        state_objects::defaults(kind).for_each(|default| _ = states.set(default));
        for assignment in self.assignments(id) {
            state::states(assignment.target, &self.value(assignment)?, assignment.span, &mut |state| {
                if let State::Render(state) = state {
                    state_objects::accumulate(&mut states, state);
                }
            })?;
        }
        state_objects::finish(&mut states);
        for default in state_objects::defaults(kind) {
            self.out.push(State::Render(states.get(default.state_type())), None);
        }
        Ok(())
    }
}
