//! Variables and their parts. Naming a part copies nothing, so indexing a large array stays cheap.

use smallvec::SmallVec;

use super::{At, Evaluated, Evaluator, Fault, Global, Number, Type, Value};
use crate::source::Span;
use crate::syntax::{Expr, ExprKind, Ident, Shape};

type Picks = SmallVec<u8, 16>;

pub(super) struct Place<'a> {
    root: Root<'a>,
    ty: Type,
    /// Its first component within the root.
    start: usize,
    /// For a swizzle, its components, counted from `start`.
    picks: Option<Picks>,
}

enum Root<'a> {
    Local(usize),
    Constant(&'a Value),
    Parameter(u32),
    Temporary(Value),
}

impl<'a> Place<'a> {
    fn whole(root: Root<'a>, ty: &Type) -> Self {
        Self { root, ty: ty.clone(), start: 0, picks: None }
    }

    fn temporary(value: Value) -> Self {
        Self { ty: value.ty.clone(), root: Root::Temporary(value), start: 0, picks: None }
    }

    /// Where its component `at` lies in the root.
    fn offset(&self, at: usize) -> usize {
        self.start + self.picks.as_ref().map_or(at, |picks| picks[at].into())
    }

    fn element(self, index: i32, span: Span) -> Evaluated<Self> {
        let (ty, count) = match self.ty {
            Type::Array(ref element, count) => (Type::clone(element), count),
            Type::Numeric(scalar, Shape::Matrix(rows, size)) => {
                (Type::Numeric(scalar, Shape::Vector(size)), rows.into())
            }
            Type::Numeric(scalar, Shape::Vector(size)) => (Type::Numeric(scalar, Shape::Scalar), size.into()),
            _ => return Err(Fault::new(format!("`{}` has no elements", self.ty), span)),
        };
        if index.cast_unsigned() >= count {
            return Err(Fault::of_value(format!("index {index} is outside `{}`", self.ty), span));
        }
        Ok(Self { start: self.offset(index as usize * ty.components()), ty, picks: None, ..self })
    }

    fn member(self, member: &Ident) -> Evaluated<Self> {
        if let Some((offset, ty)) = self.ty.member(&member.name) {
            return Ok(Self { start: self.start + offset, ty: ty.clone(), ..self });
        }
        if let Type::Numeric(scalar, shape) = self.ty
            && let Some(picks) = swizzle(&member.name, shape).filter(|picks| (1..=4).contains(&picks.len()))
        {
            let shape = if picks.len() == 1 { Shape::Scalar } else { Shape::Vector(picks.len() as u8) };
            let picks = picks.iter().map(|&at| (self.offset(at.into()) - self.start) as u8).collect();
            return Ok(Self { ty: Type::Numeric(scalar, shape), picks: Some(picks), ..self });
        }
        Err(Fault::new(format!("`{}` has no member `{}`", self.ty, member.name), member.span))
    }
}

/// The components that `.zyx`, `._m01_m10` or `._12_21` names.
fn swizzle(name: &str, shape: Shape) -> Option<Picks> {
    let Shape::Matrix(rows, columns) = shape else {
        let lane = |letter| "xyzw".find(letter).or_else(|| "rgba".find(letter)).filter(|&at| at < shape.components());
        return name.chars().map(|letter| lane(letter).map(|at| at as u8)).collect();
    };
    let element = |part: &str| {
        let (row, column) = match *part.as_bytes() {
            [b'm', row, column] => (row.wrapping_sub(b'0'), column.wrapping_sub(b'0')),
            [row, column] => (row.wrapping_sub(b'1'), column.wrapping_sub(b'1')),
            _ => return None,
        };
        (row < rows && column < columns).then(|| row * columns + column)
    };
    name.strip_prefix('_')?.split('_').map(element).collect()
}

impl<'a> Evaluator<'a> {
    pub(super) fn place(&mut self, expr: &'a Expr) -> Evaluated<Place<'a>> {
        self.nested(expr.span, |this| match &expr.kind {
            ExprKind::Name(name) => this.variable(name, expr.span),
            ExprKind::Parenthesized(inner) | ExprKind::Reference(inner) => this.place(inner),
            ExprKind::Member(base, member) => this.place(base)?.member(member),
            ExprKind::Index(base, index) => this.place(base)?.element(this.number(index)?.to_int(), index.span),
            _ => this.evaluate(expr).map(Place::temporary),
        })
    }

    fn variable(&mut self, name: &str, span: Span) -> Evaluated<Place<'a>> {
        if let Some(local) = (self.frame..self.locals.len()).rfind(|&local| self.locals[local].0 == name) {
            return Ok(Place::whole(Root::Local(local), &self.locals[local].1.ty));
        }
        match self.scope.globals.get(name) {
            Some(Global::Constant(value)) => Ok(Place::whole(Root::Constant(value), &value.ty)),
            Some(Global::Parameter { index, ty, word }) => {
                Ok(Place { start: *word, ..Place::whole(Root::Parameter(*index), ty) })
            }
            Some(Global::Derived(ty, initializer)) => {
                self.in_new_frame(|this| this.initial(ty, Some(initializer), span)).map(Place::temporary)
            }
            None => match self.built_in(name) {
                Some(number) => Ok(Place::temporary(number.into())),
                None => Err(Fault::new(format!("unknown name `{name}`"), span)),
            },
        }
    }

    fn built_in(&self, name: &str) -> Option<Number> {
        let words = [("true", Number::Bool(true)), ("false", Number::Bool(false)), ("null", Number::Int(0))];
        let word = words.iter().find(|(word, _)| word.eq_ignore_ascii_case(name));
        word.map(|&(_, number)| number).or_else(|| (self.named)(name).map(Number::Uint))
    }

    pub(super) fn load(&mut self, place: &Place<'a>, span: Span) -> Evaluated<Value> {
        self.spend(place.ty.size().parts, span)?;
        let offsets = (0..place.ty.components()).map(|at| place.offset(at));
        let source = match &place.root {
            Root::Local(local) => &self.locals[*local].1,
            Root::Constant(value) => value,
            Root::Temporary(value) => value,
            Root::Parameter(index) => {
                // Which object a parameter is never changes.
                if !matches!(place.ty, Type::Object(_)) && !self.reads.contains(index) {
                    self.reads.push(*index);
                }
                let words: SmallVec<u32, 16> = offsets.map(|offset| self.words[offset]).collect();
                return Ok(Value::from_words(place.ty.clone(), &words));
            }
        };
        Ok(Value { ty: place.ty.clone(), numbers: offsets.map(|offset| source.numbers[offset]).collect() })
    }

    /// Assigns `value`, and returns it as it was stored.
    pub(super) fn store(&mut self, place: &Place<'a>, value: Value, span: Span) -> Evaluated<Value> {
        let Root::Local(local) = place.root else {
            return Err(Fault::new("outside a shader, only a local variable can be assigned", span));
        };
        self.spend(place.ty.size().parts, span)?;
        let value = value.convert(&place.ty).at(span)?;
        for (at, &number) in value.numbers.iter().enumerate() {
            self.locals[local].1.numbers[place.offset(at)] = number;
        }
        Ok(value)
    }
}
