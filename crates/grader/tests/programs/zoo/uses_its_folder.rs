//! Finds its folder empty, and works in it.
//!
//! verdict: AC

fn main() {
    assert_eq!(std::fs::read_dir(".").unwrap().count(), 0);
    std::fs::create_dir("sub").unwrap();
    std::fs::write("draft", "3").unwrap();
    std::fs::rename("draft", "sub/answer").unwrap();
    let answer = std::env::temp_dir().join("sub/answer");
    println!("{}", std::fs::read_to_string(answer).unwrap());
}
