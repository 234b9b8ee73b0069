//! Variables and their parts: names, members, swizzles and indices, to read or to write.

use super::{Checked, Checker, error, unsupported};
use crate::hlsl::ir::{Expr, ExprKind, Letters, ObjectRef, Storage, VariableId};
use crate::hlsl::ty::Ty;
use crate::source::{Diagnostic, Span};
use crate::syntax::{self, Ident, Modifiers, Object, Scalar, Shape};

/// The most ways in which the textures and samplers of one call may be picked at run time.
pub(super) const MAX_CHOICES: usize = 1024;

impl ObjectRef {
    /// The option at `index`, which is an `int`.
    pub(super) fn choice(index: Expr, mut options: Vec<ObjectRef>, span: Span) -> Checked<ObjectRef> {
        if let Some(known) = &index.value {
            return Ok(options.swap_remove(known[0] as usize));
        }
        if index.has_effects {
            return unsupported("a side effect in the index of a texture or a sampler", span);
        }
        match ObjectRef::Choice(index.into(), options.into()) {
            choice if choice.slots().is_some_and(|slots| slots.len() <= MAX_CHOICES) => Ok(choice),
            _ => unsupported("a choice among too many, or unset, textures or samplers", span),
        }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn name(&mut self, name: &str, span: Span) -> Checked<Expr> {
        let found = self.lookup(name, |scope| &scope.variables);
        let is_local =
            |id: VariableId| matches!(self.program.variables[id].storage, Storage::Local | Storage::Argument);
        if let Some(this) = self.body.this.filter(|_| !found.is_some_and(is_local))
            && let Some(member) = field(self.variable(this, span)?, name)
        {
            return Ok(member);
        }
        match found {
            Some(id) => self.variable(id, span),
            None if name == "NULL" => Ok(Expr::constant(Scalar::Int, 0.0)),
            // A variable is in scope in its own initialiser, where it has no value yet.
            None if let Some((own, ty)) = &self.initializing
                && **own == *name
                && ty.size().objects == 0 =>
            {
                Ok(Expr::new(ExprKind::Literal, ty.clone()))
            }
            None => error(format!("`{name}` is not declared"), span),
        }
    }

    pub(super) fn variable(&mut self, id: VariableId, span: Span) -> Checked<Expr> {
        let variable = &mut self.program.variables[id];
        if variable.modifiers.contains(Modifiers::GROUPSHARED) {
            return unsupported("`groupshared`", span);
        }
        let element = variable.ty.innermost();
        if let Ty::Object(object @ Object::Other(_), _) = element {
            return unsupported(
                if *element == Ty::INTERFACE { "class linkage".to_owned() } else { format!("`{}`", object.name()) },
                span,
            );
        }
        if matches!(variable.storage, Storage::Uniform(_) | Storage::Static) {
            self.uses.globals.push(id);
        }
        variable.outlives_block |= self.body.lingering.contains(&id);
        let value = variable.value.clone().or_else(|| self.defaults.get(&id).filter(|_| self.in_array_size).cloned());
        Ok(Expr { value, objects: variable.objects.clone(), ..Expr::new(ExprKind::Variable(id), variable.ty.clone()) })
    }

    pub(super) fn member(&mut self, base: &'a syntax::Expr, name: &Ident) -> Checked<Expr> {
        let base = self.expr(base)?;
        let ty = base.ty.clone();
        let member = match ty {
            Ty::Numeric(_, shape) => {
                let letters = if name.name.starts_with(['r', 'g', 'b', 'a']) { Letters::Rgba } else { Letters::Xyzw };
                swizzle_picks(shape, &name.name, letters).map(|picks| spelled_swizzle(base, picks, letters))
            }
            Ty::Array(_, count) if &*name.name == "Length" => Some(Expr::constant(Scalar::Uint, count as f64)),
            Ty::Object(Object::StructuredBuffer, _) if &*name.name == "Length" => {
                return self.element_count(&base, name.span);
            }
            Ty::Object(..) if &*name.name == "Length" => return self.texture_length(&base, name.span),

            _ => field(base, &name.name),
        };
        member.map_or_else(|| error(format!("`{ty}` has no member `{}`", name.name), name.span), Ok)
    }

    pub(super) fn indexed(&mut self, base: &'a syntax::Expr, index: &'a syntax::Expr, span: Span) -> Checked<Expr> {
        if let syntax::ExprKind::Index(inner, level) = &base.kind
            && let syntax::ExprKind::Member(texture, name) = &inner.kind
            && matches!(&*name.name, "mips" | "sample")
            && matches!(texture.kind, syntax::ExprKind::Name(_))
            && let texture @ Expr { ty: Ty::Object(..), .. } = self.expr(texture)?
        {
            let (level, position) = (self.expr(level)?, self.expr(index)?);
            return self.load_at_level(texture, position, level, span);
        }
        let (base, index) = (self.expr(base)?, self.expr(index)?);
        self.index(base, index, span)
    }

    fn index(&mut self, base: Expr, index: Expr, span: Span) -> Checked<Expr> {
        if let Ty::Object(Object::StructuredBuffer, _) = base.ty {
            return self.structured_element(&base, index, span);
        } else if let Ty::Object(..) = base.ty {
            return self.load_by_index(base, index, span);
        }
        let Some((element, count)) = base.ty.element() else {
            return error(format!("`{}` has no elements", base.ty), span);
        };
        let is_unsigned = index.ty.scalar() == Some(Scalar::Uint) && base.objects.is_empty();
        let mut index = index.convert(if is_unsigned { &Ty::UINT } else { &Ty::INT }, span)?;
        if let Some(&[known]) = index.value.as_deref() {
            let inside = known.clamp(0.0, count as f64 - 1.0);
            // Microsoft's compiler allows it in code that never runs, as in `if (COUNT > 2) a[2] = 0;`.
            if inside != known {
                self.warnings.push(Diagnostic::warning(format!("the index {known} is outside `{}`", base.ty), span));
                index = Expr::constant(Scalar::Int, inside);
            }
            if base.ty.is_row() {
                return Ok(swizzle(base, vec![inside as usize]));
            }
        }
        let each = element.size().objects;
        let options = |leaf: usize| base.objects[leaf..].iter().step_by(each).cloned().collect();
        let objects =
            (0..each).map(|leaf| ObjectRef::choice(index.clone(), options(leaf), span)).collect::<Checked<_>>()?;
        Ok(Expr { objects, ..Expr::new(ExprKind::Index(Box::new(base), Box::new(index)), element) })
    }

    /// Checks that `target` can be stored to, and notes that it is.
    pub(super) fn mark_written(&mut self, target: &Expr, span: Span) -> Checked<()> {
        let Some(root) = target.root().filter(|_| has_distinct_parts(target)) else {
            return error("this cannot be assigned to", span);
        };
        let variable = &mut self.program.variables[root];
        if variable.modifiers.contains(Modifiers::CONST) && !matches!(variable.storage, Storage::Uniform(_)) {
            return error(format!("`{}` is a constant", variable.name.name), span);
        }
        // Compilers before Direct3D 10 let a shader change its own copy of a parameter.
        variable.is_written = true;
        self.body.has_effects |= matches!(variable.storage, Storage::Uniform(_) | Storage::Static);
        Ok(())
    }

    /// Lets the textures and samplers in `target` stand for `objects` from here on.
    pub(super) fn assign_objects(&mut self, target: &Expr, objects: &[ObjectRef], span: Span) -> Checked<()> {
        let Some(root) = target.root().filter(|_| !objects.is_empty()) else { return Ok(()) };
        let variable = &mut self.program.variables[root];
        let is_own = matches!(variable.storage, Storage::Local | Storage::Argument)
            && !variable.modifiers.contains(Modifiers::OUT);
        let is_settled =
            root >= self.body.first_in_branch && !objects.iter().any(|each| matches!(each, ObjectRef::Choice(..)));
        match object_offset(target) {
            Some(offset) if is_own && is_settled => {
                variable.objects[offset..][..objects.len()].clone_from_slice(objects);
                Ok(())
            }
            _ => unsupported("assigning a texture or a sampler in a way that is only known at run time", span),
        }
    }
}

fn field(base: Expr, name: &str) -> Option<Expr> {
    let Ty::Struct(definition) = &base.ty else { return None };
    let position = definition.fields.iter().rposition(|field| &*field.name == name)?;
    let field = &definition.fields[position];
    let (ty, objects) = (field.ty.clone(), base.objects[field.offset.objects..][..field.ty.size().objects].to_vec());
    Some(Expr { objects, ..Expr::new(ExprKind::Member(Box::new(base), position), ty) })
}

pub(super) fn swizzle(base: Expr, picks: Vec<usize>) -> Expr {
    spelled_swizzle(base, picks, Letters::Xyzw)
}

fn spelled_swizzle(base: Expr, picks: Vec<usize>, letters: Letters) -> Expr {
    let ty = Ty::vector(base.ty.scalar().unwrap_or(Scalar::Float), picks.len());
    match base.kind {
        ExprKind::Swizzle(inner, first, letters) => {
            spelled_swizzle(*inner, picks.into_iter().map(|pick| first[pick]).collect(), letters)
        }
        _ => Expr::new(ExprKind::Swizzle(Box::new(base), picks, letters), ty),
    }
}

/// The flattened positions that `xzy`, `rgb`, `_m00_m11` or `_11_22` name.
fn swizzle_picks(shape: Shape, name: &str, letters: Letters) -> Option<Vec<usize>> {
    let picks: Vec<usize> = if let Shape::Matrix(rows, columns) = shape {
        let pick = |part: &str| {
            let (row, column) = match *part.as_bytes() {
                [b'm', row, column] => (row.wrapping_sub(b'0'), column.wrapping_sub(b'0')),
                [row, column] => (row.wrapping_sub(b'1'), column.wrapping_sub(b'1')),
                _ => return None,
            };
            (row < rows && column < columns).then(|| usize::from(row * columns + column))
        };
        name.strip_prefix('_')?.split('_').map(pick).collect::<Option<_>>()?
    } else {
        name.chars().map(|letter| letters.all()[..shape.components()].find(letter)).collect::<Option<_>>()?
    };
    (picks.len() <= 4).then_some(picks)
}

/// Whether no component is named twice, as one is by `v.xx` or by a cast that spreads a scalar.
fn has_distinct_parts(target: &Expr) -> bool {
    match &target.kind {
        ExprKind::Swizzle(base, picks, _) => {
            (1..picks.len()).all(|at| !picks[..at].contains(&picks[at])) && has_distinct_parts(base)
        }
        ExprKind::Convert(base) => base.ty.numbers() >= target.ty.numbers() && has_distinct_parts(base),
        ExprKind::Member(base, _) => !matches!(base.kind, ExprKind::Convert(_)) && has_distinct_parts(base),
        ExprKind::Index(base, _) => has_distinct_parts(base),
        _ => true,
    }
}

/// The position of the first object of `part` among those of its variable.
fn object_offset(part: &Expr) -> Option<usize> {
    match &part.kind {
        ExprKind::Variable(_) => Some(0),
        ExprKind::Index(base, index) => {
            Some(object_offset(base)? + index.value.as_ref()?[0] as usize * part.objects.len())
        }
        ExprKind::Member(base, position) => match &base.ty {
            Ty::Struct(definition) => Some(object_offset(base)? + definition.fields[*position].offset.objects),
            _ => None,
        },
        _ => None,
    }
}
