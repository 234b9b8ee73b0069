//! The structs through which entry points meet the pipeline. A member's name is its semantic.

use super::convert::Piece;
use super::value::{Cost, Value};
use super::{Writer, names};
use crate::hlsl::ir::{Port, Program, Stage};
use crate::hlsl::ty::{Ty, is_float};
use crate::syntax::{Modifiers, Scalar};

/// One side of a shader.
#[derive(Clone, Copy)]
pub(super) struct Side {
    pub stage: Stage,
    pub is_output: bool,
    pub is_legacy: bool,
}

struct Member {
    name: String,
    builtin: Option<&'static str>,
    /// The render target, for a pixel shader's output.
    location: Option<u32>,
    interpolation: &'static str,
    scalar: Scalar,
    size: usize,
}

/// The members for a list of ports, and the member of each port.
pub(super) struct Interface {
    side: Side,
    members: Vec<Member>,
    of_port: Vec<Option<usize>>,
}

/// Whether shader model 4 or 5 is used with Direct3D 9's semantics, as its compatibility mode allows.
pub(super) fn uses_old_semantics(program: &Program) -> bool {
    let modern = program.entries.iter().filter(|entry| entry.stage == Stage::Pixel && !entry.is_legacy);
    modern.flat_map(|entry| entry.outputs(program)).any(|port| port.semantic == "color")
}

/// The builtin that a port is, with its type. `old_position` makes `POSITION` the system value.
fn builtin(port: &Port, side: Side, old_position: bool) -> Option<(&'static str, Scalar, usize)> {
    let is_position =
        port.semantic == "sv_position" || (port.semantic == "position" && port.index == 0 && old_position);
    Some(match (side.stage, side.is_output, &*port.semantic) {
        (Stage::Vertex, false, "sv_vertexid") => ("vertex_index", Scalar::Uint, 1),
        (Stage::Vertex, false, "sv_instanceid") => ("instance_index", Scalar::Uint, 1),
        (Stage::Vertex, false, _) => return None,
        (Stage::Pixel, false, "vpos") => ("position", Scalar::Float, 4),
        (Stage::Pixel, false, "vface" | "sv_isfrontface") => ("front_facing", Scalar::Bool, 1),
        (Stage::Pixel, false, "sv_sampleindex") => ("sample_index", Scalar::Uint, 1),
        (Stage::Pixel, _, "sv_coverage") => ("sample_mask", Scalar::Uint, 1),
        (Stage::Pixel, true, "depth" | "sv_depth" | "sv_depthgreaterequal" | "sv_depthlessequal") => {
            ("frag_depth", Scalar::Float, 1)
        }
        _ if is_position => ("position", Scalar::Float, 4),
        _ => return None,
    })
}

fn member(port: &Port, side: Side, old_position: bool) -> Option<Member> {
    let faces_rasteriser = (side.stage == Stage::Pixel) != side.is_output || side.stage == Stage::Geometry;
    // A pixel shader of Direct3D 9 may declare the position, but cannot read it.
    if side.is_legacy && side.stage == Stage::Pixel && port.semantic == "position" && port.index == 0 {
        return None;
    }
    let semantic = if side.is_legacy && port.semantic == "sv_position" { "position" } else { &port.semantic };
    let is_numbered = port.index > 0 || matches!(semantic, "texcoord" | "color") || semantic.ends_with('_');
    let name = names::member(&if is_numbered { format!("{semantic}{}", port.index) } else { semantic.to_owned() });
    if let Some((builtin, scalar, size)) = builtin(port, side, old_position) {
        let name = if builtin == "position" && side.stage == Stage::Pixel { "pixel_position".to_owned() } else { name };
        return Some(Member { name, builtin: Some(builtin), location: None, interpolation: "", scalar, size });
    }
    // Shader models 1 to 3 have only floats.
    let scalar = match port.scalar {
        scalar if side.is_legacy || is_float(scalar) => Scalar::Float,
        Scalar::Int => Scalar::Int,
        _ => Scalar::Uint,
    };
    let has = |modifier| port.modifiers.contains(modifier);
    let interpolation = match (has(Modifiers::NOPERSPECTIVE), has(Modifiers::SAMPLE), has(Modifiers::CENTROID)) {
        _ if !faces_rasteriser => "",
        _ if scalar != Scalar::Float || has(Modifiers::NOINTERPOLATION) => "flat",
        (false, false, false) => "",
        (false, false, true) => "perspective, centroid",
        (false, true, _) => "perspective, sample",
        (true, false, false) => "linear",
        (true, false, true) => "linear, centroid",
        (true, true, _) => "linear, sample",
    };
    let location = (side.stage == Stage::Pixel && side.is_output).then_some(port.index);
    Some(Member { name, builtin: None, location, interpolation, scalar, size: port.numbers.len() })
}

