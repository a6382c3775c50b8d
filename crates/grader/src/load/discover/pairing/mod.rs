//! Pairs inputs with answers by their paths alone. Reads no files.
//!
//! Every path ends up in exactly one place: a group, or the strays.

pub mod naming;
#[cfg(any(test, fuzzing))]
pub mod oracle;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashSet};

use self::naming::Role;

/// The suite of cases that lie directly in the problem's folder.
pub const MAIN_SUITE: &str = "main";

/// The files that are named as one case, as indices into the paths. A valid case has exactly one
/// input, and at least one answer.
#[derive(Debug, Default, PartialEq)]
pub struct Group {
    pub suite: String,
    pub name: String,
    pub inputs: Vec<usize>,
    pub answers: Vec<usize>,
}

impl Group {
    pub fn is_pair(&self) -> bool {
        !self.inputs.is_empty() && !self.answers.is_empty()
    }
}

#[derive(Debug, Default)]
pub struct Pairing {
    pub groups: Vec<Group>,
    /// The files that are part of no case.
    pub strays: Vec<usize>,
}

/// What one file's path says about the case that it is part of.
struct CaseFile {
    index: usize,
    role: Role,
    /// The suite's folder, or the empty string for the problem's own.
    folder: String,
    name: String,
}

/// `paths` are relative to the problem's folder, with `/` between their parts.
pub fn pair(paths: &[&str]) -> Pairing {
    let marks: Vec<_> = paths
        .iter()
        .map(|path| naming::marked(split(path).1))
        .collect();
    let plain_folders = plain_folders(paths, &marks);
    // In Polygon's layout, `x.a` makes a file named `x` an input.
    let bare_inputs: HashSet<String> = paths
        .iter()
        .filter_map(|path| Some(path.to_lowercase().strip_suffix(".a")?.to_owned()))
        .collect();

    let (mut strays, mut doubtful) = (Vec::new(), HashSet::new());
    let mut files_by_id: BTreeMap<(String, String), Vec<CaseFile>> = BTreeMap::new();
    for (index, (path, mark)) in paths.iter().zip(marks).enumerate() {
        let (folder, file) = split(path);
        let role_folder = role_folders(path)
            .filter(|folder| !plain_folders.contains(&path[..folder.end]))
            .last();
        let stem = naming::without_txt(file).to_owned();
        let is_bare_input = || {
            file.bytes().all(|byte| byte.is_ascii_digit())
                || bare_inputs.contains(&path.to_lowercase())
        };
        let (role, name) = match (mark, &role_folder, naming::loosely_marked(file)) {
            (Some(mark), ..) => mark,
            (None, Some(folder), Some((role, name))) if role == folder.role => (role, name),
            (None, Some(folder), _) => (folder.role, stem),
            (None, None, _) if is_bare_input() => (Role::Input, stem),
            (None, None, Some(mark)) => {
                doubtful.insert(index);
                mark
            }
            (None, None, None) => {
                strays.push(index);
                continue;
            }
        };
        let folder = role_folder.map_or(folder.to_owned(), |part| part.remove_from(folder));
        let id = (suite_of(&folder).to_owned(), name.to_lowercase());
        files_by_id.entry(id).or_default().push(CaseFile {
            index,
            role,
            folder,
            name,
        });
    }
    let mut groups = files_by_id.into_values().flat_map(groups).collect();
    strays.extend(take_chance_matches(&mut groups, &doubtful));
    Pairing { groups, strays }
}

