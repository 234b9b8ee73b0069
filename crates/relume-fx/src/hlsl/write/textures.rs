//! Texture lookups. A 1D texture is a 2D one that is one texel high, and a `Buffer` is a `texture_1d`.

use super::Writer;
use super::types::scalar_name;
use super::value::{Cost, Value};
use crate::hlsl::ir::{ObjectRef, SlotId, TextureCall, TextureOperation as Operation, View};
use crate::hlsl::ty::Ty;
use crate::syntax::{BinaryOp, Dimension, Object, Scalar};

const WITH_DEPTH: &str = "// Marks the value that a lookup compares with when its texture is a shadow map.
fn with_depth(p: vec3f) -> vec2f {
    return p.xy;
}";

/// The WGSL type of a view of an object of type `ty`.
pub(super) fn view_type(ty: &Ty, view: View) -> String {
    let (object, texel) =
        if let Ty::Object(object, texel) = ty { (*object, texel.as_deref()) } else { (Object::Buffer, None) };
    let shape = match (view, object) {
        (_, Object::StructuredBuffer | Object::ByteAddressBuffer) => return "texture_1d<u32>".to_owned(),
        (View::Sampler, _) => return "sampler".to_owned(),
        (View::ComparisonSampler, _) => return "sampler_comparison".to_owned(),
        (View::Behind3D, _) | (_, Object::Texture(Some(Dimension::D3))) => "3d",
        (View::BehindCube, _) | (_, Object::Texture(Some(Dimension::Cube))) => "cube",
        (_, Object::Texture(Some(Dimension::CubeArray))) => "cube_array",
        (_, Object::Texture(Some(Dimension::D1Array | Dimension::D2Array))) => "2d_array",
        (_, Object::Texture(Some(dimension))) if dimension.is_multisampled() => "multisampled_2d",
        (_, Object::Buffer) => "1d",
        _ => "2d",
    };
    let channel = scalar_name(texel.map_or(Scalar::Float, Ty::channel));
    if view == View::DepthTexture { format!("texture_depth_{shape}") } else { format!("texture_{shape}<{channel}>") }
}

/// What a lookup is given, as WGSL.
struct Operands {
    objects: Vec<Value>,
    arguments: Vec<Value>,
    offset: Option<Value>,
}