impl Interface {
    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    pub fn has_position(&self) -> bool {
        self.members.iter().any(|member| member.builtin == Some("position"))
    }
}

impl Writer<'_> {
    pub(super) fn interface(&self, ports: &[&Port], side: Side) -> Interface {
        let has_system_position = ports.iter().any(|port| matches!(&*port.semantic, "sv_position" | "vpos"));
        let old_position = !has_system_position && (side.is_legacy || self.position_is_system_value);
        let mut members: Vec<Member> = Vec::new();
        let mut place = |new: Member| match members
            .iter()
            .position(|other| other.name == new.name || (new.builtin.is_some() && other.builtin == new.builtin))
        {
            Some(same) => {
                members[same].size = members[same].size.max(new.size);
                same
            }
            None => {
                members.push(new);
                members.len() - 1
            }
        };
        let of_port = ports.iter().map(|port| member(port, side, old_position).map(&mut place)).collect();
        Interface { side, members, of_port }
    }

    /// The name of the struct for an interface, which is written unless an equal one has been.
    pub(super) fn interface_struct(&mut self, interface: &Interface, stem: &str) -> String {
        let mut locations = 0..;
        let mut lines = String::new();
        for member in &interface.members {
            let binding = match member.builtin {
                Some(builtin) => format!("@builtin({builtin})"),
                None => format!("@location({})", member.location.or_else(|| locations.next()).unwrap_or(0)),
            };
            let interpolation = if member.interpolation.is_empty() {
                String::new()
            } else {
                format!(" @interpolate({})", member.interpolation)
            };
            lines += &format!(
                "{binding}{interpolation} {}: {},\n",
                member.name,
                self.type_name(&Ty::vector(member.scalar, member.size))
            );
        }
        self.support(&format!("{stem} {lines}"), stem, |writer, name| {
            writer.braces(&format!("struct {name}"), |writer| writer.line(&lines))
        })
    }

    /// The numbers of a value whose ports start at the `first` of the interface, read from the struct `input`.
    pub(super) fn read_ports(
        &mut self,
        interface: &Interface,
        input: &str,
        first: usize,
        ports: &[Port],
    ) -> Vec<Piece> {
        let mut pieces = vec![Piece::zero(Scalar::Float); ports.iter().map(|port| port.numbers.len()).sum()];
        for (port, member) in ports.iter().zip(&interface.of_port[first..]) {
            let Some(member) = member.map(|member| &interface.members[member]) else { continue };
            let text = format!("{input}.{}", member.name);
            let (text, scalar, size) = match member.builtin.filter(|_| interface.side.stage == Stage::Pixel) {
                Some("position") if interface.side.is_legacy => (format!("{text}.xy"), Scalar::Float, 2),
                // WGSL gives the reciprocal of the w that Direct3D gives.
                Some("position") => (format!("vec4f({text}.xyz, 1.0 / {text}.w)"), Scalar::Float, 4),
                Some("front_facing")
                    if is_float(port.scalar) && (interface.side.is_legacy || port.semantic == "vface") =>
                {
                    (format!("select(-1.0, 1.0, {text})"), Scalar::Float, 1)
                }
                // Microsoft's compiler trusts the float to be whole, and as an index it is rounded to the nearest.
                None if interface.side.is_legacy && matches!(port.scalar, Scalar::Int | Scalar::Uint) => {
                    (format!("round({text})"), member.scalar, member.size)
                }
                _ => (text, member.scalar, member.size),
            };
            for (&number, piece) in
                port.numbers.iter().zip(self.pieces(Value::new(text, &Ty::vector(scalar, size), Cost::Fixed)))
            {
                pieces[number] = piece;
            }
        }
        pieces
    }

    /// The struct `name` of an interface, filled from values and their ports, which are in the interface's order.
    pub(super) fn write_ports(&mut self, interface: &Interface, name: &str, values: Vec<(Value, &[Port])>) -> Value {
        let mut filled: Vec<_> =
            interface.members.iter().map(|member| vec![Piece::zero(member.scalar); member.size]).collect();
        let mut members = interface.of_port.iter();
        for (value, ports) in values {
            let pieces = self.pieces(value);
            for (port, member) in ports.iter().zip(members.by_ref()) {
                for (slot, &number) in
                    member.map_or(&mut [][..], |member| &mut filled[member]).iter_mut().zip(&port.numbers)
                {
                    *slot = pieces[number].clone();
                }
            }
        }
        let assemble =
            |(member, pieces): (&Member, &Vec<Piece>)| self.assemble(&Ty::vector(member.scalar, member.size), pieces);
        Value::wrapped_call(name, &interface.members.iter().zip(&filled).map(assemble).collect::<Vec<_>>(), &Ty::Void)
    }
}
