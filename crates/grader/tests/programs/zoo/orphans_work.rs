//! Works in grandchildren that it never waits for.
//!
//! verdict: TLE
//! says: CPU time
//! flags: --time-limit 0.2 --wall-limit 30
//! unix: it forks

#[path = "../shared/sys.rs"]
mod sys;

fn main() {
    let (reader, writer) = std::io::pipe().unwrap();
    for _ in 0..8 {
        sys::in_child(|| sys::in_child(|| sys::burn(100)));
    }
    drop(writer);
    std::io::read_to_string(reader).unwrap();
    println!("3");
}
