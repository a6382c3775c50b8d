//! The patterns of `submissions.yaml`: `*` within one name, and `{a,b}`. Pure.

const MAX_EXPANSIONS: usize = 10_000;

pub struct Glob(Vec<String>);

impl Glob {
    /// `None` if its braces stand for too many patterns.
    pub fn new(pattern: &str) -> Option<Self> {
        let (mut pending, mut plain) = (vec![pattern.trim_end_matches('/').to_owned()], Vec::new());
        for _ in 0..MAX_EXPANSIONS {
            let Some(pattern) = pending.pop() else {
                return Some(Self(plain));
            };
            let innermost = pattern
                .split_once('}')
                .and_then(|(start, after)| Some((start.rsplit_once('{')?, after)));
            match innermost {
                Some(((before, choices), after)) => pending.extend(
                    choices
                        .split(',')
                        .map(|choice| format!("{before}{}{after}", choice.trim())),
                ),
                None => plain.push(pattern),
            }
            if pending.len() > MAX_EXPANSIONS {
                break;
            }
        }
        None
    }

    /// Whether it matches `path`, or a folder that holds it.
    pub fn covers(&self, path: &str) -> bool {
        self.0.iter().any(|pattern| {
            let mut names = path.split('/');
            pattern
                .split('/')
                .all(|part| names.next().is_some_and(|name| matches(part, name)))
        })
    }
}

fn matches(pattern: &str, name: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else {
        return pattern == name;
    };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = name
        .strip_prefix(first)
        .and_then(|name| name.strip_suffix(last));
    between
        .and_then(|between| {
            middle
                .split('*')
                .try_fold(between, |left, piece| Some(left.split_once(piece)?.1))
        })
        .is_some()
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
