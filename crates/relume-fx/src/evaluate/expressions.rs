//! Expressions and calls.

use smallvec::SmallVec;

use super::declarations::exactly;
use super::statements::Flow;
use super::{At, Evaluated, Evaluator, Fault, Number, Scalar, Type, Value, intrinsics, operators};
use crate::source::Span;
use crate::syntax::{self, BinaryOp, Expr, ExprKind, Function, Ident, Literal, Modifiers, TypeKind, UnaryOp};

impl<'a> Evaluator<'a> {
    pub fn evaluate(&mut self, expr: &'a Expr) -> Evaluated<Value> {
        let span = expr.span;
        self.nested(span, |this| match &expr.kind {
            ExprKind::Literal(value) => literal(value, span),
            ExprKind::Name(_) | ExprKind::Member(..) | ExprKind::Index(..) => this.read(expr),
            ExprKind::Parenthesized(inner) | ExprKind::Reference(inner) => this.evaluate(inner),
            ExprKind::Unary(op, operand) => this.unary(*op, operand),
            ExprKind::Binary(op, left, right) => this.binary(*op, left, right, span),
            ExprKind::Assign(op, target, value) => this.assign(*op, target, value),
            ExprKind::Conditional(condition, accept, reject) => this.conditional(condition, accept, reject),
            ExprKind::Comma(first, second) => this.comma(first, second),
            ExprKind::Cast(ty, sizes, operand) => this.cast(ty, sizes, operand),
            ExprKind::Construct(ty, arguments) => this.construct(ty, arguments, span),
            ExprKind::Call(name, arguments) => this.call(name, arguments),
            ExprKind::List(_) => this.list(expr),
            ExprKind::Method(..) | ExprKind::States(_) | ExprKind::Compile(_) | ExprKind::Assembly => {
                Err(Fault::new("this cannot be part of an expression outside a shader", span))
            }
        })
    }

    /// The value of `expr`, truncated to a scalar.
    pub fn number(&mut self, expr: &'a Expr) -> Evaluated<Number> {
        self.evaluate(expr)?.first().at(expr.span)
    }

    fn read(&mut self, expr: &'a Expr) -> Evaluated<Value> {
        let place = self.place(expr)?;
        self.load(&place, expr.span)
    }

    fn unary(&mut self, op: UnaryOp, operand: &'a Expr) -> Evaluated<Value> {
        let (place, span) = (self.place(operand)?, operand.span);
        let before = self.load(&place, span)?;
        let after = operators::unary(op, &before).at(span)?;
        match op {
            UnaryOp::PreIncrement | UnaryOp::PreDecrement => self.store(&place, after, span),
            UnaryOp::PostIncrement | UnaryOp::PostDecrement => self.store(&place, after, span).map(|_| before),
            _ => Ok(after),
        }
    }

    /// Both sides are evaluated, for `&&` and `||` too, as in HLSL before 2021.
    fn binary(&mut self, op: BinaryOp, left: &'a Expr, right: &'a Expr, span: Span) -> Evaluated<Value> {
        operators::binary(op, &self.evaluate(left)?, &self.evaluate(right)?).at(span)
    }

    fn assign(&mut self, op: Option<BinaryOp>, target: &'a Expr, value: &'a Expr) -> Evaluated<Value> {
        let (mut value, place, span) = (self.evaluate(value)?, self.place(target)?, target.span);
        if let Some(op) = op {
            value = operators::binary(op, &self.load(&place, span)?, &value).at(span)?;
        }
        self.store(&place, value, span)
    }

    fn conditional(&mut self, condition: &'a Expr, accept: &'a Expr, reject: &'a Expr) -> Evaluated<Value> {
        let (test, accept, reject) = (self.evaluate(condition)?, self.evaluate(accept)?, self.evaluate(reject)?);
        match (&accept.ty, &reject.ty) {
            (Type::Numeric(..), Type::Numeric(..)) => operators::select(&test, &accept, &reject),
            _ => test.first().map(|test| if test.to_bool() { accept } else { reject }),
        }
        .at(condition.span)
    }

    fn comma(&mut self, first: &'a Expr, second: &'a Expr) -> Evaluated<Value> {
        self.evaluate(first)?;
        self.evaluate(second)
    }

    fn cast(&mut self, ty: &'a syntax::Type, sizes: &'a [Expr], operand: &'a Expr) -> Evaluated<Value> {
        let element = self.ty(ty)?;
        let target = sizes.iter().try_rfold(element, |element, size| self.array(element, size))?;
        self.initial(&target, Some(operand), ty.span)
    }

    fn construct(&mut self, ty: &'a syntax::Type, arguments: &'a [Expr], span: Span) -> Evaluated<Value> {
        exactly(self.ty(ty)?, self.concatenate(arguments)?, span)
    }

