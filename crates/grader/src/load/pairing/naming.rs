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
const LITTER_NAMES: &[&str] = &["__macosx", "__pycache__", "desktop.ini", "thumbs.db"];

/// Hidden files and folders, and the folders that tools make.
pub fn is_hidden(name: &str) -> bool {
    name.starts_with('.') || LITTER_NAMES.contains(&name.to_ascii_lowercase().as_str())
}

/// Hidden files, and those that editors leave around. A folder `v1.orig` is no litter.
pub fn is_litter(file: &str) -> bool {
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
        _ => None,
    }
}

fn extension_role(extension: &str) -> Option<Role> {
    match extension.to_ascii_lowercase().as_str() {
        "inp" => Some(Role::Input),
        "cor" | "sol" | "a" => Some(Role::Answer),
        _ => word_role(extension),
    }
}

/// The role that a file's name gives it, and the name without that marker.
pub fn marked(file: &str) -> Option<(Role, String)> {
    let file = without_txt(file);
    by_extension(file)
        .or_else(|| by_middle(file))
        .or_else(|| by_prefix(file))
}

/// As `marked`, for `input_large` and `1_in`. Such a name may be chance, so it
/// counts only beside its other half.
pub fn loosely_marked(file: &str) -> Option<(Role, String)> {
    let file = without_txt(file);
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
    let number = rest.trim_start_matches(['.', '_', '-', ' ']);
    match number {
        "" => Some((role, "input".to_owned())),
        _ if starts_with_digit(number) => Some((role, number.to_owned())),
        _ => None,
    }
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}
