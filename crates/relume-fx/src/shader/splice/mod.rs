//! Copies the text that an entry point reaches, with its parameters and textures behind hooks.
//!
//! Every name of the author's gets a prefix, so none can hide a builtin that generated text calls.
//! A texture or sampler becomes a `u32`, its index in its array, and a function that takes one is
//! copied for each set of globals that it is called with.

mod parameters;
mod textures;

use std::hash::Hash;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::accessors::Read;
use super::module::Global;
use super::tokens::{Kind, Tokens};
use super::{Module, Parameter, Result, Sampling, Stage, TextureCall};
use textures::{Handle, Pair};

/// The most declarations in one shader, counting each copy of a function.
const MAX_COPIES: usize = 65_536;

pub(super) struct Spliced {
    pub text: String,
    pub parameters: Vec<Parameter>,
    pub reads: Vec<Read>,
    pub samplings: Vec<Sampling>,
    pub texture_calls: Vec<TextureCall>,
    /// The `emit` functions that a geometry shader calls.
    pub emitters: Vec<String>,
    pub discards: bool,
}

/// What a name in a function stands for.
#[derive(Clone, Copy)]
enum Local {
    Value,
    /// A `const`, moved to the top level so that a texture hook can use it as an offset.
    Const(usize),
    /// A pointer into a uniform, which now holds the value.
    Pointer,
    Handle(Handle),
}

/// A declaration to copy, and the textures and samplers among a function's arguments.
type Instance<'m> = (&'m str, Vec<Option<Handle>>);

/// Numbers values in the order in which they are first seen.
struct Numbered<T> {
    list: Vec<T>,
    numbers: FxHashMap<T, usize>,
}

impl<T> Default for Numbered<T> {
    fn default() -> Self {
        Self { list: Vec::new(), numbers: FxHashMap::default() }
    }
}

impl<T: Clone + Eq + Hash> Numbered<T> {
    fn number(&mut self, value: T) -> usize {
        *self.numbers.entry(value).or_insert_with_key(|value| {
            self.list.push(value.clone());
            self.list.len() - 1
        })
    }
}

pub(super) struct Splicer<'m> {
    module: &'m Module,
    tokens: &'m Tokens,
    stage: Stage,
    instances: Numbered<Instance<'m>>,
    /// The meanings of each local name, innermost last, and the order in which they were declared.
    locals: FxHashMap<&'m str, Vec<Local>>,
    declared: Vec<&'m str>,
    reads: Numbered<Read>,
    pairs: Numbered<Pair>,
    calls: Numbered<TextureCall>,
    /// Top-level declarations that the splicer makes up, and how many there are.
    generated: (String, usize),
    resets: String,
    emitters: Vec<String>,
    discards: bool,
    out: String,
}

impl<'m> Splicer<'m> {
    pub fn run(module: &'m Module, entry: &'m str, stage: Stage) -> Result<Spliced> {
        let mut this = Self {
            module,
            tokens: &module.tokens,
            stage,
            instances: Numbered::default(),
            locals: FxHashMap::default(),
            declared: Vec::new(),
            reads: Numbered::default(),
            pairs: Numbered::default(),
            calls: Numbered::default(),
            generated: (String::new(), 0),
            resets: String::new(),
            emitters: Vec::new(),
            discards: false,
            out: String::new(),
        };
        this.require(entry, Vec::new());
        let mut next = 0;
        while let Some((name, handles)) = this.instances.list.get(next).cloned() {
            if next == MAX_COPIES {
                return Err(module.error_at_item(entry, format!("`{entry}` needs more than {MAX_COPIES} declarations")));
            }
            this.item(name, handles)?;
            next += 1;
        }
        let (parameters, reads) = this.reached_parameters();
        let (samplings, texture_calls) = this.reached_samplings();
        let Self { out, generated, resets, emitters, discards, .. } = this;
        let text = format!("{out}{}fn {}_reset() {{\n{resets}}}\n", generated.0, stage.prefix());
        Ok(Spliced { text, parameters, reads, samplings, texture_calls, emitters, discards })
    }

    /// Has a declaration copied, and gives the copy's name.
    fn require(&mut self, name: &'m str, handles: Vec<Option<Handle>>) -> String {
        if handles.iter().all(Option::is_none) {
            self.instances.number((name, Vec::new()));
            return self.stage.rename(name);
        }
        let number = self.instances.number((name, handles));
        self.stage.rename(&format!("{number}_{name}"))
    }

