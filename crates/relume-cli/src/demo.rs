//! `relume demo`.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use relume_app::{Options, Result};
use relume_demos::{DEMOS, Demo, Settings};

const KEYS_AND_EXAMPLES: &str = "\
Keys:
  T  next technique     F1  statistics    F2   lose the device
  F3 next backend       F11 full screen   Esc  quit
  Drag the mouse and use W, A, S and D to move the camera.

Examples:
  relume demo trees --count 1000000
  relume demo waves --headless --time 1.5 --no-stats --out waves.png
  relume demo fire --headless --frames 60 --lose-device-at 30 --switch-to gl";

#[derive(Default, clap::Args)]
#[command(after_help = format!("{}\n{KEYS_AND_EXAMPLES}", settings_table()))]
pub struct Args {
    /// The demo to show (default: waves)
    #[arg(ignore_case = true, value_parser = demo_parser())]
    name: Option<&'static Demo>,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    options: Options,
}

pub fn run(args: Args) -> Result {
    args.name.unwrap_or(&DEMOS[0]).run(&args.settings, args.options)
}

fn demo_parser() -> impl TypedValueParser<Value = &'static Demo> {
    PossibleValuesParser::new(DEMOS.iter().map(|demo| PossibleValue::new(demo.name).help(demo.about)))
        .try_map(|name| relume_demos::find(&name).ok_or("there is no such demo"))
}

/// What `--count` and `--technique` mean for each demo.
fn settings_table() -> String {
    let row = |name: &str, count: &str, techniques: &str| {
        format!("{name:<12}{count:<36}{techniques}").trim_end().to_owned() + "\n"
    };
    let demos = DEMOS.iter().map(|demo| {
        let count = demo.count.as_ref().map(|(what, range)| format!("{what}, up to {}", range.end()));
        row(&format!("  {}", demo.name), &count.unwrap_or_default(), &demo.techniques.join(", "))
    });
    row("Demos:", "--count", "--technique") + &demos.collect::<String>()
}
