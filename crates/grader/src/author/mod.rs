//! The work of a problem setter: creating a problem, completing it and checking it. This layer
//! prints nothing.

mod bundle_file;
mod case_place;
pub mod companion;
pub mod export;
pub mod generate;
mod generator;
mod input_format;
mod known_inputs;
pub mod new_case;
pub mod other_language;
mod prepare;
pub mod scaffold;
pub mod shrink;
mod stress;
mod template;
mod time_bounds;
mod toolset;
mod validator;
mod validity;
mod verify;
mod without_answer;

pub use self::bundle_file::write_bundle;
pub use self::case_place::CasePlace;
pub use self::prepare::{choose_tools, complete};
pub use self::stress::{Recipe, Stress, StressResult};
pub use self::template::NewSolution;
pub use self::toolset::{Toolset, read_given, sources};
pub use self::verify::{skip_missing_toolchains, verify};