/// Removes the groups that are only half a case and whose names are all doubtful, and returns
/// their files. A group stays if it continues a series: `A.in2` beside `A.in1` and `A.out1`.
fn take_chance_matches(groups: &mut Vec<Group>, doubtful: &HashSet<usize>) -> Vec<usize> {
    let is_doubtful = |file: &usize| doubtful.contains(file);
    let series = |group: &Group| {
        let without_digits = group.name.replace(|char: char| char.is_ascii_digit(), "");
        (group.suite.clone(), without_digits)
    };
    let is_doubtful_pair = |group: &&Group| group.is_pair() && group.inputs.iter().any(is_doubtful);
    let known_series: HashSet<_> = groups.iter().filter(is_doubtful_pair).map(series).collect();
    let by_chance = groups.extract_if(.., |group| {
        !group.is_pair()
            && group.inputs.iter().chain(&group.answers).all(is_doubtful)
            && !known_series.contains(&series(group))
    });
    by_chance
        .flat_map(|group| [group.inputs, group.answers].concat())
        .collect()
}

/// The folders that are named like a role, but are ordinary suites. A folder called `out` that
/// holds an input is one. However, an `in` beside a true `out` stays a folder of inputs, whatever
/// has strayed into it.
fn plain_folders<'a>(paths: &[&'a str], marks: &[Option<(Role, String)>]) -> HashSet<&'a str> {
    // For each folder: its parent, its role, and whether a file in it has the other role.
    let mut folders: BTreeMap<&str, (&str, Role, bool)> = BTreeMap::new();
    for (path, mark) in paths.iter().zip(marks) {
        for RoleFolder { role, start, end } in role_folders(path) {
            let entry = folders.entry(&path[..end]);
            let (.., is_mixed) = entry.or_insert((&path[..start], role, false));
            *is_mixed |= mark.as_ref().is_some_and(|(own, _)| *own != role);
        }
    }
    let unmixed = folders.values().filter(|(_, _, is_mixed)| !is_mixed);
    let unmixed: HashSet<(&str, bool)> = unmixed
        .map(|&(parent, role, _)| (parent, role == Role::Input))
        .collect();
    folders.retain(|_, (parent, role, is_mixed)| {
        *is_mixed && !unmixed.contains(&(parent, *role != Role::Input))
    });
    folders.into_keys().collect()
}

/// Groups files whose ids differ at most in letter case. `A.INP` pairs with `a.out`, unless there
/// is an `a.in` too.
fn groups(files: Vec<CaseFile>) -> Vec<Group> {
    let mut inputs = files.iter().filter(|file| file.role == Role::Input);
    let only_input = match (inputs.next(), inputs.next()) {
        (Some(only), None) => Some(only),
        _ => None,
    };
    let mut groups: BTreeMap<(&str, bool), Group> = BTreeMap::new();
    for file in &files {
        let name = only_input.map_or(&file.name, |input| &input.name);
        // `1.in` and `main/1.out` share an id, but are not a pair.
        let is_apart = only_input.is_some_and(|input| input.folder != file.folder);
        let group = groups.entry((name, is_apart)).or_insert_with(|| Group {
            suite: suite_of(&file.folder).to_owned(),
            name: name.clone(),
            ..Group::default()
        });
        match file.role {
            Role::Input => group.inputs.push(file.index),
            Role::Answer => group.answers.push(file.index),
        }
    }
    groups.into_values().collect()
}

pub fn suite_of(folder: &str) -> &str {
    if folder.is_empty() {
        MAIN_SUITE
    } else {
        folder
    }
}

/// A path's folder and its file name.
pub fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// A folder whose name gives its files a role, such as `input`, and where that name is in a path.
struct RoleFolder {
    role: Role,
    start: usize,
    end: usize,
}

impl RoleFolder {
    fn remove_from(&self, path: &str) -> String {
        let joined = [
            &path[..self.start],
            path[self.end..].trim_start_matches('/'),
        ]
        .concat();
        joined.trim_end_matches('/').to_owned()
    }
}

fn role_folders(path: &str) -> impl Iterator<Item = RoleFolder> {
    let mut next = 0;
    path.match_indices('/').filter_map(move |(end, _)| {
        let start = std::mem::replace(&mut next, end + 1);
        let role = naming::word_role(&path[start..end])?;
        Some(RoleFolder { role, start, end })
    })
}
