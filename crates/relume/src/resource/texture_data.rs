//! What a device keeps of a texture.

use std::ops::Range;

use relume_types::Rect;
use rustc_hash::FxHashMap;

use super::{Resource, TextureInfo, TextureKind};
use crate::gpu::GpuTexture;
use crate::variant::Channels;

/// What a draw that joins a batch reads comes first, to share a cache line with the id.
#[repr(C)]
pub(crate) struct TextureData {
    /// The last page that held it, and its index there: read plainly, then as sRGB.
    pub(crate) in_page: [(u64, u8); 2],
    /// Its texels. A target has them only until its first upload, if it was made with any.
    pub(crate) bytes: Vec<u8>,
    pub(crate) info: TextureInfo,
    /// The part of each level and layer that is newer here than in `gpu`.
    pub(crate) stale: FxHashMap<(u32, u32), Rect>,
    pub(crate) gpu: Option<GpuTexture>,
    /// Whether the generated levels are older than the top one.
    pub(crate) mips_stale: bool,
    /// The last chunk that read or wrote it.
    pub(crate) last_chunk: u64,
}

impl Resource for TextureData {
    type Info = TextureInfo;

    fn adopt(&info: &TextureInfo, bytes: Vec<u8>) -> Self {
        let (stale, in_page) = Default::default();
        Self { info, bytes, stale, gpu: None, mips_stale: info.generates_mips, last_chunk: 0, in_page }
    }

    fn bytes(info: &TextureInfo) -> usize {
        info.byte_size()
    }
}

impl TextureData {
    /// Takes note that a rectangle of `bytes` has changed.
    pub(crate) fn written(&mut self, level: u32, layer: u32, rect: Rect) {
        if self.gpu.is_some() {
            let old = self.stale.entry((level, layer)).or_insert(rect);
            *old = Rect::new(
                old.left.min(rect.left),
                old.top.min(rect.top),
                old.right.max(rect.right),
                old.bottom.max(rect.bottom),
            );
        }
        self.changed();
    }

    /// Takes note that its contents have changed, by whatever means.
    pub(crate) fn changed(&mut self) {
        self.mips_stale = self.info.generates_mips;
        self.in_page = Default::default();
        if let Some(gpu) = &mut self.gpu {
            gpu.srgb_twin_stale = true;
        }
    }

    /// Its copy on the GPU, after an upload.
    pub(crate) fn on_gpu(&mut self) -> &mut GpuTexture {
        self.gpu.as_mut().expect("the texture has been uploaded")
    }

    /// Its channels, if it is a plain 2D texture that the GPU has up to date and can filter. Two of those with the same
    /// channels need the same pipeline.
    #[inline]
    pub(crate) fn ordinary_channels(&self) -> Option<Channels> {
        let storage = &self.gpu.as_ref().filter(|gpu| gpu.can_be_sampled)?.storage;
        let is_plain = self.info.kind == TextureKind::D2 && !self.info.is_target() && storage.is_filterable();
        (is_plain && self.stale.is_empty() && !self.mips_stale).then_some(storage.channels)
    }

    /// Leaves the GPU, as at a loss.
    pub(crate) fn evict(&mut self) {
        (self.gpu, self.last_chunk) = (None, 0);
        self.stale.clear();
        self.changed();
    }

    /// Where each row of a rectangle lies in `bytes`. For a volume, `layer` is the slice.
    pub(crate) fn rows(
        &self,
        level: u32,
        layer: u32,
        rect: Rect,
    ) -> impl Iterator<Item = Range<usize>> + Clone + use<> {
        let (format, [width, height]) = (self.info.format, self.info.level_size(level));
        let image = match self.info.kind {
            TextureKind::Volume(_) => {
                self.info.bytes_of(level, 0).start + layer as usize * format.byte_size(width, height)
            }
            _ => self.info.bytes_of(level, layer).start,
        };
        let [pitch, skip, length] =
            [width, rect.left as u32, rect.width()].map(|texels| format.row_pitch(texels) as usize);
        (format.rows(rect.top as u32)..format.rows(rect.bottom as u32)).map(move |row| {
            let start = image + row as usize * pitch + skip;
            start..start + length
        })
    }

    /// A rectangle's texels, tightly packed.
    pub(crate) fn read(&self, level: u32, layer: u32, rect: Rect) -> std::borrow::Cow<'_, [u8]> {
        let mut rows = self.rows(level, layer, rect);
        if rect.width() == self.info.level_size(level)[0] {
            let first = rows.next().unwrap_or_default();
            return self.bytes[first.start..rows.last().unwrap_or(first).end].into();
        }
        rows.map(|row| &self.bytes[row]).collect::<Vec<_>>().concat().into()
    }
}
