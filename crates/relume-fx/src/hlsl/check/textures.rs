//! Texture lookups: `tex2D` and its kin, and the methods of texture objects.

use super::access::swizzle;
use super::intrinsics::call;
use super::{Checked, Checker, error, unsupported};
use crate::hlsl::ir::{Expr, ExprKind, ObjectRef, TextureCall, TextureOperation as Operation, View};
use crate::hlsl::ty::{Ty, is_float};
use crate::source::Span;
use crate::syntax::{BinaryOp, Dimension, Ident, Object, Scalar};

/// The dimension in the name of a lookup of Direct3D 9, and the rest of the name.
fn split_lookup(name: &str) -> Option<(Dimension, &'static str)> {
    let starts =
        [("tex1D", Dimension::D1), ("tex2D", Dimension::D2), ("tex3D", Dimension::D3), ("texCUBE", Dimension::Cube)];
    let (dimension, rest) =
        starts.into_iter().find_map(|(start, dimension)| Some((dimension, name.strip_prefix(start)?)))?;
    Some((dimension, ["", "grad", "proj", "bias", "lod"].into_iter().find(|end| *end == rest)?))
}

pub(super) fn is_legacy_lookup(name: &str) -> bool {
    split_lookup(name).is_some()
}

/// What a texture object is, for the purposes of its methods.
struct Texture {
    object: ObjectRef,
    dimension: Option<Dimension>,
    /// The type between its angle brackets.
    texel: Ty,
}

impl Texture {
    fn of(expr: &Expr, span: Span) -> Checked<Self> {
        let (dimension, texel) = match &expr.ty {
            Ty::Object(Object::Texture(Some(dimension)), texel) => (Some(*dimension), texel),
            Ty::Object(Object::Buffer, texel) => (None, texel),
            ty => return error(format!("`{ty}` cannot be read"), span),
        };
        let texel = texel.as_deref().cloned().unwrap_or(Ty::vector(Scalar::Float, 4));
        if texel.numbers() > 4 || texel.size().objects > 0 {
            return unsupported(format!("a texel of type `{texel}`"), span);
        }
        Ok(Self { object: expr.objects[0].clone(), dimension, texel })
    }

    /// The coordinates of a point, without and with the layer.
    fn axes(&self) -> (usize, usize) {
        self.dimension
            .map_or((1, 1), |dimension| (dimension.axes(), dimension.axes() + usize::from(dimension.is_array())))
    }

    fn is_cube(&self) -> bool {
        matches!(self.dimension, Some(Dimension::Cube | Dimension::CubeArray))
    }

    /// The numbers in its size.
    fn sides(&self) -> usize {
        self.axes().0 - usize::from(self.is_cube())
    }

    fn has_levels(&self) -> bool {
        self.dimension.is_some_and(|dimension| !dimension.is_multisampled())
    }
}

