//! An effect on a stock shape.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use relume::fx::effect::{Description, Pass, Program, ShaderKind, Technique};
use relume::fx::shader::Type;
use relume::glam::{Mat4, UVec2};
use relume::{Device, Effect, EffectSource, Factory, Sampler, Texture};
use relume_app::{Frame, Result};

use super::parameters::{Bindings, Scene};
use super::patterns::Patterns;
use super::stock::{Shape, Stock};
use super::{Args, Controls, Subject, set_usual_states};

pub struct EffectView {
    effect: Effect,
    /// The indices of the techniques that can run.
    techniques: Vec<usize>,
    bindings: Bindings,
    patterns: Patterns,
    first_shape: Option<Shape>,
    stock: Option<(Shape, Stock)>,
    texture_files: Vec<PathBuf>,
}

impl EffectView {
    pub fn load(factory: &Factory, args: &Args) -> Result<Self> {
        let mut effect = Effect::load(factory, EffectSource::File(&args.file), &args.effect.options())?;
        let techniques: Vec<usize> = effect.valid_techniques().map(|(index, _)| index).collect();
        // Says why a technique cannot be shown, if it was asked for or there is no other.
        let wanted = |technique: &&Technique| techniques.is_empty() || args.technique.as_ref() == Some(&technique.name);
        if let Some(technique) = effect.description().techniques().iter().find(wanted) {
            effect.validate_technique(&technique.name)?;
        }
        if techniques.is_empty() {
            return Err(format!("{} has no technique to show", args.file.display()).into());
        }
        Ok(Self {
            texture_files: load_named_textures(factory, &mut effect, args.file.parent().unwrap_or(Path::new("")))?,
            bindings: Bindings::new(&mut effect)?,
            patterns: Patterns::new(factory)?,
            effect,
            techniques,
            first_shape: args.shape,
            stock: None,
        })
    }

    fn shape(&self, technique: usize, mode: usize) -> Shape {
        let description = self.effect.description();
        let suited = if fills_the_screen(description, &description.techniques()[technique]) {
            Shape::Screen
        } else {
            Shape::Sphere
        };
        let shapes = Shape::value_variants();
        shapes[(self.first_shape.unwrap_or(suited) as usize + mode) % shapes.len()]
    }

    fn draw_passes(&mut self, device: &mut Device, technique: usize, stock: &Stock) -> Result {
        for index in 0..self.effect.begin_unsaved(device)? {
            self.effect.begin_pass(device, index)?;
            let description = self.effect.description();
            let pass = &description.techniques()[technique].passes[index as usize];
            let lent: Vec<_> =
                self.patterns_for(pass).filter(|&(slot, _)| device.get_texture(slot).is_none()).collect();
            lent.iter().for_each(|&(slot, pattern)| device.set_texture(slot, pattern));
            let geometry = programs(description, pass).find(|program| program.kind == ShaderKind::Geometry);
            stock.draw(device, geometry.map_or(3, |program| program.shader.entry.input_vertices))?;
            lent.iter().for_each(|&(slot, _)| device.set_texture(slot, None));
            self.effect.end_pass(device)?;
        }
        Ok(())
    }

    /// A pattern for each slot that a pass reads.
    fn patterns_for<'a>(&'a self, pass: &'a Pass) -> impl Iterator<Item = (Sampler, &'a Texture)> {
        let programs = || programs(self.effect.description(), pass);
        let fixed_function = programs().all(|program| program.kind != ShaderKind::Pixel);
        let of_shaders = programs().flat_map(move |program| {
            let stage = if program.kind == ShaderKind::Pixel { Sampler::Pixel } else { Sampler::Vertex };
            let samplings = program.shader.entry.samplings.iter().zip(&program.shader.slots);
            samplings.filter_map(move |(sampling, &slot)| Some((stage(slot), self.patterns.suiting(sampling)?)))
        });
        of_shaders.chain(fixed_function.then_some((Sampler::Pixel(0), &self.patterns.flat)))
    }
}

