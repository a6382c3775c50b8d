//! Reads all of its input, and adds up the first line.
//!
//! verdict: AC

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers = input.lines().next().unwrap().split(' ');
    println!(
        "{}",
        numbers.map(|n| n.parse::<i64>().unwrap()).sum::<i64>()
    );
}
