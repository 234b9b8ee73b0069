//! The code of transform and lighting.

use relume_fx::shader::{Shader, Stage};
use relume_types::{DeclType, FogMode, LightType, MaterialSource, TexGen};

use super::vertex_key::{Coordinates, Lighting, PASSED_USAGES, Placement, VertexFog, VertexKey};
use crate::Result;
use crate::variant::put;

/// An entry point in the making. Its ports are named by their semantics.
#[derive(Default)]
struct Writer {
    inputs: Vec<String>,
    /// Names with their types.
    outputs: Vec<(String, &'static str)>,
    body: String,
}

impl VertexKey {
    pub(crate) fn shader(&self) -> Result<Shader> {
        let mut writer = Writer::default();
        writer.place(self);
        writer.color(self);
        for (stage, coordinates) in self.coordinates.iter().enumerate() {
            if let Some(coordinates) = coordinates {
                writer.coordinates(stage, coordinates);
            }
        }
        if let Some(fog) = self.fog {
            writer.fog(fog);
        }
        writer.point_size(self);
        for (usage, _) in PASSED_USAGES.iter().zip(self.passed).filter(|(_, passed)| *passed) {
            let name = usage.name().to_ascii_lowercase() + "0";
            let value = writer.input(&name);
            writer.output(&name, "vec4f", &value);
        }
        super::compile(&writer.finish(), Stage::Vertex)
    }
}

impl Writer {
    /// A vertex element, as a `vec4f`.
    fn input(&mut self, semantic: &str) -> String {
        if !self.inputs.iter().any(|input| input == semantic) {
            self.inputs.push(semantic.to_owned());
        }
        format!("vertex.{semantic}")
    }

    fn output(&mut self, semantic: &str, ty: &'static str, value: &str) {
        self.outputs.push((semantic.to_owned(), ty));
        put!(self.body, "out.{semantic} = {value};");
    }

    fn finish(self) -> String {
        let mut out = include_str!("vertex.wgsl").to_owned() + "struct Vertex {\n";
        for (location, name) in self.inputs.iter().enumerate() {
            put!(out, "@location({location}) {name}: vec4f,");
        }
        put!(out, "}}\nstruct Varyings {{\n@builtin(position) clip: vec4f,");
        for (location, (name, ty)) in self.outputs.iter().enumerate() {
            put!(out, "@location({location}) {name}: {ty},");
        }
        put!(
            out,
            "}}\n@vertex fn main(vertex: Vertex) -> Varyings {{\nvar out: Varyings;\n{}return out;\n}}",
            self.body
        );
        out
    }

    /// Outputs the position. Unless it is pre-transformed, declares `position` and `normal` in camera space.
    fn place(&mut self, key: &VertexKey) {
        let (weights, indices) = match key.placement {
            Placement::Pretransformed => {
                let position = self.input("positiont");
                put!(self.body, "out.clip = unproject({position});");
                return;
            }
            Placement::Tweened { .. } => (0, None),
            Placement::Blended { weights, indices } => (weights, indices),
        };
        let position = self.tweened("position", matches!(key.placement, Placement::Tweened { .. }));
        let worlds = self.weighted_worlds(weights, indices);
        let sum = |term: &dyn Fn(&str) -> String| {
            worlds.iter().map(|(weight, world)| format!("{weight}{}", term(world))).collect::<Vec<_>>().join(" + ")
        };
        put!(self.body, "let seen = constants.view * ({});", sum(&|world| format!("({world} * {position})")));
        put!(self.body, "out.clip = constants.projection * seen;\nlet position = seen.xyz / seen.w;");
        if key.clipped {
            self.output("cameraposition", "vec4f", "seen");
        }
        if key.normal {
            let normal = self.tweened("normal", key.placement == Placement::Tweened { normals: true });
            let normal = sum(&|world| format!("world_normal({world}, {normal}.xyz)"));
            let normalize = if key.normalize { "unit" } else { "" };
            put!(self.body, "let normal = {normalize}(constants.view_for_normals * ({normal}));");
        } else {
            put!(self.body, "let normal = vec3f();");
        }
    }

    fn tweened(&mut self, usage: &str, tweens: bool) -> String {
        let first = self.input(&format!("{usage}0"));
        if tweens { format!("mix({first}, {}, constants.tween.x)", self.input(&format!("{usage}1"))) } else { first }
    }

    /// Each world matrix that a vertex goes through, after its weight and a `*` if there are several.
    fn weighted_worlds(&mut self, weights: u8, indices: Option<DeclType>) -> Vec<(String, String)> {
        if let Some(decl_type) = indices {
            // The first index is the lowest byte, which a colour calls blue.
            let bytes = if decl_type == DeclType::Color { ".bgra * 255.0 + 0.5" } else { "" };
            let indices = self.input("blendindices");
            put!(self.body, "let indices = vec4u({indices}{bytes});");
        }
        let mut factors: Vec<_> = (0..weights).map(|index| format!("{}[{index}]", self.input("blendweight"))).collect();
        factors.push(format!("(1.0 - {})", factors.join(" - ")));
        let world = |index| match indices {
            Some(_) => format!("constants.worlds[indices[{index}]]"),
            None => format!("constants.world{index}"),
        };
        let weight = |factor| if weights == 0 { String::new() } else { format!("{factor} * ") };
        factors.into_iter().enumerate().map(|(index, factor)| (weight(factor), world(index))).collect()
    }

