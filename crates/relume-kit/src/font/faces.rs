//! Finding the face that a font asks for, and others for the characters that it lacks.

use std::sync::{Arc, LazyLock};

use cosmic_text::fontdb::{Database, Family, ID, Query, Source, Style, Weight};
use cosmic_text::{Attrs, AttrsOwned, FontSystem};

use super::{FontDesc, FontFace};
use crate::{Error, Result};

const SANS: &str = "DejaVu Sans";
const MONOSPACE: &str = "DejaVu Sans Mono";

const EMBEDDED: [fn() -> &'static [u8]; 6] = [
    dejavu::sans::regular,
    dejavu::sans::bold,
    dejavu::sans::oblique,
    dejavu::sans::bold_oblique,
    dejavu::sans_mono::regular,
    dejavu::sans_mono::bold,
];

/// Listing them takes up to a second, so it happens once, and only for a font that needs one.
static INSTALLED: LazyLock<Database> = LazyLock::new(|| {
    let mut database = Database::new();
    database.load_system_fonts();
    database
});

/// A font's own face at its size, and the faces that stand in for it.
pub(super) struct Faces {
    pub(super) system: FontSystem,
    pub(super) attrs: AttrsOwned,
    pub(super) family: String,
    /// The size of the em square, in pixels.
    pub(super) em: f32,
    pub(super) ascent: u32,
    pub(super) line_height: u32,
    /// The pixels by which strokes are widened, when a bold face was asked for and there is none.
    pub(super) embolden: u32,
    may_add_installed: bool,
}

impl Faces {
    pub(super) fn new(desc: &FontDesc) -> Result<Self> {
        let mut database = Database::new();
        let family = load_family(&mut database, desc.face)?;
        for data in EMBEDDED {
            database.load_font_source(Source::Binary(Arc::new(data())));
        }
        let (wanted, style) = (Weight(desc.weight), if desc.italic { Style::Italic } else { Style::Normal });
        let query = Query { families: &[Family::Name(&family)], weight: wanted, style, ..Query::default() };
        let face = database.query(&query).and_then(|id| database.face(id)).ok_or(Error::BadFontData)?;
        let (id, face_weight) = (face.id, face.weight);

        let mut system = FontSystem::new_with_locale_and_db("en-US".into(), database);
        let font = system.get_font(id, wanted).ok_or(Error::BadFontData)?;
        let variable = font.as_swash().variations().find_by_tag(u32::from_be_bytes(*b"wght")).is_some();
        let weight = if variable { wanted } else { face_weight };
        let metrics = font.as_swash().metrics(&[]).scale(1.0);
        let cell = metrics.ascent + metrics.descent;
        if !(0.25..8.0).contains(&cell) {
            return Err(Error::BadFontData);
        }
        let em = if desc.height < 0 { -desc.height as f32 } else { desc.height as f32 / cell };
        let too_light = wanted >= Weight::SEMIBOLD && weight < Weight::SEMIBOLD;
        Ok(Self {
            attrs: AttrsOwned::new(&Attrs::new().family(Family::Name(&family)).weight(weight).style(style)),
            system,
            family,
            em,
            ascent: (em * metrics.ascent).round() as u32,
            line_height: (em * cell).round() as u32,
            embolden: if too_light { (em / 32.0).ceil() as u32 } else { 0 },
            may_add_installed: desc.system_fallback,
        })
    }

    /// Lets installed fonts stand in for missing characters. Returns whether that is a change.
    pub(super) fn add_installed(&mut self) -> bool {
        let added = std::mem::take(&mut self.may_add_installed);
        if added {
            let database = self.system.db_mut();
            // An installed copy of a family that is loaded already could displace it.
            let loaded = [self.family.as_str(), SANS, MONOSPACE];
            for face in
                INSTALLED.faces().filter(|face| !face.families.iter().any(|(name, _)| loaded.contains(&&**name)))
            {
                database.push_face_info(face.clone());
            }
        }
        added
    }
}

/// Adds the faces that are not embedded, and returns their family's name.
fn load_family(database: &mut Database, face: FontFace) -> Result<String> {
    let first_family =
        |database: &Database, ids: &[ID]| Some(database.face(*ids.first()?)?.families.first()?.0.clone());
    match face {
        FontFace::Sans => Ok(SANS.into()),
        FontFace::Monospace => Ok(MONOSPACE.into()),
        FontFace::Data(bytes) => {
            let ids = database.load_font_source(Source::Binary(Arc::new(bytes.to_vec())));
            first_family(database, &ids).ok_or(Error::BadFontData)
        }
        FontFace::System(wanted) => {
            let named = INSTALLED
                .faces()
                .filter(|face| face.families.iter().any(|(name, _)| name.eq_ignore_ascii_case(wanted)));
            let ids: Vec<ID> = named.map(|face| database.push_face_info(face.clone())).collect();
            Ok(first_family(database, &ids).unwrap_or_else(|| {
                log::warn!("no font named `{wanted}` is installed; using {SANS}");
                SANS.into()
            }))
        }
    }
}
