//! One entry point, cut out of its module.

use naga::{ShaderStage, TypeInner};

use super::accessors::Read;
use super::ports::{Field, Ports, semantic_of};
use super::splice::{Spliced, Splicer};
use super::{Module, Parameter, Port, Result, Sampling, TextureCall};

/// The place of a shader in the pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    /// A `@vertex` function, or a plain one if it gives no position.
    Vertex,
    /// A plain function that takes an array of vertices and calls `emit` and `restart_strip`.
    Geometry(Geometry),
    /// A `@fragment` function.
    Pixel,
}

/// What WGSL cannot say of a geometry shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Geometry {
    /// What the emitted vertices make.
    pub output: OutputTopology,
    /// The most vertices that one run emits. Any more are dropped.
    #[doc(alias = "maxvertexcount")]
    pub max_vertices: u32,
    /// How many times it runs for each primitive.
    pub instances: u32,
}

/// What a geometry shader emits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OutputTopology {
    /// `PointStream`.
    Points,
    /// `LineStream`.
    LineStrip,
    /// `TriangleStream`.
    TriangleStrip,
}

impl Stage {
    /// How the names of this stage's ports and hooks start: `vs`, `gs` or `ps`.
    pub fn prefix(self) -> &'static str {
        match self {
            Self::Vertex => "vs",
            Self::Geometry(_) => "gs",
            Self::Pixel => "ps",
        }
    }

    /// The variable that holds an input port.
    pub fn input(self, port: usize) -> String {
        format!("{}_in{port}", self.prefix())
    }

    /// The variable that holds an output port.
    pub fn output(self, port: usize) -> String {
        format!("{}_out{port}", self.prefix())
    }

    /// An author's top-level name, moved out of the way of WGSL's, the linker's and other stages'.
    pub(super) fn rename(self, name: &str) -> String {
        format!("{}_{name}", &self.prefix()[..1])
    }
}

/// A function and all that it reaches, before its parameters have registers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct EntryPoint {
    /// The function's name.
    pub name: String,
    /// The stage that it is for.
    pub stage: Stage,
    /// The parameters that it reads, in order of declaration.
    pub parameters: Vec<Parameter>,
    /// The textures that it reads, in the order of their samplers' declarations.
    pub samplings: Vec<Sampling>,
    /// The ways in which it reads them.
    pub texture_calls: Vec<TextureCall>,
    /// Its inputs; for a geometry shader, those of one vertex.
    pub inputs: Vec<Port>,
    /// Its outputs.
    pub outputs: Vec<Port>,
    /// How many vertices a geometry shader takes: 1, 2 or 3, or 4 or 6 with adjacency. Otherwise 0.
    pub input_vertices: u32,
    /// Whether it holds a `discard`.
    pub discards: bool,
    pub(super) reads: Vec<Read>,
    pub(super) text: String,
}

/// The ports of an entry point, and the text that joins them to the author's function.
struct Interface<'m> {
    module: &'m Module,
    stage: Stage,
    inputs: Ports<'m>,
    outputs: Ports<'m>,
    input_vertices: u32,
    text: String,
}

impl Module {
    /// Cuts out the function `name` with all that it reaches.
    ///
    /// # Errors
    /// If there is no such function, if it cannot serve `stage`, or if it reaches something that
    /// Direct3D has no place for, such as a storage buffer.
    pub fn entry_point(&self, name: &str, stage: Stage) -> Result<EntryPoint> {
        let refuse = |why: String| self.error_at_item(name, format!("`{name}` cannot be a {}: {why}", noun(stage)));
        let function = self.function_for(name, stage).map_err(refuse)?;
        let Spliced { text, parameters, reads, samplings, texture_calls, emitters, discards } =
            Splicer::run(self, name, stage)?;
        let (inputs, outputs) = (Ports::new(&self.ir, stage, false), Ports::new(&self.ir, stage, true));
        let mut interface = Interface { module: self, stage, inputs, outputs, input_vertices: 0, text };
        match stage {
            Stage::Geometry(geometry) => interface.join_geometry(name, function, geometry, &emitters),
            Stage::Vertex | Stage::Pixel => interface.join(name, function),
        }
        .map_err(refuse)?;
        interface.declare_ports();
        Ok(EntryPoint {
            name: name.to_owned(),
            stage,
            parameters,
            samplings,
            texture_calls,
            inputs: interface.inputs.list,
            outputs: interface.outputs.list,
            input_vertices: interface.input_vertices,
            discards,
            reads,
            text: interface.text,
        })
    }

    fn function_for(&self, name: &str, stage: Stage) -> Result<&naga::Function, String> {
        let Some(entry) = self.entry_points.get(name).map(|&at| &self.ir.entry_points[at]) else {
            return match self.plain_function(name) {
                None => Err("there is no function of that name".to_owned()),
                Some(_) if stage == Stage::Pixel => Err("it lacks `@fragment`".to_owned()),
                Some(function) => Ok(function),
            };
        };
        match (entry.stage, stage) {
            (ShaderStage::Vertex, Stage::Vertex) | (ShaderStage::Fragment, Stage::Pixel) => Ok(&entry.function),
            (other, _) => Err(format!("it is marked `@{}`", format!("{other:?}").to_lowercase())),
        }
    }

