//! Vertex elements, as a vertex shader's inputs.

use relume_fx::shader::{Port, Scalar, Stage};
use relume_types::DeclType;

use super::{Attribute, VariantKey, narrowed, put};

/// Declares an argument for each attribute, at its location plus `shift`.
pub(super) fn declare(key: &VariantKey, shift: u32, out: &mut String) {
    for Attribute { location, decl_type } in key.attributes.iter().flatten() {
        let location = location + shift;
        put!(out, "@location({location}) element{location}: {},", fetched_as(*decl_type).wgsl(4));
    }
}

/// Fills the vertex shader's inputs from the variables `vertex_id`, `instance_id` and `element{location + shift}`.
pub(super) fn fill(inputs: &[Port], key: &VariantKey, shift: u32, out: &mut String) {
    for (index, (port, attribute)) in inputs.iter().zip(&key.attributes).enumerate() {
        let value = match (port.semantic.name(), attribute) {
            ("SV_VERTEXID", _) => "vec4u(vertex_id)".to_owned(),
            ("SV_INSTANCEID", _) => "vec4u(instance_id)".to_owned(),
            (_, Some(attribute)) => decoded(attribute.decl_type, &format!("element{}", attribute.location + shift)),
            (_, None) => "vec4f(0, 0, 0, 1)".to_owned(),
        };
        put!(out, "{} = {};", Stage::Vertex.input(index), narrowed(&value, port));
    }
}

/// The type in which wgpu hands an element over.
pub(super) fn fetched_as(decl_type: DeclType) -> Scalar {
    use DeclType::*;
    match decl_type {
        Float1 | Float2 | Float3 | Float4 | Half2 | Half4 | Color => Scalar::Float,
        UByte4N | Byte4N | Short2N | Short4N | UShort2N | UShort4N | UDec4N => Scalar::Float,
        UByte4 | UShort2 | UShort4 | UInt1 | UInt2 | UInt3 | UInt4 | UDec3 | Dec3N => Scalar::Uint,
        Byte4 | Short2 | Short4 | Int1 | Int2 | Int3 | Int4 => Scalar::Int,
    }
}

fn decoded(decl_type: DeclType, element: &str) -> String {
    match decl_type {
        DeclType::Color => format!("{element}.bgra"),
        DeclType::UDec3 => format!("vec4u(({element}.xxx >> vec3u(0, 10, 20)) & vec3u(1023), 1)"),
        DeclType::Dec3N => format!(
            "vec4f(max(vec3f(bitcast<vec3i>({element}.xxx << vec3u(22, 12, 2)) >> vec3u(22)) / 511.0, vec3f(-1)), 1)"
        ),
        _ => element.to_owned(),
    }
}
