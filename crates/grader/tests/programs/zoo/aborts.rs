//! Aborts.
//!
//! verdict: RE
//! says: (SIGABRT)

fn main() {
    std::process::abort();
}
