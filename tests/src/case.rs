//! A case as its file holds it.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::Result;
use crate::picture::Tolerance;
use crate::value::{Texels, Vertices, Word};

#[derive(Deserialize)]
pub(crate) struct Case {
    pub(crate) size: [u32; 2],
    /// Each becomes a [`Call`] as it is played, so that an error can say which.
    pub(crate) calls: Vec<Value>,
    #[serde(default)]
    pub(crate) tolerance: Tolerance,
}

pub(crate) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let bytes = std::fs::read(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    Ok(serde_json::from_str(&relume_fx::source::decode(&bytes))?)
}

#[rustfmt::skip]
#[derive(Deserialize)]
#[serde(tag = "call")]
pub(crate) enum Call {
    Clear(Clear),
    SetRenderState { state: String, value: Word },
    SetSamplerState { sampler: Word, state: String, value: Word },
    SetTextureStageState { stage: u32, state: String, value: Word },
    SetTransform { state: String, matrix: [f32; 16] },
    SetViewport { x: u32, y: u32, width: u32, height: u32, min_z: f32, max_z: f32 },
    SetScissorRect { rect: [i32; 4] },
    SetClipPlane { index: u32, plane: [f32; 4] },
    SetMaterial(Material),
    SetLight(Light),
    LightEnable { index: u32, enable: Word },

    CreateTexture(CreateTexture),
    LoadTexture { id: String, path: String },
    WriteTexture { id: String, level: u32, rect: Option<[i32; 4]>, data: Texels },
    SetTexture { sampler: Word, id: Option<String> },
    SetRenderTarget { index: u32, id: Option<String>, face: Option<Word> },
    SetDepthStencilSurface { id: Option<String> },
    StretchRect(StretchRect),

    CreateVertexBuffer { id: String, usage: Option<Word>, pool: Option<String>, vertices: Vertices },
    CreateIndexBuffer { id: String, format: String, indices: Vec<u32> },
    WriteVertexBuffer { id: String, offset: u32, flags: Option<Word>, vertices: Vertices },
    #[serde(rename = "SetFVF")]
    SetFvf { fvf: Word },
    SetVertexDeclaration { elements: Vec<(u32, u32, String, String, u32)> },
    SetStreamSource { stream: u32, id: Option<String>, #[serde(default)] offset: u32, #[serde(default)] stride: u32 },
    SetStreamSourceFreq { stream: u32, indexed_data: Option<u32>, instance_data: Option<u32> },
    SetIndices { id: Option<String> },
    DrawPrimitive { r#type: String, start_vertex: u32, count: u32 },
    DrawIndexedPrimitive { r#type: String, base_vertex: i32, start_index: u32, count: u32 },
    #[serde(rename = "DrawPrimitiveUP")]
    DrawPrimitiveUp { r#type: String, count: u32, vertices: Vertices },

    CaptureStateBlock { id: String },
    ApplyStateBlock { id: String },
    Include { path: String },

    CreateEffect(CreateEffect),
    SetTechnique { effect: String, name: String },
    SetParameter(SetParameter),
    Begin { effect: String, save_state: Option<bool> },
    BeginPass { effect: String, pass: u32 },
    CommitChanges { effect: String },
    EndPass { effect: String },
    End { effect: String },
}

#[derive(Deserialize)]
pub(crate) struct Clear {
    pub(crate) flags: Word,
    pub(crate) color: Option<Word>,
    pub(crate) z: Option<f32>,
    pub(crate) stencil: Option<Word>,
    #[serde(default)]
    pub(crate) rects: Vec<[i32; 4]>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Material {
    diffuse: [f32; 4],
    ambient: [f32; 4],
    specular: [f32; 4],
    emissive: [f32; 4],
    power: f32,
}

impl From<Material> for relume::Material {
    fn from(Material { diffuse, ambient, specular, emissive, power }: Material) -> Self {
        let [diffuse, ambient, specular, emissive] = [diffuse, ambient, specular, emissive].map(Into::into);
        Self { diffuse, ambient, specular, emissive, power }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Light {
    pub(crate) index: u32,
    r#type: String,
    diffuse: [f32; 4],
    specular: [f32; 4],
    ambient: [f32; 4],
    position: [f32; 3],
    direction: [f32; 3],
    range: f32,
    falloff: f32,
    attenuation: [f32; 3],
    theta: f32,
    phi: f32,
}

impl Light {
    pub(crate) fn convert(&self) -> Result<relume::Light> {
        let Self { range, falloff, attenuation, theta, phi, .. } = *self;
        let light_type = crate::value::known(&self.r#type, relume::LightType::from_name)?;
        let [diffuse, specular, ambient] = [self.diffuse, self.specular, self.ambient].map(Into::into);
        let [position, direction] = [self.position, self.direction].map(Into::into);
        Ok(relume::Light {
            light_type,
            diffuse,
            specular,
            ambient,
            position,
            direction,
            range,
            falloff,
            attenuation,
            theta,
            phi,
        })
    }
}

#[derive(Deserialize)]
pub(crate) struct CreateTexture {
    pub(crate) id: String,
    pub(crate) kind: String,
    pub(crate) size: Vec<u32>,
    pub(crate) format: String,
    pub(crate) usage: Option<Word>,
    pub(crate) pool: Option<String>,
    #[serde(default)]
    pub(crate) levels: Vec<Texels>,
}

#[derive(Deserialize)]
pub(crate) struct StretchRect {
    pub(crate) source: String,
    pub(crate) dest: String,
    pub(crate) source_rect: Option<[i32; 4]>,
    pub(crate) dest_rect: Option<[i32; 4]>,
    pub(crate) filter: String,
}

#[derive(Deserialize)]
pub(crate) struct CreateEffect {
    pub(crate) id: String,
    pub(crate) source: Option<Vec<String>>,
    pub(crate) path: Option<String>,
    #[serde(default)]
    pub(crate) defines: BTreeMap<String, Value>,
    #[serde(default)]
    pub(crate) include_dirs: Vec<String>,
}

#[derive(Deserialize)]
pub(crate) struct SetParameter {
    pub(crate) effect: String,
    pub(crate) name: String,
    #[serde(flatten)]
    pub(crate) value: ParameterValue,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ParameterValue {
    Floats(Vec<f32>),
    Ints(Vec<i32>),
    Bools(Vec<Word>),
    Matrices(Vec<[f32; 16]>),
    Texture(Option<String>),
}
