//! Carries out a case's calls on a device.

mod buffers;
mod effects;
mod textures;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use relume::glam::Mat4;
use relume::*;
use serde::Deserialize;
use serde_json::Value;

use crate::Result;
use crate::case::{self, Call, read_json};
use crate::value::{Word, known, rect};

/// How deep `Include` calls may nest.
const MAX_INCLUDE_DEPTH: usize = 16;

/// A device, and the objects that a case has made on it.
pub(crate) struct Player<'a> {
    device: &'a mut Device,
    paths: Paths<'a>,
    depth_buffer: Option<Surface>,
    textures: Objects<Texture>,
    vertex_buffers: Objects<VertexBuffer>,
    index_buffers: Objects<IndexBuffer>,
    state_blocks: Objects<StateBlock>,
    effects: Objects<Effect>,
}

/// The folders that a case's paths start from.
#[derive(Clone, Copy)]
pub(crate) struct Paths<'a> {
    pub(crate) folder: &'a Path,
    pub(crate) corpus: Option<&'a Path>,
}

impl Paths<'_> {
    fn resolve(self, path: &str) -> Result<PathBuf> {
        Ok(relume_assets::respell(match path.strip_prefix("corpus:") {
            Some(path) => self.corpus.ok_or("set CORPUS to the folder that `corpus:` paths start from")?.join(path),
            None => self.folder.join(path),
        }))
    }
}

/// Objects of one kind, by id.
struct Objects<T>(HashMap<String, T>);

impl<T> Objects<T> {
    fn new() -> Self {
        Self(HashMap::new())
    }

    fn add(&mut self, id: String, object: T) {
        self.0.insert(id, object);
    }

    fn get(&self, id: &str) -> Result<&T> {
        known(id, |id| self.0.get(id))
    }

    fn get_mut(&mut self, id: &str) -> Result<&mut T> {
        known(id, |id| self.0.get_mut(id))
    }

    fn get_or_null(&self, id: Option<String>) -> Result<Option<&T>> {
        id.map(|id| self.get(&id)).transpose()
    }
}

/// A state of one of the three families, from its name and its value.
macro_rules! state {
    ($state:ident, $state_type:ident, $name:expr, $value:expr) => {{
        let state_type = known(&$name, $state_type::from_name)?;
        let raw = $value.bits_of_kind(state_type.value_kind(), |name| state_type.value_named(name))?;
        $state::from_raw(state_type, raw).ok_or_else(|| format!("{} cannot be {raw:#x}", $name))?
    }};
}

impl<'a> Player<'a> {
    /// Plays `calls` on a device in its default state, and gives its back buffer.
    pub(crate) fn play(device: &'a mut Device, paths: Paths<'a>, calls: &[Value]) -> Result<Pixels> {
        let mut player = Self {
            depth_buffer: device.get_depth_stencil_surface(),
            device,
            paths,
            textures: Objects::new(),
            vertex_buffers: Objects::new(),
            index_buffers: Objects::new(),
            state_blocks: Objects::new(),
            effects: Objects::new(),
        };
        player.play_list(calls, 0)?;
        player.device.present()?;
        Ok(player.device.read_back_buffer()?)
    }

    fn play_list(&mut self, calls: &[Value], depth: usize) -> Result<()> {
        for (index, call) in calls.iter().enumerate() {
            let included = Call::deserialize(call).map_err(Into::into).and_then(|call| self.call(call));
            let result = included.and_then(|included| match included {
                None => Ok(()),
                Some(_) if depth == MAX_INCLUDE_DEPTH => Err(format!("includes nest more than {depth} deep").into()),
                Some(calls) => self.play_list(&calls, depth + 1),
            });
            result.map_err(|error| format!("call {index} ({}): {error}", call["call"].as_str().unwrap_or("?")))?;
        }
        Ok(())
    }

