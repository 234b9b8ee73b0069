//! Loops, and how many rounds they run.

use super::intrinsics::call;
use super::{Checked, Checker};
use crate::hlsl::ir::*;
use crate::hlsl::ty::is_float;
use crate::source::Span;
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
        Ok(StatementKind::Loop(Box::new(Loop {
            start,
            condition,
            step: None,
            body,
            most_rounds,
            rounds: Rounds::Unknown,
        })))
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
        let most_rounds = self.most_rounds(unroll);
        let mut checked = Loop { start, condition, step, body: Vec::new(), most_rounds, rounds: Rounds::Unknown };
        let is_local = |counter: &Counter| self.program.variables[counter.id].storage == Storage::Local;
        let counter = Counter::of(&checked).filter(is_local);
        // The flag tells whether the body writes the counter too.
        counter.iter().for_each(|counter| self.program.variables[counter.id].is_written = false);
        checked.body = self.loop_body(&parts.body);
        if let Some(counter) = counter
            && !std::mem::replace(&mut self.program.variables[counter.id].is_written, true)
        {
            counter.describe(&mut checked)?;
        }
        Ok(StatementKind::Loop(Box::new(checked)))
    }

    /// The `n` of `[unroll(n)]`. Microsoft's compiler only warns of one that is no count.
    fn most_rounds(&mut self, unroll: Option<&'a syntax::Expr>) -> Option<u32> {
        self.whole_number(unroll?).ok().filter(|&most| most <= MAX_COUNTED)
    }
}

/// The heading `for (i = first; i < bound; i += step)`, with any comparison, and constants for `first` and `step`.
struct Counter {
    id: VariableId,
    first: f32,
    comparison: BinaryOp,
    bound: Option<f32>,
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
        let has_counter = |[left, right]: &[Expr; 2]| {
            matches!(left.kind, ExprKind::Variable(variable) if variable == id) && left.ty == right.ty
        };
        let ExprKind::Binary(comparison, compared) = &heading.condition.as_ref()?.kind else { return None };
        let step = heading.step.as_ref()?;
        let step = match if let ExprKind::Postfix(inner) = &step.kind { &inner.kind } else { &step.kind } {
            ExprKind::Assign(Some(BinaryOp::Add), pair) if has_counter(pair) => number(&pair[1])?,
            ExprKind::Assign(Some(BinaryOp::Subtract), pair) if has_counter(pair) => -number(&pair[1])?,
            _ => return None,
        };
        let (first, bound) = (number(first)?, number(&compared[1]));
        has_counter(compared).then_some(Self { id, first, comparison: *comparison, bound, step })
    }

    /// Notes in a loop, whose body leaves this counter alone, what follows for its rounds.
    fn describe(&self, checked: &mut Loop) -> Checked<()> {
        let Some(Expr { kind: ExprKind::Binary(_, pair), .. }) = &mut checked.condition else { return Ok(()) };
        let scalar = pair[0].ty.scalar().unwrap_or(Scalar::Int);
        if let Some(rounds) = self.rounds() {
            checked.rounds = Rounds::Constant;
            checked.most_rounds.take_if(|most| rounds <= *most);
            if let Some(bound) = self.clear_bound(rounds).filter(|_| is_float(scalar)) {
                pair[1] = Expr::constant(scalar, bound.into());
            }
        } else if matches!(self.comparison, BinaryOp::Less | BinaryOp::LessEqual) && self.step > 0.0 {
            let rounds = LEGACY_ROUNDS - u32::from(self.comparison == BinaryOp::LessEqual);
            let last = Expr::constant(scalar, self.after(rounds as f32).into());
            let bound = call("min", vec![pair[1].clone(), last], Span::default())?;
            checked.rounds = Rounds::Counted(Expr::binary(self.comparison, pair[0].clone(), bound, Span::default())?);
        }
        Ok(())
    }

    fn after(&self, rounds: f32) -> f32 {
        self.first + rounds * self.step
    }

    fn goes_on(&self, value: f32) -> bool {
        self.bound
            .and_then(|bound| value.partial_cmp(&bound))
            .is_some_and(|order| self.comparison.on_integers(order as i64, 0) == Some(1))
    }

    fn rounds(&self) -> Option<u32> {
        let values = std::iter::successors(self.bound.and(Some(self.first)), |value| Some(value + self.step));
        (0..=MAX_COUNTED).zip(values).find(|&(_, value)| !self.goes_on(value)).map(|(rounds, _)| rounds)
    }

    /// A bound half a step away from the counter's values, if rounding decides the last round.
    ///
    /// Direct3D adds step after step, so `for (float i = 0; i < 1; i += 1.0 / 12)` runs 13 times (seen in the
    /// assembly of Microsoft's compiler). Mesa multiplies, and runs it 12 times or gives no result at all.
    fn clear_bound(&self, rounds: u32) -> Option<f32> {
        let last = rounds.checked_sub(1)? as f32;
        let is_ordering = !matches!(self.comparison, BinaryOp::Equal | BinaryOp::NotEqual);
        (is_ordering && (!self.goes_on(self.after(last)) || self.goes_on(self.after(last + 1.0))))
            .then(|| self.after(last + 0.5))
    }
}
