//! Gathers what explains a failed case.

pub mod evidence;
pub mod saved_outputs;
pub mod source_line;
pub mod which_test;
