//! Turns a source into a `Program` that is ready to run. This layer knows nothing about test cases.

mod all_headers;
mod blame;
mod builder;
mod bundle;
mod c_tokens;
mod cache_key;
mod cargo;
mod clutter;
mod code_page;
mod compile;
mod debugger;
mod dialects;
mod driver;
mod error;
pub mod freopen;
mod gather;
mod given_command;
mod go;
mod imports;
mod include_dirs;
mod java;
mod large_stack;
mod main_file;
mod needed;
mod numbered_programs;
mod options;
mod outline;
mod placeholders;
mod precompiled;
mod programs;
mod refusal;
mod run_command;
mod source_map;
mod source_sets;
mod stage;
mod standalone;
mod system_variables;
pub mod toolchain;
mod unused_macros;
mod warnings;

pub use self::builder::Builder;
pub use self::bundle::{Bundle, SIZE_LIMIT, bundle, is_unchanged_bundle};
pub use self::cargo::{Binary as CargoBinary, inputs as cargo_inputs, manifest_with_binary};
pub use self::clutter::{
    NODE_MODULES, is_attachment, is_auxiliary, is_ignored, is_ignored_name, is_library,
    is_named_as_auxiliary,
};
pub use self::debugger::{Debugger, DebuggerKind};
pub use self::error::BuildError;
pub use self::options::{Options, Role};
pub use self::programs::{Programs, build_all};
pub use self::standalone::{Standalone, standalone};
pub use self::unused_macros::unused_macros;
