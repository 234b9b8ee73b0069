//! `relume caps`.

use std::io::{Write, stdout};

use relume::{AdapterKind, Caps, Tier};
use relume_app::Result;
use serde_json::{Map, Value, json};

#[derive(clap::Args)]
pub struct Args {
    /// Print a JSON list, with an object for each adapter
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result {
    let adapters = relume::adapters();
    if adapters.is_empty() {
        return Err("there is no graphics adapter; install a driver, such as Mesa's, and check WGPU_BACKEND".into());
    }
    let mut out = stdout().lock();
    if args.json {
        let object =
            |caps| facts(caps).into_iter().map(|(name, value)| (name.to_owned(), value)).collect::<Map<_, _>>();
        return Ok(writeln!(out, "{:#}", Value::from_iter(adapters.iter().map(object)))?);
    }
    for caps in &adapters {
        writeln!(out, "{}", caps.adapter)?;
        for (name, value) in &facts(caps)[1..] {
            writeln!(out, "  {:<20}{}", name.replace('_', " "), in_words(value))?;
        }
    }
    Ok(())
}

fn facts(caps: &Caps) -> Vec<(&'static str, Value)> {
    let mut tiers: Vec<_> = Tier::ALL.iter().filter(|&&tier| tier <= caps.tier).collect();
    tiers.sort_by(|a, b| b.cmp(a));
    vec![
        ("adapter", json!(caps.adapter)),
        ("backend", json!(caps.backend.to_string())),
        ("driver", json!(caps.driver)),
        ("kind", json!(if caps.kind == AdapterKind::Hardware { "hardware" } else { "software" })),
        ("tier", json!(caps.tier.to_string())),
        ("tiers", tiers.iter().map(ToString::to_string).collect()),
        ("max_texture_size", json!(caps.max_texture_size)),
        ("max_volume_size", json!(caps.max_volume_size)),
        ("max_array_layers", json!(caps.max_array_layers)),
        ("max_render_targets", json!(caps.max_render_targets)),
        ("max_anisotropy", json!(caps.max_anisotropy)),
        ("max_samples", json!(caps.max_samples)),
        ("max_buffer_size", json!(caps.max_buffer_size)),
        ("wireframe", json!(caps.wireframe)),
        ("block_compression", json!(caps.block_compression)),
        ("float32_filtering", json!(caps.float32_filtering)),
        ("float32_blending", json!(caps.float32_blending)),
        ("timestamps", json!(caps.timestamps)),
    ]
}

pub fn in_words(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Bool(yes) => if *yes { "yes" } else { "no" }.into(),
        Value::Array(items) => items.iter().map(in_words).collect::<Vec<_>>().join(", "),
        number => number.to_string(),
    }
}
