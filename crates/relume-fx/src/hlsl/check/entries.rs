//! `compile` expressions: which function each names, and how its parameters meet the pipeline.

use rustc_hash::FxHashMap;

use super::{Checked, Checker, Problem, error, unsupported};
use crate::hlsl::block::print;
use crate::hlsl::ir::*;
use crate::hlsl::ty::Ty;
use crate::source::Span;
use crate::syntax::{self, Ident, Modifiers, Shape};

/// The most registers in one input or output. Direct3D 11 has 32 between stages.
const MAX_PORTS: usize = 128;
const PIXEL_OUTPUTS: [&str; 7] =
    ["color", "depth", "sv_target", "sv_depth", "sv_depthgreaterequal", "sv_depthlessequal", "sv_coverage"];

/// What became of each `compile` expression.
#[derive(Default)]
pub(in crate::hlsl) struct Compiled {
    by_address: FxHashMap<*const syntax::Compile, Result<usize, (String, Span)>>,
    by_text: FxHashMap<(FunctionId, Stage, bool, String), usize>,
    /// Whether a vertex shader may feed something other than the rasteriser.
    pub has_other_stages: bool,
}

impl Compiled {
    /// Its position in [`Program::entries`], or what keeps it from running.
    pub fn entry(&self, compile: &syntax::Compile) -> Option<&Result<usize, (String, Span)>> {
        self.by_address.get(&std::ptr::from_ref(compile))
    }
}

impl<'a> Checker<'a> {
    pub(super) fn find_compiles(&mut self, value: &'a syntax::Expr) {
        match &value.kind {
            syntax::ExprKind::Compile(compile) => self.compiles.push((compile, self.namespace.clone())),
            kind => {
                self.compiled.has_other_stages |=
                    matches!(kind, syntax::ExprKind::Call(name, _) if &*name.name == "ConstructGSWithSO");
                value.for_each_child(|child| self.find_compiles(child));
            }
        }
    }

    pub(super) fn compile(&mut self, compile: &'a syntax::Compile) {
        let outcome = match self.recording(|checker| checker.entry_of(compile)).0.map_err(|problem| *problem) {
            Ok(entry) => Ok(entry),
            Err(Problem::Unsupported(what, span)) => Err((what, span)),
            Err(Problem::Error(diagnostic)) => return self.errors.push(diagnostic),
        };
        self.compiled.by_address.insert(compile, outcome);
    }

    fn entry_of(&mut self, syntax: &'a syntax::Compile) -> Checked<usize> {
        let Ident { name, span } = &syntax.function;
        let overloads = self.overloads_of(name);
        let uniforms = |function: &Function| {
            function.parameters.iter().filter(|&&id| self.program.variables[id].is_uniform_argument()).count()
        };
        let defined = || overloads.iter().copied().filter(|&id| self.program.functions[id].body.is_some());
        let exact = defined().rfind(|&id| uniforms(&self.program.functions[id]) == syntax.arguments.len());
        let Some(function) = exact.or(defined().next_back()).or(overloads.first().copied()) else {
            return error(format!("there is no function `{name}`"), *span);
        };
        let profile = profile(&syntax.profile);
        self.compiled.has_other_stages |= !matches!(profile, Ok((Stage::Vertex | Stage::Pixel, _)));
        let (stage, is_legacy) = profile?;
        let key = (function, stage, is_legacy, print::list(&syntax.arguments));
        if let Some(&known) = self.compiled.by_text.get(&key) {
            return Ok(known);
        }
        let arguments = self.entry_arguments(syntax, function, stage)?;
        let geometry = if stage == Stage::Geometry { Some(self.geometry(function)?) } else { None };
        let Function { syntax: definition, result, .. } = &self.program.functions[function];
        let result = ports(result, definition.semantic.as_ref(), definition.modifiers, &definition.name)?;
        let entry = Entry {
            syntax,
            stage,
            is_legacy,
            function,
            arguments,
            result,
            geometry,
            uses: std::mem::take(&mut self.uses),
        };
        check_stage(&entry, &self.program)?;
        self.program.entries.push(entry);
        self.compiled.by_text.insert(key, self.program.entries.len() - 1);
        Ok(self.program.entries.len() - 1)
    }

