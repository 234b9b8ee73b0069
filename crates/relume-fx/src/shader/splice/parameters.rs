//! Reads of uniforms, which become calls of accessors.

use std::ops::Range;

use super::{Local, Splicer};
use crate::shader::accessors::{Read, Step};
use crate::shader::module::Global;
use crate::shader::tokens::Kind;
use crate::shader::{Parameter, Result, Type};

impl<'m> Splicer<'m> {
    /// Follows the members and indices from `at` on, and gives the accessor's call and the token after them.
    pub(super) fn read(&mut self, parameter: usize, mut at: usize) -> Result<(String, usize)> {
        let mut ty = &self.module.parameters()[parameter].ty;
        let (mut path, mut indices) = (Vec::new(), Vec::new());
        loop {
            match (self.tokens.text(at), ty) {
                (".", Type::Struct { members, .. })
                    if let Some(member) = members.iter().position(|(name, _)| name == self.tokens.text(at + 1)) =>
                {
                    path.push(Step::Member(member));
                    (ty, at) = (&members[member].1, at + 2);
                }
                ("[", Type::Array(element, _)) => {
                    path.push(Step::Element);
                    indices.push(format!("u32({})", self.copied(self.tokens.inside(at))?));
                    (ty, at) = (element, self.tokens.after(at));
                }
                _ => break,
            }
        }
        while let Type::Array(element, _) = ty {
            ty = element;
        }
        if let Type::Struct { name, .. } = ty {
            self.require(name, Vec::new());
        }
        let accessor = self.reads.number(Read { parameter, path });
        Ok((format!("{}_read{accessor}({})", self.stage.prefix(), indices.join(", ")), at))
    }

    /// As [`Self::read`], from a struct whose members are parameters.
    pub(super) fn read_buffer(&mut self, ty: &'m str, members: Range<usize>, at: usize) -> Result<(String, usize)> {
        if self.tokens.text(at) == "." {
            return self.read(self.module.parameter_numbers[self.tokens.text(at + 1)], at + 2);
        }
        let mut text = self.require(ty, Vec::new()) + "(";
        for member in members {
            text += &(self.read(member, at)?.0 + ", ");
        }
        Ok((text + ")", at))
    }

    /// Whether an operator has no left operand.
    pub(super) fn is_prefix(&self, at: usize) -> bool {
        match (self.tokens.kind(at - 1), self.tokens.text(at - 1)) {
            (Kind::Word, word) => matches!(word, "return" | "if" | "while" | "switch"),
            (Kind::Number, _) => false,
            (Kind::Mark, mark) => !matches!(mark, ")" | "]"),
        }
    }

    /// Whether the expression at `at` starts from a uniform or a pointer into one. Neither can be
    /// written to, so its `&` and `*` can go.
    pub(super) fn points_into_uniform(&self, mut at: usize) -> bool {
        while matches!(self.tokens.text(at), "(" | "&" | "*") {
            at += 1;
        }
        matches!(
            (self.local(at), self.module.globals.get(self.tokens.text(at))),
            (Some(Local::Pointer), _) | (None, Some(Global::Parameter(_) | Global::Buffer { .. }))
        )
    }

    pub(super) fn is_uniform_pointer(&self, value: Range<usize>) -> bool {
        let value = self.tokens.without_parentheses(value);
        match self.tokens.text(value.start) {
            "&" => self.points_into_uniform(value.start),
            _ => value.len() == 1 && matches!(self.local(value.start), Some(Local::Pointer)),
        }
    }

    /// The parameters that were read, and the reads numbered by their places among those.
    pub(super) fn reached_parameters(&mut self) -> (Vec<Parameter>, Vec<Read>) {
        let mut reads = std::mem::take(&mut self.reads.list);
        let mut reached: Vec<_> = reads.iter().map(|read| read.parameter).collect();
        reached.sort_unstable();
        reached.dedup();
        for read in &mut reads {
            read.parameter = reached.partition_point(|&other| other < read.parameter);
        }
        (reached.iter().map(|&parameter| self.module.parameters()[parameter].clone()).collect(), reads)
    }
}
