//! Setting and reading an effect's parameters.

use glam::Mat4;
use relume_fx::effect::Number;

use super::handle::Place;
use super::{Effect, Parameter, ParameterType, ParameterValue};
use crate::{Device, Error, Result, Texture};

/// Parameters by handle. These cost a copy each. What they cannot do, such as take another effect's handle, is
/// reported by the next pass that begins or the next draw after a commit.
impl Effect {
    /// A handle to a parameter, or to a part such as `lights[1].color`. For an array whose length varies, `T` is a
    /// slice: `parameter::<[Mat4]>("bones")`.
    ///
    /// # Errors
    /// [`Error::UnknownParameter`], or [`Error::ParameterType`] if it does not take a `T`.
    #[doc(alias = "GetParameterByName", alias = "GetParameterElement", alias = "GetVariableByName")]
    pub fn parameter<T: ParameterType + ?Sized>(&self, name: &str) -> Result<Parameter<T>> {
        self.values.handle(name)
    }

    /// A handle to a texture parameter.
    ///
    /// # Errors
    /// As for [`Self::parameter`].
    pub fn texture_parameter(&self, name: &str) -> Result<Parameter<Texture>> {
        self.parameter(name)
    }

    /// A handle to the first parameter with a semantic, in any letter case.
    ///
    /// # Errors
    /// As for [`Self::parameter`].
    #[doc(alias = "GetParameterBySemantic", alias = "GetVariableBySemantic")]
    pub fn parameter_by_semantic<T: ParameterType + ?Sized>(&self, semantic: &str) -> Result<Parameter<T>> {
        let unknown = || Error::UnknownParameter { effect: self.name(), name: format!(": {semantic}") };
        self.parameter(&self.description().by_semantic(semantic).ok_or_else(unknown)?.name)
    }

    /// Sets a parameter. Draws see it from the next [`Self::commit_changes`] or pass on.
    #[doc(alias = "SetFloat", alias = "SetInt", alias = "SetBool", alias = "SetVector", alias = "SetMatrix")]
    #[inline(always)]
    pub fn set<T: ParameterValue>(&mut self, parameter: Parameter<T>, value: T) {
        if !self.values.try_copy(parameter.place, &[value]) {
            self.set_one_slowly(parameter.place, value);
        }
    }

    /// Sets the first elements of an array, and keeps the others.
    #[doc(alias = "SetVectorArray", alias = "SetMatrixArray")]
    #[inline]
    pub fn set_array<T: ParameterValue>(&mut self, parameter: Parameter<[T]>, values: &[T]) {
        if !self.values.try_copy(parameter.place, values) {
            self.set_slowly(parameter.place, values);
        }
    }

    #[cold]
    fn set_one_slowly<T: ParameterValue>(&mut self, place: Place, value: T) {
        self.set_slowly(place, &[value]);
    }

    #[inline(never)]
    fn set_slowly<T: ParameterValue>(&mut self, place: Place, values: &[T]) {
        let outcome = self.values.set(place, values);
        self.values.keep_fault(outcome);
    }

    /// Sets a texture parameter, or clears it with `None`. The effect keeps the texture alive, but does not stand in
    /// the way of a reset.
    #[doc(alias = "SetTexture", alias = "SetResource")]
    #[inline(always)]
    pub fn set_texture<'a>(&mut self, parameter: Parameter<Texture>, texture: impl Into<Option<&'a Texture>>) {
        self.values.set_texture(parameter.place, texture.into());
    }

    /// A parameter's value.
    ///
    /// # Errors
    /// [`Error::ForeignParameter`].
    #[doc(alias = "GetFloat", alias = "GetInt", alias = "GetBool", alias = "GetVector", alias = "GetMatrix")]
    pub fn get<T: ParameterValue>(&self, parameter: Parameter<T>) -> Result<T> {
        self.values.get(parameter.place, 0)
    }

    /// All the elements of an array.
    ///
    /// # Errors
    /// [`Error::ForeignParameter`].
    #[doc(alias = "GetVectorArray", alias = "GetMatrixArray")]
    pub fn get_array<T: ParameterValue>(&self, parameter: Parameter<[T]>) -> Result<Vec<T>> {
        (0..parameter.place.count as usize).map(|index| self.values.get(parameter.place, index)).collect()
    }

    /// A texture parameter's texture.
    ///
    /// # Errors
    /// [`Error::ForeignParameter`].
    #[doc(alias = "GetTexture")]
    pub fn get_texture(&self, device: &Device, parameter: Parameter<Texture>) -> Result<Option<Texture>> {
        self.values.check_owner(parameter.place).map(|()| self.values.texture(parameter.place, device))
    }
}

