//! The threads that compile pipelines and encode chunks, side by side, and submit the chunks in order.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread::JoinHandle;

use parking_lot::{Condvar, Mutex};

use super::encode::Encoder;
use super::{Bindings, Chunk, Gpu, MOST_RECORDS, Pipeline};

const MOST_THREADS: usize = 6;
/// How far the CPU may run ahead of the GPU, in a program that never waits for it.
const MOST_CHUNKS_ON_GPU: usize = 64;

#[expect(clippy::large_enum_variant, reason = "a box would be an allocation in every frame")]
enum Job {
    Compile(Arc<Pipeline>),
    Submit(u64, Chunk),
}

#[derive(Default)]
struct Progress {
    jobs: VecDeque<Job>,
    /// The chunks that have been submitted. The next one's ticket is this number.
    submitted: u64,
    /// The last of them, in order.
    submissions: VecDeque<Option<wgpu::SubmissionIndex>>,
    /// Empty chunks, whose memory is used again.
    spare: Vec<Chunk>,
    closed: bool,
}

struct Shared {
    gpu: Arc<Gpu>,
    progress: Mutex<Progress>,
    job_added: Condvar,
    chunk_submitted: Condvar,
}

pub(crate) struct Submitter {
    shared: Arc<Shared>,
    threads: Vec<JoinHandle<()>>,
    /// Encodes where there are no threads.
    own: Encoder,
    sent: u64,
}

impl Submitter {
    pub(crate) fn new(gpu: &Arc<Gpu>, bindings: &Bindings) -> Self {
        let numbers: Vec<u32> = (0..MOST_RECORDS).collect();
        let counting = gpu.buffer("record numbers", 4 * numbers.len() as u64, gpu.geometry_usages());
        gpu.queue.write_buffer(&counting, 0, bytemuck::cast_slice(&numbers));
        let encoder = || Encoder::new(gpu.clone(), bindings.constants_layout.clone(), counting.clone());
        let submissions = VecDeque::with_capacity(MOST_CHUNKS_ON_GPU + 1);
        let progress = Mutex::new(Progress { submissions, ..Progress::default() });
        let (job_added, chunk_submitted) = Default::default();
        let shared = Arc::new(Shared { gpu: gpu.clone(), progress, job_added, chunk_submitted });
        // OpenGL does all its work under one lock, and wgpu panics if that is held for long.
        let cores = if gpu.is_opengl() { 0 } else { std::thread::available_parallelism().map_or(1, usize::from) };
        let spawn = |_| {
            let (shared, encoder) = (shared.clone(), encoder());
            std::thread::Builder::new().name("relume encoder".into()).spawn(move || shared.work(encoder)).ok()
        };
        let threads = (0..cores.saturating_sub(1).min(MOST_THREADS)).filter_map(spawn).collect();
        Self { own: encoder(), shared, threads, sent: 0 }
    }

    /// Starts on a pipeline before any chunk needs it.
    pub(crate) fn compile(&mut self, pipeline: &Arc<Pipeline>) {
        self.run(Job::Compile(pipeline.clone()));
    }

    /// Takes a chunk's work, and leaves an empty chunk.
    pub(crate) fn send(&mut self, chunk: &mut Chunk) {
        self.run(Job::Submit(self.sent, std::mem::take(chunk)));
        self.sent += 1;
        self.shared.await_submissions(self.sent.saturating_sub(2 * self.threads.len() as u64 + 1));
        *chunk = self.shared.progress.lock().spare.pop().unwrap_or_default();
    }

    fn run(&mut self, job: Job) {
        if self.threads.is_empty() {
            return self.shared.run(&mut self.own, job);
        }
        self.shared.progress.lock().jobs.push_back(job);
        self.shared.job_added.notify_one();
    }

    /// How many chunks have been sent.
    pub(crate) fn sent(&self) -> u64 {
        self.sent
    }

    /// Waits until the first `count` chunks are on the queue.
    pub(crate) fn await_submissions(&self, count: u64) {
        self.shared.await_submissions(count);
    }

    /// Waits until the GPU has finished the first `count` chunks, which are on the queue.
    pub(crate) fn await_gpu(&self, count: u64) {
        let progress = self.shared.progress.lock();
        let later = (progress.submitted - count) as usize;
        let submission = progress.submissions.iter().rev().nth(later).cloned().flatten();
        drop(progress);
        if submission.is_some() {
            self.shared.gpu.wait(submission);
        }
    }
}

impl Drop for Submitter {
    fn drop(&mut self) {
        self.shared.progress.lock().closed = true;
        self.shared.job_added.notify_all();
        self.threads.drain(..).for_each(|thread| _ = thread.join());
    }
}

impl Shared {
    fn work(&self, mut encoder: Encoder) {
        loop {
            let mut progress = self.progress.lock();
            self.job_added.wait_while(&mut progress, |progress| progress.jobs.is_empty() && !progress.closed);
            let Some(job) = progress.jobs.pop_front() else { return };
            let unwanted = progress.closed && matches!(job, Job::Compile(_));
            drop(progress);
            if !unwanted {
                self.run(&mut encoder, job);
            }
        }
    }

    fn run(&self, encoder: &mut Encoder, job: Job) {
        let (ticket, mut chunk) = match job {
            Job::Compile(pipeline) => return self.guarded(|| _ = pipeline.get(&self.gpu)).unwrap_or_default(),
            Job::Submit(ticket, chunk) => (ticket, chunk),
        };
        let commands = self.guarded(|| encoder.encode(&mut chunk));
        chunk.clear();
        self.await_submissions(ticket);
        let submission = self.guarded(|| self.gpu.queue.submit(commands)).flatten();

        let mut progress = self.progress.lock();
        progress.submitted += 1;
        progress.spare.push(chunk);
        progress.submissions.push_back(submission);
        let oldest =
            if progress.submissions.len() > MOST_CHUNKS_ON_GPU { progress.submissions.pop_front() } else { None };
        drop(progress);
        self.chunk_submitted.notify_all();
        if let Some(oldest @ Some(_)) = oldest {
            self.guarded(|| self.gpu.wait(oldest));
        }
    }

    /// Does nothing on a lost device. A panic in wgpu loses the device, or other threads would wait for ever.
    fn guarded<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        if self.gpu.health.is_lost() {
            return None;
        }
        catch_unwind(AssertUnwindSafe(work)).inspect_err(|_| self.gpu.health.set_lost()).ok()
    }

    fn await_submissions(&self, count: u64) {
        self.chunk_submitted.wait_while(&mut self.progress.lock(), |progress| progress.submitted < count);
    }
}