    fn entry_arguments(
        &mut self,
        syntax: &'a syntax::Compile,
        function: FunctionId,
        stage: Stage,
    ) -> Checked<Vec<EntryArgument>> {
        let span = syntax.function.span;
        let (mut given, mut arguments, mut objects) = (syntax.arguments.iter(), Vec::new(), Vec::new());
        let mut first_slot = 0;
        for id in self.program.functions[function].parameters.clone() {
            let parameter = &self.program.variables[id];
            let ty = parameter.ty.clone();
            if parameter.is_uniform_argument() {
                let value = match given.next() {
                    Some(value) => self.expr(value)?.convert(&ty, value.span)?,
                    None if ty == Ty::INTERFACE => return unsupported("class linkage", span),
                    None if self.is_effect => self.default_argument(id, span)?,
                    None => self.promote(id, span)?,
                };
                objects.extend((first_slot..).zip(value.objects.clone()));
                arguments.push(EntryArgument::Uniform(value));
            } else {
                let vertex = if let (Stage::Geometry, Ty::Array(vertex, _)) = (stage, &ty) { vertex } else { &ty };
                let semantic = parameter.syntax.and_then(|syntax| syntax.semantic.as_ref());
                let is_stream = ty.stream().is_some();
                let ports =
                    if is_stream { Vec::new() } else { ports(vertex, semantic, parameter.modifiers, &parameter.name)? };
                arguments.push(EntryArgument::Varying(ports));
            }
            first_slot += ty.size().objects;
        }
        if let Some(extra) = given.next() {
            return error(
                format!("`{}` has no `uniform` parameter for this argument", syntax.function.name),
                extra.span,
            );
        }
        self.pass_objects(function, objects.iter().map(|(position, object)| (*position, object)), span)?;
        Ok(arguments)
    }

    /// Makes a global of a `uniform` parameter of a shader that has no effect to supply it.
    fn promote(&mut self, parameter: VariableId, span: Span) -> Checked<Expr> {
        let Variable { name, ty, modifiers, syntax, .. } = &self.program.variables[parameter];
        let syntax = *syntax;
        let global = self.add_variable(name.clone(), ty.clone(), Storage::Uniform(None), *modifiers - Modifiers::IN);
        self.program.variables[global].syntax = syntax;
        self.program.order.push((Declared::Variable(global), None));
        self.program.promoted.push(global);
        self.variable(global, span)
    }

    fn geometry(&mut self, id: FunctionId) -> Checked<(&'static str, u32, u32)> {
        let Function { syntax, parameters, name, .. } = &self.program.functions[id];
        let (syntax, span) = (*syntax, name.span);
        let types = parameters.iter().map(|&parameter| &self.program.variables[parameter].ty);
        let stream = match types.filter(|ty| ty.stream().is_some()).collect::<Vec<_>>()[..] {
            [Ty::Object(stream, _)] => stream.name(),
            [] => return Ok(("PointStream", 1, 1)),
            _ => return unsupported("a geometry shader with several streams", span),
        };
        let mut attribute = |name: &str| {
            let found = syntax.attributes.iter().find(|attribute| attribute.name.name.eq_ignore_ascii_case(name));
            found.and_then(|found| found.arguments.first()).map(|count| self.whole_number(count)).transpose()
        };
        match attribute("maxvertexcount")? {
            Some(most) => Ok((stream, most, attribute("instance")?.unwrap_or(1))),
            None => error("a geometry shader needs `[maxvertexcount(n)]`", span),
        }
    }
}

/// Checks the inputs and outputs that only some stages may have.
fn check_stage(entry: &Entry, program: &Program) -> Checked<()> {
    let span = entry.syntax.function.span;
    let is_allowed = |port: &Port| {
        entry.stage == Stage::Vertex || (entry.stage == Stage::Pixel && PIXEL_OUTPUTS.contains(&&*port.semantic))
    };
    if let Some(port) = entry.outputs(program).find(|port| !is_allowed(port)) {
        return error(format!("this kind of shader cannot return `{}`", port.semantic.to_uppercase()), span);
    }
    let mut vertices = None;
    let mut ids = vec!["sv_primitiveid", "sv_gsinstanceid"];
    for (parameter, ports) in entry.varyings(program).filter(|_| entry.stage == Stage::Geometry) {
        let is_sound = match parameter.ty {
            Ty::Array(_, count) => *vertices.get_or_insert(count) == count,
            _ => ports
                .iter()
                .all(|port| port.numbers.len() == 1 && ids.extract_if(.., |id| *id == port.semantic).count() == 1),
        };
        if !is_sound {
            let message = "a geometry shader takes arrays of one length, `SV_PrimitiveID` and `SV_GSInstanceID`";
            return error(message, parameter.name.span);
        }
    }
    Ok(())
}

