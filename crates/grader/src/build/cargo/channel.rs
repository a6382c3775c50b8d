//! Finds the Rust toolchain that a package asks for.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use super::package::lookup;
use crate::build::toolchain::on_path;
use crate::exec::{Ending, trusted};
use crate::model::{Diagnostic, Language, text};

const FILES: [&str; 2] = ["rust-toolchain", "rust-toolchain.toml"];
const QUERY_TIME_LIMIT: Duration = Duration::from_secs(60);

/// The language `cargo`, changed to run `cargo build` of the toolchain for the package in `folder`.
pub fn language(cargo: &Language, folder: &Path) -> Result<Language, Diagnostic> {
    let mut language = cargo.clone();
    let bin = sysroot(folder)?.map(|sysroot| sysroot.join("bin"));
    let installed = |word: &str| {
        let path = bin.as_ref().map(|bin| bin.join(word).display().to_string());
        path.filter(|path| on_path(path).is_some())
            .unwrap_or(word.to_owned())
    };
    language.compile = vec![installed("cargo"), "build".into(), "{flags}".into()];
    language.needs = language.needs.iter().map(|word| installed(word)).collect();
    if bin.is_some() {
        language.locate.clear();
    }
    Ok(language)
}

/// The toolchain's folder. It is `None` if Rust does not work here, whatever the package asks for.
fn sysroot(folder: &Path) -> Result<Option<PathBuf>, Diagnostic> {
    // In the package's folder, rustup would run any program that a toolchain file points it to.
    let mut command = Command::new("rustc");
    command
        .args(["--print", "sysroot"])
        .current_dir(top_folder(folder));
    command.env("RUSTUP_AUTO_INSTALL", "0");
    let request = requested_channel(folder)?;
    if let Some((_, channel)) = &request {
        command.env("RUSTUP_TOOLCHAIN", channel);
    }
    match (trusted::run(&mut command, QUERY_TIME_LIMIT), request) {
        (Ok(output), _) if output.ending == Ending::Exited(0) => {
            Ok(Some(output.stdout.trim().into()))
        }
        (_, Some((file, channel))) => {
            let channel = text::printable(channel);
            let message = format!("the toolchain `{channel}` is not installed");
            let help = format!("run `rustup toolchain install {channel}`, or remove this file");
            Err(Diagnostic::new(message).path(file).help(help))
        }
        (_, None) => Ok(None),
    }
}

/// The root of the file system that holds `path`. Cargo and rustup look for settings in the folder
/// that they start in and in those above it, so from here they find only the user's own.
pub fn top_folder(path: &Path) -> &Path {
    path.ancestors().last().unwrap_or(path)
}

/// The nearest toolchain file, with the channel that it names. As in rustup, the environment wins.
fn requested_channel(folder: &Path) -> Result<Option<(PathBuf, String)>, Diagnostic> {
    let mut files = folder
        .ancestors()
        .flat_map(|outer| FILES.map(|name| outer.join(name)));
    let (None, Some(file)) = (
        env::var_os("RUSTUP_TOOLCHAIN"),
        files.find(|file| file.is_file()),
    ) else {
        return Ok(None);
    };
    let content =
        fs::read_to_string(&file).map_err(|cause| Diagnostic::unreadable(&file, &cause))?;
    match channel_in(content.trim_start_matches('\u{feff}')) {
        Ok(channel) => Ok(channel.map(|channel| (file, channel))),
        Err(why) => {
            let help =
                "name an installed toolchain, as in `channel = \"stable\"` under [toolchain]";
            Err(Diagnostic::new(why).path(file).help(help))
        }
    }
}

/// The channel that a toolchain file names. The file is TOML, or holds only that name.
fn channel_in(content: &str) -> Result<Option<String>, &'static str> {
    let table = toml::from_str(content);
    let setting = |key| lookup(table.as_ref().ok()?, &["toolchain", key])?.as_str();
    let channel = if table.is_ok() {
        setting("channel")
    } else {
        Some(content.trim())
    };
    let is_name = |name: &str| {
        name.chars()
            .all(|char| char.is_alphanumeric() || "-_.".contains(char))
    };
    if setting("path").is_some() || !channel.is_none_or(is_name) {
        return Err("this file does not choose its toolchain by name");
    }
    Ok(channel.map(str::to_owned))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_toolchain_is_taken_only_by_its_name() {
        for (content, expected) in [
            ("1.70.0\n", Ok(Some("1.70.0"))),
            (
                "[toolchain]\nchannel = 'nightly-2025-01-01'",
                Ok(Some("nightly-2025-01-01")),
            ),
            ("[toolchain]\ncomponents = ['clippy']", Ok(None)),
            ("[toolchain]\npath = '/opt/rust'", Err(())),
            ("[toolchain]\nchannel = '/opt/rust'", Err(())),
            ("/opt/rust", Err(())),
            ("[toolchain", Err(())),
        ] {
            let found = super::channel_in(content);
            let found = found.as_ref().map(Option::as_deref).map_err(|_| ());
            assert_eq!(found, expected, "{content}");
        }
    }
}
