//! The values of an effect's parameters, and which of them have changed.

use std::any::type_name;
use std::marker::PhantomData;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use glam::Mat4;
use relume_fx::effect::{Description, Number, Part, Row, Scalar};

use super::handle::{Parameter, ParameterType, ParameterValue, Place, write_all};
use super::pool::Link;
use crate::resource::TextureSlots;
use crate::{Error, Factory, Result, Texture};

/// The dirty bit of the parameters that have none of their own, and of a fault.
pub(super) const OTHERS: u64 = 1 << 63;

pub(super) fn dirty_bit(parameter: u32) -> u64 {
    1 << parameter.min(63)
}

pub(super) struct Values {
    pub rows: Box<[Row]>,
    /// The parameters that have been set since the last commit.
    pub dirty: u64,
    /// An even number that only this effect and its clones have.
    key: u32,
    /// By object.
    pub textures: TextureSlots,
    pub link: Option<Link>,
    /// By parameter, for those that share the bit [`OTHERS`].
    changed: Box<[bool]>,
    /// What a setter without a result could not do.
    fault: Option<Error>,
    pub description: Arc<Description>,
}

impl Values {
    pub fn new(factory: &Factory, description: Arc<Description>) -> Self {
        static KEYS: AtomicU32 = AtomicU32::new(0);
        Self {
            rows: description.initial_values().into(),
            dirty: 0,
            key: KEYS.fetch_add(2, Relaxed),
            textures: TextureSlots::new(factory, description.object_count()),
            link: None,
            changed: vec![false; description.parameters().len()].into(),
            fault: None,
            description,
        }
    }

    pub fn mark(&mut self, parameter: u32) {
        self.dirty |= dirty_bit(parameter);
        self.changed[parameter as usize] = dirty_bit(parameter) == OTHERS;
    }

    pub fn is_changed(&self, parameter: u32) -> bool {
        self.dirty & dirty_bit(parameter) & !OTHERS != 0 || self.changed[parameter as usize]
    }

    /// Forgets what has changed, and reports a setter's fault.
    pub fn clean(&mut self) -> Result<()> {
        if std::mem::take(&mut self.dirty) & OTHERS != 0 {
            self.changed.fill(false);
        }
        self.fault.take().map_or(Ok(()), Err)
    }

