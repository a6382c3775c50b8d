//! Finds a prompt or a label, such as "Enter n:", where an output first differs from the answer.
//! It goes by the shape of the text, so the prompt may be in any language.

use std::io::{self, Read, Seek, SeekFrom};

use super::compare::{Difference, Kind};
use crate::model::text;

const MARKS: [char; 6] = [':', '?', '>', '=', '：', '？'];
/// How many bytes of each text are looked at, from the difference on.
const MAX_READ: u64 = 4 << 10;
const MAX_SHOWN: usize = 60;

pub fn find(
    answer: &mut (impl Read + Seek),
    output: &mut (impl Read + Seek),
    difference: Difference,
) -> io::Result<Option<String>> {
    let (expected, got) = match (difference.kind, difference.expected, difference.got) {
        (Kind::Token { .. }, Some(expected), Some(got)) => (rest(answer, expected)?, got),
        (Kind::Extra, _, Some(got)) => (String::new(), got),
        _ => return Ok(None),
    };
    let (start, got) = (rest(answer, 0)?, rest(output, got)?);
    let prompt = leading_text(&start, &expected, &got);
    Ok(prompt.map(|prompt| text::printable(text::clipped(prompt, MAX_SHOWN))))
}

fn rest(text: &mut (impl Read + Seek), offset: u64) -> io::Result<String> {
    let mut bytes = Vec::new();
    text.seek(SeekFrom::Start(offset))?;
    text.take(MAX_READ).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// `start` is the start of the answer. `expected` and `got` begin at the difference.
fn leading_text<'a>(start: &str, expected: &str, got: &'a str) -> Option<&'a str> {
    let line = got.trim_start().lines().next()?;
    let wanted = expected.split_whitespace().next();
    let is_new = |text: &str| {
        let known = format!("{start} {expected}").to_lowercase();
        let known = Vec::from_iter(words(&known));
        words(text).next().is_some()
            && words(&text.to_lowercase()).all(|word| !known.contains(&word))
    };
    let marked = line
        .split_inclusive(MARKS)
        .next()
        .filter(|text| text.ends_with(MARKS));
    // If the answer has such marks too, the text is more likely a misspelt part of it.
    if let Some(text) = marked
        && !start.contains(MARKS)
        && !expected.contains(MARKS)
    {
        return is_new(text).then_some(text);
    }
    // With no mark, it must be several words, and the right output must follow.
    let text = match wanted {
        Some(wanted) => line.rsplit_once(wanted).map_or(line, |(before, _)| before),
        None => line,
    };
    let mut printed = got.split_whitespace();
    let mut next_tokens = expected.split_whitespace().take(3);
    let is_followed = next_tokens.all(|token| printed.any(|own| own.ends_with(token)));
    (is_followed && words(text).count() > 1 && is_new(text)).then_some(text.trim_end())
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|char: char| !char.is_alphabetic())
        .filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_prompt_is_told_from_a_wrong_answer() {
        for (expected, got, prompt) in [
            ("5", "Enter n: 5", Some("Enter n:")),
            ("5", "Enter n:Enter m:6", Some("Enter n:")),
            ("5", "¿Cuántos son?\n5", Some("¿Cuántos son?")),
            ("5", "请输入：5", Some("请输入：")),
            ("5", "Введите число\n5", Some("Введите число")),
            ("5", "The sum is 5", Some("The sum is")),
            (
                "",
                "Press any key to continue . . .",
                Some("Press any key to continue . . ."),
            ),
            ("5", "no solution", None),
            ("YES", "NO\nYES", None),
            ("12", "12:30", None),
            ("Case 1: 5", "Caso 1: 5", None),
            ("not found", "not here: found", None),
        ] {
            assert_eq!(
                super::leading_text(expected, expected, got),
                prompt,
                "{got}"
            );
        }
    }
}
