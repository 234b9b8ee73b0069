//! The text of a WGSL expression, with enough about it to put it inside another.

use super::Writer;
use crate::hlsl::ir::Letters;
use crate::hlsl::ty::{Ty, is_float};
use crate::syntax::{BinaryOp, Scalar};

/// A call with longer arguments than this has them on lines of their own.
const LONG_LIST: usize = 90;
/// The most elements that WGSL lets an array's constructor have.
const MAX_ARGUMENTS: usize = 2047;

#[derive(Clone)]
pub(super) struct Value {
    pub text: String,
    pub ty: Ty,
    pub form: Form,
    pub cost: Cost,
    /// How to spell a swizzle of it.
    pub letters: Letters,
}

/// The outermost operator of an expression.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Primary,
    /// `*pointer`.
    Pointee,
    Prefix,
    Binary(BinaryOp),
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Cost {
    /// A literal, or a path into something that never changes.
    Fixed,
    /// A path into a variable: cheap to repeat, but a later statement may change it.
    Variable,
    Computed,
}

impl Value {
    pub fn new(text: impl Into<String>, ty: &Ty, cost: Cost) -> Self {
        Self { text: text.into(), ty: ty.clone(), form: Form::Primary, cost, letters: Letters::Xyzw }
    }

    /// The value of a type without numbers, which WGSL does not see.
    pub fn nothing() -> Self {
        Self::new("", &Ty::Void, Cost::Fixed)
    }

    pub fn is_nothing(&self) -> bool {
        self.text.is_empty()
    }

    pub fn call(function: &str, arguments: &[Value], ty: &Ty) -> Self {
        Self::new(format!("{function}({})", list(arguments, ", ")), ty, Cost::Computed)
    }

    /// As [`Self::call`], with a line for each argument if they are long.
    pub fn wrapped_call(function: &str, arguments: &[Value], ty: &Ty) -> Self {
        if arguments.len() == 1 || arguments.iter().map(|argument| argument.text.len() + 2).sum::<usize>() <= LONG_LIST
        {
            return Self::call(function, arguments, ty);
        }
        let lines = list(arguments, ",\n").replace('\n', "\n    ");
        Self::new(format!("{function}(\n    {lines},\n)"), ty, Cost::Computed)
    }

    pub fn prefixed(self, operator: &str) -> Self {
        let operand =
            if matches!(self.form, Form::Primary | Form::Pointee) { self.text } else { format!("({})", self.text) };
        Self { text: format!("{operator}{operand}"), form: Form::Prefix, cost: Cost::Computed, ..self }
    }

    /// Adds `.member` or `[index]`.
    pub fn suffixed(&self, suffix: &str, ty: &Ty) -> Self {
        let text = match self.form {
            Form::Primary => format!("{}{suffix}", self.text),
            Form::Pointee => format!("{}{suffix}", &self.text[1..]),
            _ => format!("({}){suffix}", self.text),
        };
        Self::new(text, ty, self.cost)
    }

    pub fn indexed(&self, index: &Value, ty: &Ty) -> Self {
        let element = self.suffixed(&format!("[{}]", index.text), ty);
        Self { cost: if index.cost > element.cost { index.cost } else { element.cost }, ..element }
    }

    pub fn infix(op: BinaryOp, left: &Value, right: &Value, ty: &Ty) -> Self {
        let side = |operand: &Value, is_left| match operand.form {
            Form::Binary(inner) if needs_parentheses(inner, op, is_left) => format!("({})", operand.text),
            _ => operand.text.clone(),
        };
        let text = format!("{} {} {}", side(left, true), op.symbol(), side(right, false));
        Self { form: Form::Binary(op), ..Self::new(text, ty, Cost::Computed) }
    }

    pub fn number(scalar: Scalar, number: f64) -> Self {
        let text = match scalar {
            Scalar::Bool => (number != 0.0).to_string(),
            Scalar::Int => (number as i32).to_string(),
            Scalar::Uint if number >= 65535.0 => format!("{:#X}u", number as u32),
            Scalar::Uint => format!("{}u", number as u32),
            _ => format!("{:?}", number as f32),
        };
        let form = if text.starts_with('-') { Form::Prefix } else { Form::Primary };
        Self { form, ..Self::new(text, &Ty::vector(scalar, 1), Cost::Fixed) }
    }
}

impl Ty {
    /// Whether one expression can spell any value of it.
    pub(super) fn has_constructor(&self) -> bool {
        match self {
            Ty::Array(element, count) => *count <= MAX_ARGUMENTS && element.has_constructor(),
            Ty::Struct(definition) => definition.fields.iter().all(|field| field.ty.has_constructor()),
            _ => true,
        }
    }
}

