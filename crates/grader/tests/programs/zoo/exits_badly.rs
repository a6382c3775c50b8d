//! Answers, and exits with a code.
//!
//! verdict: RE
//! says: exit code 7

fn main() {
    println!("3");
    std::process::exit(7);
}
