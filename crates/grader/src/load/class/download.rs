//! Splits a class's folder or zip into what each student sent.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use super::entry_names::{self, Content, SiteEntry};
use crate::load::discover::archive::{self, Archive, Entry};
use crate::load::discover::pairing::naming;
use crate::load::discover::walk;
use crate::load::submission::Copier;
use crate::model::{Diagnostic, Sender, Site, has_extension_in_any_case, names, text};

pub struct Download {
    zip: Option<Archive>,
    pub parcels: Vec<Parcel>,
    /// What the user should know about how the entries were read.
    pub notes: Vec<String>,
}

/// All that one sender sent.
#[derive(Default)]
pub struct Parcel {
    pub sender: Sender,
    /// Each piece, with its path within the submission.
    pieces: Vec<(Piece, PathBuf)>,
    pub has_typed_text: bool,
}

/// A file or folder at the top of a download.
struct Piece {
    name: String,
    is_folder: bool,
    place: Place,
}

enum Place {
    Disk(PathBuf),
    /// The entries of the zip, by their paths within the piece.
    Zip(Vec<Entry>),
}

impl Download {
    /// `problems` are the ids that a student's file may be named after. The paths in `others` are
    /// no submissions.
    pub fn open(path: &Path, problems: &[String], others: &[PathBuf]) -> Result<Self, Diagnostic> {
        let (zip, mut pieces, folder) = if path.is_dir() {
            let (pieces, folder) = folder_pieces(path, others);
            (None, pieces, folder)
        } else {
            let help = "give the zip from your course's site, or a folder with a file or a folder for each student";
            let failed = |cause| {
                Diagnostic::io("cannot read this as a zip", &cause)
                    .path(path)
                    .help(help)
            };
            if !path.is_file() {
                return Err(failed(io::Error::other("it is not a regular file")));
            }
            let mut zip = archive::open(path).map_err(failed)?;
            let (pieces, folder) =
                zip_pieces(archive::entries(&mut zip).map_err(failed)?, problems);
            (Some(zip), pieces, folder)
        };
        let mut notes = Vec::new();
        let lists = Vec::from_iter(pieces.extract_if(.., |piece| is_about_the_class(piece)));
        if !lists.is_empty() {
            let names = text::list(lists.iter().map(|piece| &piece.name), 10);
            notes.push(format!("not taken for submissions: {names}"));
        }
        let parcels = group(pieces, &folder, problems);
        if parcels.is_empty() {
            let error = Diagnostic::new("this holds no submissions").path(path);
            return Err(error.help("it needs a file or a folder for each student"));
        }
        Ok(Self {
            zip,
            parcels,
            notes,
        })
    }

    /// Copies the files of the parcel at `index`.
    pub fn copy(&mut self, index: usize, copier: &mut Copier) -> io::Result<()> {
        for (piece, to) in &self.parcels[index].pieces {
            match (&piece.place, &mut self.zip) {
                (Place::Disk(path), _) if path.is_symlink() => {
                    let why = format!(
                        "{} is a link, which may lead to someone else's work",
                        piece.name
                    );
                    return Err(io::Error::other(why));
                }
                (Place::Disk(path), _) => copier.add_path(path, to)?,
                (Place::Zip(entries), Some(zip)) => {
                    let mut entries = entries.clone();
                    for entry in &mut entries {
                        entry.path = to.iter().chain(&entry.path).collect();
                    }
                    entries.retain(|entry| entry.path.file_name().is_some());
                    copier.add_entries(zip, entries, 0)?;
                }
                (Place::Zip(_), None) => unreachable!("a folder has no entries of a zip"),
            }
        }
        Ok(())
    }
}

/// The pieces of a folder, and the name of the folder that holds them. Unpacking a download may
/// have put one more folder around it.
fn folder_pieces(path: &Path, others: &[PathBuf]) -> (Vec<Piece>, String) {
    let piece = |path: PathBuf| Piece {
        name: text::file_name(&path),
        is_folder: path.is_dir(),
        place: Place::Disk(path),
    };
    let mut children = walk::children(path);
    children.retain(|child| !others.contains(child));
    if let [only] = &children[..]
        && !only.is_symlink()
        && walk::children(only)
            .iter()
            .any(|child| is_from_site(&text::file_name(child)))
    {
        return folder_pieces(only, others);
    }
    (
        children.into_iter().map(piece).collect(),
        text::file_name(path),
    )
}

