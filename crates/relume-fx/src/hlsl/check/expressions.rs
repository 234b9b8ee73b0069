//! Conversions and operators.

use super::access::swizzle;
use super::{Checked, Checker, error, unsupported};
use crate::hlsl::ir::{Expr, ExprKind, ObjectRef};
use crate::hlsl::ty::{Ty, common_shape, is_float};
use crate::source::Span;
use crate::syntax::{self, BinaryOp, ExprKind as Written, Literal, Object, Scalar, Shape, UnaryOp};

impl Expr {
    /// Converts implicitly.
    pub(super) fn convert(self, to: &Ty, span: Span) -> Checked<Expr> {
        self.convert_if(false, to, span)
    }

    pub(super) fn cast(self, to: &Ty, span: Span) -> Checked<Expr> {
        self.convert_if(true, to, span)
    }

    fn convert_if(self, by_cast: bool, to: &Ty, span: Span) -> Checked<Expr> {
        if *to == Ty::INTERFACE {
            return unsupported("class linkage", span);
        } else if !self.ty.converts_to(to, by_cast) {
            return error(format!("cannot convert `{}` to `{to}`", self.ty), span);
        }
        Ok(self.converted(to))
    }

    /// Converts to a type that is known to allow it.
    pub(super) fn converted(mut self, to: &Ty) -> Expr {
        if self.ty == *to {
            return self;
        }
        if matches!(self.kind, ExprKind::Swizzle(..)) && to.is_row() && to.numbers() < self.ty.numbers() {
            return swizzle(self, (0..to.numbers()).collect()).converted(to);
        }
        let mut objects = std::mem::take(&mut self.objects);
        objects.resize(to.size().objects, ObjectRef::Unset);
        Expr { objects, ..Expr::new(ExprKind::Convert(Box::new(self)), to.clone()) }
    }

    pub(super) fn with_scalar(self, scalar: Scalar) -> Expr {
        let ty = self.ty.with_scalar(scalar);
        self.converted(&ty)
    }

    pub(super) fn numeric(&self, span: Span) -> Checked<(Scalar, Shape)> {
        match self.ty {
            Ty::Numeric(scalar, shape) => Ok((scalar, shape)),
            _ => error(format!("expected a scalar, a vector or a matrix, found `{}`", self.ty), span),
        }
    }

    pub(super) fn binary(op: BinaryOp, left: Expr, right: Expr, span: Span) -> Checked<Expr> {
        let ty = operating_type(op, &left, &right, span)?;
        let right = right_operand(op, right, &ty);
        let result = if is_comparison(op) { ty.with_scalar(Scalar::Bool) } else { ty.clone() };
        Ok(Expr::new(ExprKind::Binary(op, Box::new([left.converted(&ty), right])), result))
    }

    /// Evaluates `steps` in turn, and gives the value of the last.
    pub(super) fn sequence(steps: Vec<Expr>) -> Expr {
        let (ty, objects) = steps.last().map_or((Ty::Void, Vec::new()), |last| (last.ty.clone(), last.objects.clone()));
        Expr { objects, ..Expr::new(ExprKind::Sequence(steps), ty) }
    }
}

/// The type in which operands meet.
pub(super) fn common_type<'e>(operands: impl IntoIterator<Item = &'e Expr>, span: Span) -> Checked<(Scalar, Shape)> {
    operands.into_iter().try_fold((Scalar::Bool, Shape::Scalar), |(scalar, shape), operand| {
        let (other_scalar, other_shape) = operand.numeric(span)?;
        match common_shape(shape, other_shape) {
            Some(common) => Ok((scalar.max(other_scalar), common)),
            None => {
                error(format!("`{}` and `{}` have no shape in common", Ty::Numeric(scalar, shape), operand.ty), span)
            }
        }
    })
}

fn is_comparison(op: BinaryOp) -> bool {
    use BinaryOp::*;
    matches!(op, Less | Greater | LessEqual | GreaterEqual | Equal | NotEqual)
}

fn operating_type(op: BinaryOp, left: &Expr, right: &Expr, span: Span) -> Checked<Ty> {
    use BinaryOp::*;
    let (scalar, shape) = common_type([left, right], span)?;
    let scalar = match op {
        And | Or => Scalar::Bool,
        Equal | NotEqual => scalar,
        ShiftLeft | ShiftRight | BitAnd | BitXor | BitOr if is_float(scalar) => {
            return error(format!("`{}` needs integers", op.symbol()), span);
        }
        ShiftLeft | ShiftRight => left.numeric(span)?.0.max(Scalar::Int),
        _ => scalar.max(Scalar::Int),
    };
    Ok(Ty::Numeric(scalar, shape))
}

