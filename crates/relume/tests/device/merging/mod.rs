//! Merging changes the number of calls to wgpu, and never a pixel.

mod scene;

use relume::glam::{Mat4, vec3};
use relume::*;
use scene::Scene;

use crate::rig::*;

/// Every adapter with each tier that it has. `RELUME_TEST_TIER` names one that must be among them.
fn tiers() -> Vec<(Backend, Vec<Tier>)> {
    let best =
        |backend| Device::new(&DeviceDesc { backend: Some(backend), ..DeviceDesc::headless(1, 1) }).unwrap().tier();
    let up_to = |best| Tier::ALL.into_iter().filter(|&tier| tier <= best).collect::<Vec<_>>();
    let all: Vec<_> = backends().into_iter().map(|backend| (backend, up_to(best(backend)))).collect();
    if let Ok(name) = std::env::var("RELUME_TEST_TIER") {
        let tier = name.parse().unwrap();
        assert!(all.iter().any(|(_, tiers)| tiers.contains(&tier)), "no adapter has the {name} tier");
    }
    all
}

fn open(backend: Backend, tier: Tier, merging: bool) -> Device {
    Device::new(&DeviceDesc { backend: Some(backend), tier: Some(tier), merging, ..DeviceDesc::headless(64, 64) })
        .unwrap()
}

/// `RELUME_MERGING_SEEDS` sets the number of sequences.
#[test]
fn random_sequences_draw_the_same_pixels_on_each_tier_as_without_merging() {
    for (backend, tiers) in tiers() {
        let mut plain = open(backend, tiers[0], false);
        let mut merging: Vec<_> = tiers.iter().map(|&tier| open(backend, tier, true)).collect();
        let mut saved_calls = vec![0; tiers.len()];
        for seed in 0..setting("RELUME_MERGING_SEEDS", 2) {
            let expected = Scene::play(&mut plain, seed).unwrap();
            assert!(expected.sent >= expected.draws, "merging is off");
            for (device, saved) in merging.iter_mut().zip(&mut saved_calls) {
                let (outcome, tier) = (Scene::play(device, seed).unwrap(), device.tier());
                let differs = outcome.pictures.iter().zip(&expected.pictures).position(|(ours, theirs)| ours != theirs);
                assert_eq!(differs, None, "a frame differs for seed {seed} on {backend}, {tier}");
                *saved += expected.sent - outcome.sent;
            }
        }
        assert!(saved_calls.iter().all(|&saved| saved > 200), "little merged on {backend}: {saved_calls:?}");
    }
}

/// The figures of the second frame of 1,000 objects, each of which `change` sets up.
fn objects(device: &mut Device, mut change: impl FnMut(&mut Device, u32)) -> FrameStats {
    reset(device).unwrap();
    device.set_fvf(Fvf::XYZ | Fvf::TEX1);
    device.set_stream_source(0, &device.create_vertex_buffer(&[[0.0f32; 5]; 3], Pool::Managed).unwrap());
    for _ in 0..2 {
        for object in 0..1000 {
            device.set_transform(Transform::World, Mat4::from_translation(vec3(object as f32, 0.0, 0.0)));
            change(device, object);
            device.draw_primitive(Primitive::TriangleList, 0, 1).unwrap();
        }
        device.present().unwrap();
    }
    device.stats()
}

#[test]
fn each_tier_merges_what_the_manual_says_and_the_figures_name_what_broke_a_batch() {
    for (backend, tiers) in tiers() {
        for tier in tiers {
            let device = &mut open(backend, tier, true);
            let moved = objects(device, |_, _| {});
            assert_eq!((moved.draws, moved.triangles), (1000, 1000));
            assert!(moved.draws_sent <= if tier == Tier::Uniform { 4 } else { 1 }, "{backend}, {tier}: {moved:?}");

            let textures = [Color::RED, Color::BLUE].map(|color| filled(device, [1, 1], Pool::Managed, color));
            let textured = objects(device, |device, object| device.set_texture(0, &textures[object as usize % 2]));
            assert_eq!(
                textured.breaks[Break::Textures] == 0,
                tier == Tier::Bindless,
                "{backend}, {tier}: {textured:?}"
            );

            let blended = objects(device, |device, object| {
                device.set_render_state(RenderState::AlphaBlendEnable(object % 200 < 100))
            });
            assert_eq!(blended.breaks[Break::States], 9, "{backend}, {tier}: {blended:?}");
        }
    }
}

#[test]
fn each_of_sixteen_samplers_reads_its_own_texture_among_more_than_a_page_holds() {
    const EFFECT: &str = "
        sampler maps[16];
        float4 bits() : COLOR {
            float4 sum = float4(0, 0, 0, 255);
            for (int bit = 0; bit < 8; bit++) sum.rg += exp2(bit) * float2(tex2D(maps[bit], 0).r, tex2D(maps[bit + 8], 0).r);
            return sum / 255;
        }
        technique Bits { pass { PixelShader = compile ps_2_0 bits(); } }";
    for (backend, tiers) in tiers() {
        let device = &mut open(backend, *tiers.last().unwrap(), true);
        let texture = |n: usize| filled(device, [1, 1], Pool::Managed, [Color::BLACK, Color::RED][n % 2]);
        let textures: Vec<_> = (0..300).map(texture).collect();
        Effect::from_source(device, EFFECT).unwrap().apply(device, 0).unwrap();
        let (mut rng, mut expected) = (fastrand::Rng::with_seed(0), Vec::new());
        for pixel in 0..512 {
            let bits = rng.u16(..);
            (0..16).for_each(|n| device.set_texture(n, &textures[2 * rng.usize(..150) + usize::from(bits >> n & 1)]));
            let (x, y) = (pixel % 64, pixel / 64);
            draw_quad(device, &quad(Rect::new(x, y, x + 1, y + 1), 0.0, Color::WHITE));
            expected.extend([bits as u8, (bits >> 8) as u8, 0, 255]);
        }
        assert_eq!(device.read_back_buffer().unwrap().rgba[..expected.len()], expected, "on {backend}");
        device.present().unwrap();
        assert_eq!(device.stats().draws_sent < 256, device.tier() == Tier::Bindless, "{:?}", device.stats());
    }
}
