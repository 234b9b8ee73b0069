//! An application frame for relume: the loop, input, cameras, statistics and headless runs.
