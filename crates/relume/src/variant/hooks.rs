//! A shader together with the bindings and hooks that give it its constants and textures.

use relume_fx::shader::Shader;

use super::sampling::{Bound, edges};
use super::{Layout, PAGE_SIZE, Place, Records, VariantKey, put};

/// A shader, and where its constants and samplings start among those of its variant.
#[derive(Clone, Copy)]
pub(super) struct Placed<'a> {
    pub shader: &'a Shader,
    pub layout: &'a Layout,
    pub key: &'a VariantKey,
    first_constant: usize,
    first_sampling: usize,
}

impl<'a> Placed<'a> {
    pub fn first(shader: &'a Shader, layout: &'a Layout, key: &'a VariantKey) -> Self {
        Self { shader, layout, key, first_constant: 0, first_sampling: 0 }
    }

    /// The shader whose constants and samplings follow this one's.
    pub fn then(self, shader: &'a Shader) -> Self {
        Self {
            shader,
            first_constant: self.first_constant + self.shader.constants.len(),
            first_sampling: self.first_sampling + self.shader.slots.len(),
            ..self
        }
    }

    fn places(&self) -> &'a [Place] {
        &self.layout.constants[self.first_constant..][..self.shader.constants.len()]
    }

    fn samplings(&self) -> impl Iterator<Item = Bound<'a>> {
        (0..self.shader.slots.len()).map(|sampling| self.sampling(sampling))
    }

    fn sampling(&self, sampling: usize) -> Bound<'a> {
        let number = self.first_sampling + sampling;
        let key = self.key.samplings[number];
        Bound {
            number: number as u32,
            sampling: &self.shader.entry.samplings[sampling],
            key,
            page_byte: self.layout.page_bytes.get(number).copied().flatten().filter(|_| key.paged),
            shader: self.shader,
            opengl: self.key.opengl,
        }
    }

    pub fn is_paged(&self) -> bool {
        self.samplings().any(|bound| bound.page_byte.is_some())
    }

    /// Whether it reads a constant from the draw's record.
    pub fn has_record(&self) -> bool {
        self.places().iter().any(|place| matches!(place, Place::Record(_)))
    }

    /// What every module of the variant starts with. `record` is the first row of the draw's record.
    pub fn preamble(&self) -> String {
        let mut out = String::new();
        if self.is_paged() {
            put!(out, "enable wgpu_binding_array;");
            put!(out, "@group(2) @binding(0) var page: binding_array<texture_2d<f32>, {PAGE_SIZE}>;");
            put!(out, "var<private> picks: vec4u;");
        }
        put!(out, "@group(0) @binding(0) var<uniform> block: array<vec4u, {}>;", self.layout.shared_rows);
        put!(out, "fn state(row: u32) -> vec4f {{ return bitcast<vec4f>(block[row]); }}");
        match self.key.records {
            _ if self.layout.record_rows == 0 => {}
            Records::Storage => put!(out, "@group(0) @binding(1) var<storage> records: array<vec4u>;"),
            Records::Uniform(rows) => put!(out, "@group(0) @binding(1) var<uniform> records: array<vec4u, {rows}>;"),
        }
        out + "var<private> record: u32;\n" + edges::functions(&self.key.samplings)
    }

    /// The shader's text with all the hooks of its constants and textures.
    pub fn wgsl(&self) -> String {
        let (mut out, prefix) = (self.shader.wgsl(), self.shader.entry.stage.prefix());
        for (index, place) in self.places().iter().enumerate() {
            let row = match place {
                Place::Shared(first) => format!("block[{first}u + row]"),
                Place::Record(first) => format!("records[record + {first}u + row]"),
            };
            put!(out, "fn {prefix}_row{index}(row: u32) -> vec4u {{ return {row}; }}");
        }
        for bound in self.samplings() {
            bound.declare(&mut out);
        }
        for (index, call) in self.shader.entry.texture_calls.iter().enumerate() {
            let bound = self.sampling(call.sampling);
            let (arguments, result) = (call.declared_arguments(bound.sampling), call.result(bound.sampling));
            put!(out, "fn {prefix}_call{index}({arguments}) -> {result} {{\n{}}}", bound.body(call));
        }
        out
    }
}
