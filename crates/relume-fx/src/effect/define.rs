//! The second round of loading: what samplers, state objects, shaders and passes hold.

use std::sync::Arc;

use super::link::Compilation;
use super::load::Loader;
use super::target::{Target, look_up};
use super::technique::{Assigned, Assignment};
use super::{Number, Object, ObjectId, ObjectType, Pass, Program, ShaderKind, Technique, Type, state, state_objects};
use crate::evaluate::{At, Evaluated, Fault, Value};
use crate::shader::{Geometry, OutputTopology, Stage};
use crate::source::Span;
use crate::syntax::{self, BinaryOp, Compile, Expr, ExprKind, Literal, StateValue};

/// Pass states that only do something on hardware that wgpu does not reach, unless they are zero.
const REFUSED: &[(&str, &str)] = &[
    ("HullShader", "tessellation"),
    ("DomainShader", "tessellation"),
    ("PatchSegments", "N-patch tessellation"),
    ("ComputeShader", "a compute shader"),
    ("GenerateMips", "`GenerateMips` in a pass"),
    ("RenderTargetView", "a render target set by a pass"),
    ("DepthStencilView", "a depth buffer set by a pass"),
];

impl Loader<'_> {
    pub fn define_objects(&mut self) {
        for (id, kind, initializer) in self.pending_objects.clone() {
            if let Some(object) = self.attempt(|this| this.initial_object(id, kind, initializer)) {
                self.effect.objects[id.index()] = object;
            }
        }
    }

    fn initial_object(&mut self, id: ObjectId, kind: ObjectType, initializer: &Expr) -> Evaluated<Object> {
        let source = match (&self.effect.objects[id.index()], &initializer.kind) {
            (Object::String(_), _) => return self.text(initializer).map(Object::String),
            (Object::Texture(_), _) => id,
            (_, ExprKind::States(states)) => return self.state_block(kind, states),
            _ => match self.inline_object(kind, initializer, 3)? {
                Some(inline) => inline,
                None => state::object(&self.evaluator().evaluate(initializer)?, kind, initializer.span)?,
            },
        };
        Ok(self.effect.objects[source.index()].clone())
    }

    /// The object that `expr` makes where it stands, if it names none. A bare entry point has shader model `model`.
    fn inline_object(&mut self, kind: ObjectType, expr: &Expr, model: u32) -> Evaluated<Option<ObjectId>> {
        let object = match &expr.kind {
            ExprKind::Parenthesized(inner) => return self.inline_object(kind, inner, model),
            ExprKind::Compile(compile) => return self.compile_expression(compile, expr.span).map(Some),
            ExprKind::Name(name) if self.is_entry_point(name) => {
                let (stage, prefix) = match kind {
                    ObjectType::VertexShader => (Stage::Vertex, "vs"),
                    ObjectType::PixelShader => (Stage::Pixel, "ps"),
                    _ => return Ok(None),
                };
                let profile = format!("{prefix}_{model}_0");
                return self.compile(Compilation { entry: name.clone(), stage, profile, model }, expr.span).map(Some);
            }
            ExprKind::States(states) => self.state_block(kind, states)?,
            ExprKind::Assembly => Object::Unsupported("an assembly shader".to_owned()),
            ExprKind::Call(name, arguments) => match (&*name.name, &**arguments) {
                ("Unsupported", [reason]) => Object::Unsupported(self.text(reason)?),
                ("BindInterfaces", _) => Object::Unsupported("class linkage".to_owned()),
                ("ConstructGSWithSO", [shader, layout]) => self.with_stream_output(shader, layout)?,
                ("ConstructGSWithSO", _) => Object::Unsupported("output to several streams".to_owned()),
                _ => return Ok(None),
            },
            _ => return Ok(None),
        };
        Ok(Some(self.effect.add_object(object)))
    }

    fn is_entry_point(&self, name: &str) -> bool {
        !self.effect.scope.globals.contains_key(name) && !name.eq_ignore_ascii_case("NULL")
    }

    fn compile_expression(&mut self, compile: &Compile, span: Span) -> Evaluated<ObjectId> {
        let profile = compile.profile.name.to_ascii_lowercase();
        let unknown = || Fault::new(format!("unknown profile `{}`", compile.profile.name), compile.profile.span);
        let mut parts = profile.split('_');
        let (prefix, model) =
            parts.next().zip(parts.next().and_then(|major| major.parse().ok())).ok_or_else(unknown)?;
        let stage = match (prefix, &*compile.arguments) {
            _ if self.module.is_none() => return Ok(ObjectId::NULL),
            ("vs", []) => Stage::Vertex,
            ("ps", []) => Stage::Pixel,
            ("vs" | "ps", [first, ..]) => {
                return Err(Fault::new("an entry point takes no `uniform` arguments", first.span));
            }
            ("gs", arguments) => Stage::Geometry(self.geometry(arguments, span)?),
            ("hs" | "ds", _) => return Ok(self.effect.add_object(Object::Unsupported("tessellation".to_owned()))),
            ("cs", _) => return Ok(self.effect.add_object(Object::Unsupported("a compute shader".to_owned()))),
            _ => return Err(unknown()),
        };
        let entry = compile.function.name.clone();
        self.compile(Compilation { entry, stage, profile, model }, compile.function.span)
    }

    fn geometry(&self, arguments: &[Expr], span: Span) -> Evaluated<Geometry> {
        use OutputTopology::*;
        let wrong = || Fault::new("a geometry shader is compiled as `name(TriangleStream, most_vertices)`", span);
        let [Expr { kind: ExprKind::Name(stream), .. }, most, instances @ ..] = arguments else { return Err(wrong()) };
        let streams = [("PointStream", Points), ("LineStream", LineStrip), ("TriangleStream", TriangleStrip)];
        let count = |expr| self.evaluator().number(expr).map(Number::to_uint);
        let (output, instances) =
            (look_up(&streams, stream).ok_or_else(wrong)?, instances.first().map_or(Ok(1), count)?);
        Ok(Geometry { output, max_vertices: count(most)?, instances })
    }

    fn with_stream_output(&mut self, shader: &Expr, layout: &Expr) -> Evaluated<Object> {
        let id = match self.inline_object(ObjectType::VertexShader, shader, 4)? {
            Some(inline) => inline,
            None => {
                let (value, span) = (self.evaluator().evaluate(shader)?, shader.span);
                state::object(&value, ObjectType::VertexShader, span).or(state::object(
                    &value,
                    ObjectType::GeometryShader,
                    span,
                ))?
            }
        };
        Ok(match &self.effect.objects[id.index()] {
            Object::Shader(program) => {
                let shader = Arc::new(program.shader.with_stream_output(&self.text(layout)?));
                let mut program = Program { kind: ShaderKind::Geometry, shader, ..Program::clone(program) };
                // A vertex shader runs in its own stage alone, whose registers and slots these would overwrite.
                if program.shader.entry.stage == Stage::Vertex {
                    (program.uploads, program.bindings) = Default::default();
                }
                Object::Shader(Arc::new(program))
            }
            other => other.clone(),
        })
    }

    /// The braces of a sampler or a state object.
    fn state_block(&mut self, kind: ObjectType, states: &[syntax::State]) -> Evaluated<Object> {
        let mut assignments: Vec<(u32, Assignment)> = Vec::new();
        for state in states {
            let (name, index) = (&*state.name.name, self.index(state)?);
            let target = match kind {
                ObjectType::Sampler(_) | ObjectType::ComparisonSampler => Target::of_sampler(name),
                _ => state_objects::target(kind, name, index),
            };
            let (Some(target), StateValue::Assign(value)) = (target, &state.value) else {
                return Err(Fault::new(format!("a `{}` has no state `{name}`", kind.name()), state.name.span));
            };
            if matches!(&value.kind, ExprKind::Name(name) if state_objects::is_dual_source(name)) {
                return Ok(Object::Unsupported("dual-source blending".to_owned()));
            }
            assignments.extend(self.attempt(|this| this.assignment(target, value, 3)).map(|each| (index, each)));
        }
        Ok(if kind == ObjectType::BlendState { one_blend_formula(assignments) } else { Object::states(assignments) })
    }

    fn index(&self, state: &syntax::State) -> Evaluated<u32> {
        state.index.as_ref().map_or(Ok(0), |index| Ok(self.evaluator().number(index)?.to_uint()))
    }

    fn assignment(&mut self, target: Target, expr: &Expr, model: u32) -> Evaluated<Assignment> {
        let span = expr.span;
        let constant = |value| Ok(Assignment { target, value: Assigned::Constant(value), span });
        if let (Target::Shader(kind), ExprKind::Compile(compile)) = (target, &expr.kind)
            && !kind.has_profile(&compile.profile.name)
        {
            return Err(wrong_stage(kind.object_type(), &compile.profile.name, span));
        }
        if let Some(kind) = target.object_type()
            && let Some(id) = self.inline_object(kind, expr, model)?
        {
            return constant(Value::filled(Type::Object(kind), [Number::Uint(id.0)]));
        }
        let named = |name: &str| target.value_named(name);
        let mut evaluator = self.evaluator().with_names(&named);
        let value =
            named_constant(target, expr).map_or_else(|| evaluator.evaluate(expr), |bits| Ok(Number::Uint(bits).into()));
        let checked = value.and_then(|value| match target.object_type() {
            Some(kind) => state::object(&value, kind, span).map(|_| value),
            None => state::states(target, &value, span, &mut drop).map(|()| value),
        });
        match checked {
            Ok(value) if evaluator.reads.is_empty() => constant(value),
            Err(fault) if evaluator.reads.is_empty() || !fault.depends_on_values => Err(fault),
            _ => Ok(Assignment { target, value: Assigned::Computed(Box::new(expr.clone())), span }),
        }
    }

    pub fn define_techniques(&mut self) {
        for (group, technique) in std::mem::take(&mut self.pending_techniques) {
            let model = if technique.version == 9 { 3 } else { 4 };
            let passes = technique.passes.iter().map(|pass| self.pass(pass, model)).collect();
            let annotations = self.attempt(|this| this.annotations(&technique.annotations)).unwrap_or_default();
            let (name, group) = (name_of(&technique.name), group.map(|group| group.name.name.to_string()));
            self.effect.techniques.push(Technique { name, group, version: technique.version, annotations, passes });
        }
    }

    fn pass(&mut self, source: &syntax::Pass, model: u32) -> Pass {
        let annotations = self.attempt(|this| this.annotations(&source.annotations)).unwrap_or_default();
        let mut pass = Pass { name: name_of(&source.name), annotations, ..Pass::default() };
        for state in &source.states {
            self.attempt(|this| this.pass_state(&mut pass, state, model));
        }
        pass
    }

    fn pass_state(&mut self, pass: &mut Pass, state: &syntax::State, model: u32) -> Evaluated<()> {
        let (name, span, index) = (&*state.name.name, state.name.span, self.index(state)?);
        match &state.value {
            StateValue::Assign(value) => self.assign(pass, (name, span), index, value, model),
            StateValue::Call(_) if name.ends_with("SetRenderTargets") => {
                pass.unsupported.get_or_insert("a render target set by a pass".to_owned());
                Ok(())
            }
            StateValue::Call(arguments) => {
                let names = state_objects::call_arguments(name)
                    .ok_or_else(|| format!("a pass cannot call `{name}`"))
                    .at(span)?;
                if names.len() != arguments.len() {
                    return Err(Fault::new(format!("`{name}` takes {} arguments", names.len()), span));
                }
                names
                    .iter()
                    .zip(arguments)
                    .try_for_each(|(name, value)| self.assign(pass, (name, span), 0, value, model))
            }
        }
    }

    fn assign(
        &mut self,
        pass: &mut Pass,
        (name, span): (&str, Span),
        index: u32,
        value: &Expr,
        model: u32,
    ) -> Evaluated<()> {
        if name == "Unsupported" {
            pass.unsupported.get_or_insert(self.text(value)?);
        } else if let Some(feature) = look_up(REFUSED, name) {
            if !self.is_nothing(value) {
                pass.unsupported.get_or_insert(feature.to_owned());
            }
        } else {
            let assignment = self.assignment(Target::of_pass(name, index).at(span)?, value, model)?;
            self.note_objects(pass, &assignment)?;
            pass.assignments.push(assignment);
        }
        Ok(())
    }

    /// Whether `expr` is `NULL`, or a count of patch segments that leaves triangles whole.
    fn is_nothing(&self, expr: &Expr) -> bool {
        let mut evaluator = self.evaluator();
        evaluator.number(expr).is_ok_and(|number| number.to_float() <= 1.0) && evaluator.reads.is_empty()
    }

    /// Lists the shaders that an assignment may set, and whatever of its objects cannot run.
    fn note_objects(&self, pass: &mut Pass, assignment: &Assignment) -> Evaluated<()> {
        let Some(kind) = assignment.target.object_type() else { return Ok(()) };
        let mut candidates = Vec::new();
        match &assignment.value {
            Assigned::Constant(value) => candidates.push(state::object(value, kind, assignment.span)?),
            Assigned::Computed(expr) => self.candidates(expr, &mut candidates),
        }
        for id in candidates {
            match &self.effect.objects[id.index()] {
                Object::Unsupported(reason) => _ = pass.unsupported.get_or_insert(reason.clone()),
                Object::Shader(program) if program.kind.object_type() != kind => {
                    return Err(wrong_stage(kind, &program.profile, assignment.span));
                }
                Object::Shader(_) => pass.shaders.push(id),
                _ => {}
            }
        }
        Ok(())
    }
}

