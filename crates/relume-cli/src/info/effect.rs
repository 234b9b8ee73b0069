//! An effect's parameters and techniques, as JSON and as text.

use std::io::{self, Write};

use relume::fx::effect::{Annotation, AnnotationValue, Description, Number, Parameter, Part, Pass, Technique};
use serde_json::{Map, Value, json};

/// A longer value is cut short in the text.
const MAX_SHOWN_NUMBERS: usize = 16;

pub fn json(effect: &Description) -> Value {
    let parameter = |(parameter, part): (&Parameter, Part)| {
        json!({
            "name": parameter.name,
            "type": parameter.ty.to_string(),
            "semantic": parameter.semantic,
            "shared": parameter.shared,
            "buffer": parameter.buffer,
            "value": effect.string(part).map_or_else(|| numbers(&effect.numbers(part)), Value::from),
            "annotations": annotations(&parameter.annotations),
        })
    };
    let pass = |pass: &Pass| json!({ "name": pass.name, "profiles": profiles(effect, pass), "annotations": annotations(&pass.annotations) });
    let technique = |technique: &Technique| {
        json!({
            "name": technique.name,
            "group": technique.group,
            "version": technique.version,
            "unsupported": technique.unsupported(),
            "annotations": annotations(&technique.annotations),
            "passes": Value::from_iter(technique.passes.iter().map(pass)),
        })
    };
    json!({
        "parameters": Value::from_iter(parameters(effect).map(parameter)),
        "techniques": Value::from_iter(effect.techniques().iter().map(technique)),
    })
}

/// Writes the effect's outline, much as a `.fx` file has it.
pub fn write_text(effect: &Description, out: &mut impl Write) -> io::Result<()> {
    for (parameter, part) in parameters(effect) {
        let shared = if parameter.shared { "shared " } else { "" };
        let semantic = parameter.semantic.as_ref().map_or_default(|semantic| format!(" : {semantic}"));
        let (Parameter { ty, name, annotations, .. }, value) = (parameter, initializer(effect, part));
        writeln!(out, "{shared}{ty} {name}{semantic}{}{value}", in_brackets(annotations))?;
    }
    for technique in effect.techniques() {
        let group = technique.group.as_ref().map_or_default(|group| format!("{group}|"));
        writeln!(out, "\ntechnique {group}{}{}", technique.name, in_brackets(&technique.annotations))?;
        for (index, pass) in technique.passes.iter().enumerate() {
            let name = if pass.name.is_empty() { &index.to_string() } else { &pass.name };
            let shaders = match (&pass.unsupported, profiles(effect, pass)) {
                (Some(what), _) => format!("{what} is not supported"),
                (None, profiles) if profiles.is_empty() => "no shaders".to_owned(),
                (None, profiles) => profiles.join(", "),
            };
            writeln!(out, "  pass {name}{}: {shaders}", in_brackets(&pass.annotations))?;
        }
    }
    Ok(())
}

fn parameters(effect: &Description) -> impl Iterator<Item = (&Parameter, Part<'_>)> {
    effect.parameters().iter().enumerate().map(|(index, parameter)| (parameter, effect.whole(index)))
}

fn profiles<'a>(effect: &'a Description, pass: &Pass) -> Vec<&'a str> {
    let mut profiles: Vec<_> = pass.shaders.iter().filter_map(|&id| Some(&*effect.program(id)?.profile)).collect();
    profiles.dedup();
    profiles
}

fn numbers(numbers: &[Number]) -> Value {
    // By way of its text, 0.1 stays 0.1 as an `f64`. JSON has no infinity, which becomes `null`.
    numbers.iter().map(|number| number.to_string().parse().unwrap_or(Value::Null)).collect()
}

fn annotations(annotations: &[Annotation]) -> Map<String, Value> {
    let value = |annotation: &Annotation| match &annotation.value {
        AnnotationValue::Strings(strings) if strings.len() == 1 => json!(strings[0]),
        AnnotationValue::Strings(strings) => json!(strings),
        AnnotationValue::Numbers(all) if all.len() == 1 => numbers(all)[0].take(),
        AnnotationValue::Numbers(all) => numbers(all),
    };
    annotations.iter().map(|annotation| (annotation.name.clone(), value(annotation))).collect()
}

fn in_brackets(all: &[Annotation]) -> String {
    let pairs: Vec<_> = annotations(all).iter().map(|(name, value)| format!("{name} = {value}")).collect();
    if pairs.is_empty() { String::new() } else { format!(" <{}>", pairs.join("; ")) }
}

/// Nothing for a value that is all zeros.
fn initializer(effect: &Description, part: Part) -> String {
    let all = effect.numbers(part);
    match effect.string(part) {
        Some(text) => format!(" = {text:?}"),
        None if all.iter().any(|number| number.to_bool()) => {
            let shown: Vec<_> = all.iter().take(MAX_SHOWN_NUMBERS).map(Number::to_string).collect();
            format!(" = {}{}", shown.join(", "), if shown.len() < all.len() { ", ..." } else { "" })
        }
        None => String::new(),
    }
}