/// Microsoft's compiler allows an integer division by a constant zero in code that never runs, and WGSL
/// nowhere. Dividing by one gives what WGSL gives for a zero that is not constant.
fn right_operand(op: BinaryOp, right: Expr, ty: &Ty) -> Expr {
    let right = right.converted(ty);
    match &right.value {
        Some(numbers)
            if matches!(op, BinaryOp::Divide | BinaryOp::Remainder) && !ty.is_float() && numbers.contains(&0.0) =>
        {
            let value = Some(numbers.iter().map(|&number| if number == 0.0 { 1.0 } else { number }).collect());
            Expr { value, ..Expr::new(ExprKind::Literal, ty.clone()) }
        }
        _ => right,
    }
}

impl<'a> Checker<'a> {
    pub(super) fn as_written(&mut self, expr: &'a syntax::Expr) -> Checked<Expr> {
        let span = expr.span;
        match &expr.kind {
            Written::Literal(value) => Ok(literal(value)),
            Written::Name(name) => self.name(name, span),
            Written::Parenthesized(inner) => self.expr(inner),
            Written::Unary(op, operand) => self.unary(*op, operand, span),
            Written::Binary(op, left, right) => {
                self.pair(left, right, |_, left, right| Expr::binary(*op, left, right, span))
            }
            Written::Assign(op, target, value) => {
                self.pair(target, value, |checker, target, value| checker.assign(*op, target, value, span))
            }
            Written::Conditional(condition, accept, reject) => self.conditional([condition, accept, reject], span),
            Written::Comma(first, second) => {
                self.pair(first, second, |_, first, second| Ok(Expr::sequence(vec![first, second])))
            }
            Written::Cast(ty, sizes, operand) => self.cast(ty, sizes, operand, span),
            Written::Construct(ty, arguments) => self.construct(ty, arguments, span),
            Written::Call(name, arguments) => self.call(name, arguments, span),
            Written::Method(object, name, arguments) => self.method(object, name, arguments, span),
            Written::Member(base, name) => self.member(base, name),
            Written::Index(base, index) => self.indexed(base, index, span),
            Written::States(_) => unsupported("a state block inside a function", span),
            Written::Assembly => unsupported("assembly inside a function", span),
            Written::List(_) | Written::Reference(_) | Written::Compile(_) => error("expected a value", span),
        }
    }

    pub(super) fn exprs(&mut self, list: &'a [syntax::Expr]) -> Checked<Vec<Expr>> {
        list.iter().map(|expr| self.expr(expr)).collect()
    }

    fn pair(
        &mut self,
        left: &'a syntax::Expr,
        right: &'a syntax::Expr,
        combine: impl FnOnce(&mut Self, Expr, Expr) -> Checked<Expr>,
    ) -> Checked<Expr> {
        let (left, right) = (self.expr(left)?, self.expr(right)?);
        combine(self, left, right)
    }

    fn cast(
        &mut self,
        ty: &'a syntax::Type,
        sizes: &'a [syntax::Expr],
        operand: &'a syntax::Expr,
        span: Span,
    ) -> Checked<Expr> {
        let element = self.plain_ty(ty)?;
        let ty = sizes.iter().rev().try_fold(element, |element, size| self.array_sized_by(element, size))?;
        self.expr(operand)?.cast(&ty, span)
    }

    fn unary(&mut self, op: UnaryOp, operand: &'a syntax::Expr, span: Span) -> Checked<Expr> {
        let operand = self.expr(operand)?;
        let scalar = operand.numeric(span)?.0;
        let operand = match op {
            UnaryOp::Plus => return Ok(operand),
            UnaryOp::Not => operand.with_scalar(Scalar::Bool),
            UnaryOp::BitNot if is_float(scalar) => return error("`~` needs an integer", span),
            UnaryOp::Negate | UnaryOp::BitNot => operand.with_scalar(scalar.max(Scalar::Int)),
            _ => return self.step(op, operand, span),
        };
        let ty = operand.ty.clone();
        Ok(Expr::new(ExprKind::Unary(op, Box::new(operand)), ty))
    }