/// The stage that a profile names, and whether its shader model is below 4.
fn profile(profile: &Ident) -> Checked<(Stage, bool)> {
    let name = profile.name.to_ascii_lowercase();
    match name.as_bytes() {
        [b'v', b's', b'_', model @ b'1'..=b'5', b'_', ..] => Ok((Stage::Vertex, *model < b'4')),
        [b'p', b's', b'_', model @ b'1'..=b'5', b'_', ..] => Ok((Stage::Pixel, *model < b'4')),
        [b'g', b's', b'_', b'4' | b'5', b'_', ..] => Ok((Stage::Geometry, false)),
        [b'h' | b'd', b's', b'_', ..] => unsupported("tessellation", profile.span),
        [b'c', b's', b'_', ..] => unsupported("a compute shader", profile.span),
        [b't', b'x', b'_', ..] => unsupported("a texture shader", profile.span),
        _ => error(format!("unknown profile `{}`", profile.name), profile.span),
    }
}

pub(super) fn vertex_ports(vertex: &Ty, span: Span) -> Checked<Vec<Port>> {
    ports(vertex, None, Modifiers::empty(), &Ident { name: vertex.to_string().into(), span })
}

/// Splits an input or an output into registers.
fn ports(ty: &Ty, semantic: Option<&Ident>, modifiers: Modifiers, name: &Ident) -> Checked<Vec<Port>> {
    let mut splitter = Splitter { ports: Vec::new(), position: 0, span: name.span };
    splitter.split(ty, &mut semantic.map(Semantic::parse), modifiers, &name.name)?;
    Ok(splitter.ports)
}

/// The semantic of the next register.
struct Semantic {
    name: String,
    index: u32,
    modifiers: Modifiers,
}

impl Semantic {
    fn parse(written: &Ident) -> Self {
        let text = written.name.to_ascii_lowercase();
        let text = text.trim_end_matches("_pp");
        let (text, modifiers) =
            text.strip_suffix("_centroid").map_or((text, Modifiers::empty()), |text| (text, Modifiers::CENTROID));
        let parsed = relume_types::Semantic::parse(text);
        Self { name: parsed.name().to_ascii_lowercase(), index: parsed.index(), modifiers }
    }
}

struct Splitter {
    ports: Vec<Port>,
    /// The numbers passed so far.
    position: usize,
    span: Span,
}

impl Splitter {
    fn split(&mut self, ty: &Ty, semantic: &mut Option<Semantic>, modifiers: Modifiers, name: &str) -> Checked<()> {
        match ty {
            Ty::Void => Ok(()),
            Ty::Object(object, _) => unsupported(format!("`{}` as an input or an output", object.name()), self.span),
            Ty::Array(element, count) => (0..*count).try_for_each(|_| self.split(element, semantic, modifiers, name)),
            // A semantic on a struct replaces those of its fields.
            Ty::Struct(definition) => definition.fields.iter().try_for_each(|field| {
                let mut own = field.semantic.as_ref().map(Semantic::parse);
                let modifiers = field.modifiers | (modifiers - Modifiers::ROW_MAJOR_BY_DEFAULT);
                self.split(&field.ty, if semantic.is_some() { semantic } else { &mut own }, modifiers, &field.name)
            }),
            Ty::Numeric(scalar, shape) => {
                let Some(semantic) = semantic else { return error(format!("`{name}` needs a semantic"), self.span) };
                let (rows, columns) = if let Shape::Matrix(rows, columns) = *shape {
                    (rows.into(), columns.into())
                } else {
                    (1, shape.components())
                };
                let by_columns = ty.is_matrix() && !modifiers.is_row_major();
                let (registers, size, strides) =
                    if by_columns { (columns, rows, (1, columns)) } else { (rows, columns, (columns, 1)) };
                for register in 0..registers {
                    let numbers = (0..size).map(|at| self.position + register * strides.0 + at * strides.1).collect();
                    let modifiers = modifiers | semantic.modifiers;
                    self.ports.push(Port {
                        semantic: semantic.name.clone(),
                        index: semantic.index,
                        scalar: *scalar,
                        modifiers,
                        numbers,
                    });
                    semantic.index = semantic.index.saturating_add(1);
                }
                self.position += shape.components();
                if self.ports.len() > MAX_PORTS {
                    error(format!("`{name}` takes more than {MAX_PORTS} registers"), self.span)
                } else {
                    Ok(())
                }
            }
        }
    }
}
