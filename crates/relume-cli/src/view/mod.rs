//! `relume view`: shows an effect, a mesh or a texture, and loads it again when it is saved.

mod effect;
mod model;
mod parameters;
mod patterns;
mod stock;
mod texture;
mod watch;

use std::path::PathBuf;

use relume::glam::Mat4;
use relume::{Color, Device, Factory, Filter, Rect, RenderState, SamplerState, Transform};
use relume_app::{Application, Frame, Key, Lens, Options, OrbitCamera, Result, WrongCall};
use relume_assets::FileFormat;
use relume_kit::{Font, FontDesc, FontFace, TextFormat};

use crate::effect_args::EffectArgs;
use watch::Watch;

const BACKGROUND: Color = Color::rgb(52, 58, 68);
/// Meshes are scaled to this radius, so that one camera suits them all.
const RADIUS: f32 = 3.0;

#[derive(clap::Args)]
pub struct Args {
    /// An effect (.fx, .wgsl), a mesh (.x) or a texture (.dds, .png, .jpg, .bmp, .tga)
    file: PathBuf,
    /// Effects: the technique to start with
    #[arg(long, value_name = "NAME")]
    technique: Option<String>,
    /// Effects: the shape to draw [default: screen for a technique that places no vertices, or else sphere]
    #[arg(long)]
    shape: Option<stock::Shape>,
    /// Meshes: the animation set to start with
    #[arg(long, value_name = "NAME")]
    animation: Option<String>,
    /// Textures: the mip level to start with
    #[arg(long, value_name = "N")]
    level: Option<String>,
    #[command(flatten)]
    effect: EffectArgs,
    #[command(flatten)]
    options: Options,
}

impl Args {
    /// Where among a subject's choices the command line asks to start.
    fn first_choice(&self, subject: &dyn Subject) -> Result<usize, WrongCall> {
        let ((what, names), file) = (subject.choices(), self.file.display());
        let mut choice = 0;
        for (option, wanted) in [("technique", &self.technique), ("animation", &self.animation), ("level", &self.level)]
        {
            let Some(wanted) = wanted else { continue };
            if option != what {
                return Err(WrongCall(format!("{file} takes --{what}, and not --{option}")));
            }
            let missing =
                || WrongCall(format!("{file} has no {what} `{wanted}` to show; it has [{}]", names.join(", ")));
            choice = names.iter().position(|name| name.eq_ignore_ascii_case(wanted)).ok_or_else(missing)?;
        }
        Ok(choice)
    }
}

pub fn run(args: Args) -> Result {
    let title = args.file.file_name().unwrap_or_default().to_string_lossy();
    relume_app::run(&title, &args.options, |device| Viewer::new(device, &args))
}

/// What the user has chosen. It outlives a reload.
struct Controls {
    camera: OrbitCamera,
    /// An index among the subject's choices.
    choice: usize,
    /// How often M has been pressed.
    mode: usize,
}

/// A loaded file.
trait Subject {
    /// What T steps through, by the name of its option, and their names: techniques, animation sets or mip levels.
    fn choices(&self) -> (&'static str, Vec<String>);
    /// What M does.
    fn mode_help(&self) -> &'static str;
    /// The files that it was made from, besides the one named on the command line.
    fn other_files(&self) -> Vec<PathBuf>;
    fn draw(&mut self, device: &mut Device, frame: &Frame, controls: &Controls) -> Result;
}

fn load(factory: &Factory, args: &Args) -> Result<Box<dyn Subject>> {
    Ok(if args.file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("x")) {
        Box::new(model::ModelView::load(factory, &args.file)?)
    } else if FileFormat::from_path(&args.file).is_some() {
        Box::new(texture::TextureView::load(factory, &args.file)?)
    } else {
        Box::new(effect::EffectView::load(factory, args)?)
    })
}

/// What programs tend to set before they draw.
fn set_usual_states(device: &mut Device, view: Mat4, projection: Mat4) {
    device.set_transform(Transform::View, view);
    device.set_transform(Transform::Projection, projection);
    device.set_render_state(RenderState::Lighting(false));
    for slot in 0..relume::SAMPLERS_PER_STAGE {
        for filter in [SamplerState::MinFilter, SamplerState::MagFilter, SamplerState::MipFilter] {
            device.set_sampler_state(slot, filter(Filter::Linear));
        }
    }
}

struct Viewer<'a> {
    args: &'a Args,
    subject: Box<dyn Subject>,
    controls: Controls,
    watch: Watch,
    /// Why the file as it is now cannot be loaded.
    load_error: Option<String>,
    /// The error on the screen.
    shown_error: Option<String>,
    font: Font,
}