impl Checker<'_> {
    pub(super) fn legacy_lookup(&mut self, name: &str, mut arguments: Vec<Expr>, span: Span) -> Checked<Expr> {
        let (dimension, end) = split_lookup(name).unwrap_or((Dimension::D2, ""));
        let (operation, size) = match (end, arguments.len()) {
            ("", 2) => (Operation::Sample, dimension.axes()),
            ("" | "grad", 4) => (Operation::Gradient, dimension.axes()),
            ("proj" | "bias" | "lod", 2) => (Operation::Packed(end), 4),
            (_, count) => return error(format!("`{name}` cannot take {count} arguments"), span),
        };
        let sampler = sampler(arguments.remove(0), span)?;
        let behind = match dimension {
            Dimension::D3 => View::Behind3D,
            Dimension::Cube => View::BehindCube,
            _ => View::Behind2D,
        };
        let ty = Ty::vector(Scalar::Float, size);
        let arguments = arguments.into_iter().map(|argument| argument.convert(&ty, span)).collect::<Checked<_>>()?;
        let objects = vec![(sampler.clone(), behind), (sampler, View::Sampler)];
        let call = TextureCall { operation, dimension: Some(dimension), objects, arguments, offset: None };
        self.texture_call(call, Ty::vector(Scalar::Float, 4), span)
    }

    pub(super) fn texture_method(
        &mut self,
        object: Expr,
        name: &Ident,
        mut arguments: Vec<Expr>,
        span: Span,
    ) -> Checked<Expr> {
        let texture = Texture::of(&object, span)?;
        let (axes, with_layer) = texture.axes();
        let (floats, ints) = (|size| Ty::vector(Scalar::Float, size), |size| Ty::vector(Scalar::Int, size));
        let (operation, extra) = match &*name.name {
            "GetDimensions" => return self.dimensions(&texture, arguments, span),
            "Load" if texture.dimension.is_some_and(Dimension::is_multisampled) => (Operation::Load, vec![Ty::INT]),
            "Load" => (Operation::Load, vec![]),
            "GetSamplePosition" => return unsupported("`GetSamplePosition`", name.span),
            _ if !texture.has_levels() => {
                return error(format!("`{}` has no method `{}`", object.ty, name.name), name.span);
            }
            "Sample" => (Operation::Sample, vec![]),
            "SampleBias" => (Operation::Bias, vec![Ty::FLOAT]),
            "SampleLevel" => (Operation::Level, vec![Ty::FLOAT]),
            "SampleGrad" => (Operation::Gradient, vec![floats(axes); 2]),
            "SampleCmp" => (Operation::Compare, vec![Ty::FLOAT]),
            "SampleCmpLevelZero" => (Operation::CompareLevelZero, vec![Ty::FLOAT]),
            "Gather" | "GatherRed" => (Operation::Gather(0), vec![]),
            "GatherGreen" => (Operation::Gather(1), vec![]),
            "GatherBlue" => (Operation::Gather(2), vec![]),
            "GatherAlpha" => (Operation::Gather(3), vec![]),
            "GatherCmp" | "GatherCmpRed" => (Operation::GatherCompare, vec![Ty::FLOAT]),
            method @ ("CalculateLevelOfDetail" | "CalculateLevelOfDetailUnclamped")
                if !texture.is_cube() && arguments.len() == 2 =>
            {
                let at = arguments.swap_remove(1).convert(&floats(axes), span)?;
                return self.level_of_detail(&texture, at, !method.ends_with("Unclamped"), span);
            }
            method if ["GatherCmp", "CalculateLevelOfDetail"].iter().any(|start| method.starts_with(start)) => {
                return unsupported(format!("`{method}`"), name.span);
            }
            method => return error(format!("`{}` has no method `{method}`", object.ty), name.span),
        };
        let is_load = operation == Operation::Load;
        let coordinates =
            if is_load { ints(with_layer + usize::from(texture.has_levels())) } else { floats(with_layer) };
        let required = usize::from(!is_load) + 1 + extra.len();
        if arguments.len() < required {
            return error(format!("`{}` needs {required} arguments", name.name), span);
        } else if arguments.len() > required + 1 {
            return unsupported(format!("`{}` with several offsets, a clamp or a status", name.name), span);
        }
        let offset = arguments.split_off(required).pop().map(|offset| offset.convert(&ints(axes), span)).transpose()?;
        let sampler = if is_load { None } else { Some(sampler(arguments.remove(0), span)?) };
        let types = std::iter::once(coordinates).chain(extra);
        let arguments = arguments.into_iter().zip(types).map(|(argument, ty)| argument.convert(&ty, span));
        self.read(&texture, operation, sampler, (arguments.collect::<Checked<_>>()?, offset), span)
    }

    /// `texture[position]`.
    pub(super) fn load_by_index(&mut self, object: Expr, position: Expr, span: Span) -> Checked<Expr> {
        self.load_at_level(object, position, Expr::constant(Scalar::Int, 0.0), span)
    }

    /// `texture.mips[level][position]`, or `.sample` in the place of `.mips`.
    pub(super) fn load_at_level(&mut self, object: Expr, position: Expr, level: Expr, span: Span) -> Checked<Expr> {
        let texture = Texture::of(&object, span)?;
        let size = texture.axes().1;
        let mut arguments = vec![position.convert(&Ty::vector(Scalar::Int, size), span)?];
        arguments.extend(texture.dimension.and(Some(level.convert(&Ty::INT, span)?)));
        if texture.has_levels() {
            arguments = vec![Expr::new(ExprKind::Build(arguments), Ty::vector(Scalar::Int, size + 1))];
        }
        self.read(&texture, Operation::Load, None, (arguments, None), span)
    }

    fn read(
        &mut self,
        texture: &Texture,
        operation: Operation,
        sampler: Option<ObjectRef>,
        (arguments, offset): (Vec<Expr>, Option<Expr>),
        span: Span,
    ) -> Checked<Expr> {
        let scalar = texture.texel.channel();
        let compares = matches!(operation, Operation::Compare | Operation::CompareLevelZero | Operation::GatherCompare);
        let gathers = matches!(operation, Operation::Gather(_) | Operation::GatherCompare);
        if sampler.is_some() && !is_float(scalar) && !matches!(operation, Operation::Gather(_)) {
            return error("a texture of integers cannot be filtered; use `Load`", span);
        } else if (compares || gathers) && texture.dimension == Some(Dimension::D3) {
            return error("a `Texture3D` cannot be compared or gathered", span);
        } else if texture.is_cube() && (offset.is_some() || sampler.is_none()) {
            return error("a cube texture has no texel positions to load or to offset", span);
        }
        let views =
            if compares { [View::DepthTexture, View::ComparisonSampler] } else { [View::Texture, View::Sampler] };
        let objects = std::iter::once(texture.object.clone()).chain(sampler).zip(views).collect();
        let call = TextureCall { operation, dimension: texture.dimension, objects, arguments, offset };
        let value = self.texture_call(call, Ty::vector(scalar, if compares && !gathers { 1 } else { 4 }), span)?;
        Ok(if compares || gathers { value } else { value.converted(&texture.texel) })
    }

    /// WGSL cannot ask a sampler for its level, so this is Direct3D's formula for one without bias or anisotropy.
    fn level_of_detail(&mut self, texture: &Texture, at: Expr, is_clamped: bool, span: Span) -> Checked<Expr> {
        let size = self.query(texture, Operation::Size, Vec::new(), span)?;
        let (keep, texel) = self.temporary("texel", Expr::binary(BinaryOp::Multiply, at, size, span)?);
        let step = |derivative| call("length", vec![call(derivative, vec![texel.clone()], span)?], span);
        let mut level = call("log2", vec![call("max", vec![step("ddx")?, step("ddy")?], span)?], span)?;
        if is_clamped {
            let [zero, one] = [0.0, 1.0].map(|number| Expr::constant(Scalar::Float, number));
            let levels = self.query(texture, Operation::Levels, Vec::new(), span)?;
            level = call("clamp", vec![level, zero, Expr::binary(BinaryOp::Subtract, levels, one, span)?], span)?;
        }
        Ok(Expr::sequence(vec![keep, level]))
    }

    /// Spells `GetDimensions` as assignments of its outputs.
    fn dimensions(&mut self, texture: &Texture, mut outputs: Vec<Expr>, span: Span) -> Checked<Expr> {
        let axes = texture.sides();
        let mut counts = Vec::new();
        counts.extend(texture.dimension.is_some_and(Dimension::is_array).then_some(Operation::Layers));
        counts.extend(texture.dimension.is_some_and(Dimension::is_multisampled).then_some(Operation::Samples));
        let mut level = Vec::new();
        if texture.has_levels() && outputs.len() == axes + counts.len() + 2 {
            level.push(outputs.remove(0).convert(&Ty::UINT, span)?);
            counts.push(Operation::Levels);
        }
        if outputs.len() != axes + counts.len() {
            return error(format!("`GetDimensions` cannot take {} arguments here", outputs.len()), span);
        }
        let size = self.query(texture, Operation::Size, level, span)?;
        let (keep, size) = self.temporary("size", size);
        let mut steps = vec![keep];
        for (position, output) in outputs.into_iter().enumerate() {
            let value = match position.checked_sub(axes) {
                None => swizzle(size.clone(), vec![position]),
                Some(count) => self.query(texture, counts[count], Vec::new(), span)?,
            };
            steps.push(self.assign(None, output, value, span)?);
        }
        steps.push(Expr::new(ExprKind::Literal, Ty::Void));
        Ok(Expr::sequence(steps))
    }

    /// `texture.Length`, an early spelling of its size that Microsoft's compiler still takes.
    pub(super) fn texture_length(&mut self, object: &Expr, span: Span) -> Checked<Expr> {
        let texture = Texture::of(object, span)?;
        let size = self.query(&texture, Operation::Size, Vec::new(), span)?;
        if !texture.dimension.is_some_and(Dimension::is_array) {
            return Ok(size);
        }
        let layers = self.query(&texture, Operation::Layers, Vec::new(), span)?;
        Ok(Expr::new(ExprKind::Build(vec![size, layers]), Ty::vector(Scalar::Uint, texture.sides() + 1)))
    }

    fn query(&mut self, texture: &Texture, operation: Operation, arguments: Vec<Expr>, span: Span) -> Checked<Expr> {
        let objects = vec![(texture.object.clone(), View::Texture)];
        let call = TextureCall { operation, dimension: texture.dimension, objects, arguments, offset: None };
        self.texture_call(
            call,
            Ty::vector(Scalar::Uint, if operation == Operation::Size { texture.sides() } else { 1 }),
            span,
        )
    }

    fn texture_call(&mut self, call: TextureCall, ty: Ty, span: Span) -> Checked<Expr> {
        let mut ways = 1;
        for (object, view) in &call.objects {
            // The texture behind a sampler is picked together with it.
            let is_behind = matches!(view, View::Behind2D | View::Behind3D | View::BehindCube);
            let slots = if is_behind {
                Self::slots_of(object, &mut 1, span)?
            } else {
                Self::slots_of(object, &mut ways, span)?
            };
            self.uses.views.extend(slots.into_iter().map(|slot| (slot, *view)));
        }
        Ok(Expr::new(ExprKind::Texture(Box::new(call)), ty))
    }
}

fn sampler(argument: Expr, span: Span) -> Checked<ObjectRef> {
    Ok(argument.convert(&Ty::Object(Object::Sampler(None), None), span)?.objects.swap_remove(0))
}
