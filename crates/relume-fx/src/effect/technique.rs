//! Techniques, passes, and the assignments in them.

use super::parameter::annotation;
use super::target::Target;
use super::{Annotation, ObjectId};
use crate::evaluate::Value;
use crate::source::Span;
use crate::syntax::Expr;

/// One way to draw an effect.
#[doc(alias = "D3DXTECHNIQUE_DESC")]
#[derive(Debug)]
#[non_exhaustive]
pub struct Technique {
    /// Its name, which may be empty.
    pub name: String,
    /// The `fxgroup` that it is in.
    pub group: Option<String>,
    /// The version of Direct3D that it is for: 9, 10 or 11.
    pub version: u8,
    /// What is between its angle brackets.
    pub annotations: Vec<Annotation>,
    /// Its passes, in order.
    pub passes: Vec<Pass>,
}

/// The shaders and states of one drawing of the geometry.
#[doc(alias = "D3DXPASS_DESC")]
#[derive(Debug, Default)]
pub struct Pass {
    /// Its name, which may be empty.
    pub name: String,
    /// What is between its angle brackets.
    pub annotations: Vec<Annotation>,
    /// Why it cannot run on any device.
    pub unsupported: Option<String>,
    /// Every shader that it may set.
    pub shaders: Vec<ObjectId>,
    pub(super) assignments: Vec<Assignment>,
}

#[derive(Clone, Debug)]
pub(super) struct Assignment {
    pub target: Target,
    pub value: Assigned,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Assigned {
    Constant(Value),
    /// An expression of parameters.
    Computed(Box<Expr>),
}

impl Technique {
    /// The annotation of that name, in any letter case.
    pub fn annotation(&self, name: &str) -> Option<&Annotation> {
        annotation(&self.annotations, name)
    }

    /// Whether it is called `name`, or `group|name` as Direct3D 11 writes it.
    pub fn is_named(&self, name: &str) -> bool {
        match name.split_once('|') {
            Some((group, name)) => self.group.as_deref().unwrap_or("") == group && self.name == name,
            None => self.name == name,
        }
    }

    /// Why it cannot run on any device.
    pub fn unsupported(&self) -> Option<&str> {
        self.passes.iter().find_map(|pass| pass.unsupported.as_deref())
    }
}

impl Pass {
    /// The annotation of that name, in any letter case.
    pub fn annotation(&self, name: &str) -> Option<&Annotation> {
        annotation(&self.annotations, name)
    }
}
