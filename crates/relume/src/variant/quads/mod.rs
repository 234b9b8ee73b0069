//! Keeps the four pixels of a quad together wherever a shader takes derivatives.
//!
//! A GPU picks a mip level from the coordinates of neighbouring pixels, which it lacks once they have branched away.
//! Direct3D's compiler therefore flattens such control flow, and so does this pass. A pixel that would skip to the
//! end of a [`Scope`] saves the variables that the scope writes, runs it with its neighbours, and restores them.

mod code;
mod counted;
mod rewrite;
mod survey;
#[cfg(test)]
mod tests;
mod variance;

use std::collections::BTreeSet;

use naga::{GlobalVariable, Handle, LocalVariable, Module, Statement};

/// A pixel that only runs along leaves a loop after so many rounds, as its values may never end it.
const MOST_IDLE_ROUNDS: i32 = 255;

/// Rewrites a valid pixel module if its quads could part before a derivative, and tells whether it did.
pub(super) fn keep_together(module: &mut Module) -> bool {
    let survey = survey::Survey::of(module);
    let parts = survey.discards_early || survey.plans.iter().flat_map(|plan| &plan.scopes).any(|scope| scope.is_held);
    if parts {
        rewrite::apply(module, &survey);
    }
    parts
}

/// What a function needs. Both lists are in the order of its text.
struct Plan {
    scopes: Vec<Scope>,
    /// For each `return`, `break` and `continue`, whether only a part of a quad may take it.
    jumps_vary: Vec<bool>,
}

/// Statements to whose end a pixel can skip.
struct Scope {
    kind: Kind,
    writes: BTreeSet<Variable>,
    /// Whether a part of a quad may skip.
    varies: bool,
    /// Whether it is a loop that a counter soon ends for the whole quad.
    is_counted: bool,
    /// Whether a part that skips must run along, for the sake of a derivative.
    is_held: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Function,
    /// One side of an `if`, or a case.
    Arm,
    Switch,
    Loop,
    /// A loop's body, without its `continuing` block.
    Round,
}

impl Kind {
    fn is_left_by(self, jump: &Statement) -> bool {
        match jump {
            Statement::Break => matches!(self, Self::Loop | Self::Switch),
            Statement::Continue => self == Self::Round,
            _ => self == Self::Function,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Variable {
    Local(Handle<LocalVariable>),
    /// What a pointer argument points to.
    Argument(u32),
    Global(Handle<GlobalVariable>),
}
