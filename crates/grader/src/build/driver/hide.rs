//! Takes the driver's source lines out of a compiler's log.
//!
//! Each compiler quotes lines in its own way. So after a place in the driver, a line is kept only if
//! it is known to be a message.

use std::path::Path;

use crate::build::stage::Stage;
use crate::model::text;

/// What may stand before a place, at the start of a line.
const BEFORE_PLACE: &[&str] = &["--> ", "::: ", "In file included from ", "from ", "./"];
const MESSAGE_STARTS: &[&str] = &[
    "error:",
    "error[",
    "warning:",
    "note:",
    "Note: ",
    "  symbol: ",
    "  location: ",
    "  required: ",
    "  found: ",
    "  reason: ",
    "Undefined symbols",
    "collect2",
];
const MESSAGE_SIGNS: &[&str] = &[
    ": error: ",
    ": note: ",
    "ld: ",
    "undefined reference to",
    ", referenced from:",
];

pub fn without_source(stage: &Stage, log: &str) -> String {
    let Some(folder) = &stage.driver_folder else {
        return log.to_owned();
    };
    let own = stage.local_files().filter(|file| !stage.is_private(file));
    let own = Vec::from_iter(own.map(|file| text::relative(file, Path::new("")) + ":"));
    filter(log, &text::file_name(folder), &own)
}

/// `own` has the path of each file that may be quoted, followed by a colon.
fn filter(log: &str, folder: &str, own: &[String]) -> String {
    let mut kept = String::new();
    // After `help:`, rustc quotes the file of the error's first place without naming it again.
    let (mut is_hidden, mut first_is_hidden) = (false, None);
    for line in log.split_inclusive('\n') {
        let strip = |rest: &str, start: &&str| rest.strip_prefix(start).unwrap_or(rest).to_owned();
        let place = BEFORE_PLACE
            .iter()
            .fold(line.trim_start().replace('\\', "/"), |rest, start| {
                strip(&rest, start)
            });
        let is_place = place.starts_with(folder) || own.iter().any(|file| place.starts_with(file));
        if is_place {
            is_hidden = place.starts_with(folder);
            first_is_hidden.get_or_insert(is_hidden);
        } else if line.starts_with("help:") {
            is_hidden |= first_is_hidden == Some(true);
        } else if line.starts_with("error") || line.starts_with("warning") {
            first_is_hidden = None;
        }
        if is_place || !is_hidden || is_message(line) {
            kept += &line.replace(folder, "driver");
        }
    }
    kept
}

fn is_message(line: &str) -> bool {
    let rest = line.trim_start();
    // Under a quoted line, rustc names the types. A suggestion may hold code.
    let is_label = rest.starts_with('|') && rest.contains("expected") && !rest.contains("help:");
    let is_quote = rest.starts_with(|char: char| char.is_ascii_digit() || char == '|')
        || rest.contains('"') && !rest.ends_with("from:\n");
    is_label
        || line.trim().is_empty()
        || MESSAGE_STARTS.iter().any(|start| line.starts_with(start))
        || !is_quote && MESSAGE_SIGNS.iter().any(|sign| line.contains(sign))
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_solution_is_quoted() {
        for log in [
            "driver-1/m.c:3:5: error: shown\n    3 | SECRET();\n      | ^\n      | SECRET\na.c:1:1: note: x\n    1 | shown\n",
            "In file included from driver-1/m.c:1:\n./a.c:1:1: error: x\nshown\ndriver-1/m.c:2:1: note: x\nSECRET\n^\n",
            "driver-1\\M.java:3: error: x\n  puts(\"SECRET: error: \");\n  ^\n  symbol: shown\n",
            "error[E0061]: x\n --> driver-1/m.rs:2:1\n2 | SECRET\n  | ^ help: SECRET expected\nnote: x\n --> ./a.c:1:1\n1 | shown\nhelp: x\n2 + SECRET\n",
        ] {
            let kept = super::filter(log, "driver-1", &["a.c:".to_owned()]);
            assert!(
                !kept.contains("SECRET") && !kept.contains("driver-1"),
                "{kept}"
            );
            assert_eq!(
                kept.matches("shown").count(),
                log.matches("shown").count(),
                "{kept}"
            );
        }
    }
}
