//! Plumbing that the layers above share: files, hashes, the cache and threads.

pub mod atomic_write;
pub mod cache;
pub mod hash;
pub mod home;
pub mod least;
pub mod parallel;
pub mod text_file;
