//! The work of a problem setter: creating a problem, completing it and checking it. This layer
//! prints nothing.

pub mod companion;
pub mod generate;
pub mod new_case;
mod prepare;
pub mod scaffold;
pub mod shrink;
mod stress;
mod template;
mod time_bounds;
mod toolset;
mod validator;
mod verify;

pub use self::prepare::complete;
pub use self::stress::{Stress, StressResult};
pub use self::template::NewSolution;
pub use self::toolset::{Toolset, sources};
pub use self::verify::{skip_missing_toolchains, verify};
