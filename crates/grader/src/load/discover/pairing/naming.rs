//! What a file's name says: an input, an answer, litter, or nothing. Pure.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Input,
    Answer,
}

/// What tools leave behind at the end of a real file's name.
const LITTER_ENDINGS: &[&str] = &[
    "~",
    ".bak",
    ".orig",
    ".rej",
    ".swo",
    ".swp",
    ".tmp",
    "zone.identifier",
];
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
const LITTER_NAMES: &[&str] = &["__macosx", "__pycache__", "desktop.ini", "thumbs.db"];

/// Hidden files and folders, and the folders that tools make.
pub fn is_hidden(name: &str) -> bool {
    name.starts_with('.') || LITTER_NAMES.contains(&name.to_ascii_lowercase().as_str())
}

/// Hidden files, and those that editors leave around. A folder `v1.orig` is no litter.
pub fn is_junk(file: &str) -> bool {
    let name = file.to_ascii_lowercase();
    is_hidden(file)
        || name.starts_with("~$")
        || name.starts_with('#') && name.ends_with('#')
        || LITTER_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// A README, unless its name marks it as part of a case.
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
    let file = &shortened(without_txt(file));
    by_extension(file)
        .or_else(|| by_middle(file))
        .or_else(|| by_prefix(file))
}

/// As `marked`, for `input_large`, `1_in`, `A_input0` and `A.in1`. Such a name may be
/// chance, so it counts only beside its other half.
pub fn loosely_marked(file: &str) -> Option<(Role, String)> {
    let file = &shortened(without_txt(file));
    let ends = [
        file.split_once(['_', '-']),
        file.rsplit_once(['_', '-'])
            .map(|(name, word)| (word, name)),
    ];
    let mut ends = ends
        .into_iter()
        .flatten()
        .filter(|(_, name)| !name.is_empty());
    ends.find_map(|(word, name)| Some((word_role(word)?, name.to_owned())))
        .or_else(|| by_inner_word(file))
}

/// Whether a file that is part of no case was probably meant to be.
pub fn looks_like_data(file: &str, is_among_tests: bool) -> bool {
    let name = without_txt(file);
    let (stem, is_data) = match name.rsplit_once('.') {
        Some((stem, ending)) if DATA_EXTENSIONS.contains(&&*ending.to_ascii_lowercase()) => {
            (stem, true)
        }
        _ => (name, name != file),
    };
    let is_marked = marked(stem).is_some() || by_inner_word(stem).is_some();
    is_marked || is_data && (is_among_tests || starts_with_digit(stem))
}

/// With `expected` for `expected_output`, which would be two markers.
fn shortened(file: &str) -> String {
    let lower = file.to_ascii_lowercase();
    match EXPECTED_OUTPUT
        .iter()
        .find_map(|long| Some((lower.find(long)?, long.len())))
    {
        Some((at, length)) => format!("{}expected{}", &file[..at], &file[at + length..]),
        None => file.to_owned(),
    }
}

/// `A_input0`, `A.in1`, `1in`, `sampleInput2`: a marker that is a word of its own, anywhere in the name.
fn by_inner_word(file: &str) -> Option<(Role, String)> {
    let same_word = |a: &u8, b: &u8| {
        a.is_ascii_alphabetic()
            && b.is_ascii_alphabetic()
            && !(a.is_ascii_lowercase() && b.is_ascii_uppercase())
    };
    let mut end = 0;
    let markers = file.as_bytes().chunk_by(same_word).filter_map(|word| {
        end += word.len();
        Some((
            word_role(str::from_utf8(word).ok()?)?,
            end - word.len(),
            end,
        ))
    });
    let (role, start, end) = markers.last()?;
    let (before, after) = (&file[..start], file[end..].trim_start_matches(SEPARATORS));
    // Any other extension makes it a source or a document, such as `read_input2.py`.
    if file[end..]
        .rsplit_once('.')
        .is_some_and(|(_, ending)| !starts_with_digit(ending))
    {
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

/// `1.in`
fn by_extension(file: &str) -> Option<(Role, String)> {
    let (stem, extension) = file.rsplit_once('.')?;
    Some((extension_role(extension)?, stem.to_owned()))
}

/// `task.in.1a`, `I.1`
fn by_middle(file: &str) -> Option<(Role, String)> {
    let (start, number) = file.rsplit_once('.')?;
    if !starts_with_digit(number) {
        return None;
    }
    match start {
        "I" | "i" => Some((Role::Input, number.to_owned())),
        "O" | "o" => Some((Role::Answer, number.to_owned())),
        _ => {
            // `task.a.1` is more likely part `a` of something than an answer.
            let (role, task) = by_extension(start).filter(|_| !start.ends_with(".a"))?;
            Some((role, format!("{task}.{number}")))
        }
    }
}

/// `input00`, `out_3`, and plain `input` and `output`, whose case is named `input`.
fn by_prefix(file: &str) -> Option<(Role, String)> {
    let rest = file.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let role = word_role(&file[..file.len() - rest.len()])?;
    let number = rest.trim_start_matches(SEPARATORS);
    match number {
        "" => Some((role, "input".to_owned())),
        _ if starts_with_digit(number) => Some((role, number.to_owned())),
        _ => None,
    }
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}
