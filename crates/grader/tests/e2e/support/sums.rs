//! A small problem with all its helper programs. The input is `n` and then `n` numbers from 1 to
//! 1000, and the answer is their sum.

use super::Project;

pub const GENERATOR: &str = r#"n=${2:-5}; echo "$n"; echo $(seq "$1" $(($1 + n - 1)))"#;
pub const REFERENCE: &str = "read n; read all; s=0; for x in $all; do s=$((s + x)); done; echo $s";
pub const VALIDATOR: &str = r#"read n; read all; set -- $all; [ "$n" -ge 1 ] && [ $# = "$n" ] || { echo "bad count" >&2; exit 1; }
for x; do [ "$x" -ge 1 ] && [ "$x" -le 1000 ] || exit 1; done"#;
/// A wrong solution, which leaves out the numbers from 20 up.
pub const WRONG: &str =
    "read n; read all; s=0; for x in $all; do [ $x -lt 20 ] && s=$((s + x)); done; echo $s";

/// A project with the problem `p`. Its own solution is correct, and `wrong.sh` is not.
pub fn project() -> Project {
    Project::of_scripts(&[
        ("problems/p/generator.sh", GENERATOR),
        ("problems/p/reference.sh", REFERENCE),
        ("problems/p/validator.sh", VALIDATOR),
        ("problems/p/solution.sh", REFERENCE),
        ("wrong.sh", WRONG),
    ])
}
