//! Writes the `/*fx ... */` block: the parameters and techniques as the author declared them, and whatever
//! their expressions need.

pub(super) mod print;
pub(super) mod registers;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::check::Compiled;
use super::ir::{Program, Stage, Storage};
use super::usage::Usage;
use super::write::Written;
use super::{MAX_WARNINGS, comments};
use crate::source::{Diagnostic, Sources, Span};
use crate::syntax::{Compile, Expr, ExprKind, Item, ItemKind, Modifiers, Trivia, TypeKind, Unit, Variable};
use print::{Additions, Printer, braces, quote};

/// All that the earlier stages found.
pub(super) struct Block<'p> {
    pub sources: &'p Sources,
    pub program: &'p Program<'p>,
    pub compiled: &'p Compiled,
    pub usage: &'p Usage,
    pub written: &'p Written,
}

impl Block<'_> {
    /// The block of an effect, or of the `lone` shader. Also gives a warning for each shader that cannot run.
    pub fn write(&self, unit: &Unit, lone: Option<&Compile>) -> (String, Vec<Diagnostic>) {
        let warnings = std::cell::RefCell::new(Vec::new());
        let shader = |expr: &Expr| {
            let outcome = if let ExprKind::Compile(compile) = &expr.kind {
                self.shader(compile)
            } else {
                Err(("assembly shader".to_owned(), expr.span))
            };
            outcome.unwrap_or_else(|(what, span)| self.refuse(&what, span, &mut warnings.borrow_mut()))
        };
        let parameters = self.parameters(lone);
        let mut items = Items {
            printer: Printer::new(self.sources, &shader, &parameters),
            block: self,
            parameters: &parameters,
            is_effect: lone.is_none(),
        };
        let mut texts = items.all(&unit.items);
        if let Some(compile) = lone {
            texts.extend(self.lone_shader(compile, &mut items.printer));
        }
        let text = comments::join(texts.iter().map(String::as_str));
        (format!("/*fx\n{text}*/\n"), warnings.into_inner())
    }

    /// The `compile` expression that names an entry point, or what keeps it from running.
    pub fn shader(&self, compile: &Compile) -> Result<String, (String, Span)> {
        let id = self
            .compiled
            .entry(compile)
            .cloned()
            .unwrap_or_else(|| Err(("this `compile`".to_owned(), compile.profile.span)))?;
        self.usage.entries[id].as_ref().map_err(Clone::clone)?;
        let (entry, name, profile) = (&self.program.entries[id], &self.written.entries[id], &compile.profile.name);
        let arguments = match entry.geometry {
            Some((stream, most, 1)) => format!("{stream}, {most}"),
            Some((stream, most, instances)) => format!("{stream}, {most}, {instances}"),
            None => String::new(),
        };
        Ok(if entry.is_legacy {
            format!("compile {profile} {name}()")
        } else {
            format!("CompileShader({profile}, {name}({arguments}))")
        })
    }

    fn refuse(&self, what: &str, span: Span, warnings: &mut Vec<Diagnostic>) -> String {
        let warning = Diagnostic::warning(format!("{what} is not supported"), span)
            .with_note("the techniques that use it cannot run");
        if warnings.len() < MAX_WARNINGS && !warnings.contains(&warning) {
            warnings.push(warning);
        }
        let file = std::path::Path::new(self.sources.name(span)).file_name().unwrap_or_default().display();
        format!("Unsupported({})", quote(&format!("{what} at line {} of {file}", self.sources.line(span))))
    }

    /// The declarations that are parameters, each with what is added to it.
    fn parameters(&self, lone: Option<&Compile>) -> FxHashMap<*const Variable, Additions> {
        let entry = lone.and_then(|compile| self.compiled.entry(compile)?.as_ref().ok().copied());
        let registers = entry.map_or_default(|entry| registers::assign(self.program, self.usage, entry));
        let mut parameters = FxHashMap::default();
        for (id, variable) in self.program.variables.iter().enumerate() {
            if let (Storage::Uniform(_), Some(syntax)) = (variable.storage, variable.syntax) {
                let twin = &self.written.twins[id];
                let is_usual = twin.is_empty() || matches!(twin.strip_prefix(&*variable.name.name), Some("" | "_"));
                let additions = Additions {
                    has_twin: !twin.is_empty(),
                    twin: (!is_usual).then(|| twin.clone()),
                    is_by_rows: registers::is_by_rows(&variable.ty, variable.modifiers),
                    register: registers.get(&id).copied(),
                };
                parameters.insert(std::ptr::from_ref(syntax), additions);
            }
        }
        parameters
    }

    /// The `uniform` parameters of a shader without an effect, and a technique that holds it.
    fn lone_shader(&self, compile: &Compile, printer: &mut Printer) -> Vec<String> {
        let (Some(&Ok(id)), Ok(shader)) = (self.compiled.entry(compile), self.shader(compile)) else {
            return Vec::new();
        };
        let entry = &self.program.entries[id];
        let is_promoted = |variable: &Variable| {
            self.program
                .promoted
                .iter()
                .any(|&id| self.program.variables[id].syntax.is_some_and(|syntax| std::ptr::eq(syntax, variable)))
        };
        let promoted =
            self.program.functions[entry.function].syntax.parameters.iter().filter(|each| is_promoted(&each.variable));
        let mut texts: Vec<_> = promoted
            .map(|each| printer.declaration_of(each.modifiers, &each.ty, std::slice::from_ref(&each.variable)))
            .collect();
        let stage = match entry.stage {
            Stage::Vertex => "VertexShader",
            Stage::Geometry => "GeometryShader",
            Stage::Pixel => "PixelShader",
        };
        let (version, state) = if entry.is_legacy {
            ("", format!("{stage} = {shader};"))
        } else {
            ("11", format!("Set{stage}({shader});"))
        };
        texts.push(format!("technique{version} {}", braces(&format!("pass {}", braces(&state)))));
        texts
    }
}