    fn item(&mut self, name: &'m str, handles: Vec<Option<Handle>>) -> Result<()> {
        let range = self.module.items[name].clone();
        let at = self.tokens.declared_name(range.start);
        let copy = self.require(name, handles.clone());
        match self.tokens.text(range.start) {
            "fn" => return self.function(at, &copy, &handles, range.end),
            "struct" => return self.structure(at, &copy),
            "override" if self.tokens.find(at, "=") >= range.end => {
                return Err(self
                    .module
                    .error_at(at, format!("`{name}` has no value; make it a parameter or give it one")));
            }
            "override" => self.out += "const",
            "var" => {
                self.add_reset(at, &copy)?;
                self.verbatim(range.start..at);
            }
            _ => self.verbatim(range.start..at),
        }
        self.out += &format!(" {copy}");
        self.copy(at + 1..range.end)
    }

    /// Notes the statement that gives a private variable its first value again.
    fn add_reset(&mut self, name: usize, copy: &str) -> Result<()> {
        let (equals, end) = (self.tokens.find(name, "="), self.tokens.find(name, ";"));
        let value = if equals < end { self.copied(equals + 1..end)? } else { self.copied(name + 2..end)? + "()" };
        self.resets += &format!("{copy} = {value};\n");
        Ok(())
    }

    fn structure(&mut self, name: usize, copy: &str) -> Result<()> {
        self.out += &format!("struct {copy} {{");
        for member in self.tokens.list(name + 1) {
            self.token(member.start);
            self.copy(member.start + 1..member.end)?;
            self.out += ",";
        }
        self.out += " }\n";
        Ok(())
    }

    fn function(&mut self, name: usize, copy: &str, handles: &[Option<Handle>], end: usize) -> Result<()> {
        let arguments = self.tokens.list(name + 1);
        self.out += &format!("fn {copy}(");
        for (index, argument) in arguments.iter().enumerate() {
            self.out += &format!("l_{}", self.tokens.text(argument.start));
            match handles.get(index) {
                Some(Some(_)) => self.out += ": u32",
                _ => self.copy(argument.start + 1..argument.end)?,
            }
            self.out += ", ";
        }
        self.out += ")";
        let body = self.tokens.partner(end - 1);
        self.copy(self.tokens.after(name + 1)..body)?;
        if self.tokens.inside(body).is_empty() && matches!(self.stage, Stage::Geometry(_)) {
            self.geometry_stub(self.tokens.text(name), &arguments);
            return Ok(());
        }
        for (index, argument) in arguments.iter().enumerate() {
            self.declare(argument.start, handles.get(index).copied().flatten().map_or(Local::Value, Local::Handle));
        }
        self.copy(body..end)?;
        self.leave_scope(0);
        Ok(())
    }

    fn geometry_stub(&mut self, name: &str, arguments: &[Range<usize>]) {
        self.out += &match arguments {
            [] if name == "restart_strip" => " { gs_restart(); }\n".to_owned(),
            [vertex, ..] if name == "emit" || name.starts_with("emit_") => {
                self.emitters.push(name.to_owned());
                format!(" {{ gs_fill(l_{}); }}\n", self.tokens.text(vertex.start))
            }
            _ => " {}\n".to_owned(),
        };
    }

    /// Copies statements, an expression or a type.
    fn copy(&mut self, range: Range<usize>) -> Result<()> {
        let mut at = range.start;
        while at < range.end {
            at = match self.tokens.text(at) {
                "{" | "for" => self.scope(at)?,
                "let" | "var" | "const" => self.declaration(at)?,
                "." if self.tokens.kind(at + 1) == Kind::Word => {
                    self.verbatim(at..at + 2);
                    at + 2
                }
                "&" | "*" if self.is_prefix(at) && self.points_into_uniform(at) => {
                    self.out += " ";
                    at + 1
                }
                _ if self.tokens.kind(at) == Kind::Word => self.word(at)?,
                _ => {
                    self.token(at);
                    at + 1
                }
            };
        }
        Ok(())
    }

    /// What [`Self::copy`] would write.
    fn copied(&mut self, range: Range<usize>) -> Result<String> {
        let start = self.out.len();
        self.copy(range)?;
        Ok(self.out.split_off(start))
    }

    /// Copies a block, or a `for` statement, whose variable lives to the end of its body.
    fn scope(&mut self, at: usize) -> Result<usize> {
        let (outer, end) = (self.declared.len(), self.tokens.after(self.tokens.find(at, "{")));
        self.token(at);
        self.copy(at + 1..end)?;
        self.leave_scope(outer);
        Ok(end)
    }

