//! The problems under `examples/`, as the docs use them.

use crate::support::system::Slashed;
use crate::support::{Project, Ran, host};

fn in_examples(folder: &Project, words: &str) -> Ran {
    let examples = host::repository("examples");
    Ran::of(folder.command(words).arg("-C").arg(examples))
}

#[test]
fn their_solutions_pass_and_wrong_ones_hear_why() {
    let folder = Project::none();
    in_examples(&folder, "run")
        .exits(0)
        .prints(&["8/8 cases accepted, 100/100 points"]);

    folder
        .script("halves", "read n; echo 2 $((n / 2))")
        .script("counts", "for n in $(seq 20); do echo $n; read reply; done");
    let root = folder.root.slashed();
    in_examples(&folder, &format!("test {root}/halves --problem factors"))
        .exits(1)
        .prints(&["2 × 480 is 960, not 961", "26.66/100 points"]);
    in_examples(
        &folder,
        &format!("test {root}/counts --problem guess --case last"),
    )
    .exits(1)
    .prints(&["ten guesses were not enough", "solution │ 10\n"]);
}
