//! Whatever draws through relume, as a [`Renderer`].

use std::fmt;
use std::time::{Duration, Instant};

use relume::{Device, DeviceDesc, Pixels, QueryData, QueryType};

use crate::{Renderer, Result};

/// A device, and the frames that are drawn on it.
pub trait Scene {
    /// The device.
    fn device(&mut self) -> &mut Device;

    /// Draws the next frame.
    fn draw(&mut self) -> Result<()>;

    /// Presents the frame. A scene whose `draw` has done so does nothing here.
    fn present(&mut self) -> Result<()> {
        Ok(self.device().present()?)
    }
}

type Open = dyn Fn(DeviceDesc, u32) -> Result<Box<dyn Scene>>;

/// A scene that is measured through relume alone.
pub struct Demo {
    /// The name on the command line and in reports. It must differ from every workload's.
    pub name: String,
    /// The numbers of objects in a plain run, smallest first. A software adapter only gets the first.
    pub counts: Vec<u32>,
    /// Whether a run leaves it out unless it is named.
    pub is_optional: bool,
    /// Makes the scene with that many objects.
    pub open: Box<Open>,
}

impl fmt::Debug for Demo {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Demo").field("name", &self.name).field("counts", &self.counts).finish_non_exhaustive()
    }
}

pub(crate) struct Relume<'a>(pub Box<dyn Scene + 'a>);

impl Renderer for Relume<'_> {
    fn name(&self) -> &'static str {
        crate::report::RELUME
    }

    fn frame(&mut self) -> Result<Duration> {
        let start = Instant::now();
        self.0.draw()?;
        self.0.present()?;
        Ok(start.elapsed().saturating_sub(self.0.device().stats().gpu_wait))
    }

    fn finish(&mut self) -> Result<()> {
        let device = self.0.device();
        device.wait_idle()?;
        // An empty frame takes the wait, which would otherwise come off the next one's time.
        Ok(device.present()?)
    }

    fn gpu_time(&mut self) -> Result<Option<Duration>> {
        let device = self.0.device();
        if !device.caps().timestamps {
            return Ok(None);
        }
        let (start, end) = (device.create_query(QueryType::Timestamp)?, device.create_query(QueryType::Timestamp)?);
        device.end_query(&start)?;
        self.0.draw()?;
        self.0.device().end_query(&end)?;
        self.0.present()?;
        self.finish()?;
        let device = self.0.device();
        Ok(match (device.query_data(&start, true)?, device.query_data(&end, true)?) {
            (Some(QueryData::Nanoseconds(start)), Some(QueryData::Nanoseconds(end))) => {
                end.checked_sub(start).map(Duration::from_nanos)
            }
            _ => None,
        })
    }

    fn picture(&mut self) -> Result<Pixels> {
        self.frame()?;
        Ok(self.0.device().read_back_buffer()?)
    }

    fn draws(&mut self) -> (u64, u64) {
        let stats = self.0.device().stats();
        (stats.draws, stats.draws_sent)
    }
}
