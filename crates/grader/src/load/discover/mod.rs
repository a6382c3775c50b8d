//! Finds cases and programs in folders and zips.

pub mod archive;
pub mod cases;
pub mod detect_program;
pub mod driver;
pub mod file_type;
mod folder_language;
mod ignored_files;
pub mod own_outputs;
pub mod pairing;
pub mod unused;
pub mod walk;
