//! Shaders without an effect, and their constants by name.

use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use relume_fx::effect::{Description, Number, Program, Row, ShaderKind, Upload};

use super::plan::address;
use super::values::Values;
use super::{EffectOptions, EffectSource, ParameterValue};
use crate::resource::ShaderHandle;
use crate::state::{Change, ShaderStage};
use crate::variant::geometry::Packing;
use crate::{Device, Error, Factory, Result};

macro_rules! shaders {
    ($($(#[$meta:meta])* $name:ident, $stage:ident, $profile:literal, $set:ident $set_alias:literal, $get:ident;)*) => {$(
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub struct $name(ShaderHandle);

        impl $name {
            #[doc = concat!("Compiles the function `entry` of an HLSL or WGSL file, for a profile such as `", $profile, "`.")]
            ///
            /// # Errors
            /// [`Error::Effect`], with the file, line and source of each fault.
            #[doc(alias = "D3DXCompileShaderFromFile")]
            pub fn from_file(factory: &Factory, path: impl AsRef<Path>, entry: &str, profile: &str) -> Result<(Self, ConstantTable)> {
                Self::load(factory, EffectSource::File(path.as_ref()), entry, profile, &EffectOptions::default())
            }

            /// As [`Self::from_file`], from a file or from text, with macros, include folders or a resolver. A source
            /// is WGSL if its name ends in `.wgsl`.
            ///
            /// # Errors
            /// As for [`Self::from_file`].
            #[doc(alias = "D3DXCompileShader")]
            pub fn load(
                factory: &Factory,
                source: EffectSource,
                entry: &str,
                profile: &str,
                options: &EffectOptions,
            ) -> Result<(Self, ConstantTable)> {
                let loaded = Description::load_shader(source, ShaderKind::$stage, entry, profile, &options.translation())?;
                let table = ConstantTable::new(factory, loaded);
                Ok((Self(ShaderHandle::create(factory, table.program.shader.clone())), table))
            }
        }

        impl Device {
            /// Sets the shader, or with `None` removes it, which leaves its stage to Direct3D's default.
            #[doc(alias = $set_alias)]
            #[inline]
            pub fn $set<'a>(&mut self, shader: impl Into<Option<&'a $name>>) {
                self.bind_shader(ShaderStage::$stage, shader.into().map(|shader| &shader.0));
            }

            /// The shader that is set, by a call or by an effect.
            pub fn $get(&self) -> Option<$name> {
                self.resources.shaders.handle(self.state.shaders[ShaderStage::$stage as usize]).map($name)
            }
        }
    )*};
}

shaders! {
    /// A vertex shader outside any effect.
    #[doc(alias = "IDirect3DVertexShader9")]
    VertexShader, Vertex, "vs_3_0", set_vertex_shader "SetVertexShader", get_vertex_shader;
    /// A pixel shader outside any effect.
    #[doc(alias = "IDirect3DPixelShader9")]
    PixelShader, Pixel, "ps_3_0", set_pixel_shader "SetPixelShader", get_pixel_shader;
    /// A geometry shader outside any effect. Its source is HLSL, since WGSL cannot say what it emits.
    #[doc(alias = "ID3D10GeometryShader")]
    GeometryShader, Geometry, "gs_4_0", set_geometry_shader "GSSetShader", get_geometry_shader;
}

impl GeometryShader {
    /// The same shader with stream output, by a declaration such as `"POSITION.xyz; 1: SIZE.x"`.
    ///
    /// # Errors
    /// [`Error::BadStreamOutput`].
    #[doc(alias = "CreateGeometryShaderWithStreamOutput")]
    pub fn with_stream_output(&self, factory: &Factory, declaration: &str) -> Result<Self> {
        streaming(factory, &self.0, declaration)
    }
}

impl VertexShader {
    /// What the geometry stage is set to for streaming out this shader's own output.
    ///
    /// # Errors
    /// [`Error::BadStreamOutput`].
    pub fn with_stream_output(&self, factory: &Factory, declaration: &str) -> Result<GeometryShader> {
        streaming(factory, &self.0, declaration)
    }
}

fn streaming(factory: &Factory, shader: &ShaderHandle, declaration: &str) -> Result<GeometryShader> {
    Packing::parse(declaration, shader.info())?;
    Ok(GeometryShader(ShaderHandle::create(factory, Arc::new(shader.info().with_stream_output(declaration)))))
}

impl Device {
    #[inline]
    fn bind_shader(&mut self, stage: ShaderStage, shader: Option<&ShaderHandle>) {
        if let Some(id) = self.id_to_bind(|all| &mut all.shaders, shader) {
            self.apply(&Change::Shader(stage, id));
        }
    }
}

