//! Guessing what an effect's parameters want, from their semantics and names.

use relume::Effect;
use relume::fx::effect::{Scalar, Shape, Type};
use relume::glam::{Mat4, Vec2, Vec3, Vec4, vec3, vec4};

const TO_LIGHT: Vec3 = vec3(0.0, 0.6, -0.8);
/// Elements of an array past this many keep their values.
const MOST_ELEMENTS: u32 = 256;

/// What changes from frame to frame. The world matrix is the identity.
pub struct Scene {
    pub view: Mat4,
    pub projection: Mat4,
    pub eye: Vec3,
    pub time: f32,
    pub delta: f32,
    pub size: Vec2,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct MatrixRole {
    view: bool,
    projection: bool,
    inverse: bool,
    transpose: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    Matrix(MatrixRole),
    Time,
    Delta,
    Eye,
    Forward,
    Size,
    Height,
    PixelSize,
}

/// The parameters that follow the scene.
pub struct Bindings(Vec<(String, Role)>);

impl Bindings {
    /// Finds them, and gives plausible values to the lights and materials that have none.
    pub fn new(effect: &mut Effect) -> relume::Result<Self> {
        let mut leaves = Vec::new();
        for parameter in effect.description().parameters() {
            collect(&mut leaves, parameter.name.clone(), parameter.semantic.as_deref(), &parameter.ty);
        }
        let mut roles = Vec::new();
        for Leaf { path, semantic, shape } in leaves {
            let unset = effect.get_floats(&path)?.iter().all(|&value| value == 0.0);
            // A name is weaker evidence than a semantic, so it does not override an initial value.
            let named = role(&path, shape).filter(|role| unset || matches!(role, Role::Matrix(_) | Role::Time));
            match (role(&semantic, shape).or(named), shape) {
                (Some(role), _) => roles.push((path, role)),
                (None, Shape::Matrix(..)) if unset => effect.set_matrices(&path, &[Mat4::IDENTITY])?,
                (None, _) if unset => {
                    effect.set_floats(&path, &usual_value(&format!("{path} {semantic}"), shape).to_array())?
                }
                (None, _) => {}
            }
        }
        Ok(Self(roles))
    }

    pub fn update(&self, effect: &mut Effect, scene: &Scene) -> relume::Result<()> {
        self.0.iter().try_for_each(|(path, role)| match *role {
            Role::Matrix(role) => effect.set_matrices(path, &[role.of(scene)]),
            Role::Time => effect.set_floats(path, &[scene.time; 4]),
            Role::Delta => effect.set_floats(path, &[scene.delta]),
            Role::Eye => effect.set_floats(path, &scene.eye.extend(1.0).to_array()),
            Role::Forward => effect.set_floats(path, &(-scene.eye.normalize()).to_array()),
            Role::Size => {
                effect.set_floats(path, [scene.size, scene.size.recip()].map(Into::<[f32; 2]>::into).as_flattened())
            }
            Role::Height => effect.set_floats(path, &[scene.size.y]),
            Role::PixelSize => effect.set_floats(path, &scene.size.recip().to_array()),
        })
    }
}

/// A number, a vector or a matrix within a parameter.
struct Leaf {
    path: String,
    semantic: String,
    shape: Shape,
}

fn collect(leaves: &mut Vec<Leaf>, path: String, semantic: Option<&str>, ty: &Type) {
    match ty {
        Type::Object(_) | Type::Numeric(Scalar::Bool, _) => {}
        Type::Numeric(_, shape) => leaves.push(Leaf { path, semantic: semantic.unwrap_or("").into(), shape: *shape }),
        Type::Array(element, count) => {
            (0..MOST_ELEMENTS.min(*count))
                .for_each(|index| collect(leaves, format!("{path}[{index}]"), semantic, element));
        }
        Type::Struct(fields) => {
            for member in fields.members() {
                collect(leaves, format!("{path}.{}", member.name), member.semantic.as_deref(), &member.ty);
            }
        }
    }
}

/// A test for whether a name contains any of some words, whatever its letter case and underscores.
fn mentions(name: &str) -> impl Fn(&[&str]) -> bool + use<> {
    let name = name.to_ascii_lowercase().replace('_', "");
    move |words| words.iter().any(|word| name.contains(word))
}

fn role(name: &str, shape: Shape) -> Option<Role> {
    let has = mentions(name);
    let screen = has(&["viewport", "screen", "resolution", "targetsize"]);
    let camera = has(&["eye", "cam", "viewpos", "viewdir"]);
    Some(match shape {
        Shape::Matrix(3.., 3..) => Role::Matrix(MatrixRole::named(name)?),
        Shape::Scalar if has(&["elapsed", "deltatime", "timestep"]) => Role::Delta,
        Shape::Scalar | Shape::Vector(_) if has(&["time"]) && !has(&["life", "times"]) => Role::Time,
        Shape::Vector(3..) if camera && has(&["dir", "forward"]) => Role::Forward,
        Shape::Vector(3..) if camera && !has(&["color", "up", "right"]) => Role::Eye,
        Shape::Vector(_) if screen && has(&["inv", "rcp"]) || has(&["texelsize"]) => Role::PixelSize,
        // The name that vvvv's effects give the resolution.
        Shape::Vector(2) if name == "R" => Role::Size,
        Shape::Scalar if screen && has(&["height"]) => Role::Height,
        Shape::Scalar | Shape::Vector(_) if screen && has(&["size", "width", "res", "dim"]) => Role::Size,
        _ => return None,
    })
}

impl MatrixRole {
    /// Reads names such as `g_mWorldViewProj` and `ViewInverse`, and initials such as `gWVP` and `tWIT`.
    fn named(name: &str) -> Option<Self> {
        let has = mentions(name);
        let capitals = &name[name.trim_end_matches(|letter: char| letter.is_ascii_uppercase()).len()..];
        let initials = match capitals {
            _ if has(&["wvp", "mvp"]) && capitals.is_empty() => "WVP",
            _ if capitals.chars().all(|letter| "WMVPIT".contains(letter)) => capitals,
            _ => "",
        };
        let role = Self {
            view: has(&["view"]) || initials.contains('V'),
            projection: has(&["proj"]) || initials.contains('P'),
            inverse: has(&["inv"]) || initials.contains('I'),
            transpose: has(&["transpose", "invtrans"]) || initials.contains('T'),
        };
        (role.view || role.projection || has(&["world", "model"]) || initials.contains('W')).then_some(role)
    }