    /// Gives the calls that this one includes. Unoptimised, its frame is too large to recurse through.
    fn call(&mut self, call: Call) -> Result<Option<Vec<Value>>> {
        let device = &mut *self.device;
        match call {
            Call::Clear(clear) => self.clear(clear)?,
            Call::SetRenderState { state, value } => {
                device.set_render_state(state!(RenderState, RenderStateType, state, value));
            }
            Call::SetSamplerState { sampler, state, value } => {
                device.set_sampler_state(sampler.sampler()?, state!(SamplerState, SamplerStateType, state, value));
            }
            Call::SetTextureStageState { stage, state, value } => {
                device.set_texture_stage_state(stage, state!(TextureStageState, TextureStageStateType, state, value));
            }
            Call::SetTransform { state, matrix } => {
                device.set_transform(known(&state, Transform::from_name)?, Mat4::from_cols_array(&matrix));
            }
            Call::SetViewport { x, y, width, height, min_z, max_z } => {
                device.set_viewport(Viewport { x, y, width, height, min_z, max_z });
            }
            Call::SetScissorRect { rect: sides } => device.set_scissor_rect(rect(sides)),
            Call::SetClipPlane { index, plane } => device.set_clip_plane(index, plane.into()),
            Call::SetMaterial(material) => device.set_material(&material.into()),
            Call::SetLight(light) => device.set_light(light.index, &light.convert()?),
            Call::LightEnable { index, enable } => device.light_enable(index, enable.plain()? != 0),

            Call::CreateTexture(texture) => self.create_texture(texture)?,
            Call::LoadTexture { id, path } => self.load_texture(id, &path)?,
            Call::WriteTexture { id, level, rect: sides, data } => {
                self.write_texture(&id, level, sides.map(rect), &data.0)?;
            }
            Call::SetTexture { sampler, id } => device.set_texture(sampler.sampler()?, self.textures.get_or_null(id)?),
            Call::SetRenderTarget { index, id, face } => self.set_render_target(index, id, face.unwrap_or_default())?,
            Call::SetDepthStencilSurface { id } => self.set_depth_stencil_surface(id.as_deref())?,
            Call::StretchRect(stretch) => self.stretch_rect(stretch)?,

            Call::CreateVertexBuffer { id, usage, pool, vertices } => {
                self.create_vertex_buffer(id, &usage.unwrap_or_default(), pool, &vertices.words)?;
            }
            Call::CreateIndexBuffer { id, format, indices } => self.create_index_buffer(id, &format, &indices)?,
            Call::WriteVertexBuffer { id, offset, flags, vertices } => {
                let mode = buffers::write_mode(&flags.unwrap_or_default());
                device.write_vertex_buffer(self.vertex_buffers.get(&id)?, offset, &vertices.words, mode)?;
            }
            Call::SetFvf { fvf } => device.set_fvf(Fvf(fvf.bits(&|name| Some(Fvf::from_name(name)?.0))?)),
            Call::SetVertexDeclaration { elements } => device.set_vertex_declaration(&buffers::declaration(elements)?),
            Call::SetStreamSource { stream, id, offset, stride } => {
                device.set_stream_source_at(stream, self.vertex_buffers.get_or_null(id)?, offset, stride);
            }
            Call::SetStreamSourceFreq { stream, indexed_data, instance_data } => {
                let frequency =
                    instance_data.map(StreamFrequency::InstanceData).or(indexed_data.map(StreamFrequency::IndexedData));
                device.set_stream_source_freq(stream, frequency.unwrap_or_default());
            }
            Call::SetIndices { id } => device.set_indices(self.index_buffers.get_or_null(id)?),
            Call::DrawPrimitive { r#type, start_vertex, count } => {
                device.draw_primitive(known(&r#type, Primitive::from_name)?, start_vertex, count)?;
            }
            Call::DrawIndexedPrimitive { r#type, base_vertex, start_index, count } => {
                device.draw_indexed_primitive(
                    known(&r#type, Primitive::from_name)?,
                    base_vertex,
                    start_index,
                    count,
                )?;
            }
            Call::DrawPrimitiveUp { r#type, count, vertices } => {
                let bytes = bytemuck::cast_slice(&vertices.words);
                device.draw_primitive_up_bytes(known(&r#type, Primitive::from_name)?, count, bytes, vertices.stride)?;
            }

            Call::CaptureStateBlock { id } => self.state_blocks.add(id, device.create_state_block(StateBlockType::All)),
            Call::ApplyStateBlock { id } => device.apply_state_block(self.state_blocks.get(&id)?),
            Call::Include { path } => return Ok(Some(read_json(&self.paths.resolve(&path)?)?)),

            Call::CreateEffect(effect) => self.create_effect(effect)?,
            Call::SetTechnique { effect, name } => self.effects.get_mut(&effect)?.set_technique(&name)?,
            Call::SetParameter(parameter) => self.set_parameter(parameter)?,
            Call::Begin { effect, save_state } => self.begin(&effect, save_state.unwrap_or(true))?,
            Call::BeginPass { effect, pass } => self.effects.get_mut(&effect)?.begin_pass(device, pass)?,
            Call::CommitChanges { effect } => self.effects.get_mut(&effect)?.commit_changes(device),
            Call::EndPass { effect } => self.effects.get_mut(&effect)?.end_pass(device)?,
            Call::End { effect } => self.effects.get_mut(&effect)?.end(device)?,
        }
        Ok(None)
    }

    fn clear(&mut self, case::Clear { flags, color, z, stencil, rects }: case::Clear) -> Result<()> {
        let (color, stencil) = (color.unwrap_or_default().plain()?, stencil.unwrap_or_default().plain()?);
        let clear = Clear {
            color: flags.has("TARGET").then_some(Color(color).into()),
            depth: flags.has("ZBUFFER").then_some(z.unwrap_or(1.0)),
            stencil: flags.has("STENCIL").then_some(stencil),
        };
        let rects: Vec<_> = rects.into_iter().map(rect).collect();
        Ok(if rects.is_empty() { self.device.clear(clear) } else { self.device.clear_rects(clear, &rects) }?)
    }
}

fn pool(name: Option<String>, usage: &Word) -> Result<Pool> {
    match name.as_deref() {
        None if ["DYNAMIC", "RENDERTARGET", "DEPTHSTENCIL"].iter().any(|flag| usage.has(flag)) => Ok(Pool::Default),
        None | Some("MANAGED") => Ok(Pool::Managed),
        Some("DEFAULT") => Ok(Pool::Default),
        Some(name) => known(name, |name| (name == "SYSTEMMEM").then_some(Pool::SystemMem)),
    }
}
