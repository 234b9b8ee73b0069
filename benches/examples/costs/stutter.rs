//! The first frame of a scene with 200 different passes: 20 pixel shaders, each with 10 sets of states.

use std::time::Duration;

use relume::{Device, DeviceDesc, Effect, Primitive};

use crate::{Result, milliseconds, triangle};

pub fn measure(desc: &DeviceDesc) -> Result {
    let (mut device, mut effect, _triangle) = scene(desc)?;
    let unprepared = frame(&mut device, &mut effect)?;
    println!("{unprepared:8.1} ms  the first frame, unprepared");
    println!("{:8.1} ms  the second frame", frame(&mut device, &mut effect)?);

    for (pause, name) in [(0.0, "right after preparing"), (2.0 * unprepared, "when preparing has had time")] {
        let (mut device, mut effect, _triangle) = scene(desc)?;
        let call = milliseconds(|| Ok(effect.prepare(&mut device, Primitive::TriangleList)?))?;
        std::thread::sleep(Duration::from_secs_f64(pause / 1e3));
        println!("{:8.1} ms  the first frame, {name} (the call took {call:.1} ms)", frame(&mut device, &mut effect)?);
    }
    Ok(())
}

fn scene(desc: &DeviceDesc) -> Result<(Device, Effect, relume::VertexBuffer)> {
    let blends = ["Zero", "One", "SrcColor", "SrcAlpha", "InvSrcAlpha"];
    let states = |cull| blends.map(|blend| format!("CullMode = {cull}; AlphaBlendEnable = true; DestBlend = {blend};"));
    let mut device = Device::new(desc)?;
    let effect = Effect::from_source(&device, &triangle::effect(20, &["None", "CCW"].map(states).concat()))?;
    let triangle = triangle::bind(&mut device)?;
    device.wait_idle()?;
    Ok((device, effect, triangle))
}

fn frame(device: &mut Device, effect: &mut Effect) -> Result<f64> {
    milliseconds(|| {
        for pass in 0..effect.begin(device)? {
            effect.begin_pass(device, pass)?;
            triangle::draw(device)?;
            effect.end_pass(device)?;
        }
        effect.end(device)?;
        device.present()?;
        Ok(device.wait_idle()?)
    })
}