impl<'a> Viewer<'a> {
    fn new(factory: &Factory, args: &'a Args) -> Result<Self> {
        let subject = load(factory, args)?;
        let choice = args.first_choice(&*subject)?;
        let lens = Lens { near: 0.5, far: 1000.0, ..Lens::default() };
        let camera = OrbitCamera { lens, angle: 4.2, ..OrbitCamera::new(8.0, 3.0) };
        Ok(Self {
            watch: Watch::new(&args.file, subject.other_files()),
            font: Font::new(factory, &FontDesc { face: FontFace::Monospace, ..FontDesc::default() })?,
            controls: Controls { camera, choice, mode: 0 },
            args,
            subject,
            load_error: None,
            shown_error: None,
        })
    }

    /// Takes the file as it is now if that loads, and otherwise keeps the last good version.
    fn reload(&mut self, factory: &Factory) {
        match load(factory, self.args) {
            Ok(subject) => {
                let chosen = self.subject.choices().1.into_iter().nth(self.controls.choice);
                let names = subject.choices().1;
                self.controls.choice = names.iter().position(|name| Some(name) == chosen.as_ref()).unwrap_or(0);
                self.watch.set_other_files(subject.other_files());
                (self.subject, self.load_error) = (subject, None);
                eprintln!("reloaded {}", self.args.file.display());
            }
            Err(error) => self.load_error = Some(error.to_string()),
        }
    }

    /// Draws an error over the picture, and prints it if it is new.
    fn show_error(&mut self, device: &mut Device, frame: &Frame, error: Option<String>) -> Result {
        if let Some(message) = &error {
            if error != self.shown_error {
                eprintln!("{message}");
            }
            let page = Rect::of_size(frame.size);
            let lower_half = Rect::new(8, page.bottom / 2, page.right - 8, page.bottom);
            let backdrop = self.font.measure(message, lower_half, TextFormat::WORD_BREAK);
            device.clear_rects(
                relume::Clear::target(Color::rgb(70, 0, 0)),
                &[Rect { left: 0, right: page.right, ..backdrop }],
            )?;
            self.font.draw_text(device, message, lower_half, TextFormat::WORD_BREAK, Color::WHITE)?;
        }
        self.shown_error = error;
        Ok(())
    }
}

impl Application for Viewer<'_> {
    fn update(&mut self, frame: &Frame) -> Result {
        self.controls.camera.update(frame);
        self.controls.mode += usize::from(frame.input.was_pressed(Key::KeyM));
        if frame.input.was_pressed(Key::KeyT) {
            self.controls.choice = (self.controls.choice + 1) % self.subject.choices().1.len().max(1);
        }
        Ok(())
    }

    fn draw(&mut self, device: &mut Device, frame: &Frame) -> Result {
        let in_window = device.desc().window.is_some();
        // The fault may lie in a file that the last good version did not read, so a failed load is tried again.
        if in_window && self.watch.is_due() && (self.watch.has_changed() || self.load_error.is_some()) {
            self.reload(device);
        }
        device.clear(relume::Clear::all(BACKGROUND))?;
        let draw_error = match self.subject.draw(device, frame, &self.controls) {
            Err(error) if in_window => Some(error.to_string()),
            drawn => drawn.map(|()| None)?,
        };
        self.show_error(device, frame, self.load_error.clone().or(draw_error))
    }

    fn help(&self) -> String {
        let (what, names) = self.subject.choices();
        let chosen = names.get(self.controls.choice);
        let step = chosen.map_or_default(|name| format!("T: {what} ({name}, of {})    ", names.len()));
        format!("{step}M: {}", self.subject.mode_help())
    }
}

#[cfg(test)]
mod tests {
    use std::assert_matches;

    use clap::Parser;
    use relume::DeviceDesc;
    use relume_app::Runner;

    use super::*;

    #[derive(Parser)]
    struct CommandLine {
        #[command(flatten)]
        args: Args,
    }

    #[test]
    fn a_reload_keeps_the_technique_and_the_last_good_version() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("paint.fx");
        let save = |color: &str, first: &str| {
            let shader = format!("float4 paint() : COLOR {{ return float4({color}, 1); }}");
            std::fs::write(
                &file,
                shader + first + "technique Paint { pass { PixelShader = compile ps_2_0 paint(); } }",
            )
            .unwrap();
        };
        save("1, 0, 0", "");
        let CommandLine { args } = CommandLine::parse_from(["view".as_ref(), file.as_os_str()]);
        let mut runner = Runner::new(DeviceDesc::headless(64, 64), |device| Viewer::new(device, &args)).unwrap();
        let mut reload = || {
            let factory = runner.device().factory().clone();
            runner.application().reload(&factory);
            runner.frame(0.0, 0.0).unwrap();
            (runner.picture().unwrap().pixel(32, 8), runner.application().shown_error.clone())
        };
        assert_eq!(reload(), ([255, 0, 0], None));

        save("0, 1, oops", "");
        assert_matches!(reload(), ([255, 0, 0], Some(error)) if error.contains("`oops`"));
        save("0, 1, 0", "technique Empty { pass {} }");
        assert_eq!(reload(), ([0, 255, 0], None));
    }
}
