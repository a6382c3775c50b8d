//! Pairs inputs with answers by their paths alone. Pure.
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

/// The files that claim to be one case, as indices into the paths. A sound case
/// has one input and an answer.
#[derive(Debug, Default, PartialEq)]
pub struct Group {
    pub suite: String,
    pub name: String,
    pub inputs: Vec<usize>,
    pub answers: Vec<usize>,
}

#[derive(Debug, Default)]
pub struct Pairing {
    pub groups: Vec<Group>,
    pub strays: Vec<usize>,
}

/// One file's claim.
struct Claim {
    index: usize,
    role: Role,
    /// The suite's folder; empty for the problem's own.
    folder: String,
    name: String,
}

/// `paths` are relative to the problem's folder, with `/` between their parts.
pub fn pair(paths: &[&str]) -> Pairing {
    let marks: Vec<_> = paths.iter().map(|p| naming::marked(split(p).1)).collect();

    let plain_folders = plain_folders(paths, &marks);
    let bare_inputs: HashSet<String> = paths
        .iter()
        .filter_map(|path| Some(path.to_lowercase().strip_suffix(".a")?.to_owned()))
        .collect();

    let mut pairing = Pairing::default();
    let mut doubtful = HashSet::new();
    let mut claims: BTreeMap<(String, String), Vec<Claim>> = BTreeMap::new();
    for (index, (path, mark)) in paths.iter().zip(marks).enumerate() {
        let (folder, file) = split(path);
        let by_folder = role_folders(path)
            .filter(|folder| !plain_folders.contains(&path[..folder.end]))
            .last();
        let stem = naming::without_txt(file).to_owned();
        let is_bare_input = || {
            file.bytes().all(|byte| byte.is_ascii_digit())
                || bare_inputs.contains(&path.to_lowercase())
        };
        let (role, name) = match (mark, &by_folder, naming::loosely_marked(file)) {
            (Some(mark), ..) => mark,
            (None, Some(folder), Some((role, name))) if role == folder.role => (role, name),
            (None, Some(folder), _) => (folder.role, stem),
            (None, None, _) if is_bare_input() => (Role::Input, stem),
            (None, None, Some(mark)) => {
                doubtful.insert(index);
                mark
            }
            (None, None, None) => {
                pairing.strays.push(index);
                continue;
            }
        };
        let folder = match by_folder {
            Some(cut) => {
                let rest = folder[cut.end..].trim_start_matches('/');
                let joined = format!("{}{rest}", &folder[..cut.start]);
                joined.trim_end_matches('/').to_owned()
            }
            None => folder.to_owned(),
        };
        let key = (suite_of(&folder).to_owned(), name.to_lowercase());
        claims.entry(key).or_default().push(Claim {
            index,
            role,
            folder,
            name,
        });
    }
    let groups: Vec<Group> = claims.into_values().flat_map(groups).collect();
    // Beside the pair `A.in1` and `A.out1`, an `A.in2` is no chance.
    let series = |group: &Group| {
        (
            group.suite.clone(),
            group
                .name
                .replace(|letter: char| letter.is_ascii_digit(), ""),
        )
    };
    let pairs = groups.iter().filter(|group| {
        !group.answers.is_empty() && group.inputs.iter().any(|file| doubtful.contains(file))
    });
    let known_series: HashSet<_> = pairs.map(series).collect();
    for group in groups {
        let files = || group.inputs.iter().chain(&group.answers);
        if (group.inputs.is_empty() || group.answers.is_empty())
            && files().all(|file| doubtful.contains(file))
            && !known_series.contains(&series(&group))
        {
            pairing.strays.extend(files());
        } else {
            pairing.groups.push(group);
        }
    }
    pairing
}

/// A folder called `out` that holds an input is just a suite of that name. But an `in`
/// beside a true `out` stays a folder of inputs, whatever has strayed into it.
fn plain_folders<'a>(paths: &[&'a str], marks: &[Option<(Role, String)>]) -> HashSet<&'a str> {
    // Each folder with its parent, its role, and whether a file in it has the other role.
    let mut folders: BTreeMap<&str, (&str, Role, bool)> = BTreeMap::new();
    for (path, mark) in paths.iter().zip(marks) {
        for folder in role_folders(path) {
            let entry = folders.entry(&path[..folder.end]).or_insert((
                &path[..folder.start],
                folder.role,
                false,
            ));
            entry.2 |= mark.as_ref().is_some_and(|(role, _)| *role != folder.role);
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

/// Groups files whose ids differ at most in letter case. `A.INP` takes `a.out`,
/// unless there is an `a.in` too.
fn groups(claims: Vec<Claim>) -> Vec<Group> {
    let mut inputs = claims.iter().filter(|claim| claim.role == Role::Input);
    let (first, second) = (inputs.next(), inputs.next());
    let only_input = first.filter(|_| second.is_none());
    let mut groups: BTreeMap<(&str, bool), Group> = BTreeMap::new();
    for claim in &claims {
        let name = only_input.map_or(&claim.name, |input| &input.name);
        // `1.in` and `main/1.out` share an id, but are no pair.
        let apart = only_input.is_some_and(|input| input.folder != claim.folder);
        let group = groups.entry((name, apart)).or_insert_with(|| Group {
            suite: suite_of(&claim.folder).to_owned(),
            name: name.clone(),
            ..Group::default()
        });
        match claim.role {
            Role::Input => group.inputs.push(claim.index),
            Role::Answer => group.answers.push(claim.index),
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

/// A folder on a path whose name gives a role, such as `input`.
struct RoleFolder {
    role: Role,
    start: usize,
    end: usize,
}

fn role_folders(path: &str) -> impl Iterator<Item = RoleFolder> {
    let mut next = 0;
    path.match_indices('/').filter_map(move |(end, _)| {
        let start = std::mem::replace(&mut next, end + 1);
        let role = naming::word_role(&path[start..end])?;
        Some(RoleFolder { role, start, end })
    })
}