    fn plain_function(&self, name: &str) -> Option<&naga::Function> {
        self.ir.functions.iter().map(|(_, function)| function).find(|function| function.name.as_deref() == Some(name))
    }
}

impl Interface<'_> {
    fn join(&mut self, name: &str, function: &naga::Function) -> Result<(), String> {
        let arguments: Vec<_> = (function.arguments.iter())
            .map(|argument| self.inputs.read(Field::argument(argument), ""))
            .collect::<Result<_, _>>()?;
        let call = format!("{}({});\n", self.stage.rename(name), arguments.join(", "));
        let body = match &function.result {
            Some(result) => {
                let field = Field { name: None, ty: result.ty, binding: result.binding.as_ref() };
                format!("let result = {call}{}", self.outputs.write(field, "result")?)
            }
            None => call,
        };
        self.text += &format!("fn {}_main() {{\n{body}}}\n", self.stage.prefix());
        Ok(())
    }

    fn join_geometry(
        &mut self,
        name: &str,
        function: &naga::Function,
        geometry: Geometry,
        emitters: &[String],
    ) -> Result<(), String> {
        if !(1..=1024).contains(&geometry.max_vertices) || !(1..=32).contains(&geometry.instances) {
            return Err("it must have 1 to 1024 most vertices and 1 to 32 instances".to_owned());
        }
        let arguments: Vec<_> =
            function.arguments.iter().map(|argument| self.geometry_argument(argument)).collect::<Result<_, _>>()?;
        if !matches!(self.input_vertices, 1..=4 | 6) {
            return Err("it must take an array of 1, 2, 3, 4 or 6 vertices".to_owned());
        }
        let discard = if function.result.is_some() { "_ = " } else { "" };
        self.text += "var<private> gs_primitive: u32;\nvar<private> gs_instance: u32;\n";
        self.text += &format!("fn gs_main() {{\n{discard}{}({});\n}}\n", self.stage.rename(name), arguments.join(", "));
        match emitters {
            [] => Ok(()),
            [emit] => self.define_emit(emit),
            [first, second, ..] => Err(format!("it emits to two streams, through `{first}` and `{second}`")),
        }
    }

    fn geometry_argument(&mut self, argument: &naga::FunctionArgument) -> Result<String, String> {
        let field = Field::argument(argument);
        let name = field.name.unwrap_or_default();
        match (&self.module.ir.types[argument.ty].inner, semantic_of(name).name()) {
            (&TypeInner::Array { base, size: naga::ArraySize::Constant(count), .. }, _)
                if count.get() <= 6 && [0, count.get()].contains(&self.input_vertices) =>
            {
                self.input_vertices = count.get();
                let vertex = self.inputs.read(Field { ty: base, ..field }, "[#]")?;
                let vertices: Vec<_> = (0..count.get()).map(|at| vertex.replace('#', &at.to_string())).collect();
                Ok(format!("array({})", vertices.join(", ")))
            }
            (TypeInner::Scalar(naga::Scalar::U32), "SV_PRIMITIVEID") => Ok("gs_primitive".to_owned()),
            (TypeInner::Scalar(naga::Scalar::U32), "SV_GSINSTANCEID") => Ok("gs_instance".to_owned()),
            _ => Err(format!(
                "`{name}` is neither an array of a primitive's vertices, `sv_primitiveid: u32` nor `sv_gsinstanceid: u32`"
            )),
        }
    }

    /// Completes the author's empty `emit`, whose head the splicer has written.
    fn define_emit(&mut self, name: &str) -> Result<(), String> {
        let Some([vertex]) = self.module.plain_function(name).map(|function| &function.arguments[..]) else {
            return Err(format!("`{name}` must take one vertex"));
        };
        let Some(ty) = &self.module.ir.types[vertex.ty].name else {
            return Err(format!("`{name}` must take a struct"));
        };
        let fill = self.outputs.write(Field::argument(vertex), "emitted")?;
        self.text += &format!("fn gs_fill(emitted: {}) {{\n{fill}gs_emit();\n}}\n", self.stage.rename(ty));
        Ok(())
    }

    fn declare_ports(&mut self) {
        for (index, port) in self.inputs.list.iter().enumerate() {
            let ty = match self.input_vertices {
                0 => port.wgsl_type().to_owned(),
                count => format!("array<{}, {count}>", port.wgsl_type()),
            };
            self.text += &format!("var<private> {}: {ty};\n", self.stage.input(index));
        }
        for (index, port) in self.outputs.list.iter().enumerate() {
            self.text += &format!("var<private> {}: {};\n", self.stage.output(index), port.wgsl_type());
        }
    }
}

fn noun(stage: Stage) -> &'static str {
    match stage {
        Stage::Vertex => "vertex shader",
        Stage::Geometry(_) => "geometry shader",
        Stage::Pixel => "pixel shader",
    }
}
