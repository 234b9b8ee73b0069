//! Event, occlusion and timestamp queries.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;

use crate::error::{invalid, unsupported};
use crate::gpu::Answer;
use crate::{Device, Error, Factory, Result};

/// What a query asks.
#[doc(alias = "D3DQUERYTYPE")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum QueryType {
    /// Whether the GPU has done all that came before its end.
    Event,
    /// Whether any pixel of the draws between its beginning and its end passed the depth and stencil tests.
    Occlusion,
    /// When the GPU reached its end. It needs `Caps::timestamps`.
    Timestamp,
}

/// A query's answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum QueryData {
    /// That of an event.
    Done,
    /// That of an occlusion query. Direct3D counts the pixels, but wgpu does not.
    AnyPassed(bool),
    /// That of a timestamp, from an arbitrary start.
    Nanoseconds(u64),
}

/// A question to the GPU, which can be asked again and again. It outlives a reset, but its answer does not.
#[doc(alias = "IDirect3DQuery9")]
#[derive(Debug)]
pub struct Query {
    query_type: QueryType,
    factory: Factory,
    issue: Mutex<Option<Issue>>,
}

#[derive(Debug)]
struct Issue {
    answer: Answer,
    is_open: bool,
    /// The device's count of resets.
    resets: u64,
}

impl Query {
    /// What it asks.
    pub fn query_type(&self) -> QueryType {
        self.query_type
    }
}

impl Factory {
    /// A query that has not been asked yet.
    ///
    /// # Errors
    /// [`Error::Unsupported`], for timestamps on an adapter without them.
    #[doc(alias = "CreateQuery")]
    pub fn create_query(&self, query_type: QueryType) -> Result<Query> {
        check_support(query_type, self.caps().timestamps)?;
        Ok(Query { query_type, factory: self.clone(), issue: None.into() })
    }
}

fn check_support(query_type: QueryType, has_timestamps: bool) -> Result<()> {
    match query_type {
        QueryType::Timestamp if !has_timestamps => Err(unsupported!("a timestamp query, on this adapter,")),
        _ => Ok(()),
    }
}

impl Device {
    /// Begins an occlusion query, and forgets its last answer. Several can be open at once.
    ///
    /// # Errors
    /// For a query of another type, which has only an end.
    #[doc(alias = "Issue")]
    pub fn begin_query(&mut self, query: &Query) -> Result<()> {
        if query.query_type != QueryType::Occlusion {
            return Err(invalid!("only an occlusion query has a beginning; call `end_query` alone"));
        }
        let issue = self.issue(query, true)?;
        self.recorder.count_for(&issue, true);
        Ok(())
    }

    /// Ends a query, whose answer then comes in its own time.
    ///
    /// # Errors
    /// [`Error::WrongDevice`].
    pub fn end_query(&mut self, query: &Query) -> Result<()> {
        if let Some(issue) =
            query.issue.lock().as_mut().filter(|issue| issue.is_open && query.factory == *self.factory())
        {
            issue.is_open = false;
            self.recorder.count_for(&issue.answer, false);
            return Ok(());
        }
        let answer = self.issue(query, false)?;
        self.on_gpu(|device| {
            match query.query_type {
                QueryType::Event => device.recorder.mark_event(answer),
                QueryType::Timestamp => device.recorder.mark_time(answer),
                QueryType::Occlusion => {}
            }
            Ok(())
        })
    }

    /// The answer, if it has come or `wait` is set. Asking sends the recorded work, so that it will come.
    ///
    /// # Errors
    /// [`Error::DeviceLost`] if the answer was lost with the device, or [`Error::InvalidCall`] before `end_query`.
    #[doc(alias = "GetData")]
    pub fn query_data(&mut self, query: &Query, wait: bool) -> Result<Option<QueryData>> {
        self.check_owner(query)?;
        let issue = query.issue.lock();
        let issue = issue.as_ref().filter(|issue| !issue.is_open).ok_or_else(|| invalid!("the query has not ended"))?;
        let has_come = || Arc::strong_count(&issue.answer) == 1;
        if !has_come() && self.recorder.holds(&issue.answer) {
            self.send();
        }
        while !has_come() && !self.is_lost() {
            if !wait {
                self.recorder.gpu.poll(wgpu::PollType::Poll);
                break;
            }
            self.recorder.await_idle();
        }
        if self.is_lost() || issue.resets != self.loss.resets {
            return Err(Error::DeviceLost);
        }
        Ok(has_come().then(|| {
            std::sync::atomic::fence(std::sync::atomic::Ordering::Acquire);
            match (query.query_type, issue.answer.load(Relaxed)) {
                (QueryType::Event, _) => QueryData::Done,
                (QueryType::Occlusion, passed) => QueryData::AnyPassed(passed != 0),
                (QueryType::Timestamp, time) => QueryData::Nanoseconds(time),
            }
        }))
    }

    /// Gives the query a new answer to wait for.
    fn issue(&mut self, query: &Query, is_open: bool) -> Result<Answer> {
        self.check_owner(query)?;
        check_support(query.query_type, self.recorder.gpu.caps.timestamps)?;
        let answer = Answer::default();
        let old = query.issue.lock().replace(Issue { answer: answer.clone(), is_open, resets: self.loss.resets });
        if let Some(old) = old.filter(|old| old.is_open) {
            self.recorder.count_for(&old.answer, false);
        }
        Ok(answer)
    }

    fn check_owner(&self, query: &Query) -> Result<()> {
        if query.factory == *self.factory() {
            Ok(())
        } else {
            Err(Error::WrongDevice { resource: "the query".to_owned() })
        }
    }
}