/// Where a shader reads its constants and samplers, and a way to set them by name.
///
/// Setting any part of a constant writes all its registers. One that the shader does not read takes values and
/// writes none. Each setter fails with [`Error::UnknownParameter`] or [`Error::ParameterType`].
#[doc(alias = "ID3DXConstantTable")]
#[derive(Clone)]
pub struct ConstantTable {
    values: Values,
    program: Program,
    scratch: Vec<Row>,
}

impl fmt::Debug for ConstantTable {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("ConstantTable").field("source", &self.values.description.name()).finish_non_exhaustive()
    }
}

impl ConstantTable {
    fn new(factory: &Factory, (description, program): (Description, Program)) -> Self {
        Self { values: Values::new(factory, Arc::new(description)), program, scratch: Vec::new() }
    }

    /// The file's constants and samplers, with their types.
    pub fn description(&self) -> &Description {
        &self.values.description
    }

    /// The registers of a constant that the shader reads. `i0` is 4096 and `b0` is 4112.
    #[doc(alias = "GetConstantDesc")]
    pub fn registers(&self, name: &str) -> Option<Range<u32>> {
        let parameter = self.description().find(name)?.parameter as u32;
        self.program.uploads.iter().find(|upload| upload.parameter == parameter).map(Upload::registers)
    }

    /// The slot of a sampler or a texture that the shader reads.
    ///
    /// # Errors
    /// [`Error::UnknownParameter`], if it reads none of that name.
    #[doc(alias = "GetSamplerIndex")]
    pub fn sampler(&self, name: &str) -> Result<crate::Sampler> {
        let slot = self.description().object(self.values.find(name)?).and_then(|object| self.program.slot_of(object));
        let unknown =
            || Error::UnknownParameter { effect: self.description().name().to_owned(), name: name.to_owned() };
        slot.map(|slot| self.program.kind.sampler(slot)).ok_or_else(unknown)
    }

    /// Sets every constant to its initial value.
    #[doc(alias = "SetDefaults")]
    pub fn set_defaults(&mut self, device: &mut Device) {
        self.values.rows.copy_from_slice(self.values.description.initial_values());
        self.upload(device, |_| true);
    }

    /// Sets a constant whose type `value` has.
    #[doc(alias = "SetVector", alias = "SetMatrix", alias = "SetFloat")]
    pub fn set<T: ParameterValue>(&mut self, device: &mut Device, name: &str, value: T) -> Result<()> {
        let place = self.values.handle::<T>(name)?.place;
        self.values.set(place, &[value]).map(|()| self.upload(device, |parameter| parameter == place.parameter))
    }

    /// Sets the first elements of an array.
    #[doc(alias = "SetVectorArray", alias = "SetMatrixArray")]
    pub fn set_array<T: ParameterValue>(&mut self, device: &mut Device, name: &str, values: &[T]) -> Result<()> {
        let place = self.values.handle::<[T]>(name)?.place;
        self.values.set(place, values).map(|()| self.upload(device, |parameter| parameter == place.parameter))
    }

    /// Sets a constant's first components in order, converting each to its type.
    #[doc(alias = "SetFloatArray")]
    pub fn set_floats(&mut self, device: &mut Device, name: &str, values: &[f32]) -> Result<()> {
        self.set_numbers(device, name, values.iter().copied().map(Number::Float))
    }

    /// As [`Self::set_floats`], from integers.
    #[doc(alias = "SetIntArray")]
    pub fn set_ints(&mut self, device: &mut Device, name: &str, values: &[i32]) -> Result<()> {
        self.set_numbers(device, name, values.iter().copied().map(Number::Int))
    }

    /// As [`Self::set_floats`], from booleans.
    #[doc(alias = "SetBoolArray")]
    pub fn set_bools(&mut self, device: &mut Device, name: &str, values: &[bool]) -> Result<()> {
        self.set_numbers(device, name, values.iter().copied().map(Number::Bool))
    }

    /// Sets a constant's first components from raw bytes: four for each, in order, without padding.
    #[doc(alias = "SetValue")]
    pub fn set_bytes(&mut self, device: &mut Device, name: &str, bytes: &[u8]) -> Result<()> {
        self.values.fill_with_bytes(name, bytes).map(|set| self.upload(device, |parameter| parameter == set))
    }

    fn set_numbers(&mut self, device: &mut Device, name: &str, mut all: impl Iterator<Item = Number>) -> Result<()> {
        self.values.fill(name, |_| all.next()).map(|set| self.upload(device, |parameter| parameter == set))
    }

    fn upload(&mut self, device: &mut Device, is_wanted: impl Fn(u32) -> bool) {
        device.constants_in_use = true;
        for upload in self.program.uploads.iter().filter(|upload| is_wanted(upload.parameter)) {
            let rows = upload.rows(&self.values.rows, &mut self.scratch);
            for (address, &row) in (address(self.program.kind, upload.register)..).zip(rows) {
                device.apply(&Change::Constant(address, row));
            }
        }
    }
}
