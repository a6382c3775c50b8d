//! The short names of a problem: `a` and `watermelon` for `a-watermelon`, titled "A. Watermelon".

/// How well a name fits a problem. The best fit is first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// The name is the id, in another letter case or with other punctuation.
    Id,
    Label,
    /// The name is the label without its number, as `c` is for `C1` and `C2`.
    LabelLetter,
    /// The id starts with the name's words, or does so after the label.
    FirstWords,
}

pub struct ShortNames {
    /// The letter or number that the problem has in its contest, in lower case.
    pub label: Option<String>,
    id_words: Vec<String>,
}

impl ShortNames {
    pub fn new(id: &str, title: Option<&str>) -> Self {
        let id_words = words(id);
        let label = match title {
            // The id was made from the title, and only the title's punctuation shows that the "A"
            // of "A Different Problem" is an ordinary word.
            Some(title) if words(title).starts_with(&id_words) => title_label(title),
            _ => title
                .and_then(title_label)
                .or_else(|| id_words.first().filter(|word| is_label(word)).cloned()),
        };
        Self { label, id_words }
    }

    pub fn fit(&self, name: &str) -> Option<Fit> {
        let typed = words(name);
        let (joined, label) = (typed.join("-"), self.label.as_deref().unwrap_or_default());
        let mut after_label = self.id_words.splitn(2, |word| word == label).skip(1);
        if typed.is_empty() {
            None
        } else if typed == self.id_words {
            Some(Fit::Id)
        } else if joined == label {
            Some(Fit::Label)
        } else if joined == label.trim_end_matches(|c: char| c.is_ascii_digit()) {
            Some(Fit::LabelLetter)
        } else if is_label(&joined) {
            None
        } else {
            let fits = self.id_words.starts_with(&typed)
                || after_label.any(|rest| rest.starts_with(&typed));
            fits.then_some(Fit::FirstWords)
        }
    }
}

/// The runs of letters and digits in `text`, in lower case.
pub fn words(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphanumeric());
    let words = words.filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

/// Whether `word` is a letter, a number, or a letter and a number.
fn is_label(word: &str) -> bool {
    let number = word.strip_prefix(|c: char| c.is_ascii_alphabetic());
    !word.is_empty() && number.unwrap_or(word).bytes().all(|c| c.is_ascii_digit())
}

/// The label of a title such as "A. Title", "Ex - Title", "#12: Title" or "Problem 1. Title".
fn title_label(title: &str) -> Option<String> {
    let title = title.strip_prefix("Problem ").unwrap_or(title);
    let (start, _) = title.split_once(['.', ':', '：', '-'])?;
    let label = start.trim_matches(['#', ' ']).to_lowercase();
    // The dash of "K-th Number" has no space beside it.
    let is_hyphenated = title[start.len()..].starts_with('-') && !start.ends_with(' ');
    // AtCoder calls the last problem of some contests "Ex".
    (!is_hyphenated && (is_label(&label) || label == "ex")).then_some(label)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_is_set_off_from_the_rest_of_the_title() {
        for (title, label) in [
            ("A. Melon", Some("a")),
            ("C2. Melon (Hard Version)", Some("c2")),
            ("B - Melon", Some("b")),
            ("Ex - Melon", Some("ex")),
            ("Problem A - Melon", Some("a")),
            ("Problem 1. Melons 2: The Return", Some("1")),
            ("#17. Melon", Some("17")),
            ("A: Melon", Some("a")),
            ("A Ripe Melon", None),
            ("A Melon: The Return", None),
            ("K-th Melon", None),
            ("Mr. Melon", None),
            ("A + B", None),
        ] {
            let names = ShortNames::new(&words(title).join("-"), Some(title));
            assert_eq!(names.label.as_deref(), label, "{title}");
        }
    }

    #[test]
    fn a_name_fits_by_whole_words() {
        let (hard, kattis) = (Some("C2. A Ripe Melon"), Some("Problem B - Ripe Melon"));
        for (id, title, name, fit) in [
            ("c2-a-ripe-melon", hard, "C2", Some(Fit::Label)),
            ("c2-a-ripe-melon", hard, "c", Some(Fit::LabelLetter)),
            ("c2-a-ripe-melon", hard, "a-ripe", Some(Fit::FirstWords)),
            ("c2-a-ripe-melon", hard, "c2-a", Some(Fit::FirstWords)),
            ("c2-a-ripe-melon", hard, "a", None),
            ("c2-a-ripe-melon", hard, "c1", None),
            ("c2-a-ripe-melon", hard, "melon", None),
            ("problem-b-ripe-melon", kattis, "b", Some(Fit::Label)),
            (
                "problem-b-ripe-melon",
                kattis,
                "ripe",
                Some(Fit::FirstWords),
            ),
            ("problem-b-ripe-melon", kattis, "rip", None),
            ("a-ripe-melon", Some("A Ripe Melon"), "a", None),
            ("a-ripe-melon", None, "a", Some(Fit::Label)),
            ("melon", Some("D. Ripe Melon"), "d", Some(Fit::Label)),
            ("d_melon", Some("Ripe Melon"), "d", Some(Fit::Label)),
            ("A", None, "a", Some(Fit::Id)),
            ("melon", None, "..", None),
        ] {
            assert_eq!(ShortNames::new(id, title).fit(name), fit, "{id} {name}");
        }
    }
}
