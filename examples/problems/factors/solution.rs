//! The smallest factor is at most the square root.

use std::error::Error;
use std::io;

fn main() -> Result<(), Box<dyn Error>> {
    let n: u64 = io::read_to_string(io::stdin())?.trim().parse()?;
    let factor = (2..=n.isqrt()).find(|&factor| n.is_multiple_of(factor));
    let factor = factor.ok_or("the number is prime")?;
    println!("{factor} {}", n / factor);
    Ok(())
}
