//! Compares an output with an answer whose lines may come in any order.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::ops::ControlFlow;

use crate::model::is_space;
use crate::model::text::printable;

/// Bytes of a line that a message shows.
const SHOWN: usize = 60;

/// A hash of a line's tokens.
type Key = [u8; 16];

/// What is wrong, if anything. Blank lines do not count.
pub fn compare(
    answer: &mut (impl Read + Seek),
    output: impl Read,
    ignore_case: bool,
) -> io::Result<Option<String>> {
    let mut wanted: HashMap<Key, u64> = HashMap::new();
    each_line(&mut *answer, ignore_case, |key| {
        *wanted.entry(key).or_default() += 1;
        ControlFlow::Continue(())
    })?;
    let mut fault = "is not in the answer";
    let extra = each_line(output, ignore_case, |key| match wanted.get_mut(&key) {
        Some(left @ 1..) => {
            *left -= 1;
            ControlFlow::Continue(())
        }
        Some(_) => {
            fault = "comes more often than in the answer";
            ControlFlow::Break(())
        }
        None => ControlFlow::Break(()),
    })?;
    if let Some((number, line)) = extra {
        return Ok(Some(format!("line {number} {fault}: {line}")));
    }
    answer.rewind()?;
    let missing = each_line(answer, ignore_case, |key| match wanted.get(&key) {
        Some(1..) => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    })?;
    Ok(missing.map(|(number, line)| format!("line {number} of the answer is missing: {line}")))
}

/// Gives the number and the start of the line at which `visit` stopped.
fn each_line(
    text: impl Read,
    ignore_case: bool,
    mut visit: impl FnMut(Key) -> ControlFlow<()>,
) -> io::Result<Option<(u64, String)>> {
    let mut text = BufReader::with_capacity(64 << 10, text);
    let (mut line, mut tokens) = (Vec::new(), Vec::new());
    for number in 1.. {
        line.clear();
        if text.read_until(b'\n', &mut line)? == 0 {
            break;
        }
        tokens.clear();
        for token in line
            .split(|&byte| is_space(byte))
            .filter(|token| !token.is_empty())
        {
            match str::from_utf8(token) {
                _ if !ignore_case => tokens.extend_from_slice(token),
                Ok(token) => tokens.extend(token.to_lowercase().bytes()),
                Err(_) => tokens.extend(token.to_ascii_lowercase()),
            }
            tokens.push(b' ');
        }
        let key = blake3::hash(&tokens).as_bytes().as_chunks().0[0];
        if !tokens.is_empty() && visit(key).is_break() {
            let line = line.trim_ascii();
            let dots = if line.len() > SHOWN { "…" } else { "" };
            return Ok(Some((
                number,
                printable(&line[..line.len().min(SHOWN)]) + dots,
            )));
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    #[test]
    fn agrees_with_sorting_the_lines() {
        let sorted = |text: &str| {
            let lines = text
                .lines()
                .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
            let mut lines: Vec<String> = lines.filter(|line| !line.is_empty()).collect();
            lines.sort();
            lines
        };
        let mut seen = [0; 2];
        for seed in 0..3000 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let lines = ["1 2\n", " 1  2\r\n", "12\n", "2 1\n", "\n"];
            let mut text = || {
                (0..rng.usize(..4))
                    .map(|_| lines[rng.usize(..5)])
                    .collect::<String>()
            };
            let (answer, output) = (text(), text());
            let fault = super::compare(
                &mut Cursor::new(&answer),
                output.trim_end().as_bytes(),
                false,
            )
            .unwrap();
            assert_eq!(
                fault.is_none(),
                sorted(&answer) == sorted(&output),
                "{answer:?} {output:?}"
            );
            seen[usize::from(fault.is_none())] += 1;
        }
        assert!(seen.iter().all(|&count| count > 300), "{seen:?}");
    }
}
