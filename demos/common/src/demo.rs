//! A demo's description, and the settings that the command line gives it.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, CommandFactory, FromArgMatches, Parser};
use relume::{Conventions, Device, Effect, EffectOptions, EffectSource};
use relume_app::{Application, Options, Result, WrongCall};
use relume_shaders::EffectFiles;

/// Makes a demo's application.
type Create = fn(&mut Device, &Settings) -> Result<Box<dyn Application>>;

/// A demo, as the command line and the tests know it. Start from [`Demo::new`].
#[derive(Clone, Debug)]
pub struct Demo {
    /// Its name on the command line.
    pub name: &'static str,
    /// One line on what it shows.
    pub about: &'static str,
    /// Makes it.
    pub create: Create,
    /// What `--count` counts, and the counts that it takes.
    pub count: Option<(&'static str, RangeInclusive<u32>)>,
    /// What `--technique` takes. The first is the default.
    pub techniques: &'static [&'static str],
    /// Whether it takes `--cube`.
    pub takes_cube: bool,
    /// Whether it takes `--mesh`.
    pub takes_mesh: bool,
    /// Whose pixel centres and default states it needs.
    pub conventions: Conventions,
}

/// What a demo is asked to show.
#[derive(Clone, Debug, Default, Args)]
#[command(about = None, long_about = None, next_help_heading = "Scene")]
pub struct Settings {
    /// How many there are of the demo's things
    #[arg(long, value_name = "N")]
    pub count: Option<u32>,
    /// The technique to start with; in a window, T goes to the next
    #[arg(long, value_name = "NAME")]
    pub technique: Option<String>,
    /// Load the demo's effects from their .fx files, not from the WGSL ones
    #[arg(long)]
    pub fx: bool,
    /// envmap: a cube map to use as the sky
    #[arg(long, value_name = "FILE.dds")]
    pub cube: Option<PathBuf>,
    /// envmap, skinning: a mesh to use as the model
    #[arg(long, value_name = "FILE.x")]
    pub mesh: Option<PathBuf>,
}

impl Settings {
    /// Loads an effect in the language that these settings choose.
    pub fn effect(&self, device: &Device, files: EffectFiles) -> relume::Result<Effect> {
        let (extension, text) = if self.fx { ("fx", files.fx) } else { ("wgsl", files.wgsl) };
        let name = &format!("{}.{extension}", files.name);
        Effect::load(device, EffectSource::Text { name, text }, &EffectOptions::default())
    }
}

impl Demo {
    /// A demo that takes no settings.
    pub const fn new(name: &'static str, about: &'static str, create: Create) -> Self {
        let conventions = Conventions::Direct3D9;
        Self { name, about, create, count: None, techniques: &[], takes_cube: false, takes_mesh: false, conventions }
    }

    /// Runs the demo as a whole program.
    pub fn main(&self) -> ExitCode {
        #[derive(Parser)]
        struct CommandLine {
            #[command(flatten)]
            settings: Settings,
            #[command(flatten)]
            options: Options,
        }
        let matches = CommandLine::command().name(self.name).about(self.about).get_matches();
        relume_app::report(|| {
            let CommandLine { settings, options } = CommandLine::from_arg_matches(&matches)?;
            self.run(&settings, options)
        })
    }

    /// Runs the demo in a window, or to a file.
    pub fn run(&self, settings: &Settings, options: Options) -> Result {
        self.check(settings).map_err(|reason| WrongCall(format!("the demo `{}` {reason}", self.name)))?;
        let options = Options { conventions: self.conventions, ..options };
        relume_app::run(self.name, &options, |device| (self.create)(device, settings))
    }

    fn check(&self, settings: &Settings) -> Result<(), String> {
        match (settings.count, &self.count) {
            (Some(_), None) => return Err("takes no --count".into()),
            (Some(count), Some((what, range))) if !range.contains(&count) => {
                return Err(format!("takes a --count ({what}) from {} to {}, not {count}", range.start(), range.end()));
            }
            _ => {}
        }
        if let Some(name) = &settings.technique
            && !self.techniques.iter().any(|known| known.eq_ignore_ascii_case(name))
        {
            let known = if self.techniques.is_empty() { "none to choose".into() } else { self.techniques.join(", ") };
            return Err(format!("has no technique `{name}`; it has {known}"));
        }
        if !self.takes_cube && settings.cube.is_some() {
            return Err("takes no --cube".into());
        }
        if !self.takes_mesh && settings.mesh.is_some() {
            return Err("takes no --mesh".into());
        }
        Ok(())
    }
}
