use std::assert_matches;

use relume::*;
use relume_kit::{Error, Font, FontDesc, FontFace, Sprite, SpriteFlags, TextFormat};

use crate::canvas::*;

const PAGE: Rect = Rect::new(10, 10, 150, 90);
const PLAIN: TextFormat = TextFormat::empty();

fn sans(device: &Device, height: i32) -> Font {
    Font::new(device, &FontDesc { height, system_fallback: false, ..Default::default() }).unwrap()
}

/// Draws on a blank page, and returns what was measured and what was inked.
fn write(device: &mut Device, font: &mut Font, text: &str, rect: Rect, format: TextFormat) -> (Rect, Rect) {
    device.clear(Clear::all(Color::BLACK)).unwrap();
    let measured = font.draw_text(device, text, rect, format, Color::WHITE).unwrap();
    assert_eq!(measured, font.measure(text, rect, format));
    (measured, inked(device))
}

#[test]
fn each_alignment_puts_the_ink_inside_the_measured_rectangle() {
    let mut device = canvas(160, 100);
    let mut font = sans(&device, 20);
    let width = font.measure("Hello\nHi", PAGE, PLAIN).width() as i32;
    let across = [(PLAIN, 10), (TextFormat::CENTER, 10 + (140 - width) / 2), (TextFormat::RIGHT, 150 - width)];
    for (horizontal, left) in across {
        for (vertical, top) in [(PLAIN, 10), (TextFormat::VCENTER, 30), (TextFormat::BOTTOM, 50)] {
            let (measured, ink) = write(&mut device, &mut font, "Hello\r\nHi", PAGE, horizontal | vertical);
            assert_eq!(measured, Rect::new(left, top, left + width, top + 40));
            assert_eq!(ink.intersection(measured), ink);
            assert_eq!(ink.bottom, top + 20 + font.ascent() as i32, "the second line stands on its baseline");
        }
    }
}

#[test]
fn flags_decide_where_lines_break() {
    let mut font = sans(&canvas(1, 1), 20);
    let mut size = |text: &str, format| font.measure(text, PAGE, format).size();
    let long = "the quick brown fox jumps over the dog";
    assert_matches!(size(long, PLAIN), [(300..), 20]);
    assert_matches!(size(long, TextFormat::WORD_BREAK), [100..=140, 60]);
    assert_matches!(size(long, TextFormat::END_ELLIPSIS), [120..=140, 20]);
    assert_matches!(size(&"m".repeat(12), TextFormat::WORD_BREAK), [..=140, 40]);
    assert_eq!(size("a\nb", TextFormat::SINGLE_LINE), size("a b", PLAIN));
    assert_eq!(size("a\n\nb\n", PLAIN)[1], 60);
    assert_eq!(size("i\tb", TextFormat::EXPAND_TABS), size("iii\tb", TextFormat::EXPAND_TABS));
    assert_eq!(size("", PLAIN), [0, 0]);
}

#[test]
fn text_is_clipped_to_its_rectangle_unless_told_otherwise() {
    let mut device = canvas(160, 100);
    let (mut font, slot) = (sans(&device, 60), Rect::new(40, 30, 90, 40));
    let centered = TextFormat::CENTER | TextFormat::VCENTER;
    assert_eq!(write(&mut device, &mut font, "███", slot, centered).1, slot);
    assert!(write(&mut device, &mut font, "███", slot, centered | TextFormat::NO_CLIP).1.width() > 100);
}

#[test]
fn weight_slant_and_face_each_change_the_picture() {
    let mut device = canvas(160, 100);
    let (base, serif) = (FontDesc::default(), FontFace::Data(dejavu::serif::regular()));
    let descs = [
        base,
        FontDesc { height: -16, ..base },
        FontDesc { weight: FontDesc::BOLD, ..base },
        FontDesc { italic: true, ..base },
        FontDesc { face: FontFace::Monospace, ..base },
        FontDesc { face: serif, ..base },
        FontDesc { face: serif, weight: FontDesc::BOLD, ..base },
        FontDesc { face: serif, italic: true, ..base },
    ];
    let pictures = descs.map(|desc| {
        let mut font = Font::new(&device, &desc).unwrap();
        write(&mut device, &mut font, "Direct3D", PAGE, PLAIN);
        device.read_back_buffer().unwrap().rgba
    });
    assert_eq!(std::collections::HashSet::from(pictures).len(), descs.len());
}