impl Writer<'_> {
    pub(super) fn view(&self, slot: SlotId, view: View) -> Value {
        Value::new(self.views.get(&(slot, view)).map_or("", String::as_str), &Ty::Void, Cost::Fixed)
    }

    pub(super) fn texture(&mut self, call: &TextureCall, ty: &Ty) -> Value {
        let arguments = self.operands(&call.arguments);
        self.lookup(call, arguments, ty)
    }

    fn lookup(&mut self, call: &TextureCall, mut arguments: Vec<Value>, ty: &Ty) -> Value {
        let objects: Vec<_> = call.objects.iter().map(|(object, _)| object.clone()).collect();
        let mut offset = call.offset.as_ref().map(|offset| match &offset.value {
            Some(numbers) => self.literal(&offset.ty, numbers),
            None => self.expr(offset),
        });
        if objects.iter().any(|object| matches!(object, ObjectRef::Choice(..))) {
            arguments = arguments.into_iter().map(|argument| self.repeatable(argument)).collect();
        }
        offset =
            offset.filter(|_| !call.offset.as_ref().is_some_and(|offset| offset.is_always(|number| number == 0.0)));
        let operands = |objects| Operands { objects, arguments: arguments.clone(), offset: offset.clone() };
        self.with_slots(&objects, ty, &|writer, slots| {
            let objects: Vec<_> =
                slots.iter().zip(&call.objects).map(|(&slot, &(_, view))| writer.view(slot, view)).collect();
            let query = |name: &str| Value::call(name, &objects, ty);
            match call.operation {
                Operation::Packed(end) => {
                    Value::call(&writer.packed_lookup(call, end), &[&objects[..], &arguments].concat(), ty)
                }
                Operation::Layers if call.dimension == Some(Dimension::D2MultisampledArray) => {
                    Value::number(Scalar::Uint, 1.0)
                }
                Operation::Layers => query("textureNumLayers"),
                Operation::Levels => query("textureNumLevels"),
                Operation::Samples => query("textureNumSamples"),
                Operation::Size => {
                    let size = Value::call("textureDimensions", &[&objects[..], &arguments].concat(), ty);
                    if is_one_high(call) { size.suffixed(".x", ty) } else { size }
                }
                Operation::Load => writer.texel(call, operands(objects), ty),
                _ => writer.sample(call, operands(objects), ty),
            }
        })
    }

    /// Splits coordinates into those of a point and the numbers that follow them.
    fn split(&mut self, call: &TextureCall, coordinates: Value) -> (Value, Vec<Value>) {
        let (axes, count) = (call.dimension.map_or(1, Dimension::axes), coordinates.ty.numbers());
        let coordinates = if count > axes { self.repeatable(coordinates) } else { coordinates };
        let point = self.swizzle(&coordinates, &(0..axes).collect::<Vec<_>>());
        (point, (axes..count).map(|component| self.swizzle(&coordinates, &[component])).collect())
    }

    /// Gives a 1D texture's coordinate its `y`.
    fn widen(&mut self, call: &TextureCall, x: Value, y: f64) -> Value {
        let scalar = x.ty.scalar().unwrap_or(Scalar::Float);
        if is_one_high(call) { self.construct(&Ty::vector(scalar, 2), &[x, Value::number(scalar, y)]) } else { x }
    }

    fn texel(&mut self, call: &TextureCall, operands: Operands, ty: &Ty) -> Value {
        let Operands { objects: mut all, mut arguments, offset } = operands;
        let (mut point, mut rest) = self.split(call, arguments.remove(0));
        if let Some(offset) = offset {
            point = Value::infix(BinaryOp::Add, &point, &offset, &point.ty);
        }
        match call.dimension {
            None => rest.push(Value::number(Scalar::Int, 0.0)),
            // A multisampled texture has one layer.
            Some(Dimension::D2MultisampledArray) => rest.clear(),
            Some(_) => {}
        }
        all.push(self.widen(call, point, 0.0));
        all.extend(rest.into_iter().chain(arguments));
        Value::call("textureLoad", &all, ty)
    }

    fn sample(&mut self, call: &TextureCall, operands: Operands, ty: &Ty) -> Value {
        let Operands { objects: mut all, mut arguments, offset } = operands;
        let (point, layer) = self.split(call, arguments.remove(0));
        // Microsoft's compiler gives `tex1D` its one coordinate twice.
        let is_tex1d = is_one_high(call) && call.objects[0].1 == View::Behind2D;
        let mut point = if is_tex1d {
            self.construct(&Ty::vector(Scalar::Float, 2), &[point])
        } else {
            self.widen(call, point, 0.5)
        };
        let mut offset = offset.map(|offset| self.widen(call, offset, 0.0));
        // WGSL takes only a constant offset. Microsoft's compiler also takes one that unrolling makes constant.
        let is_literal =
            call.offset.as_ref().is_some_and(|offset| offset.is_always(|texels| (-8.0..8.0).contains(&texels)));
        if let Some(texels) = offset.take_if(|_| !is_literal) {
            let float = self.type_name(&point.ty);
            let shift = Value::new(
                format!("{float}({}) / {float}(textureDimensions({}))", texels.text, all[0].text),
                &point.ty,
                Cost::Computed,
            );
            point = Value::infix(BinaryOp::Add, &point, &shift, &point.ty);
        }
        let level_zero = || vec![Value::number(Scalar::Float, 0.0)];
        let (function, arguments) = match call.operation {
            Operation::Sample | Operation::Bias if !self.has_derivatives => ("textureSampleLevel", level_zero()),
            Operation::Bias => ("textureSampleBias", arguments),
            Operation::Level => ("textureSampleLevel", arguments),
            Operation::Gradient => {
                ("textureSampleGrad", arguments.into_iter().map(|each| self.widen(call, each, 0.0)).collect())
            }
            Operation::Compare if self.has_derivatives => ("textureSampleCompare", arguments),
            Operation::Compare | Operation::CompareLevelZero => ("textureSampleCompareLevel", arguments),
            Operation::GatherCompare => ("textureGatherCompare", arguments),
            Operation::Gather(channel) => {
                all.insert(0, Value::number(Scalar::Int, channel as f64));
                ("textureGather", arguments)
            }
            _ => ("textureSample", arguments),
        };
        all.push(point);
        all.extend(
            layer.iter().map(|layer| Value::new(format!("i32(round({}))", layer.text), &Ty::INT, Cost::Computed)),
        );
        all.extend(arguments.into_iter().chain(offset));
        Value::call(function, &all, ty)
    }

    /// The name of a function that does what `tex2Dproj`, `texCUBElod` or the like does.
    fn packed_lookup(&mut self, call: &TextureCall, end: &str) -> String {
        let point = if end == "proj" { "p.xyz / p.w" } else { "p.xyz" };
        let (start, point) = match call.dimension {
            Some(Dimension::D1) => ("tex1D", point.replace("xyz", "xy")),
            Some(Dimension::D3) => ("tex3D", point.to_owned()),
            Some(Dimension::Cube) => ("texCUBE", point.to_owned()),
            _ => ("tex2D", format!("{}({point})", self.convention("with_depth", WITH_DEPTH))),
        };
        let (function, last) = match end {
            "lod" => ("textureSampleLevel", ", p.w"),
            _ if !self.has_derivatives => ("textureSampleLevel", ", 0.0"),
            "bias" => ("textureSampleBias", ", p.w"),
            _ => ("textureSample", ""),
        };
        let texture = view_type(&Ty::Object(Object::Sampler(None), None), call.objects[0].1);
        self.support(&format!("{start}{end} {function}"), &format!("{start}{end}"), |writer, name| {
            let heading = format!("fn {name}(t: {texture}, s: sampler, p: vec4f) -> vec4f");
            writer.braces(&heading, |writer| writer.line(format!("return {function}(t, s, {point}{last});")));
        })
    }
}

fn is_one_high(call: &TextureCall) -> bool {
    matches!(call.dimension, Some(Dimension::D1 | Dimension::D1Array))
}