/// Prints the items that the block needs.
struct Items<'p> {
    printer: Printer<'p>,
    block: &'p Block<'p>,
    parameters: &'p FxHashMap<*const Variable, Additions>,
    is_effect: bool,
}

impl Items<'_> {
    fn all(&mut self, items: &[Item]) -> Vec<String> {
        let mut flat = Vec::new();
        flatten(items, self.parameters, &mut flat);
        let mut texts: Vec<_> = flat.iter().map(|item| self.interface(item)).collect();
        let mut by_name: FxHashMap<&Arc<str>, Vec<usize>> = FxHashMap::default();
        for (position, item) in flat.iter().enumerate().filter(|(position, _)| texts[*position].is_empty()) {
            declared_names(item).into_iter().for_each(|name| by_name.entry(name).or_default().push(position));
        }
        let promoted = self.block.program.promoted.iter().map(|&id| self.block.program.variables[id].ty.to_string());
        self.printer.mentioned.extend(promoted.filter_map(|ty| ty.split('[').next().map(Arc::from)));
        while let Some(name) = self.printer.mentioned.pop() {
            for position in by_name.remove(&name).unwrap_or_default() {
                texts[position] = match &flat[position].kind {
                    ItemKind::Declaration(declaration) => self.printer.declaration(declaration),
                    ItemKind::Function(function) => self.printer.function(function),
                    _ => continue,
                };
            }
        }
        texts
    }

    /// The text of a parameter, a buffer or a technique. Empty for what is printed only when it is mentioned.
    fn interface(&mut self, item: &Item) -> String {
        let text = match &item.kind {
            ItemKind::Declaration(declaration) if is_parameter(item, self.parameters) => {
                let text = self.printer.declaration(declaration);
                // The comments of a parameter that has a twin are beside the twin.
                let has_twin = self
                    .parameters
                    .get(&std::ptr::from_ref(&declaration.variables[0]))
                    .is_some_and(|added| added.has_twin);
                let spacing = Trivia {
                    blank_line: item.trivia.leading.first().map_or(item.trivia.blank_line, |first| first.1),
                    ..Trivia::default()
                };
                return self.printer.commented(if has_twin { &spacing } else { &item.trivia }, &text);
            }
            ItemKind::Buffer(buffer) => {
                let members = buffer.members.iter().filter(|member| is_parameter(member, self.parameters));
                let members: String = members.map(|member| self.interface(member)).collect();
                let keyword = if buffer.is_texture_buffer { "tbuffer" } else { "cbuffer" };
                let shared = if buffer.modifiers.contains(Modifiers::SHARED) { "shared " } else { "" };
                return format!(
                    "{shared}{keyword} {} {};",
                    self.printer.variable(&buffer.header, false),
                    braces(&members)
                );
            }
            ItemKind::Technique(technique) if self.is_effect => self.printer.technique(technique),
            ItemKind::Group(group) if self.is_effect => {
                let members: String = group.members.iter().map(|member| self.interface(member)).collect();
                format!(
                    "fxgroup {}{} {}",
                    group.name.name,
                    self.printer.annotations(&group.annotations, None),
                    braces(&members)
                )
            }
            _ => return String::new(),
        };
        self.printer.commented(&item.trivia, &text)
    }
}

fn is_parameter(item: &Item, parameters: &FxHashMap<*const Variable, Additions>) -> bool {
    matches!(&item.kind, ItemKind::Declaration(declaration) if declaration.variables.iter().any(|each| parameters.contains_key(&std::ptr::from_ref(each))))
}

/// Lists items without their namespaces, and with what a buffer holds besides parameters put before it.
fn flatten<'i>(items: &'i [Item], parameters: &FxHashMap<*const Variable, Additions>, flat: &mut Vec<&'i Item>) {
    for item in items {
        match &item.kind {
            ItemKind::Namespace(_, inner) => flatten(inner, parameters, flat),
            ItemKind::Buffer(buffer) => {
                flat.extend(buffer.members.iter().filter(|member| !is_parameter(member, parameters)).chain([item]))
            }
            _ => flat.push(item),
        }
    }
}

fn declared_names(item: &Item) -> Vec<&Arc<str>> {
    match &item.kind {
        ItemKind::Function(function) => vec![&function.name.name],
        ItemKind::Declaration(declaration) => {
            let ty =
                if let TypeKind::Struct(definition) = &declaration.ty.kind { definition.name.as_ref() } else { None };
            declaration.variables.iter().map(|variable| &variable.name).chain(ty).map(|name| &name.name).collect()
        }
        _ => Vec::new(),
    }
}
