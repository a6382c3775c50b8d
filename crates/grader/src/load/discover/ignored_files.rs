//! The names of the files that are ignored everywhere: hidden files, and what editors and systems leave behind.

const JUNK_NAMES: &[&str] = &["__macosx", "__pycache__", "desktop.ini", "thumbs.db"];
/// What editors and other programs append to the name of a real file.
const JUNK_SUFFIXES: &[&str] = &[
    "~",
    ".bak",
    ".orig",
    ".rej",
    ".swo",
    ".swp",
    ".tmp",
    "zone.identifier",
];

/// Whether a file or folder is hidden, or is one that the system or Python makes.
pub fn is_hidden(name: &str) -> bool {
    name.starts_with('.') || JUNK_NAMES.contains(&name.to_ascii_lowercase().as_str())
}

/// Whether a file is hidden, or was left behind by an editor.
pub fn is_junk(file: &str) -> bool {
    let name = file.to_ascii_lowercase();
    is_hidden(file)
        || name.starts_with("~$")
        || name.starts_with('#') && name.ends_with('#')
        || JUNK_SUFFIXES.iter().any(|suffix| name.ends_with(suffix))
}
