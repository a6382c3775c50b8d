//! Mentions running out of memory, and then fails for another reason.
//!
//! verdict: RE
//! says: exit code 1: ZeroDivisionError: division by zero

fn main() {
    eprintln!("no MemoryError so far\nZeroDivisionError: division by zero");
    std::process::exit(1);
}
