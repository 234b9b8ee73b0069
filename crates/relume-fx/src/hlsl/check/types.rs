//! Types as written, and struct definitions.

use std::rc::Rc;

use super::{Checked, Checker, error};
use crate::hlsl::ir::Declared;
use crate::hlsl::ty::{Field, Size, Struct, Ty};
use crate::source::Span;
use crate::syntax::{self, ItemKind, Modifiers, Trivia, TypeKind};

/// The most numbers in one value: four times what a constant buffer holds.
const MAX_NUMBERS: usize = 65_536;
/// The most textures, samplers and other objects in one value.
const MAX_OBJECTS: usize = 1024;
/// The most arrays and structs that may lie inside one another.
const MAX_DEPTH: usize = 32;

impl<'a> Checker<'a> {
    /// Resolves a type, and adds to `modifiers` those of its `typedef`. `trivia` goes to a struct that it defines.
    pub(super) fn ty(
        &mut self,
        ty: &'a syntax::Type,
        modifiers: &mut Modifiers,
        trivia: Option<&'a Trivia>,
    ) -> Checked<Ty> {
        Ok(match &ty.kind {
            TypeKind::Void => Ty::Void,
            TypeKind::Numeric(scalar, shape) => Ty::Numeric(*scalar, *shape),
            TypeKind::Object(object, element) => {
                Ty::Object(*object, element.as_ref().map(|element| self.plain_ty(element)).transpose()?.map(Rc::new))
            }
            TypeKind::Named(name) => {
                let Some((ty, more)) = self.lookup(name, |scope| &scope.types) else {
                    return error(format!("unknown type `{name}`"), ty.span);
                };
                *modifiers |= more;
                ty
            }
            TypeKind::Struct(definition) => self.structure(definition, ty.span, trivia)?,
        })
    }

    pub(super) fn plain_ty(&mut self, ty: &'a syntax::Type) -> Checked<Ty> {
        self.ty(ty, &mut Modifiers::empty(), None)
    }

    /// `element` inside the array sizes of `variable`, from the `skip`th on.
    pub(super) fn sized(&mut self, element: Ty, variable: &'a syntax::Variable, skip: usize) -> Checked<Ty> {
        if element == Ty::Void {
            return error(format!("`{}` cannot be `void`", variable.name.name), variable.name.span);
        }
        variable.sizes[skip..].iter().rev().try_fold(element, |element, size| match size {
            Some(size) => self.array_sized_by(element, size),
            None => error("this array needs a size", variable.name.span),
        })
    }

    pub(super) fn array_sized_by(&mut self, element: Ty, size: &'a syntax::Expr) -> Checked<Ty> {
        let count = self.whole_number(size)?;
        array(element, count as usize, size.span)
    }

    /// The value of a constant expression that gives a size or a count.
    pub(super) fn whole_number(&mut self, expr: &'a syntax::Expr) -> Checked<u32> {
        let outer = std::mem::replace(&mut self.in_array_size, true);
        let (checked, _) = self.recording(|checker| checker.expr(expr));
        self.in_array_size = outer;
        match checked?.value.as_deref() {
            Some(&[count]) if count >= 1.0 => Ok(count as u32),
            _ => error("expected a constant that is 1 or more", expr.span),
        }
    }

    fn structure(&mut self, definition: &'a syntax::Struct, span: Span, trivia: Option<&'a Trivia>) -> Checked<Ty> {
        let name = definition.name.as_ref().map_or("Unnamed".into(), |name| self.qualified(&name.name));
        if definition.is_interface {
            self.scope().types.insert(name, (Ty::INTERFACE, Modifiers::empty()));
            return Ok(Ty::INTERFACE);
        }
        let mut fields = self.fields(definition)?;
        let mut size = Size { depth: 1, ..Size::default() };
        for field in &mut fields {
            field.offset = size;
            let Size { numbers, objects, depth } = field.ty.size();
            size = Size {
                numbers: size.numbers + numbers,
                objects: size.objects + objects,
                depth: size.depth.max(depth + 1),
            };
        }
        within_limits(size, span)?;
        let id = self.program.structs.len();
        let defined = Rc::new(Struct { id, name: name.clone(), fields, size });
        self.program.structs.push(defined.clone());
        self.program.order.push((Declared::Struct(id), trivia));
        let ty = Ty::Struct(defined);
        self.scope().types.insert(name, (ty.clone(), Modifiers::empty()));
        // A method may call one that comes after it, so all are declared before any is defined.
        for with_body in [false, true] {
            for member in &definition.members {
                if let ItemKind::Function(method) = &member.kind {
                    let checked = self.function(method, with_body.then_some(&member.trivia), Some(ty.clone()));
                    self.recover(checked);
                }
            }
        }
        Ok(ty)
    }

    fn fields(&mut self, definition: &'a syntax::Struct) -> Checked<Vec<Field>> {
        let mut fields = Vec::new();
        for base in &definition.bases {
            match self.lookup(&base.name, |scope| &scope.types) {
                Some((Ty::Struct(base), _)) => fields.extend(base.fields.iter().cloned()),
                Some(_) => {}
                None => return error(format!("unknown type `{}`", base.name), base.span),
            }
        }
        let mut names = rustc_hash::FxHashSet::default();
        for member in &definition.members {
            let ItemKind::Declaration(declaration) = &member.kind else { continue };
            let mut modifiers = declaration.modifiers;
            if modifiers.intersects(Modifiers::STATIC | Modifiers::TYPEDEF) {
                let checked = self.static_member(definition, declaration, &member.trivia);
                self.recover(checked);
                continue;
            }
            let element = self.ty(&declaration.ty, &mut modifiers, None)?;
            for (position, variable) in declaration.variables.iter().enumerate() {
                let (name, semantic) = (variable.name.name.clone(), variable.semantic.clone());
                if !names.insert(name.clone()) {
                    return error(format!("`{name}` is declared twice"), variable.name.span);
                }
                let trivia = if position == 0 { member.trivia.clone() } else { Trivia::default() };
                let ty = self.sized(element.clone(), variable, 0)?;
                fields.push(Field { name, ty, modifiers, semantic, trivia, offset: Size::default() });
            }
        }
        Ok(fields)
    }

    /// A `static` member is a global in the struct's namespace.
    fn static_member(
        &mut self,
        of: &syntax::Struct,
        member: &'a syntax::Declaration,
        trivia: &'a Trivia,
    ) -> Checked<()> {
        self.inside(of.name.as_ref().map_or("", |name| &name.name), |checker| checker.global(member, trivia, None))
    }
}

pub(super) fn array(element: Ty, count: usize, span: Span) -> Checked<Ty> {
    if !(1..=MAX_NUMBERS).contains(&count) {
        return error(format!("an array must have from 1 to {MAX_NUMBERS} elements"), span);
    }
    let ty = Ty::Array(Rc::new(element), count);
    within_limits(ty.size(), span).map(|()| ty)
}

fn within_limits(size: Size, span: Span) -> Checked<()> {
    if size.depth > MAX_DEPTH {
        error(format!("nesting of arrays and structs is more than {MAX_DEPTH} levels deep"), span)
    } else if size.numbers > MAX_NUMBERS || size.objects > MAX_OBJECTS {
        error(format!("this type holds more than {MAX_NUMBERS} numbers or {MAX_OBJECTS} objects"), span)
    } else {
        Ok(())
    }
}