impl Object {
    fn states(assignments: Vec<(u32, Assignment)>) -> Self {
        Self::States(assignments.into_iter().map(|(_, assignment)| assignment).collect())
    }
}

/// A device has one blend formula, so the render targets that blend must agree on it.
fn one_blend_formula(mut assignments: Vec<(u32, Assignment)>) -> Object {
    let is_off = |value: &Assigned| matches!(value, Assigned::Constant(value) if !value.numbers[0].to_bool());
    let enabled =
        assignments.iter().filter(|(_, each)| matches!(each.target, Target::BlendEnable(_)) && !is_off(&each.value));
    let blending: Vec<u32> = enabled.map(|&(index, _)| index).collect();
    assignments.retain(|(index, each)| {
        *index == 0 || blending.contains(index) || !state_objects::is_blend_formula(each.target)
    });
    // Index 0 also stands for no index, so it gives way to the others unless target 0 blends.
    let counts = |index: u32| index != 0 || blending.contains(&0);
    let disagree = |(index, a): &(u32, Assignment)| {
        let rival = |(other, b): &(u32, Assignment)| {
            index != other && counts(*index) && counts(*other) && a.target == b.target && a.value != b.value
        };
        assignments.iter().any(rival)
    };
    if assignments.iter().any(disagree) {
        return Object::Unsupported("a different blend formula for each render target".to_owned());
    }
    assignments.sort_by_key(|&(index, _)| index);
    Object::states(assignments)
}

/// Outside brackets a value's name comes before a variable's, so `CullMode = None` stands beside `bool None`.
fn named_constant(target: Target, expr: &Expr) -> Option<u32> {
    let operand = |expr: &Expr| match expr.kind {
        ExprKind::Literal(Literal::Int(number)) => u32::try_from(number).ok(),
        _ => named_constant(target, expr),
    };
    match &expr.kind {
        ExprKind::Name(name) => target.value_named(name),
        ExprKind::Binary(BinaryOp::BitOr, left, right) => Some(operand(left)? | operand(right)?),
        _ => None,
    }
}

fn wrong_stage(kind: ObjectType, profile: &str, span: Span) -> Fault {
    Fault::new(format!("a `{}` cannot be a `{profile}` shader", kind.name()), span)
}

fn name_of(name: &Option<syntax::Ident>) -> String {
    name.as_ref().map_or_default(|name| name.name.to_string())
}
