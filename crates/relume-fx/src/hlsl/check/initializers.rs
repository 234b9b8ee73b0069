//! Initialisers and constructors, which flatten whatever they are given into a list of numbers.

use super::types::array;
use super::{Checked, Checker, error};
use crate::hlsl::ir::{Expr, ExprKind};
use crate::hlsl::ty::Ty;
use crate::source::Span;
use crate::syntax;

/// A list in braces, or one of its values.
enum Entry {
    Value(Expr),
    List(Vec<Entry>),
}

impl Entry {
    /// The numbers and the objects in it.
    fn count(&self) -> (usize, usize) {
        match self {
            Entry::Value(value) => count(&value.ty),
            Entry::List(entries) => entries.iter().map(Entry::count).fold((0, 0), |a, b| (a.0 + b.0, a.1 + b.1)),
        }
    }

    fn flatten(self, values: &mut Vec<Expr>) {
        match self {
            Entry::Value(value) => values.push(value),
            Entry::List(entries) => entries.into_iter().for_each(|entry| entry.flatten(values)),
        }
    }
}

fn count(ty: &Ty) -> (usize, usize) {
    (ty.size().numbers, ty.size().objects)
}

impl<'a> Checker<'a> {
    /// The type of a variable, and its initialiser converted to that type.
    pub(super) fn initialized(&mut self, element: Ty, variable: &'a syntax::Variable) -> Checked<(Ty, Option<Expr>)> {
        let Some(initializer) = &variable.initializer else { return Ok((self.sized(element, variable, 0)?, None)) };
        let is_open = matches!(variable.sizes.first(), Some(None));
        let mut ty = self.sized(element, variable, is_open.into())?;
        // The variable is declared even if its value is wrong, so that its uses give no more errors.
        self.initializing = Some((variable.name.name.clone(), ty.clone()));
        let entry = self.entry(initializer);
        self.initializing = None;
        let entry = if is_open { Some(entry?) } else { self.recover(entry) };
        let Some(entry) = entry else { return Ok((ty, None)) };
        if is_open {
            let (given, each) = (entry.count(), count(&ty));
            ty = array(ty, (given.0 + given.1) / (each.0 + each.1).max(1), initializer.span)?;
        }
        let value = match entry {
            Entry::Value(value) if value.ty.numbers() == 1 && ty.scalar().is_none() => {
                value.cast(&ty, initializer.span)
            }
            Entry::Value(value) => value.convert(&ty, initializer.span),
            list => fill(list, &ty, initializer.span),
        };
        Ok((ty, self.recover(value)))
    }

    /// The type of an effect object, whose initialiser is only counted.
    pub(super) fn sized_by_list(
        &mut self,
        element: Ty,
        variable: &'a syntax::Variable,
        value: &syntax::Expr,
    ) -> Checked<Ty> {
        match (variable.sizes.first(), &value.kind) {
            (Some(None), syntax::ExprKind::List(list)) => {
                array(self.sized(element, variable, 1)?, list.len(), value.span)
            }
            _ => self.sized(element, variable, 0),
        }
    }

    fn entry(&mut self, initializer: &'a syntax::Expr) -> Checked<Entry> {
        match &initializer.kind {
            syntax::ExprKind::List(list) => self.entries(list),
            _ => self.expr(initializer).map(Entry::Value),
        }
    }

    fn entries(&mut self, list: &'a [syntax::Expr]) -> Checked<Entry> {
        list.iter().map(|element| self.entry(element)).collect::<Checked<_>>().map(Entry::List)
    }

    pub(super) fn construct(
        &mut self,
        ty: &'a syntax::Type,
        arguments: &'a [syntax::Expr],
        span: Span,
    ) -> Checked<Expr> {
        let ty = self.plain_ty(ty)?;
        fill(self.entries(arguments)?, &ty, span)
    }
}

fn fill(entry: Entry, ty: &Ty, span: Span) -> Checked<Expr> {
    let (given, wanted) = (entry.count(), count(ty));
    if given != wanted {
        return error(
            format!("`{ty}` has {} components, but {} are given", wanted.0 + wanted.1, given.0 + given.1),
            span,
        );
    }
    Ok(arrange(entry, ty))
}

/// Makes a `ty` from entries of the right count, keeping their grouping where it matches that of the type.
fn arrange(entry: Entry, ty: &Ty) -> Expr {
    let entries = match entry {
        Entry::Value(value)
            if value.ty.is_matrix()
                && ty.is_matrix()
                && value.ty.element().map(|e| e.1) != ty.element().map(|e| e.1) =>
        {
            return compose(ExprKind::Flatten, vec![value], ty);
        }
        Entry::Value(value) => return value.converted(ty),
        Entry::List(entries) => entries,
    };
    let parts = ty.parts();
    if !ty.is_row()
        && parts.len() == entries.len()
        && entries.iter().zip(&parts).all(|(entry, part)| entry.count() == count(part))
    {
        return compose(
            ExprKind::Build,
            entries.into_iter().zip(&parts).map(|(entry, part)| arrange(entry, part)).collect(),
            ty,
        );
    }
    let mut values = Vec::new();
    Entry::List(entries).flatten(&mut values);
    match (ty.scalar(), values.len()) {
        (_, 1) => arrange(Entry::Value(values.swap_remove(0)), ty),
        (Some(scalar), _) if ty.is_row() && values.iter().all(|value| value.ty.is_row()) => {
            compose(ExprKind::Build, values.into_iter().map(|value| value.with_scalar(scalar)).collect(), ty)
        }
        _ => compose(ExprKind::Flatten, values, ty),
    }
}

fn compose(kind: fn(Vec<Expr>) -> ExprKind, parts: Vec<Expr>, ty: &Ty) -> Expr {
    let objects = parts.iter().flat_map(|part| part.objects.iter().cloned()).collect();
    Expr { objects, ..Expr::new(kind(parts), ty.clone()) }
}
