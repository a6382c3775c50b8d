//! Reads the `.cargo/config.toml` files above a package. They can name programs to run, so Cargo is
//! never given them.

use std::path::{Path, PathBuf};
use std::{env, fs};

use toml::{Table, Value};

use super::package::lookup;

/// The settings that can change what a program does.
const SIGNIFICANT_KEYS: &[&[&str]] = &[
    &["build", "rustflags"],
    &["env"],
    &["patch"],
    &["paths"],
    &["profile", "release"],
];

/// The nearest configuration that sets a target folder. Tools that make a package for each contest
/// write one, so that a new contest finds its dependencies built.
pub fn with_target_folder(folder: &Path) -> Option<PathBuf> {
    let sets_it = |config: &Table| lookup(config, &["build", "target-dir"]).is_some();
    above(folder).find_map(|(file, config)| sets_it(&config).then_some(file))
}

/// Tells the user of the nearest setting with which Cargo itself may build another program.
pub fn describe_unused(folder: &Path) -> Option<String> {
    above(folder).find_map(|(file, config)| {
        let key = significant_key(&config)?;
        Some(format!("is built without `{key}` of {}", file.display()))
    })
}

fn significant_key(config: &Table) -> Option<String> {
    let mut keys = SIGNIFICANT_KEYS.iter();
    if let Some(keys) = keys.find(|keys| lookup(config, keys).is_some()) {
        return Some(keys.join("."));
    }
    let is_for_here = |platform: &str| {
        platform.starts_with("cfg(")
            || platform
                .replace("darwin", "macos")
                .contains(env::consts::OS)
    };
    let mut platforms = config.get("target").and_then(Value::as_table)?.iter();
    platforms
        .any(|(platform, settings)| is_for_here(platform) && settings.get("rustflags").is_some())
        .then(|| "rustflags".to_owned())
}

/// The path and the content of each configuration in `folder` or above it, nearest first.
fn above(folder: &Path) -> impl Iterator<Item = (PathBuf, Table)> {
    let names = [".cargo/config", ".cargo/config.toml"];
    let files = folder
        .ancestors()
        .flat_map(move |outer| names.map(|name| outer.join(name)));
    files.filter_map(|file| {
        let config = toml::from_str(&fs::read_to_string(&file).ok()?).ok()?;
        Some((file, config))
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_settings_that_can_change_a_program_are_significant() {
        for (config, expected) in [
            ("build.target-dir = 'target'\nalias.t = 'test'", None),
            ("build.rustflags = ['--cfg=x']", Some("build.rustflags")),
            ("profile.dev.opt-level = 1", None),
            ("profile.release.lto = true", Some("profile.release")),
            ("target.wasm32-wasip1.rustflags = []", None),
            ("target.'cfg(all())'.linker = 'clang'", None),
            ("target.'cfg(all())'.rustflags = []", Some("rustflags")),
        ] {
            let found = super::significant_key(&toml::from_str(config).unwrap());
            assert_eq!(found.as_deref(), expected, "{config}");
        }
    }
}
