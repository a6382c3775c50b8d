//! Ends its line as Windows does.
//!
//! verdict: AC
//! flags: --compare exact

fn main() {
    print!("3\r\n");
}
