//! Plays the project's cases, and tests the runner itself.

mod cases;
mod runner;
