//! Follows calls from each shader: what is reached, by which stages, and how each texture is used.

use std::collections::BTreeSet;

use super::ir::*;
use crate::source::{Diagnostic, Span};

/// The most calls, and `static`s set from one another, that may lie inside one another.
const MAX_CALL_DEPTH: usize = 100;

/// What is known of a function, or of a global with its initialiser.
#[derive(Clone, Default)]
pub(super) struct Facts {
    /// Whether it goes into the WGSL.
    pub is_kept: bool,
    /// The first construct in it, or in what it calls, that cannot be translated.
    pub unsupported: Option<(String, Span)>,
    pub in_legacy: bool,
    pub in_modern: bool,
    pub in_pixel_shader: bool,
    visit: Visit,
}

#[derive(Clone, Copy, Default)]
enum Visit {
    #[default]
    Unseen,
    Open,
    /// With the length of its longest chain of calls.
    Done(usize),
}

#[derive(Clone, Copy)]
enum Node {
    Function(FunctionId),
    Global(VariableId),
}

pub(super) struct Usage {
    pub functions: Vec<Facts>,
    /// By variable.
    pub globals: Vec<Facts>,
    /// By slot.
    pub views: Vec<BTreeSet<View>>,
    /// By entry: the globals that it reaches, each after those that it is set from; or why it cannot run.
    pub entries: Vec<Result<Vec<VariableId>, (String, Span)>>,
}

/// `is_own` tells whether a span is in the file being translated, whose functions are kept even if unused.
pub(super) fn analyze(program: &Program, is_own: impl Fn(Span) -> bool) -> Result<Usage, Diagnostic> {
    let usage = Usage {
        functions: vec![Facts::default(); program.functions.len()],
        globals: vec![Facts::default(); program.variables.len()],
        views: vec![BTreeSet::new(); program.slots.len()],
        entries: Vec::new(),
    };
    let mut walker = Walker { program, usage, finished: Vec::new() };
    for entry in &program.entries {
        let reached = match walker.survey(&entry.uses, 0)?.1 {
            Some(unsupported) => Err(unsupported),
            None => Ok(walker.reach(entry)),
        };
        walker.usage.entries.push(reached);
    }
    for &(declared, _) in &program.order {
        let (node, name) = match declared {
            Declared::Function(id) => (Node::Function(id), &program.functions[id].name),
            Declared::Variable(id)
                if let Variable { storage: Storage::Static, syntax: Some(_), .. } = program.variables[id] =>
            {
                (Node::Global(id), &program.variables[id].name)
            }
            _ => continue,
        };
        if is_own(name.span) {
            walker.visit(node, name.span, 0)?;
            let facts = walker.facts(node);
            facts.is_kept |= facts.unsupported.is_none();
        }
    }
    walker.spread();
    Ok(walker.usage)
}

struct Walker<'p> {
    program: &'p Program<'p>,
    usage: Usage,
    /// Each comes after all that it refers to.
    finished: Vec<Node>,
}

impl<'p> Walker<'p> {
    fn facts(&mut self, node: Node) -> &mut Facts {
        match node {
            Node::Function(id) => &mut self.usage.functions[id],
            Node::Global(id) => &mut self.usage.globals[id],
        }
    }

    fn uses(&self, node: Node) -> &'p Uses {
        match node {
            Node::Function(id) => &self.program.functions[id].uses,
            Node::Global(id) => &self.program.variables[id].uses,
        }
    }

    fn children(&self, uses: &'p Uses) -> impl Iterator<Item = (Node, Span)> + use<'p> {
        let variables = &self.program.variables;
        let globals = uses.globals.iter().map(|&id| (Node::Global(id), variables[id].name.span));
        globals.chain(uses.functions.iter().map(|&(id, span)| (Node::Function(id), span)))
    }

    /// Visits all that `uses` refers to. Gives the longest chain of calls, and the first unsupported construct.
    fn survey(&mut self, uses: &'p Uses, depth: usize) -> Result<(usize, Option<(String, Span)>), Diagnostic> {
        let (mut height, mut unsupported) = (0, uses.unsupported.clone());
        for (child, span) in self.children(uses) {
            height = height.max(self.visit(child, span, depth)?);
            unsupported = unsupported.or_else(|| self.facts(child).unsupported.clone());
        }
        Ok((height, unsupported))
    }

    fn visit(&mut self, node: Node, span: Span, depth: usize) -> Result<usize, Diagnostic> {
        let too_deep = || Diagnostic::error(format!("call nesting is more than {MAX_CALL_DEPTH} levels deep"), span);
        match self.facts(node).visit {
            Visit::Done(height) => return Ok(height),
            Visit::Open => return Err(Diagnostic::error("HLSL allows no recursion", span)),
            Visit::Unseen if depth > MAX_CALL_DEPTH => return Err(too_deep()),
            Visit::Unseen => self.facts(node).visit = Visit::Open,
        }
        let (height, mut unsupported) = self.survey(self.uses(node), depth + 1)?;
        if height > MAX_CALL_DEPTH {
            return Err(too_deep());
        }
        if let Node::Function(id) = node
            && let Function { body: None, name, .. } = &self.program.functions[id]
        {
            unsupported = Some((format!("a call of `{}`, which has no body,", name.name), span));
        }
        *self.facts(node) = Facts { unsupported, visit: Visit::Done(height + 1), ..Facts::default() };
        self.finished.push(node);
        Ok(height + 1)
    }

    /// Marks all that an entry reaches, and lists the globals among it.
    fn reach(&mut self, entry: &'p Entry) -> Vec<VariableId> {
        let (mut functions, mut globals) = (BTreeSet::new(), BTreeSet::new());
        let mut pending: Vec<_> = self.children(&entry.uses).collect();
        while let Some((node, _)) = pending.pop() {
            let is_new = match node {
                Node::Function(id) => functions.insert(id),
                Node::Global(id) => globals.insert(id),
            };
            if is_new {
                let facts = self.facts(node);
                facts.is_kept = true;
                facts.in_legacy |= entry.is_legacy;
                facts.in_modern |= !entry.is_legacy;
                facts.in_pixel_shader |= entry.stage == Stage::Pixel;
                pending.extend(self.children(self.uses(node)));
            }
        }
        globals.into_iter().collect()
    }

    /// Keeps what kept code refers to, and carries the views of parameters back to the arguments.
    fn spread(&mut self) {
        let finished = std::mem::take(&mut self.finished);
        for &node in finished.iter().rev() {
            if self.facts(node).is_kept {
                self.children(self.uses(node)).for_each(|(child, _)| self.facts(child).is_kept = true);
            }
        }
        let kept: Vec<_> = finished.into_iter().filter(|&node| self.facts(node).is_kept).collect();
        let entries = self.program.entries.iter().zip(&self.usage.entries).filter(|(_, reached)| reached.is_ok());
        let all: Vec<_> =
            kept.into_iter().map(|node| self.uses(node)).chain(entries.map(|(entry, _)| &entry.uses)).collect();
        for uses in all {
            for &(slot, view) in &uses.views {
                self.usage.views[slot].insert(view);
            }
            for &(slot, function, position) in &uses.passed {
                let needed = self.usage.views[self.program.functions[function].slots[position]].clone();
                self.usage.views[slot].extend(needed);
            }
        }
    }
}
