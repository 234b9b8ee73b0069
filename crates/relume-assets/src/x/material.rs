//! `Material` and the objects inside it.

use glam::Vec4;

use super::parser::{Lexer, Object, Parser, text};
use super::{EffectInstance, EffectValue, Material};
use crate::error::Result;

impl<'a, L: Lexer<'a>> Parser<'a, L> {
    pub fn material(&mut self, object: Object<'a>) -> Result<Material> {
        let colors = relume_types::Material {
            diffuse: self.floats()?.into(),
            power: self.float()?,
            specular: self.vector()?.extend(1.0),
            emissive: self.vector()?.extend(1.0),
            ambient: Vec4::W,
        };
        let mut material = Material { name: text(object.name), colors, texture: None, effect: None };
        self.children(&["TextureFilename", "EffectInstance"], |parser, child| {
            if child.is("EffectInstance") {
                material.effect = Some(parser.effect_instance()?);
                return Ok(());
            }
            let file = parser.file_name()?;
            if material.texture.is_none() && !file.is_empty() {
                material.texture = Some(file);
            }
            parser.finish()
        })?;
        Ok(material)
    }

    fn effect_instance(&mut self) -> Result<EffectInstance> {
        let mut effect = EffectInstance { file: self.file_name()?, parameters: Vec::new() };
        self.children(&["EffectParamFloats", "EffectParamString", "EffectParamDWord"], |parser, child| {
            let name = parser.string()?;
            let value = match child {
                _ if child.is("EffectParamFloats") => EffectValue::Floats(parser.array(1, Self::float)?),
                _ if child.is("EffectParamString") => EffectValue::String(parser.file_name()?),
                _ => EffectValue::Dword(parser.integer()?),
            };
            effect.parameters.push((name, value));
            parser.finish()
        })?;
        Ok(effect)
    }

    /// Some exporters double their backslashes and some do not.
    fn file_name(&mut self) -> Result<String> {
        Ok(self.string()?.replace(r"\\", r"\"))
    }
}
