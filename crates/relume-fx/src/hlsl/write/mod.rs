//! Writes the checked program as WGSL.
//!
//! An expression becomes a [`Value`](value::Value), whose text has no side effects: whatever has one is
//! written as a statement first. So that text may be moved, dropped or repeated.

mod calls;
mod convert;
mod entries;
mod expressions;
mod functions;
mod globals;
mod helpers;
mod intrinsics;
mod names;
mod operators;
mod places;
mod ports;
mod statements;
mod textures;
mod types;
mod value;

use rustc_hash::FxHashMap;

use super::comments;
use super::ir::{Declared, Program, SlotId, View};
use super::usage::{Facts, Usage};
use crate::source::{Diagnostic, Sources};
use crate::syntax::Trivia;

/// The most bytes of WGSL that are written.
const MAX_OUTPUT: usize = 32 << 20;

/// The WGSL part of an effect.
pub(super) struct Written {
    pub text: String,
    /// By variable: the name of a parameter's twin. Empty for one that has none.
    pub twins: Vec<String>,
    /// By entry: the name of its function. Empty for one that cannot run.
    pub entries: Vec<String>,
}

/// `has_other_stages` tells whether a vertex shader may feed something other than the rasteriser.
pub(super) fn write(
    program: &Program,
    usage: &Usage,
    sources: &Sources,
    has_other_stages: bool,
) -> Result<Written, Diagnostic> {
    let mut writer = Writer::new(program, usage, sources, has_other_stages);
    writer.name_globals();
    let mut items: Vec<String> =
        program.order.iter().map(|&(declared, trivia)| writer.item(declared, trivia)).collect();
    let (entries, entry_points) = writer.capture(Writer::entries);
    writer.fill_in_declarations(&mut items);
    if writer.bytes > MAX_OUTPUT {
        return Err(Diagnostic::error(format!("the translation is larger than {} MiB", MAX_OUTPUT >> 20), None));
    }
    let parts = items.iter().chain([&entry_points]).chain(&writer.support);
    Ok(Written { text: comments::join(parts.map(String::as_str)), twins: writer.twins, entries })
}

struct Writer<'p> {
    program: &'p Program<'p>,
    usage: &'p Usage,
    sources: &'p Sources,
    names: names::Names<'p>,
    /// The text that reads each variable, by id.
    variables: Vec<String>,
    twins: Vec<String>,
    functions: Vec<String>,
    structs: Vec<types::StructNames>,
    /// The struct and the variable of each constant buffer; `None` is that of the loose parameters.
    buffers: FxHashMap<Option<usize>, (String, String)>,
    views: FxHashMap<(SlotId, View), String>,
    /// The function that sets each global that cannot have an initialiser in WGSL.
    initializers: FxHashMap<usize, String>,
    /// The names of the functions and structs made so far to support the author's code, by what they are for.
    made: FxHashMap<String, String>,
    support: Vec<String>,
    /// How many each group has.
    bindings: [usize; 2],
    /// Whether `POSITION` between stages means `SV_Position`.
    position_is_system_value: bool,
    /// Whether the code being written follows the rules of shader models 1 to 3.
    is_legacy: bool,
    /// Whether only those models run it, so that its loops end when theirs do.
    limits_loops: bool,
    /// Whether the code being written may take derivatives.
    has_derivatives: bool,
    out: String,
    indent: usize,
    /// All that has been written.
    bytes: usize,
}

impl<'p> Writer<'p> {
    fn new(program: &'p Program<'p>, usage: &'p Usage, sources: &'p Sources, has_other_stages: bool) -> Self {
        Self {
            program,
            usage,
            sources,
            names: names::Names::new(program),
            variables: vec![String::new(); program.variables.len()],
            twins: vec![String::new(); program.variables.len()],
            functions: vec![String::new(); program.functions.len()],
            structs: Vec::new(),
            buffers: FxHashMap::default(),
            views: FxHashMap::default(),
            initializers: FxHashMap::default(),
            made: FxHashMap::default(),
            support: Vec::new(),
            bindings: [0; 2],
            position_is_system_value: !has_other_stages || ports::uses_old_semantics(program),
            is_legacy: false,
            limits_loops: false,
            has_derivatives: true,
            out: String::new(),
            indent: 0,
            bytes: 0,
        }
    }

    /// Sets the rules for the code that `facts` are about. Code that no shader reaches follows the first shader.
    fn follow(&mut self, facts: &Facts) {
        let is_reached = facts.in_legacy || facts.in_modern;
        let by_default = self.program.entries.first().map_or(self.program.buffers.is_empty(), |entry| entry.is_legacy);
        self.is_legacy = if is_reached { facts.in_legacy } else { by_default };
        self.limits_loops = facts.in_legacy && !facts.in_modern;
        self.has_derivatives = facts.in_pixel_shader || !is_reached;
    }

    /// The text of a function or a global. Structs and buffers come later, once their uses are known.
    fn item(&mut self, declared: Declared, trivia: Option<&Trivia>) -> String {
        let write = |writer: &mut Self| match declared {
            Declared::Function(id) if writer.usage.functions[id].is_kept => {
                writer.commented(trivia, |writer| writer.function(id))
            }
            Declared::Variable(id) if writer.usage.globals[id].is_kept => writer.global(id, trivia),
            Declared::Nothing => writer.commented(trivia, |_| {}),
            _ => {}
        };
        self.capture(write).1
    }

    /// Writes one or more lines at the current indent.
    fn line(&mut self, text: impl AsRef<str>) {
        self.bytes += text.as_ref().len();
        for line in text.as_ref().lines() {
            self.out.extend(std::iter::repeat_n("    ", if line.is_empty() { 0 } else { self.indent }));
            self.out.extend([line, "\n"]);
        }
    }

    /// Writes `opening {`, then `inside` one level in and with names of its own, then `}`.
    fn braces(&mut self, opening: &str, inside: impl FnOnce(&mut Self)) {
        self.line(if opening.is_empty() { "{".to_owned() } else { format!("{opening} {{") });
        self.indented(inside);
        self.line("}");
    }

    fn indented(&mut self, inside: impl FnOnce(&mut Self)) {
        self.indent += 1;
        self.scoped(inside);
        self.indent -= 1;
    }

    fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.names.mark();
        let result = inside(self);
        self.names.release(mark);
        result
    }

    /// Runs `write`, and gives the lines that it wrote in place of keeping them.
    fn capture<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> (T, String) {
        let outer = (std::mem::take(&mut self.out), std::mem::take(&mut self.indent));
        let result = write(self);
        self.indent = outer.1;
        (result, std::mem::replace(&mut self.out, outer.0))
    }

    fn commented(&mut self, trivia: Option<&Trivia>, write: impl FnOnce(&mut Self)) {
        let Some(trivia) = trivia else { return write(self) };
        comments::leading(&mut self.out, self.indent, trivia, self.sources);
        let start = self.out.len();
        write(self);
        comments::trailing(&mut self.out, start, self.indent, trivia, self.sources);
    }
}
