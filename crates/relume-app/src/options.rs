//! The command-line options that every application has.

use std::path::PathBuf;

use relume::{Backend, Conventions, DeviceDesc, Tier};

/// The frame of a window's first switch, when no loss and no frame count place it.
const WINDOW_SWITCH_FRAME: u64 = 60;

/// How to run an application. Flatten it into a clap parser, or fill it in:
///
/// ```
/// let options = relume_app::Options { headless: true, time: Some(1.5), ..Default::default() };
/// assert_eq!(options.size, [800, 600]);
/// ```
#[derive(Clone, Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Options {
    /// The graphics API: vulkan, dx12, metal or gl (default: WGPU_BACKEND, or the best)
    #[arg(long, help_heading = "Device")]
    pub backend: Option<Backend>,
    /// A part of the adapter's name (default: WGPU_ADAPTER_NAME, or the best)
    #[arg(long, value_name = "TEXT", help_heading = "Device")]
    pub adapter: Option<String>,
    /// How draws are merged: bindless, storage or uniform (default: the adapter's best)
    #[arg(long, help_heading = "Device")]
    pub tier: Option<Tier>,
    /// The samples in each pixel, for antialiasing
    #[arg(long, value_name = "N", default_value_t = 1, help_heading = "Device")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=16))]
    pub samples: u32,
    /// Present without waiting for the display
    #[arg(long, help_heading = "Device")]
    pub no_vsync: bool,

    /// The size of the picture in pixels, or of the window in logical pixels
    #[arg(long, value_name = "WxH", default_value = "800x600", value_parser = parse_size, help_heading = "Picture")]
    pub size: [u32; 2],
    /// Leave the statistics out of the picture
    #[arg(long, help_heading = "Picture")]
    pub no_stats: bool,
    /// Draw to a PNG file without a window, 1/60 s a frame
    #[arg(long, help_heading = "Picture")]
    pub headless: bool,
    /// The time that the last headless frame shows, or at which a window starts
    #[arg(long, value_name = "SECONDS", value_parser = parse_time, help_heading = "Picture")]
    pub time: Option<f64>,
    /// Stop after so many frames (default: 1 when headless)
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..), help_heading = "Picture")]
    pub frames: Option<u64>,
    /// Where to save the last frame (default: NAME.png when headless)
    #[arg(long, value_name = "FILE.png", help_heading = "Picture")]
    pub out: Option<PathBuf>,

    /// Destroy the GPU device before this frame, and recover; the first frame is 1; takes a list
    #[arg(long, value_name = "FRAME", value_delimiter = ',', help_heading = "Lost devices")]
    pub lose_device_at: Vec<u64>,
    /// Move to this backend at the loss, or else halfway; takes a list
    #[arg(long, value_name = "BACKEND", value_delimiter = ',', help_heading = "Lost devices")]
    pub switch_to: Vec<Backend>,

    /// Whose pixel centres and default states the device has. The program chooses, not its user.
    #[arg(skip = Conventions::Direct3D9)]
    pub conventions: Conventions,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            backend: None,
            adapter: None,
            tier: None,
            samples: 1,
            no_vsync: false,
            size: [800, 600],
            no_stats: false,
            headless: false,
            time: None,
            frames: None,
            out: None,
            lose_device_at: Vec::new(),
            switch_to: Vec::new(),
            conventions: Conventions::Direct3D9,
        }
    }
}

impl Options {
    /// The headless device that these options ask for.
    pub fn device_desc(&self) -> DeviceDesc {
        DeviceDesc {
            backend: self.backend,
            adapter: self.adapter.clone(),
            tier: self.tier,
            samples: self.samples,
            vsync: !self.no_vsync,
            conventions: self.conventions,
            ..DeviceDesc::headless(self.size[0], self.size[1])
        }
    }

    /// The losses and switches of a run of `frames` frames, in the order in which they happen.
    pub(crate) fn upsets(&self, frames: Option<u64>) -> Vec<(u64, Upset)> {
        let mut upsets: Vec<_> = self.lose_device_at.iter().map(|&frame| (frame, Upset::Loss)).collect();
        let with_a_loss = self.lose_device_at.iter().copied();
        let start = with_a_loss.clone().max().unwrap_or(0);
        let others = self.switch_to.len().saturating_sub(self.lose_device_at.len()) as u64;
        let gap = frames.map_or(WINDOW_SWITCH_FRAME, |frames| frames.saturating_sub(start) / (others + 1));
        let spread = (1..=others).map(|index| start.saturating_add(index * gap));
        upsets.extend(with_a_loss.chain(spread).zip(self.switch_to.iter().copied().map(Upset::Switch)));
        upsets.sort_by_key(|&(frame, _)| frame);
        upsets
    }
}

/// Something that the command line makes happen to the device.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Upset {
    Loss,
    Switch(Backend),
}

fn parse_size(text: &str) -> Result<[u32; 2], &'static str> {
    let side = |text: &str| text.parse().ok().filter(|&side| side > 0);
    text.split_once(['x', 'X'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]))
        .ok_or("give a width and a height above zero, such as 1920x1080")
}

fn parse_time(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|time| (0.0..=1e6).contains(time)).ok_or("give the seconds, from 0 to 1000000")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_need_two_sides_above_zero() {
        assert_eq!(parse_size("1920x1080"), Ok([1920, 1080]));
        for bad in ["", "800", "0x600", "800x", "-1x5", "8x6x4"] {
            assert!(parse_size(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn switches_follow_the_losses_and_then_spread_evenly() {
        let (gl, vulkan) = (Upset::Switch(Backend::Gl), Upset::Switch(Backend::Vulkan));
        let mut options = Options { switch_to: vec![Backend::Gl, Backend::Vulkan], ..Options::default() };
        assert_eq!(options.upsets(Some(9)), [(3, gl), (6, vulkan)]);
        options.lose_device_at = vec![5];
        assert_eq!(options.upsets(Some(9)), [(5, Upset::Loss), (5, gl), (7, vulkan)]);
    }
}
