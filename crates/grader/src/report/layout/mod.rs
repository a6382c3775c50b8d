//! The building blocks of printed text: tables, wrapped and quoted text, verdicts, points and usage.

mod fit;
mod quote;
mod stream;
mod table;
mod usage;
mod values;

pub use self::fit::{shorten, wrap, wrap_after};
pub use self::quote::{COMPILER_WIDTH, field, printable_lines, quote};
pub use self::stream::quote_stream;
pub use self::table::{Align, Row, Table};
pub use self::usage::Peak;
pub use self::values::{BLANK, out_of, points, solution_points, suite_points, verdict};