impl Subject for EffectView {
    fn choices(&self) -> (&'static str, Vec<String>) {
        ("technique", self.effect.valid_techniques().map(|(_, technique)| technique.name.clone()).collect())
    }

    fn mode_help(&self) -> &'static str {
        "shape    Drag: orbit"
    }

    fn other_files(&self) -> Vec<PathBuf> {
        [self.effect.description().files(), &self.texture_files].concat()
    }

    fn draw(&mut self, device: &mut Device, frame: &Frame, controls: &Controls) -> Result {
        let (technique, camera) = (self.techniques[controls.choice], &controls.camera);
        let shape = self.shape(technique, controls.mode);
        let stock = match self.stock.take() {
            Some((kept, stock)) if kept == shape => stock,
            _ => Stock::new(device, shape)?,
        };
        let (view, projection) = match shape {
            Shape::Screen => (Mat4::IDENTITY, Mat4::IDENTITY),
            _ => (camera.view(), camera.lens.projection(frame.aspect())),
        };
        let size = UVec2::from(frame.size).as_vec2();
        let scene = Scene { view, projection, eye: camera.eye(), time: frame.time, delta: frame.delta, size };
        self.bindings.update(&mut self.effect, &scene)?;
        self.effect.set_technique_index(technique)?;

        // One block undoes everything, even when a pass fails halfway.
        let before = device.create_state_block(relume::StateBlockType::All);
        set_usual_states(device, view, projection);
        let drawn = self.draw_passes(device, technique, &stock);
        self.effect.end_pass(device).ok();
        self.effect.end(device).ok();
        device.apply_state_block(&before);
        self.stock = Some((shape, stock));
        drawn
    }
}

fn programs<'a>(description: &'a Description, pass: &'a Pass) -> impl Iterator<Item = &'a Program> {
    pass.shaders.iter().filter_map(|&shader| description.program(shader))
}

/// Whether a technique has pixel shaders, and no other shader reads a matrix that could place a mesh.
fn fills_the_screen(description: &Description, technique: &Technique) -> bool {
    fn has_matrix(ty: &Type) -> bool {
        match ty {
            Type::Vector(..) => false,
            Type::Matrix { .. } => true,
            Type::Array(element, _) => has_matrix(element),
            Type::Struct { members, .. } => members.iter().any(|(_, member)| has_matrix(member)),
        }
    }
    let all = technique.passes.iter().flat_map(|pass| programs(description, pass));
    let (pixel, others): (Vec<_>, Vec<_>) = all.partition(|program| program.kind == ShaderKind::Pixel);
    let mut read = others.iter().flat_map(|program| &program.shader.entry.parameters);
    !pixel.is_empty() && !read.any(|parameter| has_matrix(&parameter.ty))
}

/// Sets the textures that `ResourceName` annotations name, and returns their files.
fn load_named_textures(factory: &Factory, effect: &mut Effect, folder: &Path) -> Result<Vec<PathBuf>> {
    let parameters = effect.description().parameters().iter();
    let named = parameters.filter_map(|parameter| {
        let name = parameter.annotation("ResourceName")?.as_str().filter(|name| !name.is_empty())?;
        Some((effect.texture_parameter(&parameter.name).ok()?, name.to_owned()))
    });
    let mut files = Vec::new();
    for (parameter, name) in named.collect::<Vec<_>>() {
        let Some(file) = relume_assets::find_file(folder, &name) else {
            log::warn!("there is no `{name}` beside the effect, so a test pattern stands in");
            continue;
        };
        match relume_kit::texture_from_file(factory, &file) {
            Ok(texture) => effect.set_texture(parameter, &texture),
            Err(error) => log::warn!("{error}; a test pattern stands in"),
        }
        files.push(file);
    }
    Ok(files)
}
