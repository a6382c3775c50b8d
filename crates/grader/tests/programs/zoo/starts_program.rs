//! Has a system program print the answer.
//!
//! verdict: AC

fn main() {
    std::process::Command::new("echo")
        .arg("3")
        .status()
        .unwrap();
}
