//! Leaves a child that holds its stdout.
//!
//! verdict: AC

#[path = "../shared/sys.rs"]
mod sys;

fn main() {
    if std::env::args().len() > 1 {
        return sys::sleep();
    }
    let this = std::env::args_os().next().unwrap();
    std::mem::forget(
        std::process::Command::new(this)
            .arg("child")
            .spawn()
            .unwrap(),
    );
    println!("3");
}
