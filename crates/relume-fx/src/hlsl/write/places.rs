//! Assignment. WGSL cannot store to a swizzle, so that is spelled out.

use super::Writer;
use super::expressions::element;
use super::operators::is_arithmetic;
use super::types::scalar_name;
use super::value::{Cost, Value};
use crate::hlsl::ir::{Expr, ExprKind};
use crate::hlsl::ty::Ty;
use crate::syntax::{BinaryOp, Scalar};

/// Something to store to, with its indices already evaluated.
pub(super) enum Place {
    /// WGSL can assign to this text.
    Whole(Value),
    /// A part of another place, which WGSL cannot assign to.
    Within(Box<Place>, Step, Ty),
}

#[derive(Clone)]
pub(super) enum Step {
    /// Numbers by their flattened positions.
    Pick(Vec<usize>),
    Index(Value),
}

impl Writer<'_> {
    /// `hold` keeps its indices from changing, for a place that is used after other side effects.
    pub(super) fn place(&mut self, target: &Expr, hold: bool) -> Place {
        let (base, step) = match &target.kind {
            ExprKind::Swizzle(base, picks, letters) => match self.place(base, hold) {
                Place::Whole(base) => (Place::Whole(Value { letters: *letters, ..base }), Step::Pick(picks.clone())),
                base => (base, Step::Pick(picks.clone())),
            },
            ExprKind::Convert(base) => (self.place(base, hold), Step::Pick(base.ty.picks(&target.ty))),
            ExprKind::Index(base, index) => {
                let (base, index) = (self.place(base, hold), self.expr(index));
                (base, Step::Index(if hold { self.frozen(index) } else { index }))
            }
            ExprKind::Member(base, position) => {
                let base = self.place(base, hold);
                let base = self.load(&base);
                return Place::Whole(self.field(&base, *position));
            }
            _ => return Place::Whole(self.expr(target)),
        };
        self.narrow(base, step, &target.ty)
    }

    fn narrow(&mut self, base: Place, step: Step, ty: &Ty) -> Place {
        match (base, step) {
            (Place::Whole(base), Step::Index(index)) => Place::Whole(element(&base, &index, ty)),
            (Place::Whole(base), Step::Pick(picks))
                if ty.is_row()
                    && base.ty.scalar().map(scalar_name) == ty.scalar().map(scalar_name)
                    && (picks.len() == 1 || (base.ty.is_row() && picks.iter().copied().eq(0..base.ty.numbers()))) =>
            {
                Place::Whole(self.pick(Value { cost: Cost::Variable, ..base }, &picks, ty))
            }
            (base, step) => Place::Within(Box::new(base), step, ty.clone()),
        }
    }

    pub(super) fn load(&mut self, place: &Place) -> Value {
        match place {
            Place::Whole(value) => Value { cost: Cost::Variable, ..value.clone() },
            Place::Within(base, step, ty) => match (self.load(base), step) {
                (base, Step::Index(index)) => element(&base, index, ty),
                (base, Step::Pick(picks)) => self.pick(base, picks, ty),
            },
        }
    }

    pub(super) fn store(&mut self, place: &Place, value: Value) {
        let (base, step, ty) = match place {
            Place::Whole(target) => return self.line(format!("{} = {};", target.text, value.text)),
            Place::Within(base, step, ty) => (base, step, ty),
        };
        let whole = self.load(base);
        if let (Place::Whole(_), Step::Pick(picks)) = (&**base, step) {
            return self.store_picked(whole, picks, value);
        }
        let name = self.names.made_up_local("temp");
        let copy = self.scratch(name, &whole.ty, Some(&whole));
        let part = self.narrow(Place::Whole(copy.clone()), step.clone(), ty);
        self.store(&part, value);
        self.store(base, copy);
    }

    /// Stores the whole of `target` again, with the numbers at `picks` replaced.
    fn store_picked(&mut self, target: Value, picks: &[usize], value: Value) {
        let in_one_run = target.ty.is_row() && value.ty.is_row() && picks.windows(2).all(|pair| pair[1] == pair[0] + 1);
        let new = self.pieces(if in_one_run { Value { cost: Cost::Variable, ..value } } else { value });
        let mut pieces = self.pieces(target.clone());
        for (&pick, piece) in picks.iter().zip(new) {
            pieces[pick] = piece;
        }
        let updated = self.assemble(&target.ty, &pieces);
        self.line(format!("{} = {};", target.text, updated.text));
    }

    /// The value of an assignment, `++` or `--` inside a larger expression.
    pub(super) fn assigned_value(&mut self, expr: &Expr) -> Value {
        match &expr.kind {
            ExprKind::Assign(op, pair) => {
                let place = self.assign(*op, pair, true);
                self.load(&place)
            }
            ExprKind::Postfix(inner) if let ExprKind::Assign(Some(op), pair) = &inner.kind => {
                let place = self.place(&pair[0], true);
                let before = self.load(&place);
                let before = self.bind("before", &before);
                let step = self.right_operand(*op, &pair[1], true);
                self.update(&place, *op, step, &pair[1]);
                before
            }
            _ => Value::nothing(),
        }
    }

    /// `is_read` tells whether the place is read afterwards.
    pub(super) fn assign(&mut self, op: Option<BinaryOp>, [target, value]: &[Expr; 2], is_read: bool) -> Place {
        let right = match op {
            Some(op) => self.right_operand(op, value, is_arithmetic(op)),
            None => self.expr(value),
        };
        let right = if target.has_effects { self.frozen(right) } else { right };
        let place = self.place(target, is_read);
        match op {
            Some(op) => self.update(&place, self.effective(op, value), right, value),
            None => self.store(&place, right),
        }
        place
    }

    /// Applies an operator to a place, in the type of `operand`, whose value is `right`.
    fn update(&mut self, place: &Place, op: BinaryOp, right: Value, operand: &Expr) {
        let current = self.load(place);
        let (own, operating) = (current.ty.clone(), &operand.ty);
        if matches!(place, Place::Whole(_)) && own.is_row() && self.type_name(&own) == self.type_name(operating) {
            let is_count = matches!(own.scalar(), Some(Scalar::Int | Scalar::Uint)) && own.numbers() == 1;
            let by_one =
                is_count && matches!(op, BinaryOp::Add | BinaryOp::Subtract) && matches!(&*right.text, "1" | "1u");
            let target =
                if by_one && current.text.starts_with('*') { format!("({})", current.text) } else { current.text };
            let symbol = op.symbol();
            return self.line(if by_one {
                format!("{target}{symbol}{symbol};")
            } else {
                format!("{target} {symbol}= {};", right.text)
            });
        }
        let left = self.convert(current, operating);
        let result = self.operate(op, left, right, operating);
        let result = self.convert(result, &own);
        self.store(place, result);
    }
}
