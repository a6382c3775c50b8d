//! Measures the wait from saving a solution to its verdict, against the plain tools of its language.

use std::cell::Cell;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::side_by_side::{self, Medians};
use crate::{Result, compile, process};

const RUNS: usize = 15;
/// The grader precompiles a header in its second build.
const EARLY_BUILDS: usize = 2;

struct Language {
    name: &'static str,
    file: &'static str,
    /// What starts a comment.
    comment: &'static str,
    source: &'static str,
    /// The commands that build and start the program without the grader.
    plain: &'static str,
    /// The highest ratios allowed, for a later build and for the first.
    targets: Option<[f64; 2]>,
}

const CPP: Language = Language {
    name: "C++",
    file: "a.cpp",
    comment: "//",
    source: "#include <bits/stdc++.h>
using namespace std;
int main() {
    int n;
    cin >> n;
    vector<long long> numbers(n);
    for (auto& number : numbers) cin >> number;
    sort(numbers.begin(), numbers.end());
    cout << numbers[n / 2] << '\\n';
}",
    plain: "g++ -O2 -std=gnu++20 a.cpp && ./a.out",
    targets: Some([0.35, 1.1]),
};

const LANGUAGES: [Language; 5] = [
    CPP,
    // The grader still builds C++20, whose library is larger than that of the default standard.
    Language {
        name: "C++, no -std",
        plain: "g++ -O2 a.cpp && ./a.out",
        targets: None,
        ..CPP
    },
    Language {
        name: "Rust",
        file: "a.rs",
        comment: "//",
        source: "fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let words = input.split_whitespace().skip(1);
    let mut numbers: Vec<i64> = words.map(|word| word.parse().unwrap()).collect();
    numbers.sort();
    println!(\"{}\", numbers[numbers.len() / 2]);
}",
        plain: "rustc -O --edition=2024 a.rs && ./a",
        targets: None,
    },
    Language {
        name: "Java",
        file: "Main.java",
        comment: "//",
        source: "import java.util.*;
public class Main {
    public static void main(String[] arguments) {
        Scanner input = new Scanner(System.in);
        long[] numbers = new long[input.nextInt()];
        Arrays.setAll(numbers, index -> input.nextLong());
        Arrays.sort(numbers);
        System.out.println(numbers[numbers.length / 2]);
    }
}",
        plain: "javac Main.java && java Main",
        targets: None,
    },
    Language {
        name: "Python",
        file: "a.py",
        comment: "#",
        source: "n = int(input())\nprint(sorted(map(int, input().split()))[n // 2])",
        plain: "python3 a.py",
        targets: None,
    },
];

pub fn run() -> Result<bool> {
    let grader = compile::workspace_crate("grader")?;
    println!("From a save to the verdict on one case, median of {RUNS} alternating runs\n");
    println!(
        "{:<28} {:>9} {:>11} {:>6}  target",
        "", "grader", "plain tools", "ratio"
    );
    let mut all_met = true;
    for language in &LANGUAGES {
        for (index, (build, is_first)) in [("later", false), ("first", true)].iter().enumerate() {
            let medians = measure(&grader, language, *is_first)?;
            let target = language.targets.map(|targets| targets[index]);
            let met = target.is_none_or(|most| medians.ratio() <= most);
            println!(
                "{:<28} {:>7.3} s {:>9.3} s {:>6.2}  {}{}",
                format!("{}, a {build} build", language.name),
                medians.ours.as_secs_f64(),
                medians.baseline.as_secs_f64(),
                medians.ratio(),
                target.map_or(String::new(), |most| format!("at most {most}")),
                if met { "" } else { "  MISSED" }
            );
            all_met &= met;
        }
    }
    Ok(all_met)
}

/// Each run follows a change to the source. A first build starts with an empty cache.
fn measure(grader: &Path, language: &Language, is_first: bool) -> Result<Medians> {
    let (folder, caches) = (tempfile::tempdir()?, tempfile::tempdir()?);
    fs::write(folder.path().join("1.in"), "3\n9 2 5\n")?;
    fs::write(folder.path().join("1.out"), "5\n")?;
    let saves = Cell::new(0);
    let after_save = |command: &mut Command| -> Result<Duration> {
        saves.set(saves.get() + 1);
        let source = format!(
            "{}\n{} {}\n",
            language.source,
            language.comment,
            saves.get()
        );
        fs::write(folder.path().join(language.file), source)?;
        command.current_dir(&folder).env_remove("LD_LIBRARY_PATH");
        process::run(command.stdout(Stdio::null()))
    };
    let ours = || {
        let cache = if is_first { saves.get() } else { 0 };
        after_save(
            Command::new(grader)
                .args(["test", language.file, "--sandbox", "strict"])
                .env("GRADER_CONFIG", "/dev/null")
                .env("GRADER_CACHE", caches.path().join(cache.to_string())),
        )
    };
    let script = format!("{} < 1.in | cmp - 1.out", language.plain);
    let plain = || after_save(Command::new("sh").args(["-c", &script]));
    side_by_side::measure(EARLY_BUILDS, ours, plain)?;
    side_by_side::measure(RUNS, ours, plain)
}
