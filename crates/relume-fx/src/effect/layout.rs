//! How a parameter's packed components become a shader's registers.

use std::ops::Range;
use std::sync::Arc;

use super::{Number, Part, Scalar, Shape, Type};
use crate::shader::{self, Storage};

/// A register, or four words of an effect's values.
pub type Row = [u32; 4];

/// The copy of one parameter to one shader's registers.
#[derive(Clone, Debug, PartialEq)]
pub struct Upload {
    /// The parameter's place in [`Description::parameters`](super::Description::parameters).
    pub parameter: u32,
    /// The first register.
    pub register: u32,
    source: Source,
}

#[derive(Clone, Debug, PartialEq)]
enum Source {
    /// The values already lie as the registers want them.
    Rows(Range<u32>),
    Gathered(Arc<[Gather]>),
}

/// Where the four words of a register come from. Word 0 of the values is always zero.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Gather {
    words: [u32; 4],
    from: Scalar,
    to: Scalar,
}

impl Upload {
    /// `part` and `twin` have the same number of rows.
    pub(super) fn new(part: Part, twin: &shader::Type, storage: Storage) -> Self {
        let mut gathers = Vec::new();
        gather(twin, storage, &mut stored_rows(part).into_iter(), &mut gathers);
        let words = part.words();
        let in_place = |(word, at): (&u32, usize)| *word as usize == if words.contains(&at) { at } else { 0 };
        let is_copy = gathers.iter().flat_map(|row| &row.words).zip(words.start..).all(in_place)
            && gathers.len() == words.len().div_ceil(4)
            && !gathers.iter().any(Gather::converts);
        let first_row = words.start as u32 / 4;
        let source = if is_copy {
            Source::Rows(first_row..first_row + gathers.len() as u32)
        } else {
            Source::Gathered(gathers.into())
        };
        Self { parameter: part.parameter as u32, register: storage.register, source }
    }

    /// The registers that it writes.
    pub fn registers(&self) -> Range<u32> {
        let count = match &self.source {
            Source::Rows(rows) => rows.len(),
            Source::Gathered(rows) => rows.len(),
        };
        self.register..self.register + count as u32
    }

    /// The rows of the values that go to the registers as they are, if nothing needs moving or converting.
    pub fn direct_rows(&self) -> Option<Range<u32>> {
        match &self.source {
            Source::Rows(rows) => Some(rows.clone()),
            Source::Gathered(_) => None,
        }
    }

    /// The registers' contents, which are put together in `scratch` if need be.
    #[inline]
    pub fn rows<'a>(&self, values: &'a [Row], scratch: &'a mut Vec<Row>) -> &'a [Row] {
        match &self.source {
            Source::Rows(rows) => &values[rows.start as usize..rows.end as usize],
            Source::Gathered(rows) => {
                scratch.clear();
                scratch.extend(rows.iter().map(|row| row.read(values.as_flattened())));
                scratch
            }
        }
    }
}

impl Gather {
    fn converts(&self) -> bool {
        (self.from == Scalar::Float) != (self.to == Scalar::Float)
    }

    #[inline]
    fn read(&self, words: &[u32]) -> Row {
        let row = self.words.map(|word| words[word as usize]);
        if self.converts() { row.map(|bits| Number::from_bits(self.from, bits).to(self.to).to_bits()) } else { row }
    }
}

pub(super) fn scalar(scalar: shader::Scalar) -> Scalar {
    match scalar {
        shader::Scalar::Float => Scalar::Float,
        shader::Scalar::Int => Scalar::Int,
        shader::Scalar::Uint => Scalar::Uint,
        shader::Scalar::Bool => Scalar::Bool,
    }
}

/// The number of rows in a shape, and of components in each.
fn rows_and_columns(shape: Shape) -> (usize, usize) {
    match shape {
        Shape::Matrix(rows, columns) => (rows.into(), columns.into()),
        _ => (1, shape.components()),
    }
}

pub(super) fn row_count(ty: &Type) -> usize {
    let mut count = 0;
    ty.for_each_leaf(&mut |leaf| {
        if let Type::Numeric(_, shape) = leaf {
            count += rows_and_columns(*shape).0;
        }
    });
    count
}

/// The rows of a part as its Direct3D type has them.
fn stored_rows(part: Part) -> Vec<Gather> {
    let (mut stored, mut word) = (Vec::new(), part.first_word);
    part.ty.for_each_leaf(&mut |leaf| {
        if let Type::Numeric(scalar, shape) = *leaf {
            let (rows, columns) = rows_and_columns(shape);
            let lane = |row, lane| if lane < columns { (word + row * columns + lane) as u32 } else { 0 };
            let row = |row| Gather { words: std::array::from_fn(|at| lane(row, at)), from: scalar, to: scalar };
            stored.extend((0..rows).map(row));
        }
        word += leaf.components();
    });
    stored
}

/// Takes the stored rows that `twin` covers, and writes them as the shader reads them.
fn gather(twin: &shader::Type, storage: Storage, stored: &mut std::vec::IntoIter<Gather>, out: &mut Vec<Gather>) {
    let mut take =
        |count: u32, to| -> Vec<_> { stored.by_ref().take(count as usize).map(|row| Gather { to, ..row }).collect() };
    match *twin {
        shader::Type::Vector(of, _) => out.extend(take(1, if storage.as_floats { Scalar::Float } else { scalar(of) })),
        shader::Type::Matrix { columns, rows } if storage.transposed => {
            let matrix = take(columns, Scalar::Float);
            let words = |lane: usize| std::array::from_fn(|at| matrix.get(at).map_or(0, |row| row.words[lane]));
            out.extend((0..rows as usize).map(|lane| Gather { words: words(lane), ..matrix[0] }));
        }
        shader::Type::Matrix { columns, .. } => out.extend(take(columns, Scalar::Float)),
        shader::Type::Array(ref element, count) => (0..count).for_each(|_| gather(element, storage, stored, out)),
        shader::Type::Struct { ref members, .. } => members.iter().for_each(|(_, ty)| gather(ty, storage, stored, out)),
    }
}