/// As `folder_pieces`. Zipping a folder of submissions puts that folder around them.
fn zip_pieces(entries: Vec<Entry>, problems: &[String]) -> (Vec<Piece>, String) {
    let pieces = split(entries);
    if let [
        Piece {
            name,
            place: Place::Zip(entries),
            is_folder: true,
        },
    ] = &pieces[..]
        && !is_from_site(name)
    {
        let inner = split(entries.clone());
        let is_own_file = |piece: &Piece| {
            let stem = names::key(piece.name.split('.').next().unwrap_or_default());
            stem == "main" || problems.iter().any(|id| names::key(id) == stem)
        };
        let is_class = inner.len() > 1 && !inner.iter().any(is_own_file);
        if is_class || inner.iter().any(|piece| is_from_site(&piece.name)) {
            return (inner, name.clone());
        }
    }
    (pieces, String::new())
}

/// Groups entries by the first part of their paths, and takes that part off.
fn split(entries: Vec<Entry>) -> Vec<Piece> {
    let mut by_name: BTreeMap<String, Vec<Entry>> = BTreeMap::new();
    for mut entry in entries {
        let mut parts = entry.path.iter();
        if let Some(name) = parts.next().map(text::name) {
            entry.path = parts.collect();
            by_name.entry(name).or_default().push(entry);
        }
    }
    by_name.retain(|name, _| !walk::is_junk(Path::new(name)));
    let piece = |(name, entries): (String, Vec<Entry>)| Piece {
        name,
        is_folder: entries
            .iter()
            .any(|it| it.is_folder || it.path.file_name().is_some()),
        place: Place::Zip(entries),
    };
    by_name.into_iter().map(piece).collect()
}

fn is_from_site(name: &str) -> bool {
    entry_names::moodle(name)
        .or(entry_names::canvas(name))
        .is_some()
}

/// Whether a piece is a list of the students or a description, which the teacher keeps beside them.
fn is_about_the_class(piece: &Piece) -> bool {
    let is_table = has_extension_in_any_case(piece.name.as_ref(), &["csv", "tsv", "xlsx", "ods"]);
    !piece.is_folder && !is_from_site(&piece.name) && (is_table || naming::is_readme(&piece.name))
}

/// `folder` is the name of the folder that holds `pieces`.
fn group(pieces: Vec<Piece>, folder: &str, problems: &[String]) -> Vec<Parcel> {
    // A student's own name for a file may have two numbers in it too.
    let like_canvas = pieces
        .iter()
        .filter(|it| entry_names::canvas(&it.name).is_some());
    let is_canvas = 2 * like_canvas.filter(|it| !it.is_folder).count() > pieces.len();
    let prefix = assignment_prefix(&pieces, folder);
    let stems = pieces.iter().map(|piece| stem(piece, &prefix));
    let students = students_before_problems(stems.collect(), problems);
    let mut parcels: BTreeMap<(Option<Site>, String, String), Parcel> = BTreeMap::new();
    for piece in pieces {
        let name = piece.name.clone();
        let canvas = || entry_names::canvas(&name).filter(|_| is_canvas);
        let Some(entry) = entry_names::moodle(&name).or_else(canvas) else {
            let stem = stem(&piece, &prefix);
            let student = students.get(stem).cloned().unwrap_or(stem.to_owned());
            let is_their_folder = piece.is_folder && student == stem;
            let to = PathBuf::from(if is_their_folder { "" } else { &name });
            let parcel = parcels
                .entry((None, String::new(), student.clone()))
                .or_default();
            parcel.sender.name = student;
            parcel.pieces.push((piece, to));
            continue;
        };
        let SiteEntry {
            site,
            name,
            id,
            is_late,
            content,
        } = entry;
        let parcel = parcels
            .entry((Some(site), id.to_owned(), name.to_owned()))
            .or_default();
        (parcel.sender.name, parcel.sender.id) = (name.to_owned(), Some((site, id.to_owned())));
        if is_late {
            parcel.sender.remarks = vec!["late".to_owned()];
        }
        match content {
            Content::Upload(file) => parcel.pieces.push((piece, plain_file_name(file))),
            Content::Typed => parcel.has_typed_text = true,
        }
    }
    let mut parcels = Vec::from_iter(parcels.into_values());
    parcels.sort_by(|a, b| {
        let [a, b] = [a, b].map(|parcel| names::words(&parcel.sender.name).join(" "));
        alphanumeric_sort::compare_str(a, b)
    });
    label(&mut parcels);
    parcels
}

