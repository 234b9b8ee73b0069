//! Puts the WGSL that a device logged through naga's writers for other machines.

use std::collections::BTreeSet;

use naga::back::glsl;
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

/// Where the device logs each module that it generates.
pub const LOG_TARGET: &str = "relume::variant";

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    /// What NVIDIA's OpenGL driver is given.
    Glsl330,
    MslAndHlsl,
}

pub fn write_all(shaders: Vec<String>, language: Language) {
    assert!(!shaders.is_empty(), "the device logged no shader");
    let write = match language {
        Language::Glsl330 => write_glsl,
        Language::MslAndHlsl => write_msl_and_hlsl,
    };
    for text in BTreeSet::from_iter(shaders) {
        let module = naga::front::wgsl::parse_str(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module).unwrap();
        write(&module, &info).unwrap_or_else(|error| panic!("{error}\n{text}"));
    }
}

type Written = Result<(), relume_conformance::Error>;

fn write_glsl(module: &naga::Module, info: &ModuleInfo) -> Written {
    let (shader_stage, entry_point) = (module.entry_points[0].stage, module.entry_points[0].name.clone());
    let pipeline = glsl::PipelineOptions { shader_stage, entry_point, multiview: None };
    let options = glsl::Options { version: glsl::Version::Desktop(330), ..Default::default() };
    glsl::Writer::new(String::new(), module, info, &options, &pipeline, Default::default())?.write()?;
    Ok(())
}

fn write_msl_and_hlsl(module: &naga::Module, info: &ModuleInfo) -> Written {
    use naga::back::{hlsl, msl};

    let options = msl::Options { lang_version: (2, 4), ..Default::default() };
    msl::write_string(module, info, &options, &Default::default())?.1.entry_point_names.remove(0)?;
    let (options, pipeline) = Default::default();
    hlsl::Writer::new(String::new(), &options, &pipeline).write(module, info, None)?.entry_point_names.remove(0)?;
    Ok(())
}