/// WGSL orders only arithmetic and comparisons. Every other mix of operators needs parentheses.
fn needs_parentheses(inner: BinaryOp, outer: BinaryOp, is_left: bool) -> bool {
    use BinaryOp::*;
    let level = |op| match op {
        Multiply | Divide | Remainder => Some(3),
        Add | Subtract => Some(2),
        Less | Greater | LessEqual | GreaterEqual | Equal | NotEqual => Some(1),
        _ => None,
    };
    match (level(inner), level(outer)) {
        (Some(inner), Some(outer)) => inner < outer || (inner == outer && (!is_left || outer == 1)),
        (Some(_), None) => !matches!(outer, And | Or),
        (None, _) => inner != outer || !is_left || matches!(outer, ShiftLeft | ShiftRight),
    }
}

/// Joins arguments. In `f(a < b, c > d)` WGSL would read `a<b, c>` as a template, so the first is bracketed.
fn list(values: &[Value], separator: &str) -> String {
    let last_greater = values.iter().rposition(|value| value.text.contains(" >")).unwrap_or(0);
    let mut text = String::new();
    for (position, value) in values.iter().enumerate().filter(|(_, value)| !value.is_nothing()) {
        let opens_template =
            position < last_greater && matches!(value.form, Form::Binary(_)) && value.text.contains(" < ");
        let (open, close) = if opens_template { ("(", ")") } else { ("", "") };
        text.extend([if text.is_empty() { "" } else { separator }, open, &value.text, close]);
    }
    text
}

impl Writer<'_> {
    /// Writes `let name = value;`.
    pub(super) fn bind(&mut self, stem: &str, value: &Value) -> Value {
        let name = self.names.made_up_local(stem);
        self.line(format!("let {name} = {};", value.text));
        Value::new(name, &value.ty, Cost::Fixed)
    }

    /// The same value in a form that may be written several times.
    pub(super) fn repeatable(&mut self, value: Value) -> Value {
        if value.cost == Cost::Computed { self.bind("temp", &value) } else { value }
    }

    /// The same value in a form that later statements cannot change.
    pub(super) fn frozen(&mut self, value: Value) -> Value {
        if value.cost == Cost::Fixed { value } else { self.bind("temp", &value) }
    }

    /// Declares a variable, with zeros if `value` is `None`.
    pub(super) fn scratch(&mut self, name: String, ty: &Ty, value: Option<&Value>) -> Value {
        let line = match value {
            Some(value) => format!("var {name} = {};", value.text),
            None => format!("var {name}: {};", self.type_name(ty)),
        };
        self.line(line);
        Value::new(name, ty, Cost::Variable)
    }

    /// A value from its fields, elements, rows or components.
    pub(super) fn construct(&mut self, ty: &Ty, parts: &[Value]) -> Value {
        match parts {
            [only] if ty.is_row() && only.ty.numbers() == ty.numbers() => Value { ty: ty.clone(), ..only.clone() },
            _ if ty.is_row() => Value::call(&self.type_name(ty), parts, ty),
            _ if parts.len() > MAX_ARGUMENTS => self.element_by_element(ty, parts),
            _ => Value::wrapped_call(&self.type_name(ty), parts, ty),
        }
    }

    fn element_by_element(&mut self, ty: &Ty, elements: &[Value]) -> Value {
        let name = self.names.made_up_local("elements");
        let array = self.scratch(name, ty, None);
        for (index, element) in elements.iter().enumerate() {
            self.line(format!("{}[{index}] = {};", array.text, element.text));
        }
        array
    }

    /// A constant. With no `numbers`, it is all zeros.
    pub(super) fn literal(&mut self, ty: &Ty, numbers: &[f64]) -> Value {
        let first = numbers.first().copied().unwrap_or(0.0);
        let is_uniform = numbers.iter().all(|number| number.to_bits() == first.to_bits());
        match ty.scalar().filter(|_| ty.is_row() && is_uniform) {
            _ if ty.numbers() == 0 => Value::nothing(),
            Some(scalar) if is_float(scalar) && !first.is_finite() => {
                let bits = Value::number(Scalar::Uint, (first as f32).to_bits().into());
                let number = self.helper(&super::helpers::FROM_BITS, &Ty::FLOAT, &[bits], &Ty::FLOAT);
                self.construct(ty, &[number])
            }
            Some(scalar) => self.construct(ty, &[Value::number(scalar, first)]),
            None if is_uniform && first == 0.0 => self.construct(ty, &[]),
            None => {
                let mut rest = numbers;
                let mut part = |ty: &Ty| self.literal(ty, rest.split_off(..ty.numbers()).unwrap_or_default());
                let parts: Vec<_> = ty.parts().iter().map(&mut part).collect();
                self.construct(ty, &parts)
            }
        }
    }
}