    /// `++` or `--`, on either side.
    fn step(&mut self, op: UnaryOp, target: Expr, span: Span) -> Checked<Expr> {
        let by = if matches!(op, UnaryOp::PreIncrement | UnaryOp::PostIncrement) {
            BinaryOp::Add
        } else {
            BinaryOp::Subtract
        };
        let assignment = self.assign(Some(by), target, Expr::constant(Scalar::Int, 1.0), span)?;
        let ty = assignment.ty.clone();
        Ok(match op {
            UnaryOp::PreIncrement | UnaryOp::PreDecrement => assignment,
            _ => Expr::new(ExprKind::Postfix(Box::new(assignment)), ty),
        })
    }

    pub(super) fn assign(&mut self, op: Option<BinaryOp>, target: Expr, value: Expr, span: Span) -> Checked<Expr> {
        if let (None, ExprKind::Build(parts), true) = (op, &target.kind, target.ty.is_row()) {
            return self.assign_parts(parts, value.convert(&target.ty, span)?, span);
        }
        self.mark_written(&target, span)?;
        let value = match op {
            None => value.convert(&target.ty, span)?,
            Some(op) => {
                let ty = operating_type(op, &target, &value, span)?;
                if !ty.converts_to(&target.ty, false) {
                    return error(format!("cannot convert `{ty}` to `{}`", target.ty), span);
                }
                right_operand(op, value, &ty)
            }
        };
        self.assign_objects(&target, &value.objects, span)?;
        let (ty, objects) = (target.ty.clone(), value.objects.clone());
        Ok(Expr { objects, ..Expr::new(ExprKind::Assign(op, Box::new([target, value])), ty) })
    }

    /// `float4(a, b) = value`, which the DirectX SDK's ParallaxOcclusionMapping sample relies on.
    fn assign_parts(&mut self, parts: &[Expr], value: Expr, span: Span) -> Checked<Expr> {
        let (keep, value) = self.temporary("parts", value);
        let (mut steps, mut components) = (vec![keep], 0..);
        for part in parts {
            let picks = components.by_ref().take(part.ty.numbers()).collect();
            steps.push(self.assign(None, part.clone(), swizzle(value.clone(), picks), span)?);
        }
        steps.push(value);
        Ok(Expr::sequence(steps))
    }

    fn conditional(&mut self, operands: [&'a syntax::Expr; 3], span: Span) -> Checked<Expr> {
        let (condition, accept, reject) = (self.expr(operands[0])?, self.expr(operands[1])?, self.expr(operands[2])?);
        select(condition, accept, reject, span)
    }
}

fn select(condition: Expr, accept: Expr, reject: Expr, span: Span) -> Checked<Expr> {
    let ty = if accept.ty.scalar().is_some() && reject.ty.scalar().is_some() {
        Ty::Numeric(common_type([&accept, &reject], span)?.0, common_type([&accept, &reject, &condition], span)?.1)
    } else {
        accept.ty.clone()
    };
    let by_component = ty.scalar().is_some() && condition.ty.numbers() > 1;
    let condition = condition.convert(&if by_component { ty.with_scalar(Scalar::Bool) } else { Ty::BOOL }, span)?;
    let (accept, reject) = (accept.convert(&ty, span)?, reject.convert(&ty, span)?);
    let mut objects = Vec::new();
    for (accept, reject) in accept.objects.iter().zip(&reject.objects) {
        objects.push(ObjectRef::choice(
            condition.clone().converted(&Ty::INT),
            vec![reject.clone(), accept.clone()],
            span,
        )?);
    }
    Ok(Expr { objects, ..Expr::new(ExprKind::Select(Box::new([condition, accept, reject])), ty) })
}

fn literal(literal: &Literal) -> Expr {
    match *literal {
        Literal::Bool(value) => Expr::constant(Scalar::Bool, value.into()),
        Literal::Int(value) => Expr::constant(Scalar::Int, value as f64),
        Literal::Uint(value) => Expr::constant(Scalar::Uint, value.into()),
        Literal::Float(value) => Expr::constant(Scalar::Float, value),
        Literal::String(_) => {
            Expr { objects: vec![ObjectRef::Unset], ..Expr::new(ExprKind::Literal, Ty::Object(Object::String, None)) }
        }
    }
}