    pub fn keep_fault(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.fault.get_or_insert(error);
            self.dirty |= OTHERS;
        }
    }

    pub fn find(&self, name: &str) -> Result<Part<'_>> {
        find(&self.description, name)
    }

    pub fn handle<T: ParameterType + ?Sized>(&self, name: &str) -> Result<Parameter<T>> {
        let part = self.find(name)?;
        let (parameter, corner) = (part.parameter as u32, T::corner(part.ty));
        if !T::fits(part.ty) && corner.is_none() {
            return Err(self.wrong_type(name, part, format!("a `{}`", short_type_name::<T>())));
        }
        let is_shared = self.description.parameters()[part.parameter].shared;
        let is_plain = !is_shared && corner.is_none() && dirty_bit(parameter) != OTHERS;
        let start = self.description.texture(part).map_or(part.words().start, |texture| texture.index()) as u32;
        let (bit, key) = (dirty_bit(parameter), self.key + u32::from(!is_plain));
        Ok(Parameter {
            place: Place { bit, key, start, parameter, count: T::count(part.ty), corner },
            value: PhantomData,
        })
    }

    /// Sets a value, or the first elements of an array, if that takes only a copy. Says whether it did.
    #[inline(always)]
    pub fn try_copy<T: ParameterValue>(&mut self, place: Place, values: &[T]) -> bool {
        let is_plain = place.key == self.key && (values.len() == 1 || values.len() <= place.count as usize);
        if is_plain {
            let start = place.start as usize;
            write_all(values, &mut self.rows.as_flattened_mut()[start..start + values.len() * T::WORDS]);
            self.dirty |= place.bit;
        }
        is_plain
    }

    pub fn set<T: ParameterValue>(&mut self, place: Place, values: &[T]) -> Result<()> {
        self.check_owner(place)?;
        if values.len() > place.count as usize {
            let whole = self.description.whole(place.parameter as usize);
            let name = &self.description.parameters()[whole.parameter].name;
            return Err(self.wrong_type(name, whole, format!("{} elements", values.len())));
        }
        let (rows, columns) = place.corner.map_or((1, T::WORDS), |(rows, columns)| (rows.into(), columns.into()));
        let range = place.start as usize..place.start as usize + values.len() * rows * columns;
        let words = &mut self.rows.as_flattened_mut()[range.clone()];
        if place.corner.is_none() {
            write_all(values, words);
        } else {
            for (value, corner) in values.iter().zip(words.chunks_exact_mut(rows * columns)) {
                let mut matrix = [[0; 4]; 4];
                value.write(matrix.as_flattened_mut());
                corner.chunks_exact_mut(columns).zip(&matrix).for_each(|(to, row)| to.copy_from_slice(&row[..columns]));
            }
        }
        self.wrote(place.parameter, range);
        Ok(())
    }

    /// The value at `index` of those that a handle takes. What a corner lacks is the identity's.
    pub fn get<T: ParameterValue>(&self, place: Place, index: usize) -> Result<T> {
        self.check_owner(place)?;
        let (rows, columns) = place.corner.map_or((1, T::WORDS), |(rows, columns)| (rows.into(), columns.into()));
        let start = place.start as usize + index * rows * columns;
        let words = self.read(place.parameter, start..start + rows * columns);
        if place.corner.is_none() {
            return Ok(T::read(&words));
        }
        let mut matrix: [Row; 4] = bytemuck::cast(Mat4::IDENTITY);
        matrix.iter_mut().zip(words.chunks_exact(columns)).for_each(|(to, row)| to[..columns].copy_from_slice(row));
        Ok(T::read(matrix.as_flattened()))
    }

    #[inline(always)]
    pub fn set_texture(&mut self, place: Place, texture: Option<&Texture>) {
        if place.key == self.key {
            self.textures.set(place.start as usize, texture);
            self.dirty |= place.bit;
        } else {
            self.set_texture_slowly(place, texture);
        }
    }

    #[cold]
    fn set_texture_slowly(&mut self, place: Place, texture: Option<&Texture>) {
        if let Err(error) = self.check_owner(place) {
            return self.keep_fault(Err(error));
        }
        self.textures.set(place.start as usize, texture);
        self.mark(place.parameter);
        self.share_texture(place, texture);
    }

    /// Sets the first components of a part. `convert` gives each one's bits, until it has no more.
    pub fn fill(&mut self, name: &str, mut convert: impl FnMut(Scalar) -> Option<Number>) -> Result<u32> {
        let part = numeric(&self.description, name)?;
        let (words, Range { start, .. }) = (self.rows.as_flattened_mut(), part.words());
        let mut end = start;
        part.ty.for_each_component(|scalar| {
            if let Some((number, scalar)) = scalar.and_then(&mut convert).zip(scalar) {
                words[end] = number.to(scalar).to_bits();
                end += 1;
            }
        });
        let parameter = part.parameter as u32;
        self.wrote(parameter, start..end);
        Ok(parameter)
    }

    pub fn fill_with_bytes(&mut self, name: &str, bytes: &[u8]) -> Result<u32> {
        let (part, (words, rest)) = (self.find(name)?, bytes.as_chunks());
        if words.len() > part.ty.components() || !rest.is_empty() {
            return Err(self.wrong_type(name, part, format!("{} bytes", bytes.len())));
        }
        let mut words = words.iter().copied().map(u32::from_ne_bytes);
        self.fill(name, |scalar| Some(Number::from_bits(scalar, words.next()?)))
    }

    pub fn numbers(&self, name: &str) -> Result<Vec<Number>> {
        let part = numeric(&self.description, name)?;
        Ok(part.ty.numbers(&self.read(part.parameter as u32, part.words())))
    }

    fn wrote(&mut self, parameter: u32, words: Range<usize>) {
        self.mark(parameter);
        self.share_words(parameter, words);
    }

    fn read(&self, parameter: u32, words: Range<usize>) -> Vec<u32> {
        self.shared_words(parameter, words.clone()).unwrap_or_else(|| self.rows.as_flattened()[words].to_vec())
    }

    pub fn check_owner(&self, place: Place) -> Result<()> {
        if place.key & !1 != self.key {
            return Err(Error::ForeignParameter { effect: self.description.name().to_owned() });
        }
        Ok(())
    }

    pub fn wrong_type(&self, name: &str, part: Part, given: String) -> Error {
        wrong_type(&self.description, name, part, given)
    }
}

impl Clone for Values {
    fn clone(&self) -> Self {
        let Self { rows, textures, link, changed, description, .. } = self;
        let (rows, textures, link, changed) = (rows.clone(), textures.clone(), link.clone(), changed.clone());
        Self { rows, textures, link, changed, fault: None, description: description.clone(), ..*self }
    }
}

fn find<'a>(description: &'a Description, name: &str) -> Result<Part<'a>> {
    description
        .find(name)
        .ok_or_else(|| Error::UnknownParameter { effect: description.name().to_owned(), name: name.to_owned() })
}

fn numeric<'a>(description: &'a Description, name: &str) -> Result<Part<'a>> {
    let part = find(description, name)?;
    if part.ty.is_numeric() { Ok(part) } else { Err(wrong_type(description, name, part, "numbers".to_owned())) }
}

fn wrong_type(description: &Description, name: &str, part: Part, given: String) -> Error {
    Error::ParameterType {
        effect: description.name().to_owned(),
        name: name.to_owned(),
        ty: part.ty.to_string(),
        given,
    }
}

/// A type's name without its modules: `[Mat4; 4]`.
fn short_type_name<T: ?Sized>() -> String {
    let name = type_name::<T>();
    let brackets = name.len() - name.trim_start_matches('[').len();
    name[..brackets].to_owned() + name[brackets..].rsplit("::").next().unwrap_or_default()
}
