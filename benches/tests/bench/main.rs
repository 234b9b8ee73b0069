//! The benchmark draws the right pictures and reports them truly. No test here looks at a time.

mod command;
mod pictures;
mod reports;
