//! Parameters, their parts and their annotations.

use std::ops::Range;

use super::{Description, Number, Type};

/// A variable that a program can set or read.
#[doc(alias = "D3DXPARAMETER_DESC")]
#[derive(Clone, Debug)]
pub struct Parameter {
    /// Its name.
    pub name: String,
    /// Its Direct3D type.
    pub ty: Type,
    /// What follows its colon.
    pub semantic: Option<String>,
    /// What is between its angle brackets.
    pub annotations: Vec<Annotation>,
    /// Whether the effects of a pool share it.
    pub shared: bool,
    /// The `cbuffer` that it is declared in.
    pub buffer: Option<String>,
    pub(super) first_word: usize,
}

/// A note for programs on a parameter, a technique or a pass: `<string UIName = "Tint";>`.
#[derive(Clone, Debug, PartialEq)]
pub struct Annotation {
    /// Its name.
    pub name: String,
    /// Its type.
    pub ty: Type,
    /// Its value.
    pub value: AnnotationValue,
}

/// The components of an annotation, in order.
#[derive(Clone, Debug, PartialEq)]
pub enum AnnotationValue {
    /// Those of a numeric type.
    Numbers(Vec<Number>),
    /// One string, or the elements of an array of them.
    Strings(Vec<String>),
}

impl Annotation {
    /// Its text, if it is a string.
    pub fn as_str(&self) -> Option<&str> {
        match &self.value {
            AnnotationValue::Strings(strings) => strings.first().map(String::as_str),
            AnnotationValue::Numbers(_) => None,
        }
    }

    /// Its components as floats; none if it is a string.
    pub fn floats(&self) -> Vec<f32> {
        match &self.value {
            AnnotationValue::Numbers(numbers) => numbers.iter().map(|number| number.to_float()).collect(),
            AnnotationValue::Strings(_) => Vec::new(),
        }
    }
}

impl Parameter {
    /// The annotation of that name, in any letter case.
    #[doc(alias = "GetAnnotationByName")]
    pub fn annotation(&self, name: &str) -> Option<&Annotation> {
        annotation(&self.annotations, name)
    }
}

pub(super) fn annotation<'a>(annotations: &'a [Annotation], name: &str) -> Option<&'a Annotation> {
    annotations.iter().find(|annotation| annotation.name.eq_ignore_ascii_case(name))
}

/// A parameter, or a member or an element within one.
#[derive(Clone, Copy, Debug)]
pub struct Part<'a> {
    /// The parameter's place in [`Description::parameters`].
    pub parameter: usize,
    /// The part's type.
    pub ty: &'a Type,
    pub(super) first_word: usize,
}

impl Part<'_> {
    /// Where its components lie among the words of the effect's values.
    pub fn words(self) -> Range<usize> {
        self.first_word..self.first_word + self.ty.components()
    }

    /// A member, if this is a struct that has it.
    pub fn member(self, name: &str) -> Option<Self> {
        self.ty.member(name).map(|(offset, ty)| Self { ty, first_word: self.first_word + offset, ..self })
    }

    /// An element, if this is an array that has it.
    pub fn element(self, index: u32) -> Option<Self> {
        match self.ty {
            Type::Array(ty, count) if index < *count => {
                Some(Self { ty, first_word: self.first_word + index as usize * ty.components(), ..self })
            }
            _ => None,
        }
    }
}

impl Description {
    /// The whole of the parameter at `index`.
    ///
    /// # Panics
    /// If there is no such parameter.
    pub fn whole(&self, index: usize) -> Part<'_> {
        let Parameter { ty, first_word, .. } = &self.parameters[index];
        Part { parameter: index, ty, first_word: *first_word }
    }

    /// The part that a path such as `lights[1].color` names.
    pub fn find(&self, path: &str) -> Option<Part<'_>> {
        let split = |text: &'_ str| text.find(['.', '[']).unwrap_or(text.len());
        let (name, mut rest) = path.split_at(split(path));
        let mut part = self.whole(*self.by_name.get(name)?);
        while !rest.is_empty() {
            (part, rest) = if let Some(after) = rest.strip_prefix('.') {
                let (name, rest) = after.split_at(split(after));
                (part.member(name)?, rest)
            } else {
                let (index, rest) = rest.strip_prefix('[')?.split_once(']')?;
                (part.element(index.parse().ok()?)?, rest)
            };
        }
        Some(part)
    }

    /// The first parameter with that semantic, in any letter case.
    pub fn by_semantic(&self, semantic: &str) -> Option<&Parameter> {
        let matches = |given: &String| given.eq_ignore_ascii_case(semantic);
        self.parameters.iter().find(|parameter| parameter.semantic.as_ref().is_some_and(matches))
    }
}
