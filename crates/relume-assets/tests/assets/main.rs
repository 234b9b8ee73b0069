//! The readers, on files that the tests build.

mod damage;
mod dds;
mod images;
mod paths;
mod x;
mod x_files;