/// What follows a site's prefix is the student's to choose, and must not leave the submission.
fn plain_file_name(name: &str) -> PathBuf {
    Path::new(name).file_name().unwrap_or_default().into()
}

/// What GitHub Classroom puts before each login: `hw1-` in `hw1-submissions/hw1-ana`.
fn assignment_prefix(pieces: &[Piece], folder: &str) -> String {
    let assignment = folder.strip_suffix("-submissions").unwrap_or(folder);
    let prefix = format!("{assignment}-");
    let has_login = |piece: &Piece| {
        let login = piece.name.strip_prefix(&prefix).filter(|_| piece.is_folder);
        login.is_some_and(|login| login.contains(char::is_alphabetic))
    };
    if pieces.iter().any(has_login) {
        prefix
    } else {
        String::new()
    }
}

/// A piece's name without the assignment's prefix, and without the extension of a file.
fn stem<'p>(piece: &'p Piece, prefix: &str) -> &'p str {
    let name = piece.name.strip_prefix(prefix).unwrap_or(&piece.name);
    if piece.is_folder {
        return name;
    }
    let without_extension = |name: &'p str| name.rsplit_once('.').unwrap_or((name, ""));
    let (stem, _) = without_extension(name);
    // As in `ana.cpp.txt` and `ana.tar.gz`, but not `ana.garcia.py`.
    let has_two = has_extension_in_any_case(name.as_ref(), &["txt", "gz", "xz", "bz2"]);
    match without_extension(stem) {
        (shorter, inner) if has_two && inner.len() <= "java".len() => shorter,
        _ => stem,
    }
}

/// The student in each stem that ends with a problem, as `ana_p1` does. A surname may be a
/// problem's name too, so the student must have two such pieces, or most pieces must be so named.
fn students_before_problems(stems: Vec<&str>, problems: &[String]) -> BTreeMap<String, String> {
    let is_problem = |end: &str| problems.iter().any(|id| names::key(id) == names::key(end));
    let split = |stem: &&str| {
        let mut splits = stem
            .match_indices(['_', '-', ' ', '.'])
            .map(|(at, _)| stem.split_at(at));
        let (student, _) = splits.find(|(student, end)| !student.is_empty() && is_problem(end))?;
        Some((stem.to_string(), student.to_owned())).filter(|_| problems.len() > 1)
    };
    let mut students = BTreeMap::from_iter(stems.iter().filter_map(split));
    let mut uses: BTreeMap<String, usize> = BTreeMap::new();
    for student in students.values() {
        *uses.entry(student.clone()).or_default() += 1;
    }
    let is_usual = 2 * students.len() > stems.len();
    students.retain(|_, student| is_usual || uses[student] > 1);
    students
}

/// Two students may have one name, so their labels have their ids too.
fn label(parcels: &mut [Parcel]) {
    let mut uses: BTreeMap<String, usize> = BTreeMap::new();
    for parcel in parcels.iter() {
        *uses.entry(parcel.sender.name.clone()).or_default() += 1;
    }
    for Parcel { sender, .. } in parcels {
        let id = if uses[&sender.name] > 1 {
            sender.id()
        } else {
            ""
        };
        sender.label = names::with_id(&sender.name, id);
    }
}