    fn declaration(&mut self, keyword: usize) -> Result<usize> {
        let (name, end) = (self.tokens.declared_name(keyword), self.tokens.find(keyword, ";"));
        let head = format!(" {} l_{}", self.tokens.text(keyword), self.tokens.text(name));
        let value = || self.tokens.find(name, "=") + 1..end;
        let (local, text) = match self.tokens.text(keyword) {
            "const" => {
                let rest = self.copied(name + 1..end)?;
                let number = self.generate(|prefix, number| format!("const {prefix}_const{number}{rest};\n"));
                (Local::Const(number), String::new())
            }
            "let" if self.is_uniform_pointer(value()) => {
                (Local::Pointer, format!("{head} = {}", self.copied(value())?))
            }
            "let" if let Some((handle, index)) = self.handle(value())? => {
                (Local::Handle(handle), format!("{head} = {index}"))
            }
            _ => (Local::Value, head + &self.copied(name + 1..end)?),
        };
        self.out += &text;
        self.declare(name, local);
        Ok(end)
    }

    /// Copies what starts with a name or a keyword, and gives the token after it.
    fn word(&mut self, at: usize) -> Result<usize> {
        let name = self.tokens.text(at);
        let (text, next) = match (self.local(at), self.module.globals.get(name)) {
            (Some(Local::Value | Local::Pointer), _) => (format!("l_{name}"), at + 1),
            (Some(Local::Const(number)), _) => (format!("{}_const{number}", self.stage.prefix()), at + 1),
            (Some(Local::Handle(_)), _) | (None, Some(Global::Object(_))) => self.unused_handle(at)?,
            (None, Some(&Global::Parameter(parameter))) => self.read(parameter, at + 1)?,
            (None, Some(Global::Buffer { ty, members })) => self.read_buffer(ty, members.clone(), at + 1)?,
            (None, Some(Global::Unsupported(what))) => {
                return Err(self.module.error_at(at, format!("`{name}` is {what}, which effects cannot use")));
            }
            (None, None) if self.module.has_function(name) => self.call(at)?,
            (None, None) if self.module.items.contains_key(name) => (self.require(name, Vec::new()), at + 1),
            (None, None) if let Some(call) = self.texture_call(at)? => (call, self.tokens.after(at + 1)),
            (None, None) => {
                self.discards |= name == "discard";
                self.token(at);
                return Ok(at + 1);
            }
        };
        self.gap(at);
        self.out += &text;
        Ok(next)
    }

    fn call(&mut self, name: usize) -> Result<(String, usize)> {
        let (mut handles, mut arguments) = (Vec::new(), String::new());
        for argument in self.tokens.list(name + 1) {
            let (handle, text) = match self.handle(argument.clone())? {
                Some((handle, index)) => (Some(handle), index),
                None => (None, self.copied(argument)?),
            };
            handles.push(handle);
            arguments += &(text + ",");
        }
        arguments.pop();
        let copy = self.require(self.tokens.text(name), handles);
        Ok((format!("{copy}({arguments})"), self.tokens.after(name + 1)))
    }

    /// Adds a top-level declaration, written from the stage's prefix and a fresh number, and gives that number.
    fn generate(&mut self, write: impl FnOnce(&str, usize) -> String) -> usize {
        let (text, count) = &mut self.generated;
        *count += 1;
        *text += &write(self.stage.prefix(), *count);
        *count
    }

    fn declare(&mut self, name: usize, local: Local) {
        let name = self.tokens.text(name);
        self.locals.entry(name).or_default().push(local);
        self.declared.push(name);
    }

    fn local(&self, name: usize) -> Option<Local> {
        self.locals.get(self.tokens.text(name))?.last().copied()
    }

    fn leave_scope(&mut self, outer: usize) {
        for name in self.declared.drain(outer..) {
            self.locals.get_mut(name).and_then(Vec::pop);
        }
    }

    fn verbatim(&mut self, range: Range<usize>) {
        range.for_each(|at| self.token(at));
    }

    fn token(&mut self, at: usize) {
        self.gap(at);
        let text = self.tokens.text(at);
        self.out += text;
        if matches!(text, ";" | "{" | "}") {
            self.out.push('\n');
        }
    }

    fn gap(&mut self, at: usize) {
        if self.tokens.has_gap(at) && !self.out.ends_with('\n') {
            self.out.push(' ');
        }
    }
}
