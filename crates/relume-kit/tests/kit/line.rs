use glam::camera::lh::proj::directx::perspective;
use glam::{vec2, vec3};
use relume::*;
use relume_kit::{Line, LineDesc};

use crate::canvas::*;

fn across(desc: LineDesc) -> Vec<String> {
    let mut device = canvas(12, 5);
    let points = [vec2(1.0, 2.0), vec2(4.0, 2.0), vec2(11.0, 2.0)];
    Line::new(&device, &desc).unwrap().draw(&mut device, &points, Color::RED).unwrap();
    sketch(&mut device)
}

#[test]
fn width_counts_pixels_and_the_last_point_is_left_out() {
    let (blank, full) = ("............", ".RRRRRRRRRR.");
    assert_eq!(across(LineDesc::default()), [blank, blank, full, blank, blank]);
    assert_eq!(across(LineDesc { width: 3.0, ..Default::default() }), [blank, full, full, full, blank]);
}

#[test]
fn antialiasing_shades_the_pixels_that_are_partly_covered() {
    let rows = across(LineDesc { width: 2.0, antialias: true, ..Default::default() });
    assert_eq!(rows[1..4], [".++++++++++.", ".RRRRRRRRRR.", ".++++++++++."]);
}

#[test]
fn the_pattern_runs_on_from_segment_to_segment() {
    assert_eq!(across(LineDesc { pattern: 0b11_0101_1011, ..Default::default() })[2], ".RR.RR.R.RR.");
    assert_eq!(across(LineDesc { pattern: 0b10101, pattern_scale: 2.0, ..Default::default() })[2], ".RR..RR..RR.");
}

#[test]
fn a_line_that_passes_the_eye_is_cut_at_the_near_plane() {
    let mut device = canvas(16, 16);
    let (points, projection) =
        ([vec3(1.0, 0.0, 4.0), vec3(1.0, 0.0, -4.0)], perspective(90f32.to_radians(), 1.0, 0.5, 9.0));
    let mut line = Line::new(&device, &LineDesc::default()).unwrap();
    line.draw_transform(&mut device, &points, projection, Color::WHITE).unwrap();
    assert_eq!(inked(&mut device), Rect::new(10, 8, 16, 9));
}

#[test]
fn lines_keep_the_callers_state_and_survive_a_loss() {
    let mut device = canvas(16, 16);
    let mut line = Line::new(&device, &LineDesc { width: 2.5, pattern: 0xF0F7, ..Default::default() }).unwrap();
    assert_stands_alone(&mut device, |device| {
        line.draw(device, &[vec2(1.0, 1.0), vec2(14.0, 9.0)], Color::GREEN).unwrap()
    });
}
