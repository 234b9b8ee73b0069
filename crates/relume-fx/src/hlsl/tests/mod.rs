//! Tests of the translator through its public functions. What the output draws is tested on the device.

mod errors;
mod language;
mod limits;
mod preprocessor;
mod properties;
mod shaders;

use naga::valid::{Capabilities, ValidationFlags, Validator};

use super::{Input, Options, Translation, translate};
use crate::Error;
use crate::effect::Description;

const LIGHTING: &str = include_str!("lighting.fx");
const SPRITES: &str = include_str!("sprites.fx");

fn attempt(text: &str) -> Result<Translation, Error> {
    translate(Input::Text { name: "test.fx", text }, &Options::default())
}

/// Panics, showing `source`, unless naga accepts `wgsl`.
#[track_caller]
fn validate(wgsl: &str, source: &str) {
    let module = naga::front::wgsl::parse_str(wgsl).map_err(|error| error.emit_to_string(wgsl));
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
    if let Err(error) = module.and_then(|module| validator.validate(&module).map_err(|e| e.emit_to_string(wgsl))) {
        panic!("{error}\nfrom\n{source}");
    }
}

/// The translation of an effect, which must be valid WGSL and must load.
#[track_caller]
fn wgsl(text: &str) -> String {
    let wgsl = attempt(text).unwrap().wgsl;
    validate(&wgsl, text);
    Description::from_wgsl("test.wgsl", &wgsl).unwrap();
    wgsl
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in\n{text}");
    }
}

#[test]
fn direct3d_9_effect_keeps_names_functions_and_comments() {
    insta::assert_snapshot!("lighting", wgsl(LIGHTING));
}

#[test]
fn direct3d_10_effect_keeps_names_functions_and_comments() {
    insta::assert_snapshot!("sprites", wgsl(SPRITES));
}
