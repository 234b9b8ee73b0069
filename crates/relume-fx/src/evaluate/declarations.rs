//! The types and first values of variables.

use std::sync::Arc;

use super::{At, Evaluated, Evaluator, Fault, Member, Numbers, Struct, Type, Value};
use crate::source::Span;
use crate::syntax::{self, Expr, ExprKind, ItemKind, TypeKind, Variable};

/// The most members, elements and components in one variable: 16 times what a constant buffer holds.
const MAX_PARTS: usize = 1 << 18;
/// The most levels of arrays and structs in one type.
const MAX_TYPE_DEPTH: usize = 64;

impl<'a> Evaluator<'a> {
    pub fn ty(&mut self, ty: &'a syntax::Type) -> Evaluated<Type> {
        match &ty.kind {
            TypeKind::Void => Err(Fault::new("a variable cannot be `void`", ty.span)),
            &TypeKind::Numeric(scalar, shape) => Ok(Type::Numeric(scalar.into(), shape)),
            &TypeKind::Object(object, _) => Ok(Type::Object(object)),
            TypeKind::Named(name) => {
                self.scope.types.get(name).cloned().ok_or_else(|| Fault::new(format!("unknown type `{name}`"), ty.span))
            }
            TypeKind::Struct(definition) => bounded(self.structure(definition)?, ty.span),
        }
    }

    fn structure(&mut self, definition: &'a syntax::Struct) -> Evaluated<Type> {
        let mut members = Vec::new();
        for base in &definition.bases {
            if let Some(Type::Struct(base)) = self.scope.types.get(&base.name) {
                members.extend_from_slice(base.members());
            }
        }
        for item in &definition.members {
            let ItemKind::Declaration(declaration) = &item.kind else { continue };
            let base = self.ty(&declaration.ty)?;
            for variable in &declaration.variables {
                let semantic = variable.semantic.as_ref().map(|semantic| semantic.name.to_string());
                let ty = self.variable_type(&base, variable)?;
                members.push(Member { name: variable.name.name.to_string(), ty, semantic });
            }
        }
        let name = definition.name.as_ref().map_or_default(|name| name.name.to_string());
        Ok(Type::Struct(Arc::new(Struct::new(name, members))))
    }

    /// `base` with the variable's array sizes. The size of `[]` comes from the initialiser.
    pub fn variable_type(&mut self, base: &Type, variable: &'a Variable) -> Evaluated<Type> {
        let (mut ty, span) = (base.clone(), variable.name.span);
        for size in variable.sizes.iter().rev() {
            ty = match (size, &variable.initializer) {
                (Some(size), _) => self.array(ty, size)?,
                (None, Some(initializer)) => {
                    let given =
                        if ty.is_numeric() { self.flatten(initializer)?.len() } else { leaves(initializer).len() };
                    let count = given / ty.components().max(1);
                    array(ty, count as i64, span)?
                }
                (None, None) => return Err(Fault::new("an array needs a size or an initialiser", span)),
            };
        }
        Ok(ty)
    }

    pub(super) fn array(&mut self, element: Type, size: &'a Expr) -> Evaluated<Type> {
        array(element, self.number(size)?.to_int().into(), size.span)
    }

    /// The value that `initializer` gives a variable of type `ty`.
    pub fn initial(&mut self, ty: &Type, initializer: Option<&'a Expr>, span: Span) -> Evaluated<Value> {
        self.spend(ty.size().parts, span)?;
        match initializer {
            None => Ok(Value::filled(ty.clone(), [])),
            Some(list @ Expr { kind: ExprKind::List(_), .. }) => exactly(ty.clone(), self.flatten(list)?, list.span),
            Some(single) => self.evaluate(single)?.convert(ty).at(single.span),
        }
    }

    /// The components of an expression, or of all that is in a list.
    pub(super) fn flatten(&mut self, expr: &'a Expr) -> Evaluated<Numbers> {
        self.concatenate(leaves(expr))
    }

    pub(super) fn concatenate(&mut self, parts: impl IntoIterator<Item = &'a Expr>) -> Evaluated<Numbers> {
        let mut numbers = Numbers::new();
        for part in parts {
            let value = self.evaluate(part)?;
            if !value.ty.is_numeric() {
                return Err(Fault::new(format!("expected numbers, found `{}`", value.ty), part.span));
            }
            numbers.extend(value.numbers);
        }
        Ok(numbers)
    }
}

/// The expressions in a list and the lists within it: braces mean nothing in an initialiser.
pub(crate) fn leaves(expr: &Expr) -> smallvec::SmallVec<&Expr, 16> {
    match &expr.kind {
        ExprKind::List(elements) => elements.iter().flat_map(leaves).collect(),
        _ => [expr].into(),
    }
}

pub(super) fn exactly(ty: Type, numbers: Numbers, span: Span) -> Evaluated<Value> {
    if numbers.len() != ty.components() || !ty.is_numeric() {
        return Err(Fault::new(
            format!("`{ty}` has {} components, but {} are given", ty.components(), numbers.len()),
            span,
        ));
    }
    Ok(Value::filled(ty, numbers))
}

fn array(element: Type, count: i64, span: Span) -> Evaluated<Type> {
    match u32::try_from(count) {
        Ok(count @ 1..) => bounded(Type::Array(Arc::new(element), count), span),
        _ => Err(Fault::new(format!("an array cannot have {count} elements"), span)),
    }
}

pub(crate) fn bounded(ty: Type, span: Span) -> Evaluated<Type> {
    let size = ty.size();
    if size.parts > MAX_PARTS {
        return Err(Fault::new(format!("`{ty}` has more than {MAX_PARTS} components"), span));
    }
    if size.depth > MAX_TYPE_DEPTH {
        return Err(Fault::new(format!("type nesting is more than {MAX_TYPE_DEPTH} levels deep"), span));
    }
    Ok(ty)
}
