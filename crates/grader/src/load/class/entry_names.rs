//! Reads whose a file or folder is from the name that a course's site gave it in a download.

use crate::model::Site;

#[derive(Debug, PartialEq)]
pub struct SiteEntry<'a> {
    pub site: Site,
    pub name: &'a str,
    /// Empty for Moodle's default group.
    pub id: &'a str,
    pub is_late: bool,
    pub content: Content<'a>,
}

#[derive(Debug, PartialEq)]
pub enum Content<'a> {
    /// Uploaded files, under this name. It is empty for a folder of them.
    Upload(&'a str),
    /// Text or a link that the student typed into the site.
    Typed,
}

/// `NAME_ID_assignsubmission_file`, which is a folder, or the same with `_FILE` after it. In the
/// folder's name, versions before 4.1 add an underscore.
pub fn moodle(entry: &str) -> Option<SiteEntry<'_>> {
    let (sender, rest) = entry.split_once("_assignsubmission_")?;
    let with_id = sender.rsplit_once('_').filter(|(_, id)| is_number(id));
    let (name, id) = with_id.unwrap_or((sender, ""));
    let (plugin, file) = rest.split_once('_').unwrap_or((rest, ""));
    Some(SiteEntry {
        site: Site::Moodle,
        name,
        id,
        is_late: false,
        content: match plugin {
            "file" => Content::Upload(file),
            _ => Content::Typed,
        },
    })
}

/// `NAME_ID_UPLOAD_FILE`, `NAME_ID_text.html` or `NAME_ID_link.html`. `LATE` may follow the name.
/// With anonymous grading there is no name, and the id is `anon_` and five characters.
pub fn canvas(entry: &str) -> Option<SiteEntry<'_>> {
    // Each part between underscores, with its place in `entry`.
    let starts = [0]
        .into_iter()
        .chain(entry.match_indices('_').map(|(at, _)| at + 1));
    let parts = Vec::from_iter(starts.zip(entry.split('_')));
    let at_id = |index: usize| {
        let [(start, id), (_, next)] = [parts[index], *parts.get(index + 1)?];
        let name = &entry[..start - 1];
        let content = match parts.get(index + 2) {
            None if ["text.html", "link.html"].contains(&next) => Content::Typed,
            Some(&(file, _)) if is_number(next) => Content::Upload(&entry[file..]),
            _ => return None,
        };
        let is_anonymous = ["anon", "LATE_anon"].contains(&name);
        let on_time = ["_LATE", "_late", "-late"]
            .iter()
            .find_map(|mark| name.strip_suffix(mark));
        let entry = SiteEntry {
            site: Site::Canvas,
            name: if is_anonymous {
                "anon"
            } else {
                on_time.unwrap_or(name)
            },
            id,
            is_late: on_time.is_some() || name == "LATE_anon",
            content,
        };
        (is_number(id) || is_anonymous).then_some((id.len() + next.len(), entry))
    };
    // A group's name may end in a number, and a file's may start with one. The site's are longer.
    let readings = (1..parts.len()).rev().filter_map(at_id);
    Some(readings.max_by_key(|(length, _)| *length)?.1)
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|c| c.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(entry: Option<SiteEntry>) -> String {
        entry.map_or(String::new(), |it| {
            let late = if it.is_late { " late" } else { "" };
            format!("{}/{}{late} {:?}", it.name, it.id, it.content)
        })
    }

    #[test]
    fn moodle_s_names_are_read() {
        for (entry, expected) in [
            (
                "Ana Pérez_101_assignsubmission_file",
                r#"Ana Pérez/101 Upload("")"#,
            ),
            ("Ana_101_assignsubmission_file_", r#"Ana/101 Upload("")"#),
            (
                "Ana_101_assignsubmission_file_p_1.c",
                r#"Ana/101 Upload("p_1.c")"#,
            ),
            ("Ana_101_assignsubmission_onlinetext_", "Ana/101 Typed"),
            (
                "Default group_assignsubmission_file",
                r#"Default group/ Upload("")"#,
            ),
            ("ana_101_main.py", ""),
        ] {
            assert_eq!(shown(moodle(entry)), expected);
        }
    }

    #[test]
    fn canvas_s_names_are_read() {
        for (entry, expected) in [
            ("libo_102_9003_main.py", r#"libo/102 Upload("main.py")"#),
            (
                "libo_LATE_102_9003_a_b-1.c",
                r#"libo/102 late Upload("a_b-1.c")"#,
            ),
            ("libo_102_9003_1_sum.py", r#"libo/102 Upload("1_sum.py")"#),
            ("team_1_102_9003_a.py", r#"team_1/102 Upload("a.py")"#),
            ("libo_102_text.html", "libo/102 Typed"),
            (
                "LATE_anon_aB3xZ_9003_a.py",
                r#"anon/aB3xZ late Upload("a.py")"#,
            ),
            ("libo_102_main.py", ""),
            ("main.py", ""),
        ] {
            assert_eq!(shown(canvas(entry)), expected);
        }
    }
}
