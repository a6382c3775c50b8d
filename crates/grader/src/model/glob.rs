//! Matches the patterns of `grader.toml` and of Kattis's `submissions.yaml`, which have `*`
//! within one name, and `{a,b}`.
//!
//! In Kattis's format every other char is literal, `?` and `[` too, so no glob library is used.

const MAX_EXPANSIONS: usize = 10_000;

/// The patterns that remain once all braces are expanded.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Glob(Vec<String>);

impl Glob {
    /// Returns `None` if the braces expand to too many patterns.
    pub fn new(pattern: &str) -> Option<Self> {
        let mut pending = vec![pattern.trim_end_matches('/').to_owned()];
        let mut expanded = Vec::new();
        for _ in 0..MAX_EXPANSIONS {
            let Some(pattern) = pending.pop() else {
                return Some(Self(expanded));
            };
            if let Some((start, after)) = pattern.split_once('}')
                && let Some((before, choices)) = start.rsplit_once('{')
            {
                let choices = choices.split(',').map(str::trim);
                pending.extend(choices.map(|choice| format!("{before}{choice}{after}")));
            } else {
                expanded.push(pattern);
            }
            if pending.len() > MAX_EXPANSIONS {
                break;
            }
        }
        None
    }

    /// Whether the pattern matches the last name of `path`, or its last few names.
    pub fn matches_end(&self, path: &str) -> bool {
        self.0.iter().any(|pattern| {
            let (mut parts, mut names) = (pattern.rsplit('/'), path.rsplit('/'));
            parts.all(|part| names.next().is_some_and(|name| matches_name(part, name)))
        })
    }

    /// Whether the pattern matches `path`, or a folder that holds `path`.
    pub fn covers(&self, path: &str) -> bool {
        self.0.iter().any(|pattern| {
            let (mut parts, mut names) = (pattern.split('/'), path.split('/'));
            parts.all(|part| names.next().is_some_and(|name| matches_name(part, name)))
        })
    }
}

fn matches_name(pattern: &str, name: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else {
        return pattern == name;
    };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let mut left = name
        .strip_prefix(first)
        .and_then(|name| name.strip_suffix(last));
    for piece in middle.split('*') {
        left = left.and_then(|left| Some(left.split_once(piece)?.1));
    }
    left.is_some()
}

#[cfg(test)]
mod tests {
    use super::Glob;

    #[test]
    fn stars_stay_within_a_name_and_braces_multiply() {
        for (pattern, path, covered) in [
            ("accepted", "accepted/a.py", true),
            ("accept", "accepted/a.py", false),
            ("a.py", "accepted/a.py", false),
            ("*/a.{py,c{pp,c}}", "accepted/a.cc", true),
            ("*.py", "accepted/a.py", false),
            ("secret/*{,0}{ 4 }*x", "secret/14-x", true),
            ("a*a", "a", false),
            ("a[1].py", "a[1].py", true),
            ("a?.py", "ab.py", false),
            ("a{.py", "a{.py", true),
        ] {
            assert_eq!(
                Glob::new(pattern).unwrap().covers(path),
                covered,
                "{pattern} {path}"
            );
        }
        assert!(Glob::new(&"{a,b}".repeat(40)).is_none());
    }
}
