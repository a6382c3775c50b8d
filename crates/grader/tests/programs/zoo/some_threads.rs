//! Starts as many threads as a runtime might.
//!
//! verdict: AC

fn main() {
    let nap = || std::thread::sleep(std::time::Duration::from_millis(100));
    std::thread::scope(|scope| {
        for _ in 0..60 {
            scope.spawn(nap);
        }
    });
    println!("3");
}
