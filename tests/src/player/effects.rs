//! The calls on effects.

use relume::glam::Mat4;
use relume::{Effect, EffectOptions, EffectSource};
use serde_json::Value;

use super::Player;
use crate::Result;
use crate::case::{CreateEffect, ParameterValue, SetParameter};

impl Player<'_> {
    pub(super) fn create_effect(&mut self, call: CreateEffect) -> Result<()> {
        let text = |value: Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let options = EffectOptions {
            defines: call.defines.into_iter().map(|(name, value)| (name, text(value))).collect(),
            include_dirs: call.include_dirs.iter().map(|path| self.paths.resolve(path)).collect::<Result<_>>()?,
            ..EffectOptions::default()
        };
        let effect = match (call.path, call.source) {
            (Some(path), _) => Effect::load(self.device, EffectSource::File(&self.paths.resolve(&path)?), &options)?,
            (None, Some(lines)) => {
                // The name puts it in the case's folder, where its includes are looked for.
                let name = self.paths.folder.join("source.fx").display().to_string();
                Effect::load(self.device, EffectSource::Text { name: &name, text: &lines.join("\n") }, &options)?
            }
            (None, None) => return Err("an effect needs `path` or `source`".into()),
        };
        self.effects.add(call.id, effect);
        Ok(())
    }

    pub(super) fn set_parameter(&mut self, SetParameter { effect, name, value }: SetParameter) -> Result<()> {
        let effect = self.effects.get_mut(&effect)?;
        match value {
            ParameterValue::Floats(floats) => effect.set_floats(&name, &floats)?,
            ParameterValue::Ints(ints) => effect.set_ints(&name, &ints)?,
            ParameterValue::Bools(words) => {
                let bools = words.iter().map(|word| Ok(word.plain()? != 0));
                effect.set_bools(&name, &bools.collect::<Result<Vec<_>>>()?)?;
            }
            ParameterValue::Matrices(matrices) => {
                effect.set_matrices(&name, &matrices.iter().map(Mat4::from_cols_array).collect::<Vec<_>>())?;
            }
            ParameterValue::Texture(id) => {
                effect.set_texture(effect.texture_parameter(&name)?, self.textures.get_or_null(id)?);
            }
        }
        Ok(())
    }

    pub(super) fn begin(&mut self, effect: &str, save_state: bool) -> Result<()> {
        let effect = self.effects.get_mut(effect)?;
        if save_state { effect.begin(self.device) } else { effect.begin_unsaved(self.device) }?;
        Ok(())
    }
}
