//! Follows the orders on each line of its input, then prints `ok`.

#[path = "shared/sys.rs"]
mod sys;

use std::time::Duration;

fn main() {
    let mut held = Vec::new();
    for line in std::io::stdin().lines() {
        let line = line.unwrap();
        let (order, value) = line.split_once(' ').unwrap_or((&line, ""));
        match order {
            "burn" => sys::burn(value.parse().unwrap()),
            "nap" => std::thread::sleep(Duration::from_millis(value.parse().unwrap())),
            "touch" => held.push(sys::touch(value.parse().unwrap())),
            "say" => println!("{value}"),
            "complain" => eprintln!("{value}"),
            "exit" => std::process::exit(value.parse().unwrap()),
            "flood" => (0..1 << 14).for_each(|_| println!("{}", "x".repeat(1 << 12))),
            #[cfg(unix)]
            "linger" => {
                sys::in_child(|| {
                    sys::setsid();
                    sys::sleep();
                });
                sys::sleep();
            }
            // Slow the first time only, as on a machine that was busy for a moment.
            "burn-once" => {
                let (millis, marker) = value.split_once(' ').unwrap();
                if std::fs::File::create_new(marker).is_ok() {
                    sys::burn(millis.parse().unwrap());
                }
            }
            _ => panic!("unknown order {order}"),
        }
    }
    println!("ok");
}
