//! Expressions, and the order of their side effects.

use super::Writer;
use super::value::{Cost, Form, Value};
use crate::hlsl::ir::{Expr, ExprKind, Letters, Storage, VariableId};
use crate::hlsl::ty::Ty;

/// Where a path leads.
#[derive(Clone, Copy, PartialEq)]
enum Home {
    Value,
    Uniform { in_array: bool },
}

impl Writer<'_> {
    pub(super) fn expr(&mut self, expr: &Expr) -> Value {
        if expr.ty.numbers() == 0 {
            self.effects(expr);
            return Value::nothing();
        }
        match &expr.kind {
            ExprKind::Literal => self.literal(&expr.ty, expr.value.as_deref().unwrap_or_default()),
            ExprKind::Variable(_) | ExprKind::Member(..) | ExprKind::Index(..) => self.read(expr),
            ExprKind::Swizzle(base, picks, letters) => self.swizzled(base, picks, *letters, &expr.ty),
            ExprKind::Convert(from) => self.converted(from, &expr.ty),
            ExprKind::Build(parts) => self.built(parts, &expr.ty),
            ExprKind::Flatten(parts) => self.flattened(parts, &expr.ty),
            ExprKind::Unary(op, operand) => self.unary(*op, operand),
            ExprKind::Binary(op, pair) => self.binary(*op, pair, &expr.ty),
            ExprKind::Select(three) => self.select(three, &expr.ty),
            ExprKind::Assign(..) | ExprKind::Postfix(_) => self.assigned_value(expr),
            ExprKind::Sequence(steps) => self.sequence(steps),
            ExprKind::Call(function, arguments) => self.call(*function, arguments, expr.has_effects, true),
            ExprKind::Intrinsic(intrinsic, arguments) => self.intrinsic(intrinsic, arguments, &expr.ty),
            ExprKind::Texture(call) => self.texture(call, &expr.ty),
            ExprKind::Let(..) | ExprKind::Append(..) | ExprKind::RestartStrip => Value::nothing(),
        }
    }

    /// Writes what an expression does, for one whose value is not needed.
    pub(super) fn effects(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Call(function, arguments) => _ = self.call(*function, arguments, true, false),
            _ if !expr.has_effects => {}
            ExprKind::Assign(op, pair) if expr.ty.numbers() > 0 => _ = self.assign(*op, pair, false),
            ExprKind::Let(variable, value) => self.declare(*variable, Some(value)),
            ExprKind::Intrinsic(intrinsic, arguments) if intrinsic.name == "clip" => self.clip(&arguments[0]),
            ExprKind::Append(vertex, ports) => self.append(vertex, ports),
            ExprKind::RestartStrip => self.restart_strip(),
            ExprKind::Index(base, index) => [index, base].into_iter().for_each(|operand| self.effects(operand)),
            kind => kind.operands().iter().for_each(|operand| self.effects(operand)),
        }
    }

    /// Evaluates operands from left to right.
    pub(super) fn operands(&mut self, operands: &[Expr]) -> Vec<Value> {
        self.operands_by(operands, |writer, _, operand| writer.expr(operand))
    }

    pub(super) fn operands_by(
        &mut self,
        operands: &[Expr],
        write: impl Fn(&mut Self, usize, &Expr) -> Value,
    ) -> Vec<Value> {
        let last_effect = operands.iter().rposition(|operand| operand.has_effects).unwrap_or(0);
        let mut values = Vec::with_capacity(operands.len());
        for (position, operand) in operands.iter().enumerate() {
            let value = write(self, position, operand);
            values.push(if position < last_effect && operand.value.is_none() { self.frozen(value) } else { value });
        }
        values
    }

    pub(super) fn variable(&self, id: VariableId) -> Value {
        let variable = &self.program.variables[id];
        let is_pointer = variable.storage == Storage::Argument && variable.is_output();
        let cost = if variable.is_written || is_pointer { Cost::Variable } else { Cost::Fixed };
        Value {
            form: if is_pointer { Form::Pointee } else { Form::Primary },
            ..Value::new(&self.variables[id], &variable.ty, cost)
        }
    }

    fn read(&mut self, expr: &Expr) -> Value {
        match self.path(expr) {
            (value, Home::Value) => value,
            (place, Home::Uniform { in_array }) => self.unpack(place, in_array),
        }
    }

    /// Follows members and indices as far as it can before it reads, so that only a part of a buffer is unpacked.
    fn path(&mut self, expr: &Expr) -> (Value, Home) {
        match &expr.kind {
            ExprKind::Variable(id) => {
                let variable = &self.program.variables[*id];
                let in_buffer = matches!(variable.storage, Storage::Uniform(_)) && !variable.is_written;
                (self.variable(*id), if in_buffer { Home::Uniform { in_array: false } } else { Home::Value })
            }
            ExprKind::Member(base, position) => {
                let (base, home) = self.path(base);
                (
                    self.field(&base, *position),
                    if home == Home::Value { home } else { Home::Uniform { in_array: false } },
                )
            }
            ExprKind::Index(base, index) => {
                let is_array = !base.ty.is_row() && !base.ty.is_wgsl_matrix();
                // Microsoft's compiler evaluates the index first.
                let index = self.expr(index);
                let index = if base.has_effects { self.frozen(index) } else { index };
                let (base, home) = if is_array { self.path(base) } else { (self.expr(base), Home::Value) };
                (
                    element(&base, &index, &expr.ty),
                    if home == Home::Value { home } else { Home::Uniform { in_array: true } },
                )
            }
            _ => (self.expr(expr), Home::Value),
        }
    }

    pub(super) fn field(&self, base: &Value, position: usize) -> Value {
        let Ty::Struct(definition) = &base.ty else { return base.clone() };
        base.suffixed(&format!(".{}", self.structs[definition.id].fields[position]), &definition.fields[position].ty)
    }

    fn swizzled(&mut self, base: &Expr, picks: &[usize], letters: Letters, ty: &Ty) -> Value {
        let base = Value { letters, ..self.expr(base) };
        if base.ty.is_row() { self.swizzle(&base, picks) } else { self.pick(base, picks, ty) }
    }

    fn converted(&mut self, from: &Expr, to: &Ty) -> Value {
        if from.is_always(|number| number == 0.0) {
            return self.literal(to, &[]);
        }
        let value = match &from.kind {
            ExprKind::Intrinsic(intrinsic, arguments)
                if intrinsic.name == "lerp" && from.ty.is_row() && !to.is_float() =>
            {
                self.exact_lerp(arguments, &from.ty)
            }
            _ => self.expr(from),
        };
        self.convert(value, to)
    }

    fn built(&mut self, parts: &[Expr], ty: &Ty) -> Value {
        let parts = self.operands(parts);
        self.construct(ty, &parts)
    }

    fn flattened(&mut self, parts: &[Expr], ty: &Ty) -> Value {
        // Numbers that are known take their new type here, since WGSL would refuse some casts of them.
        let scalars = ty.scalars();
        let mut pieces = Vec::new();
        for (part, value) in parts.iter().zip(self.operands(parts)) {
            let Some(numbers) = &part.value else {
                pieces.extend(self.pieces_used_once(value));
                continue;
            };
            for (&number, from) in numbers.iter().zip(part.ty.scalars()) {
                let to = Ty::vector(scalars[pieces.len()], 1);
                let value = self.expr(&Expr::new(ExprKind::Convert(Box::new(Expr::constant(from, number))), to));
                pieces.extend(self.pieces_used_once(value));
            }
        }
        self.assemble(ty, &pieces)
    }

    fn sequence(&mut self, steps: &[Expr]) -> Value {
        let Some((last, before)) = steps.split_last() else { return Value::nothing() };
        before.iter().for_each(|step| self.effects(step));
        self.expr(last)
    }
}

/// `base[index]`. A `float1` is a scalar in WGSL, and is its own element.
pub(super) fn element(base: &Value, index: &Value, ty: &Ty) -> Value {
    if base.ty.is_row() && base.ty.numbers() == 1 {
        Value { ty: ty.clone(), ..base.clone() }
    } else {
        base.indexed(index, ty)
    }
}
