//! Shorthand for appending to a function's IR.

use naga::{BinaryOperator, Block, Expression, Function, Handle, Literal, LocalVariable, Range, Span, Statement, Type};

pub(super) type Value = Handle<Expression>;

pub(super) struct Code<'a> {
    pub function: &'a mut Function,
    /// Where statements go.
    pub block: Block,
}

impl Code<'_> {
    pub fn push(&mut self, statement: Statement) {
        self.block.push(statement, Span::UNDEFINED);
    }

    pub fn value(&mut self, expression: Expression) -> Value {
        let is_computed = !expression.needs_pre_emit();
        let value = self.function.expressions.append(expression, Span::UNDEFINED);
        if is_computed {
            self.push(Statement::Emit(Range::new_from_bounds(value, value)));
        }
        value
    }

    pub fn literal(&mut self, literal: Literal) -> Value {
        self.value(Expression::Literal(literal))
    }

    pub fn binary(&mut self, left: Value, op: BinaryOperator, right: Value) -> Value {
        self.value(Expression::Binary { op, left, right })
    }

    pub fn not(&mut self, expr: Value) -> Value {
        self.value(Expression::Unary { op: naga::UnaryOperator::LogicalNot, expr })
    }

    /// A pointer to a new variable, which is zero when the function starts.
    pub fn local(&mut self, name: &str, ty: Handle<Type>) -> Value {
        let variable = LocalVariable { name: Some(name.to_owned()), ty, init: None };
        let variable = self.function.local_variables.append(variable, Span::UNDEFINED);
        self.value(Expression::LocalVariable(variable))
    }

    pub fn load(&mut self, pointer: Value) -> Value {
        self.value(Expression::Load { pointer })
    }

    /// A variable's value, combined with a literal.
    pub fn load_with(&mut self, pointer: Value, op: BinaryOperator, literal: Literal) -> Value {
        let (left, right) = (self.load(pointer), self.literal(literal));
        self.binary(left, op, right)
    }

    pub fn store(&mut self, pointer: Value, value: Value) {
        self.push(Statement::Store { pointer, value });
    }

    pub fn set(&mut self, pointer: Value, literal: Literal) {
        let value = self.literal(literal);
        self.store(pointer, value);
    }

    pub fn copy(&mut self, from: Value, to: Value) {
        let value = self.load(from);
        self.store(to, value);
    }

    pub fn add(&mut self, pointer: Value, amount: i32) {
        let sum = self.load_with(pointer, BinaryOperator::Add, Literal::I32(amount));
        self.store(pointer, sum);
    }

    /// The statements that `write` appends, as a block of their own.
    pub fn nested(&mut self, write: impl FnOnce(&mut Self)) -> Block {
        let outer = std::mem::take(&mut self.block);
        write(self);
        std::mem::replace(&mut self.block, outer)
    }

    pub fn when(&mut self, condition: Value, write: impl FnOnce(&mut Self)) {
        let accept = self.nested(write);
        self.push(Statement::If { condition, accept, reject: Block::new() });
    }

    /// Whether `condition` holds in any pixel of the quad. Coarse derivatives, which OpenGL before 4.5 may give,
    /// hide the last pixel from the other three.
    pub fn in_any_pixel(&mut self, condition: Value) -> Value {
        let mut any = condition;
        let [reject, accept] = [0.0, 1.0].map(|number| self.literal(Literal::F32(number)));
        for axis in [naga::DerivativeAxis::X, naga::DerivativeAxis::Y] {
            let expr = self.value(Expression::Select { condition: any, accept, reject });
            let change = self.value(Expression::Derivative { axis, ctrl: naga::DerivativeControl::Fine, expr });
            let differs = self.binary(change, BinaryOperator::NotEqual, reject);
            any = self.binary(any, BinaryOperator::LogicalOr, differs);
        }
        any
    }
}
