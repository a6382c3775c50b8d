//! Writes many files, each within the limit.
//!
//! verdict: OLE
//! says: to files
//! flags: --output-limit 1

fn main() {
    for name in 0..64 {
        std::fs::write(name.to_string(), [0; 1 << 19]).unwrap();
    }
    println!("3");
}
