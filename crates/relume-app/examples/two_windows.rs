//! One device that draws to two windows, in a winit loop of its own. Any key loses the device.

use std::sync::Arc;

use relume::{Clear, Color, CooperativeLevel, Device, DeviceDesc, Error, SwapChain, Window};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{self, WindowId};

struct Views {
    device: Device,
    /// The second window's. It must not live through a reset.
    chain: Option<SwapChain>,
    windows: [Arc<window::Window>; 2],
}

impl Views {
    fn new(event_loop: &ActiveEventLoop) -> relume_app::Result<Self> {
        let open =
            |title| event_loop.create_window(window::Window::default_attributes().with_title(title)).map(Arc::new);
        let windows = [open("red")?, open("green")?];
        Ok(Self { device: Device::new(&desc(&windows[0]))?, chain: None, windows })
    }

    fn draw(&mut self) -> relume::Result<()> {
        let device = &mut self.device;
        if device.test_cooperative_level() != CooperativeLevel::Operational {
            self.chain = None;
            device.reset(&desc(&self.windows[0]))?;
        }
        let chain = match &mut self.chain {
            Some(chain) => chain,
            none => none.insert(device.create_additional_swap_chain(&desc(&self.windows[1]))?),
        };
        device.set_render_target(0, &chain.back_buffer())?;
        device.clear(Clear::target(Color::GREEN))?;
        device.present_swap_chain(chain)?;
        device.set_render_target(0, &device.back_buffer())?;
        device.clear(Clear::target(Color::RED))?;
        device.present()
    }
}

fn desc(window: &Arc<window::Window>) -> DeviceDesc {
    let size = window.inner_size();
    DeviceDesc { depth_format: None, ..DeviceDesc::windowed(Window::new(window.clone()), size.width, size.height) }
}

struct Program(Option<Views>);

impl ApplicationHandler for Program {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.0.get_or_insert_with(|| Views::new(event_loop).expect("two windows and an adapter"));
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(views) = &mut self.0 else { return };
        match event {
            WindowEvent::CloseRequested => event_loop.exit(),
            WindowEvent::Resized(_) => views.device.request_reset(),
            WindowEvent::KeyboardInput { .. } => views.device.destroy_gpu_device(),
            WindowEvent::RedrawRequested => match views.draw() {
                Ok(()) | Err(Error::DeviceLost) => views.windows[0].request_redraw(),
                Err(error) => panic!("{error}"),
            },
            _ => {}
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // Surfaces must go before their display does.
        self.0 = None;
    }
}

fn main() -> Result<(), winit::error::EventLoopError> {
    EventLoop::new()?.run_app(&mut Program(None))
}