#[test]
fn hebrew_runs_from_the_right_and_arabic_joins() {
    let mut device = canvas(160, 100);
    let mut font = sans(&device, 20);
    let mut picture = |text| (write(&mut device, &mut font, text, PAGE, PLAIN).1.left, sketch(&mut device));
    // U+202D forces left to right, and U+FEFB is the ligature of lam and alef.
    assert_eq!(picture("אבג"), picture("\u{202D}גבא"));
    assert_eq!(picture("لا"), picture("\u{FEFB}"));
    assert!((10..14).contains(&picture("אבג").0));
}

#[test]
fn a_missing_family_gets_a_stand_in_and_bad_descriptions_get_errors() {
    let device = canvas(1, 1);
    let with = |face| Font::new(&device, &FontDesc { face, ..Default::default() });
    assert_eq!(with(FontFace::System("No Such Family")).unwrap().family(), "DejaVu Sans");
    assert_matches!(with(FontFace::Data(b"not a font")), Err(Error::BadFontData));
    for height in [0, 5000, i32::MIN] {
        assert!(Font::new(&device, &FontDesc { height, ..Default::default() }).is_err());
    }
}

#[test]
fn ten_thousand_glyphs_are_one_draw() {
    let mut device = canvas(800, 800);
    let (mut font, mut sprite) = (sans(&device, 8), Sprite::new());
    sprite.begin(&mut device, SpriteFlags::ALPHA_BLEND).unwrap();
    for row in 0..100 {
        let text: String = (0..100).map(|column| char::from(b'0' + ((row + column) % 10) as u8)).collect();
        font.draw_text_with(&mut device, &mut sprite, &text, Rect::new(0, 8 * row, 800, 800), PLAIN, Color::WHITE)
            .unwrap();
    }
    sprite.end(&mut device).unwrap();
    device.present().unwrap();
    assert_eq!((device.stats().draws_sent, device.stats().triangles), (1, 20_000));
}

#[test]
fn glyphs_that_wait_in_a_batch_outlive_a_full_texture() {
    let mut device = canvas(160, 100);
    let (mut font, mut sprite) = (sans(&device, 12), Sprite::new());
    write(&mut device, &mut font, "first", PAGE, PLAIN);
    let expected = sketch(&mut device);

    device.clear(Clear::all(Color::BLACK)).unwrap();
    sprite.begin(&mut device, SpriteFlags::ALPHA_BLEND).unwrap();
    font.draw_text_with(&mut device, &mut sprite, "first", PAGE, PLAIN, Color::WHITE).unwrap();
    font.preload_text(&mut device, &('¡'..'ԯ').collect::<String>()).unwrap();
    sprite.end(&mut device).unwrap();
    assert_eq!(sketch(&mut device), expected);
    write(&mut device, &mut font, "first", PAGE, PLAIN);
    assert_eq!(sketch(&mut device), expected);
}

#[test]
fn any_text_in_any_rectangle_is_drawn_without_an_error() {
    let mut device = canvas(16, 16);
    let (mut font, mut random) = (sans(&device, 12), fastrand::Rng::with_seed(6));
    let alphabet: Vec<char> =
        "ab  \t\n\r\0\u{1c}\u{85}\u{2029}\u{202E}\u{2067}\u{301}\u{200D}אبّ中😀-".chars().collect();
    for _ in 0..500 {
        let text: String = (0..random.usize(..24)).map(|_| alphabet[random.usize(..alphabet.len())]).collect();
        let [left, top, right, bottom] =
            [(); 4].map(|()| random.choice([i32::MIN, -3, 0, 1, 9, 40, i32::MAX]).unwrap());
        let format = TextFormat::from_bits_truncate(random.u32(..));
        font.draw_text(&mut device, &text, Rect::new(left, top, right, bottom), format, Color::WHITE).unwrap();
    }
    device.present().unwrap();
}

#[test]
fn text_keeps_the_callers_state_and_survives_a_loss() {
    let mut device = canvas(160, 100);
    let mut font = sans(&device, 20);
    assert_stands_alone(&mut device, |device| {
        font.draw_text(device, "Lost and found", PAGE, PLAIN, Color::YELLOW).unwrap();
    });
}
