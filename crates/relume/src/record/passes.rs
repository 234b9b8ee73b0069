//! Beginning and ending render passes.

use glam::Vec4;
use smallvec::SmallVec;

use super::{Break, Recorder};
use crate::gpu::{ColorTarget, DepthTarget, Pass, Spot, Step, Transfer};
use crate::resource::{Resources, SurfaceId, TextureInfo, TextureKind};
use crate::{Clear, Result};

pub(super) struct OpenPass {
    /// That of the targets.
    serial: u64,
    pass: Pass,
    /// The copies from stand-ins to the real targets.
    afterwards: SmallVec<Transfer, 1>,
}

impl Recorder {
    /// Has a pass open on the plan's targets.
    #[inline]
    pub(super) fn enter_pass(&mut self, resources: &mut Resources) -> Result<()> {
        match &self.tape.pass {
            Some(open) if open.serial == self.plan.targets.serial => Ok(()),
            _ => self.begin_pass(resources, &Clear::NOTHING),
        }
    }

    /// Begins a pass on the plan's targets, which clears all of them.
    pub(super) fn begin_pass(&mut self, resources: &mut Resources, clear: &Clear) -> Result<()> {
        let targets = self.plan.targets;
        let surfaces = targets.attachments.colors.iter().flatten().map(|&(surface, _)| surface);
        for surface in surfaces.chain(targets.attachments.depth) {
            self.upload_texture(resources, surface.texture)?;
        }
        self.end_pass(Break::Target);

        let used = targets.colors.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        let mut afterwards = SmallVec::new();
        let mut colors = SmallVec::new();
        for (index, color) in targets.attachments.colors[..used].iter().enumerate() {
            let attach =
                |(surface, srgb)| self.color_target(resources, (index, surface, srgb), clear.color, &mut afterwards);
            colors.push(color.map(attach).transpose()?);
        }
        let depth = targets.attachments.depth.map(|surface| {
            let view = resources.textures[surface.texture].on_gpu().attached(surface.level, surface.layer, false);
            let read_only = targets.attachments.depth_read_only;
            DepthTarget { view, clear_depth: clear.depth, clear_stencil: clear.stencil, read_only }
        });
        let commands = self.tape.chunk.commands.len()..0;
        self.tape.run_start = self.tape.chunk.draws.len();
        self.tape.pass = Some(OpenPass { serial: targets.serial, pass: Pass { colors, depth, commands }, afterwards });
        Ok(())
    }

    /// wgpu wants all attachments of one size, and on OpenGL cannot see a texture as sRGB. A stand-in serves then.
    fn color_target(
        &mut self,
        resources: &mut Resources,
        (index, surface, srgb): (usize, SurfaceId, bool),
        clear: Option<Vec4>,
        afterwards: &mut SmallVec<Transfer, 1>,
    ) -> Result<ColorTarget> {
        let (size, pass_size) = (self.plan.targets.size, self.plan.targets.pass_size);
        let texture = &mut resources.textures[surface.texture];
        texture.changed();
        let (info, texture) = (texture.info, texture.on_gpu());
        let clear = clear.map(|color| with_default_channels(&info, color));
        if size == pass_size && (!srgb || texture.has_srgb_view) {
            return Ok(ColorTarget { view: texture.attached(surface.level, surface.layer, srgb), clear });
        }
        let like = TextureInfo { size: pass_size, kind: TextureKind::D2, gpu_levels: 1, ..info };
        let (stand_in, view) = self.utility.stand_in(&self.gpu, index, &like, texture.format(srgb))?;
        let (real, stand_in) = (texture.spot(surface, [0, 0])?, Spot { texture: stand_in, level: 0, origin: [0; 3] });
        if clear.is_none() {
            self.transfer(Transfer::CopyTexture { from: real.clone(), to: stand_in.clone(), size });
        }
        afterwards.push(Transfer::CopyTexture { from: stand_in, to: real, size });
        Ok(ColorTarget { view, clear })
    }

    pub(super) fn end_pass(&mut self, cause: Break) {
        self.forget_batches();
        let Some(OpenPass { mut pass, afterwards, .. }) = self.tape.pass.take() else { return };
        self.tape.end_run(cause);
        self.tape.end_count();
        self.tape.bound = Default::default();
        self.tape.run_start = 0;
        self.pages.close();
        pass.commands.end = self.tape.chunk.commands.len();
        self.tape.chunk.steps.push(Step::Pass(pass));
        self.tape.chunk.steps.extend(afterwards.into_iter().map(Step::Transfer));
    }

    /// Adds work that comes after every draw so far, and before every later one.
    pub(super) fn transfer(&mut self, transfer: Transfer) {
        self.end_pass(Break::Transfer);
        self.tape.chunk.steps.push(Step::Transfer(transfer));
    }
}

/// A colour as a format holds it: the channels that it lacks have their defaults.
pub(super) fn with_default_channels(info: &TextureInfo, color: Vec4) -> Vec4 {
    Vec4::select(info.format.stored_components().into(), color, info.format.default_texel().into())
}
