//! A run in a window, on winit.

use std::sync::Arc;
use std::time::Instant;

use glam::vec2;
use relume::{Device, DeviceDesc};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{KeyEvent, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::PhysicalKey;
use winit::window::{Fullscreen, Window, WindowId};

use crate::statistics::FrameRate;
use crate::{Application, Key, Options, Picture, Result, Runner};

const KEYS: &str = "F1: statistics    F2: lose the device    F3: next backend    F11: full screen    Esc: quit";
/// The most seconds that one frame moves the clock, so that a stall does not throw the scene forward.
const LONGEST_STEP: f64 = 0.25;
/// How far a touchpad scrolls for one notch of a wheel.
const PIXELS_PER_NOTCH: f32 = 40.0;

/// Runs until the window closes. Returns the last frame if the options name a file for it.
pub(crate) fn run<A: Application>(
    event_loop: EventLoop<()>,
    title: &str,
    options: &Options,
    create: impl FnOnce(&mut Device) -> Result<A>,
) -> Result<Option<Picture>> {
    let mut handler = Handler { title, options, create: Some(create), session: None, outcome: Ok(None) };
    event_loop.run_app(&mut handler)?;
    handler.outcome
}

/// winit makes windows only inside its loop, so the session starts there.
struct Handler<'a, A, F> {
    title: &'a str,
    options: &'a Options,
    create: Option<F>,
    session: Option<Session<'a, A>>,
    outcome: Result<Option<Picture>>,
}

impl<A: Application, F: FnOnce(&mut Device) -> Result<A>> ApplicationHandler for Handler<'_, A, F> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some(create) = self.create.take() else { return };
        match Session::open(event_loop, self.title, self.options, create) {
            Ok(session) => self.session = Some(session),
            Err(error) => {
                self.outcome = Err(error);
                event_loop.exit();
            }
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(session) = &mut self.session else { return };
        let handled = session.handle(event);
        if handled.is_err() || session.done {
            self.outcome = handled.and_then(|()| session.finish());
            // The surface must go while the connection to the display is open.
            self.session = None;
            event_loop.exit();
        }
    }
}

struct Session<'a, A> {
    runner: Runner<A>,
    window: Arc<Window>,
    title: &'a str,
    options: &'a Options,
    time: f64,
    last_frame: Option<Instant>,
    rate: FrameRate,
    shows_statistics: bool,
    occluded: bool,
    done: bool,
}

impl<'a, A: Application> Session<'a, A> {
    fn open(
        event_loop: &ActiveEventLoop,
        title: &'a str,
        options: &'a Options,
        create: impl FnOnce(&mut Device) -> Result<A>,
    ) -> Result<Self> {
        // X11 counts a window's size in 16 bits, and winit panics past that.
        let [width, height] = options.size.map(|side| side.min(i16::MAX as u32 / 2));
        let attributes =
            Window::default_attributes().with_title(title).with_inner_size(LogicalSize::new(width, height));
        let window = Arc::new(event_loop.create_window(attributes)?);
        let desc = DeviceDesc {
            size: <[u32; 2]>::from(window.inner_size()).map(|side| side.max(1)),
            window: Some(relume::Window::new(window.clone()).on_full_screen({
                let window = window.clone();
                move |on: bool| window.set_fullscreen(on.then_some(Fullscreen::Borderless(None)))
            })),
            ..options.device_desc()
        };
        let mut runner = Runner::new(desc, create)?;
        runner.plan(options.upsets(options.frames));
        window.request_redraw();
        Ok(Self {
            runner,
            window,
            title,
            options,
            time: options.time.unwrap_or(0.0),
            last_frame: None,
            rate: FrameRate::new(),
            shows_statistics: !options.no_stats,
            occluded: false,
            done: false,
        })
    }

    fn handle(&mut self, event: WindowEvent) -> Result {
        let input = self.runner.input();
        match event {
            WindowEvent::RedrawRequested => return self.redraw(),
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.done = true,
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => self.key(&event),
            WindowEvent::MouseInput { button, state, .. } => input.set_button(button, state.is_pressed()),
            WindowEvent::CursorMoved { position, .. } => {
                input.move_mouse(vec2(position.x as f32, position.y as f32), self.window.scale_factor() as f32);
            }
            WindowEvent::MouseWheel { delta, .. } => input.turn_wheel(match delta {
                MouseScrollDelta::LineDelta(_, lines) => lines,
                MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / PIXELS_PER_NOTCH,
            }),
            WindowEvent::Focused(false) => input.release_all(),
            WindowEvent::Occluded(occluded) => self.occluded = occluded,
            _ => {}
        }
        // Whatever wakes a hidden window is an event, so this also starts the frames again.
        self.window.request_redraw();
        Ok(())
    }

    fn key(&mut self, event: &KeyEvent) {
        let PhysicalKey::Code(key) = event.physical_key else { return };
        self.runner.input().set_key(key, event.state.is_pressed());
        if !event.state.is_pressed() || event.repeat {
            return;
        }
        let alt = [Key::AltLeft, Key::AltRight].into_iter().any(|alt| self.runner.input().is_down(alt));
        match key {
            Key::Escape => self.done = true,
            Key::F1 => self.shows_statistics ^= true,
            Key::F2 => self.runner.lose_device(),
            Key::F3 => self.runner.switch_to_next(),
            Key::F11 => self.toggle_full_screen(),
            Key::Enter if alt => self.toggle_full_screen(),
            _ => {}
        }
    }

    fn toggle_full_screen(&mut self) {
        let full_screen = self.window.fullscreen().is_none();
        if let Err(error) = self.runner.reset_with(|desc| desc.full_screen = full_screen) {
            log::warn!("cannot change between a window and the full screen: {error}");
        }
    }

    fn redraw(&mut self) -> Result {
        let size: [u32; 2] = self.window.inner_size().into();
        if size.contains(&0) || self.occluded || self.window.is_minimized() == Some(true) {
            // The clock stops, and the loop sleeps until the next event.
            self.last_frame = None;
            return Ok(());
        }
        // A drag of the window's edge sends many sizes; only the one that a frame meets costs a reset.
        if size != self.runner.device().desc().size {
            let full_screen = self.window.fullscreen().is_some();
            self.runner.reset_with(|desc| (desc.size, desc.full_screen) = (size, full_screen))?;
        }

        let now = Instant::now();
        let delta = self.last_frame.replace(now).map_or(0.0, |last| (now - last).as_secs_f64().min(LONGEST_STEP));
        self.time += delta;
        self.runner.update(self.time as f32, delta as f32)?;
        let caption = self.caption();
        self.runner.show(caption.as_deref().zip(Some(self.window.scale_factor() as f32)))?;

        if self.rate.tick() {
            let counts = self.runner.counts().join(" | ");
            self.window.set_title(&format!("{} | {} | {counts}", self.title, self.rate.text()));
        }
        self.done |= self.options.frames.is_some_and(|frames| self.runner.frames() >= frames);
        self.window.request_redraw();
        Ok(())
    }

    fn caption(&mut self) -> Option<String> {
        self.shows_statistics.then(|| {
            let counts = self.runner.counts().join("\n");
            format!("{}\n{counts}\n{KEYS}\n{}", self.rate.text(), self.runner.application().help())
        })
    }

    fn finish(&mut self) -> Result<Option<Picture>> {
        self.runner.warn_of_unmet_plans();
        self.options.out.is_some().then(|| self.runner.picture()).transpose()
    }
}
