//! Chooses among the translations of a Jutge problem, whose cases and answers may differ.

use std::path::PathBuf;

use crate::load::package::detect::{Format, Package};
use crate::load::package::package_dir::file_name;
use crate::model::{Diagnostic, Diagnostics};

/// The jury's solutions are verified against every translation. The user's are tested against the English one.
pub fn choose(
    package: &Package,
    mut folders: &[PathBuf],
    is_verifying: bool,
    diagnostics: &mut Diagnostics,
) -> Vec<Package> {
    let Package {
        id, origin, notes, ..
    } = package;
    diagnostics.notes.extend_from_slice(notes);
    let names: Vec<String> = folders.iter().map(|folder| file_name(folder)).collect();
    if !is_verifying {
        let has_cases = format!("has cases for each of {}", names.join(", "));
        if names[0] != "en" {
            let error = Diagnostic::new(format!("this problem {has_cases}"))
                .path(origin)
                .help("give --data the folder of one language");
            diagnostics.errors.push(error);
            return Vec::new();
        }
        diagnostics
            .notes
            .push(format!("{id} {has_cases}; those in en were used"));
        folders = &folders[..1];
    }
    let mut translations = Vec::new();
    for (folder, name) in folders.iter().zip(names) {
        let mut translation = Package::new(id.clone(), origin, Format::Jutge);
        translation.root = folder.clone();
        if !translations.is_empty() {
            translation.id = format!("{id}_{name}");
        }
        translations.push(translation);
    }
    translations
}
