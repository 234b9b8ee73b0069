//! What a device is made from, and reset with.

use std::fmt;
use std::sync::Arc;

use raw_window_handle::{DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WindowHandle};
use relume_types::Format;

use crate::{AdapterKind, Backend, Tier};

/// The version of Direct3D whose pixel centres, default states and strip cuts a device has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Conventions {
    /// Pixel centres lie on whole coordinates, and no index is special.
    #[default]
    Direct3D9,
    /// Pixel centres lie on halves, and the largest index cuts a strip. A new render target keeps the viewport, and a
    /// clear ignores it.
    Direct3D10,
}

/// A device's adapter and back buffer.
///
/// ```
/// use relume::{DeviceDesc, Format};
///
/// let desc = DeviceDesc { depth_format: Some(Format::D16), samples: 4, ..DeviceDesc::headless(640, 480) };
/// assert!(desc.window.is_none());
/// ```
#[doc(alias = "D3DPRESENT_PARAMETERS")]
#[derive(Clone, Debug)]
pub struct DeviceDesc {
    /// The back buffer's width and height, which in a window should be the window's.
    pub size: [u32; 2],
    /// The back buffer's format.
    pub format: Format,
    /// The format of the device's own depth-stencil buffer, if it has one.
    pub depth_format: Option<Format>,
    /// The samples in each pixel of both.
    pub samples: u32,
    /// Whether `present` waits for the display.
    pub vsync: bool,
    /// Whether the window fills the screen. See [`Window::on_full_screen`].
    pub full_screen: bool,
    /// Where `present` shows the back buffer.
    pub window: Option<Window>,
    /// The backend. Without one, those in `WGPU_BACKEND` are tried, or else all.
    pub backend: Option<Backend>,
    /// Part of the adapter's name, in any letter case. Without it, `WGPU_ADAPTER_NAME` applies.
    pub adapter: Option<String>,
    /// The kind of adapter. Without one, a software adapter is taken only if there is no other.
    pub adapter_kind: Option<AdapterKind>,
    /// A tier to use in place of the adapter's best.
    pub tier: Option<Tier>,
    /// Whether neighbouring draws merge. The picture is the same either way.
    pub merging: bool,
    /// Whose pixel centres and default states apply.
    pub conventions: Conventions,
}

impl Default for DeviceDesc {
    fn default() -> Self {
        Self {
            size: [800, 600],
            format: Format::A8R8G8B8,
            depth_format: Some(Format::D24S8),
            samples: 1,
            vsync: true,
            full_screen: false,
            window: None,
            backend: None,
            adapter: None,
            adapter_kind: None,
            tier: None,
            merging: true,
            conventions: Conventions::Direct3D9,
        }
    }
}

impl DeviceDesc {
    /// A device without a window, whose pictures are read back.
    pub fn headless(width: u32, height: u32) -> Self {
        Self { size: [width, height], ..Self::default() }
    }

    /// A device that presents to a window.
    pub fn windowed(window: Window, width: u32, height: u32) -> Self {
        Self { window: Some(window), ..Self::headless(width, height) }
    }

    pub(crate) fn on_any_adapter(&self) -> Self {
        Self { backend: None, adapter: None, adapter_kind: None, tier: None, ..self.clone() }
    }

    /// Whether one wgpu device serves both.
    pub(crate) fn shares_gpu_with(&self, other: &Self) -> bool {
        let choice = |desc: &Self| (desc.backend, desc.adapter_kind, desc.tier);
        choice(self) == choice(other) && self.adapter == other.adapter && self.window == other.window
    }
}

trait Handles: HasWindowHandle + HasDisplayHandle + Send + Sync {}

impl<T: HasWindowHandle + HasDisplayHandle + Send + Sync> Handles for T {}

/// A window of any library that speaks `raw-window-handle`.
#[derive(Clone)]
pub struct Window {
    handles: Arc<dyn Handles>,
    pub(crate) set_full_screen: Option<Arc<dyn Fn(bool) + Send + Sync>>,
}

impl Window {
    /// Keeps a window alive for as long as a device draws to it.
    pub fn new(window: Arc<impl HasWindowHandle + HasDisplayHandle + Send + Sync + 'static>) -> Self {
        Self { handles: window, set_full_screen: None }
    }

    /// Tells the device how to enter and leave full screen, which a raw handle cannot do.
    #[must_use]
    pub fn on_full_screen(self, set_full_screen: impl Fn(bool) + Send + Sync + 'static) -> Self {
        Self { set_full_screen: Some(Arc::new(set_full_screen)), ..self }
    }
}

impl PartialEq for Window {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.handles, &other.handles)
    }
}

impl fmt::Debug for Window {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Window").finish_non_exhaustive()
    }
}

impl HasWindowHandle for Window {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        self.handles.window_handle()
    }
}

impl HasDisplayHandle for Window {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        self.handles.display_handle()
    }
}