/// Parameters by name. Each fails with [`Error::UnknownParameter`] or [`Error::ParameterType`].
impl Effect {
    /// Sets a parameter whose type `value` has.
    pub fn set_value<T: ParameterValue>(&mut self, name: &str, value: T) -> Result<()> {
        self.values.set(self.parameter::<T>(name)?.place, &[value])
    }

    /// Sets a parameter's first components in order, converting each to its type. Values past the last component
    /// are left over, as in Direct3D.
    #[doc(alias = "SetFloatArray")]
    pub fn set_floats(&mut self, name: &str, values: &[f32]) -> Result<()> {
        self.set_numbers(name, values.iter().copied().map(Number::Float))
    }

    /// As [`Self::set_floats`], from integers.
    #[doc(alias = "SetIntArray")]
    pub fn set_ints(&mut self, name: &str, values: &[i32]) -> Result<()> {
        self.set_numbers(name, values.iter().copied().map(Number::Int))
    }

    /// As [`Self::set_floats`], from booleans.
    #[doc(alias = "SetBoolArray")]
    pub fn set_bools(&mut self, name: &str, values: &[bool]) -> Result<()> {
        self.set_numbers(name, values.iter().copied().map(Number::Bool))
    }

    fn set_numbers(&mut self, name: &str, mut numbers: impl Iterator<Item = Number>) -> Result<()> {
        self.values.fill(name, |_| numbers.next()).map(drop)
    }

    /// Sets a matrix, or the first of an array of them. A smaller matrix keeps the upper left corner.
    pub fn set_matrices(&mut self, name: &str, matrices: &[Mat4]) -> Result<()> {
        self.values.set(self.parameter::<[Mat4]>(name)?.place, matrices)
    }

    /// Sets a parameter's first components from raw bytes: four for each, in order, without padding.
    #[doc(alias = "SetValue", alias = "SetRawValue")]
    pub fn set_bytes(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        self.values.fill_with_bytes(name, bytes).map(drop)
    }

    /// A parameter's components as floats.
    #[doc(alias = "GetFloatArray")]
    pub fn get_floats(&self, name: &str) -> Result<Vec<f32>> {
        Ok(self.values.numbers(name)?.into_iter().map(Number::to_float).collect())
    }

    /// A parameter's components as integers.
    #[doc(alias = "GetIntArray")]
    pub fn get_ints(&self, name: &str) -> Result<Vec<i32>> {
        Ok(self.values.numbers(name)?.into_iter().map(Number::to_int).collect())
    }

    /// A parameter's components as booleans.
    #[doc(alias = "GetBoolArray")]
    pub fn get_bools(&self, name: &str) -> Result<Vec<bool>> {
        Ok(self.values.numbers(name)?.into_iter().map(Number::to_bool).collect())
    }

    /// A parameter's bytes, as [`Self::set_bytes`] takes them.
    #[doc(alias = "GetValue")]
    pub fn get_bytes(&self, name: &str) -> Result<Vec<u8>> {
        Ok(self.values.numbers(name)?.into_iter().flat_map(|number| number.to_bits().to_ne_bytes()).collect())
    }

    /// A `string` parameter's text.
    #[doc(alias = "GetString")]
    pub fn get_string(&self, name: &str) -> Result<&str> {
        let part = self.values.find(name)?;
        self.description().string(part).ok_or_else(|| self.values.wrong_type(name, part, "a string".to_owned()))
    }
}