    /// A list as the value of a state, where nothing gives it a type: an array of its widest scalar.
    fn list(&mut self, list: &'a Expr) -> Evaluated<Value> {
        let numbers = self.flatten(list)?;
        let scalar = numbers.iter().map(|number| number.scalar()).max().unwrap_or(Scalar::Float);
        let element = Type::Numeric(scalar, syntax::Shape::Scalar);
        Ok(Value::filled(Type::Array(element.into(), numbers.len() as u32), numbers))
    }

    fn call(&mut self, name: &'a Ident, arguments: &'a [Expr]) -> Evaluated<Value> {
        let mut values = SmallVec::<Value, 3>::new();
        for argument in arguments {
            values.push(self.evaluate(argument)?);
        }
        match self.overload(name, &values) {
            Some(function) => self.invoke(function, arguments, &values),
            None => self.intrinsic(name, arguments, &values),
        }
    }

    fn intrinsic(&mut self, name: &Ident, arguments: &'a [Expr], values: &[Value]) -> Evaluated<Value> {
        let call = |function: &str, values| intrinsics::call(function, values).at(name.span);
        match (&*name.name, arguments) {
            ("sincos", [_, sine, cosine]) => {
                self.write_back(sine, call("sin", &values[..1])?)?;
                self.write_back(cosine, call("cos", &values[..1])?)
            }
            ("modf", [_, whole]) => {
                let whole = self.write_back(whole, call("trunc", &values[..1])?)?;
                operators::binary(BinaryOp::Subtract, &values[0], &whole).at(name.span)
            }
            (function, _) => call(function, values),
        }
    }

    fn write_back(&mut self, argument: &'a Expr, value: Value) -> Evaluated<Value> {
        let place = self.place(argument)?;
        self.store(&place, value, argument.span)
    }

    /// The function of that name whose parameters need the least conversion.
    fn overload(&mut self, name: &Ident, values: &[Value]) -> Option<&'a Function> {
        let overloads = self.scope.functions.get(&name.name)?;
        let costs = overloads.iter().filter_map(|function| Some((self.conversion_cost(function, values)?, function)));
        costs.min_by_key(|&(cost, _)| cost).map(|(_, function)| function)
    }

    fn conversion_cost(&mut self, function: &'a Function, values: &[Value]) -> Option<usize> {
        let defaulted = function.parameters.get(values.len()..)?;
        let mut cost = defaulted.iter().all(|parameter| parameter.variable.initializer.is_some()).then_some(0)?;
        for (parameter, value) in function.parameters.iter().zip(values) {
            let ty = self.parameter_type(parameter).ok()?;
            value.clone().convert(&ty).ok()?;
            cost += usize::from(ty != value.ty) + 16 * usize::from(ty.components() != value.numbers.len());
        }
        Some(cost)
    }

    fn parameter_type(&mut self, parameter: &'a syntax::Parameter) -> Evaluated<Type> {
        let base = self.ty(&parameter.ty)?;
        self.variable_type(&base, &parameter.variable)
    }

    fn invoke(&mut self, function: &'a Function, arguments: &'a [Expr], values: &[Value]) -> Evaluated<Value> {
        let mut outputs = Vec::new();
        let flow = self.in_new_frame(|this| {
            this.bind(function, values)?;
            let flow = this.block(function.body.as_deref().unwrap_or_default())?;
            let parameters = function.parameters.iter().zip(arguments).zip(&this.locals[this.frame..]);
            let written = parameters.filter(|((parameter, _), _)| parameter.modifiers.contains(Modifiers::OUT));
            outputs.extend(written.map(|((_, argument), (_, value))| (argument, value.clone())));
            Ok(flow)
        })?;
        for (argument, value) in outputs {
            self.write_back(argument, value)?;
        }
        self.result(function, flow)
    }

    fn bind(&mut self, function: &'a Function, values: &[Value]) -> Evaluated<()> {
        for (at, parameter) in function.parameters.iter().enumerate() {
            let (ty, variable) = (self.parameter_type(parameter)?, &parameter.variable);
            let value = match values.get(at) {
                Some(value) => value.clone().convert(&ty).at(variable.name.span)?,
                None => self.initial(&ty, variable.initializer.as_ref(), variable.name.span)?,
            };
            self.locals.push((&variable.name.name, value));
        }
        Ok(())
    }

    fn result(&mut self, function: &'a Function, flow: Flow) -> Evaluated<Value> {
        let Ident { name, span } = &function.name;
        match flow {
            _ if function.result.kind == TypeKind::Void => Ok(Number::Int(0).into()),
            Flow::Return(Some(value)) => value.convert(&self.ty(&function.result)?).at(*span),
            _ => Err(Fault::new(format!("`{name}` ends without returning a value"), *span)),
        }
    }
}

fn literal(literal: &Literal, span: Span) -> Evaluated<Value> {
    Ok(Value::from(match *literal {
        Literal::Bool(value) => Number::Bool(value),
        Literal::Int(value) => Number::Int(value as i32),
        Literal::Uint(value) => Number::Uint(value),
        Literal::Float(value) => Number::Float(value as f32),
        Literal::String(_) => return Err(Fault::new("expected a number, found a string", span)),
    }))
}
