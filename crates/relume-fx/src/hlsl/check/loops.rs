//! Loops, and how many rounds they run.

use super::{Checked, Checker};
use crate::hlsl::ir::*;
use crate::hlsl::ty::Ty;
use crate::syntax::{self, BinaryOp, Scalar};

/// The most rounds that are counted. Microsoft's compiler unrolls no more.
const MAX_COUNTED: u32 = 1024;

impl<'a> Checker<'a> {
    pub(super) fn loop_body(&mut self, statements: &'a [syntax::Statement]) -> Block<'a> {
        let outer = std::mem::replace(&mut self.body.in_loop, true);
        let block = self.branch(statements);
        self.body.in_loop = outer;
        block
    }

    pub(super) fn while_loop(
        &mut self,
        condition: &'a syntax::Expr,
        body: &'a [syntax::Statement],
        unroll: Option<&'a syntax::Expr>,
    ) -> Checked<StatementKind<'a>> {
        let (start, condition) = (StatementKind::Declare(Vec::new()), Some(self.condition(condition)?));
        let (body, most_rounds) = (self.loop_body(body), self.most_rounds(unroll));
        Ok(StatementKind::Loop(Box::new(Loop { start, condition, step: None, body, most_rounds })))
    }

    pub(super) fn for_loop(
        &mut self,
        parts: &'a syntax::For,
        unroll: Option<&'a syntax::Expr>,
    ) -> Checked<StatementKind<'a>> {
        // The loop's variables go in the scope around it, where they may hide ones of the same name.
        let (start, own) = self.scoped(|checker| (checker.statement(&parts.start), std::mem::take(checker.scope())));
        let declared: Vec<_> = own.variables.values().copied().collect();
        self.scope().variables.extend(own.variables);
        let checked = start.and_then(|start| self.after_start(start, parts, unroll));
        self.body.lingering.extend(declared);
        checked
    }

    fn after_start(
        &mut self,
        start: StatementKind<'a>,
        parts: &'a syntax::For,
        unroll: Option<&'a syntax::Expr>,
    ) -> Checked<StatementKind<'a>> {
        let condition = parts.condition.as_ref().map(|condition| self.condition(condition)).transpose()?;
        let step = parts.step.as_ref().map(|step| self.expr(step)).transpose()?;
        let mut checked = Loop { start, condition, step, body: Vec::new(), most_rounds: self.most_rounds(unroll) };
        let counter =
            Counter::of(&checked).filter(|counter| self.program.variables[counter.id].storage == Storage::Local);
        let Some(counter) = counter else {
            checked.body = self.loop_body(&parts.body);
            return Ok(StatementKind::Loop(Box::new(checked)));
        };
        self.program.variables[counter.id].is_written = false;
        checked.body = self.loop_body(&parts.body);
        let changes_in_body = std::mem::replace(&mut self.program.variables[counter.id].is_written, true);
        if let Some(rounds) = counter.rounds().filter(|_| !changes_in_body) {
            checked.most_rounds.take_if(|most| rounds <= *most);
            if let Some(Expr { kind: ExprKind::Binary(_, pair), .. }) = &mut checked.condition
                && let Some(bound) = counter.clear_bound(rounds).filter(|_| pair[0].ty.is_float())
            {
                pair[1] = Expr::constant(Scalar::Float, bound.into());
            }
        }
        Ok(StatementKind::Loop(Box::new(checked)))
    }

    /// The `n` of `[unroll(n)]`. Microsoft's compiler only warns of one that is no count.
    fn most_rounds(&mut self, unroll: Option<&'a syntax::Expr>) -> Option<u32> {
        self.whole_number(unroll?).ok().filter(|&most| most <= MAX_COUNTED)
    }
}

/// The heading `for (i = first; i < bound; i += step)`, with any comparison and with constants.
struct Counter {
    id: VariableId,
    first: f32,
    comparison: BinaryOp,
    bound: f32,
    step: f32,
}

impl Counter {
    fn of(heading: &Loop) -> Option<Self> {
        let (id, first) = match &heading.start {
            StatementKind::Declare(all) if let [(id, Some(first))] = &all[..] => (*id, first),
            StatementKind::Expr(Expr { kind: ExprKind::Assign(None, pair), .. }) => (pair[0].root()?, &pair[1]),
            _ => return None,
        };
        let number = |expr: &Expr| if let Some(&[number]) = expr.value.as_deref() { Some(number as f32) } else { None };
        // An operand of another type would be converted, and so be no plain variable.
        let beside_counter = |[left, right]: &[Expr; 2]| {
            let is_counter = matches!(left.kind, ExprKind::Variable(variable) if variable == id);
            number(right).filter(|_| is_counter && left.ty == right.ty && left.ty != Ty::BOOL)
        };
        let ExprKind::Binary(comparison, compared) = &heading.condition.as_ref()?.kind else { return None };
        let step = heading.step.as_ref()?;
        let step = match if let ExprKind::Postfix(inner) = &step.kind { &inner.kind } else { &step.kind } {
            ExprKind::Assign(Some(BinaryOp::Add), pair) => beside_counter(pair)?,
            ExprKind::Assign(Some(BinaryOp::Subtract), pair) => -beside_counter(pair)?,
            _ => return None,
        };
        Some(Self { id, first: number(first)?, comparison: *comparison, bound: beside_counter(compared)?, step })
    }

    fn goes_on(&self, value: f32) -> bool {
        value.partial_cmp(&self.bound).is_some_and(|order| self.comparison.on_integers(order as i64, 0) == Some(1))
    }

    fn rounds(&self) -> Option<u32> {
        let values = std::iter::successors(Some(self.first), |value| Some(value + self.step));
        (0..=MAX_COUNTED).zip(values).find(|&(_, value)| !self.goes_on(value)).map(|(rounds, _)| rounds)
    }

    /// A bound half a step away from the counter's values, if rounding decides the last round.
    ///
    /// Direct3D adds step after step, so `for (float i = 0; i < 1; i += 1.0 / 12)` runs 13 times (seen in the
    /// assembly of Microsoft's compiler). Mesa multiplies, and runs it 12 times or gives no result at all.
    fn clear_bound(&self, rounds: u32) -> Option<f32> {
        let after = |rounds: f32| self.first + rounds * self.step;
        let last = rounds.checked_sub(1)? as f32;
        let is_ordering = !matches!(self.comparison, BinaryOp::Equal | BinaryOp::NotEqual);
        (is_ordering && (!self.goes_on(after(last)) || self.goes_on(after(last + 1.0)))).then(|| after(last + 0.5))
    }
}