    fn of(self, scene: &Scene) -> Mat4 {
        let factor = |wanted: bool, matrix: Mat4| if wanted { matrix } else { Mat4::IDENTITY };
        let product = factor(self.projection, scene.projection) * factor(self.view, scene.view);
        let product = if self.inverse { product.inverse() } else { product };
        if self.transpose { product.transpose() } else { product }
    }
}

/// A value under which a surface is lit and seen: one white light, and a light grey, slightly shiny material.
fn usual_value(name: &str, shape: Shape) -> Vec4 {
    let has = mentions(name);
    let grey = |level: f32| Vec3::splat(level).extend(1.0);
    match shape {
        _ if has(&["fogstart", "fogend", "range", "farplane", "farclip"]) => Vec4::splat(1000.0),
        _ if has(&["emissive", "fog"]) => Vec4::ZERO,
        Shape::Scalar if has(&["power", "shin", "expon", "gloss"]) => Vec4::splat(16.0),
        _ if has(&["ambient"]) => grey(0.3),
        // Some effects keep the specular power in w.
        _ if has(&["spec"]) => vec4(0.5, 0.5, 0.5, 16.0),
        _ if has(&["diffuse", "color", "colour", "tint", "albedo"]) => grey(0.9),
        Shape::Vector(3..) if has(&["light", "lamp", "sun"]) => match () {
            () if has(&[".att"]) => Vec4::X,
            () if has(&["direction"]) => (-TO_LIGHT).extend(0.0),
            () if has(&["dir", "vec"]) => TO_LIGHT.extend(0.0),
            () => (TO_LIGHT * 12.0).extend(1.0),
        },
        _ if has(&[
            "alpha",
            "opacity",
            "scale",
            "intensity",
            "strength",
            "gamma",
            "exposure",
            "lights",
            "lightcount",
        ]) =>
        {
            Vec4::ONE
        }
        _ => Vec4::ZERO,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matrices_are_known_by_their_words_or_initials() {
        let letters = |name| {
            let role = MatrixRole::named(name)?;
            let flags = [role.view, role.projection, role.inverse, role.transpose];
            Some("VPIT".chars().zip(flags).filter_map(|(letter, set)| set.then_some(letter)).collect::<String>())
        };
        let cases = [
            ("WORLDVIEWPROJECTION", "VP"),
            ("g_mWorldViewProj", "VP"),
            ("world_view_proj", "VP"),
            ("gWVP", "VP"),
            ("mvp", "VP"),
            ("tWIT", "IT"),
            ("gWorldInvTrans", "IT"),
            ("ViewInverse", "VI"),
            ("WORLD", ""),
            ("VIEW", "V"),
            ("SHADOW", "none"),
            ("gTexTransform", "none"),
        ];
        for (name, expected) in cases {
            assert_eq!(letters(name).as_deref().unwrap_or("none"), expected, "{name}");
        }
    }
}
