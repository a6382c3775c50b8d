//! Writes one large file, deaf to the signal that says it is full.
//!
//! verdict: OLE
//! says: to files
//! flags: --output-limit 1

#[path = "../shared/sys.rs"]
mod sys;

fn main() {
    sys::ignore(sys::SIGXFSZ);
    let _ = std::fs::write("large", sys::touch(16));
    println!("3");
}
