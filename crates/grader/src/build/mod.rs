//! Turns a source into a `Program` that is ready to run. This layer knows nothing about test cases.

mod blame;
mod builder;
mod bundle;
mod cache_key;
mod cargo;
mod compile;
mod debugger;
mod dialects;
mod error;
mod gather;
mod given_command;
mod imports;
mod include_dirs;
mod java;
mod main_file;
mod options;
mod placeholders;
mod programs;
mod refusal;
mod run_command;
mod source_map;
mod stage;
pub mod toolchain;
mod unused_macros;
mod unused_sources;
mod warnings;

pub use self::builder::Builder;
pub use self::bundle::{Bundle, SIZE_LIMIT, bundle, is_unchanged_bundle};
pub use self::cargo::{Binary as CargoBinary, inputs as cargo_inputs, manifest_with_binary};
pub use self::debugger::{Debugger, DebuggerKind};
pub use self::error::BuildError;
pub use self::gather::is_ignored;
pub use self::main_file::is_library;
pub use self::options::{Options, Role};
pub use self::programs::{Programs, build_all};
pub use self::unused_macros::unused_macros;