    /// Outputs the colours, and declares the vertex's own as `color0` and `color1`.
    fn color(&mut self, key: &VertexKey) {
        for (index, missing) in ["vec4f(1)", "vec4f()"].into_iter().enumerate() {
            let color = if key.colors[index] { self.input(&format!("color{index}")) } else { missing.to_owned() };
            put!(self.body, "let color{index} = {color};");
        }
        let [diffuse, specular] = match &key.lighting {
            Some(lighting) => self.light(lighting),
            None => ["color0", "color1"].map(str::to_owned),
        };
        self.output("color0", "vec4f", &diffuse);
        self.output("color1", "vec4f", &specular);
    }

    /// The lit diffuse and specular colours.
    fn light(&mut self, lighting: &Lighting) -> [String; 2] {
        let out = &mut self.body;
        put!(out, "var ambient = constants.ambient;\nvar diffuse = vec4f();\nvar specular = vec4f();");
        put!(out, "let to_eye = {};", if lighting.local_viewer { "-unit(position)" } else { "vec3f(0, 0, -1)" });
        for (index, light_type) in lighting.lights.iter().flatten().enumerate() {
            let ray = match light_type {
                LightType::Directional => "directional_ray",
                LightType::Point => "point_ray",
                LightType::Spot => "spot_ray",
            };
            put!(out, "{{\nlet light = constants.light{index};\nlet ray = {ray}(light, position);");
            put!(out, "ambient += light.ambient * ray.strength;");
            put!(out, "diffuse += light.diffuse * (saturate(dot(normal, ray.to_light)) * ray.strength);");
            if lighting.specular.is_some() {
                put!(out, "specular += light.specular * highlight(ray, normal, to_eye, constants.material.power);");
            }
            put!(out, "}}");
        }
        let color = |source, member| match source {
            MaterialSource::Material => format!("constants.material.{member}"),
            MaterialSource::Color1 => "color0".to_owned(),
            MaterialSource::Color2 => "color1".to_owned(),
        };
        let (ambient, diffuse) = (color(lighting.ambient, "ambient"), color(lighting.diffuse, "diffuse"));
        let lit = format!("{} + {ambient} * ambient + {diffuse} * diffuse", color(lighting.emissive, "emissive"));
        let specular = lighting.specular.map(|source| color(source, "specular") + " * specular");
        [format!("vec4f(({lit}).rgb, {diffuse}.a)"), specular.unwrap_or("color1".to_owned())]
    }

    /// Outputs a stage's coordinates, with the divisor in w if they are projected.
    fn coordinates(&mut self, stage: usize, coordinates: &Coordinates) {
        let Coordinates { generate, set, given, transformed, kept, projected } = *coordinates;
        let source = match (generate, set) {
            (TexGen::PassThru, Some(set)) => self.input(&format!("texcoord{set}")),
            (TexGen::PassThru, None) => "vec3f()".to_owned(),
            (TexGen::CameraSpaceNormal, _) => "normal".to_owned(),
            (TexGen::CameraSpacePosition, _) => "position".to_owned(),
            (TexGen::CameraSpaceReflectionVector, _) => "reflect(unit(position), normal)".to_owned(),
            (TexGen::SphereMap, _) => "sphere_map(reflect(unit(position), normal))".to_owned(),
        };
        let (leading, name) = (|count: u8| &"xyzw"[..count.into()], format!("coordinates{stage}"));
        let value = if transformed {
            // A 1 follows the last component, so a matrix moves 2D coordinates by its third row.
            let padding = ["", ", 1, 0, 0", ", 1, 0", ", 1", ""][usize::from(given)];
            format!("constants.texture_matrix{stage} * vec4f({source}.{}{padding})", leading(given))
        } else if set.is_some() {
            source
        } else {
            format!("vec4f({source}, 1)")
        };
        put!(self.body, "let {name} = {value};");
        let w = if projected { format!("{name}[{}]", kept - 1) } else { "1".to_owned() };
        let padding = if kept == 4 { String::new() } else { format!("{}, {w}", ", 0".repeat(3 - usize::from(kept))) };
        self.output(&format!("texcoord{stage}"), "vec4f", &format!("vec4f({name}.{}{padding})", leading(kept)));
    }

    fn fog(&mut self, fog: VertexFog) {
        let factor = |mode, depth| match mode {
            FogMode::None => "1.0".to_owned(),
            FogMode::Linear => format!("linear_fog({depth})"),
            FogMode::Exp => format!("exp_fog({depth})"),
            FogMode::Exp2 => format!("exp2_fog({depth})"),
        };
        let factor = match fog {
            VertexFog::SpecularAlpha => "color1.a".to_owned(),
            VertexFog::ByDepth(mode) => factor(mode, "abs(position.z)"),
            VertexFog::ByRange(mode) => factor(mode, "length(position)"),
        };
        self.output("fog", "f32", &factor);
    }

    fn point_size(&mut self, key: &VertexKey) {
        let size = if key.own_point_size { self.input("psize") + ".x" } else { "constants.point.w".to_owned() };
        if key.scales_points {
            self.output("psize", "f32", &format!("scaled_point({size}, length(position))"));
        } else if key.own_point_size {
            self.output("psize", "f32", &size);
        }
    }
}
