//! Tells from a file's name whether it is an input, an answer or neither.
//!
//! A marker is the part of a name that gives the role, such as the `in` of `1.in`.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Input,
    Answer,
}

/// The longer ways to write `expected`.
const EXPECTED_OUTPUT: &[&str] = &[
    "expected_outputs",
    "expected_output",
    "expected-output",
    "expected_out",
    "expectedoutput",
];
/// Extensions, besides `txt`, that data has and programs do not.
const DATA_EXTENSIONS: &[&str] = &["dat", "data", "res", "gz", "bz2", "xz", "zst"];
const SEPARATORS: [char; 4] = ['.', '_', '-', ' '];

/// Whether a file is a README. `readme.in` is not, since it is named as part of a case.
pub fn is_readme(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default();
    stem.eq_ignore_ascii_case("readme") && marked(name).is_none()
}

/// The role of a word that stands alone: a folder's name, or the start of a file's.
pub fn word_role(word: &str) -> Option<Role> {
    match word.to_ascii_lowercase().as_str() {
        "in" | "input" | "inputs" => Some(Role::Input),
        "out" | "output" | "outputs" | "ans" | "answer" | "answers" | "expected" => {
            Some(Role::Answer)
        }
        long if EXPECTED_OUTPUT.contains(&long) => Some(Role::Answer),
        _ => None,
    }
}

fn extension_role(extension: &str) -> Option<Role> {
    match extension.to_ascii_lowercase().as_str() {
        "inp" => Some(Role::Input),
        "cor" | "sol" | "a" | "exp" | "ok" => Some(Role::Answer),
        _ => word_role(extension),
    }
}

/// The role that a file's name gives it, and the name without that marker.
pub fn marked(file: &str) -> Option<(Role, String)> {
    let file = &with_single_marker(without_txt(file));
    by_extension(file)
        .or_else(|| by_middle(file))
        .or_else(|| by_prefix(file))
}

/// Like `marked`, for names such as `input_large`, `1_in`, `A_input0` and `A.in1`. Such a name
/// may match by chance, so it counts only if the other file of the case exists too.
pub fn loosely_marked(file: &str) -> Option<(Role, String)> {
    let file = &with_single_marker(without_txt(file));
    let at_end = |word, name: &str| match name {
        "" => None,
        _ => Some((word_role(word)?, name.to_owned())),
    };
    let (first, last) = (file.split_once(['_', '-']), file.rsplit_once(['_', '-']));
    first
        .and_then(|(word, name)| at_end(word, name))
        .or_else(|| last.and_then(|(name, word)| at_end(word, name)))
        .or_else(|| by_inner_word(file))
}

/// Whether a file that is part of no case was probably meant to be.
pub fn looks_like_data(file: &str, is_among_tests: bool) -> bool {
    let name = without_txt(file);
    let (stem, is_data) = match name.rsplit_once('.') {
        Some((stem, extension)) if DATA_EXTENSIONS.contains(&&*extension.to_ascii_lowercase()) => {
            (stem, true)
        }
        _ => (name, name != file),
    };
    let is_marked = marked(stem).is_some() || by_inner_word(stem).is_some();
    is_marked || is_data && (is_among_tests || starts_with_digit(stem))
}

/// Replaces `expected_output` by `expected`, since it would otherwise be read as two markers.
fn with_single_marker(file: &str) -> String {
    let lower = file.to_ascii_lowercase();
    for long in EXPECTED_OUTPUT {
        if let Some(at) = lower.find(long) {
            return format!("{}expected{}", &file[..at], &file[at + long.len()..]);
        }
    }
    file.to_owned()
}

/// Reads a marker that is a word of its own anywhere in the name: `A_input0`, `A.in1`, `1in`,
/// `sampleInput2`.
fn by_inner_word(file: &str) -> Option<(Role, String)> {
    let same_word = |a: &u8, b: &u8| {
        a.is_ascii_alphabetic()
            && b.is_ascii_alphabetic()
            && !(a.is_ascii_lowercase() && b.is_ascii_uppercase())
    };
    let mut end = 0;
    let markers = file.as_bytes().chunk_by(same_word).filter_map(|word| {
        let start = end;
        end += word.len();
        Some((word_role(str::from_utf8(word).ok()?)?, start, end))
    });
    let (role, start, end) = markers.last()?;
    let (before, after) = (&file[..start], file[end..].trim_start_matches(SEPARATORS));
    // Any other extension makes it a source or a document, such as `read_input2.py`.
    let extension = file[end..].rsplit_once('.');
    if extension.is_some_and(|(_, extension)| !starts_with_digit(extension)) {
        return None;
    }
    let name = format!("{before}{after}");
    let name = name.trim_matches(SEPARATORS);
    (!name.is_empty()).then(|| (role, name.to_owned()))
}

pub fn without_txt(file: &str) -> &str {
    match file.rsplit_once('.') {
        Some((stem, extension)) if extension.eq_ignore_ascii_case("txt") => stem,
        _ => file,
    }
}

/// Reads names such as `1.in`.
fn by_extension(file: &str) -> Option<(Role, String)> {
    let (stem, extension) = file.rsplit_once('.')?;
    Some((extension_role(extension)?, stem.to_owned()))
}

/// Reads names such as `task.in.1a` and `I.1`.
fn by_middle(file: &str) -> Option<(Role, String)> {
    let (start, number) = file.rsplit_once('.')?;
    if !starts_with_digit(number) {
        return None;
    }
    match start {
        "I" | "i" => Some((Role::Input, number.to_owned())),
        "O" | "o" => Some((Role::Answer, number.to_owned())),
        // `task.a.1` is more likely part `a` of something than an answer.
        _ if start.ends_with(".a") => None,
        _ => {
            let (role, task) = by_extension(start)?;
            Some((role, format!("{task}.{number}")))
        }
    }
}

/// Reads names such as `input00` and `out_3`. Plain `input` and `output` make a case named `input`.
fn by_prefix(file: &str) -> Option<(Role, String)> {
    let rest = file.trim_start_matches(|char: char| char.is_ascii_alphabetic());
    let role = word_role(&file[..file.len() - rest.len()])?;
    let number = rest.trim_start_matches(SEPARATORS);
    match number {
        "" => Some((role, "input".to_owned())),
        _ if starts_with_digit(number) => Some((role, number.to_owned())),
        _ => None,
    }
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|char: char| char.is_ascii_digit())
}
