//! An input as lines of tokens: which tokens to raise, and the texts that the reference is fed.

/// How many tokens are raised at most.
const MAX_RAISED: usize = 16;
/// A line with more tokens than this holds data, and only its first token can be a count.
const MAX_HEADER_WIDTH: usize = 6;
const MIN_PADDING_TOKENS: usize = 200;
const MAX_PADDING_BYTES: usize = 4 << 20;

#[derive(Clone)]
pub struct Lines<'a>(pub Vec<Vec<&'a str>>);

/// A token that could be a count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Candidate {
    pub line: usize,
    pub token: usize,
    pub value: usize,
}

/// Supplies the tokens that a raised count asks for, at the end of a line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Insertion {
    CopyOfLine(usize),
    CopyOfLastToken(usize),
}

impl<'a> Lines<'a> {
    pub fn new(input: &'a str) -> Self {
        let words = |line: &'a str| line.split_ascii_whitespace().collect();
        Self(input.lines().map(words).collect())
    }

    pub fn token_count(&self) -> usize {
        self.0.iter().map(Vec::len).sum()
    }

    fn width(&self, line: usize) -> Option<usize> {
        self.0.get(line).map(Vec::len)
    }

    /// The lines after `line` that end a block of lines with equal numbers of tokens.
    pub fn block_ends(&self, line: usize) -> impl Iterator<Item = usize> {
        (line + 1..self.0.len()).filter(|&line| self.width(line) != self.width(line + 1))
    }

    /// Whether `candidate` could count the tokens of its own line or of a later one.
    pub fn could_count_words(&self, candidate: Candidate) -> bool {
        let value = candidate.value;
        let rest = self.0[candidate.line].len() - candidate.token - 1;
        let later = self.0[candidate.line + 1..].iter().map(Vec::len);
        (later.chain((rest > 0).then_some(rest)))
            .any(|width| width.abs_diff(value) <= 1 || width == 2 * value)
    }

    /// Whether `candidate` could count the letters of the last word.
    pub fn could_count_letters(&self, candidate: Candidate) -> bool {
        let last = self.0.iter().flatten().next_back();
        last.is_some_and(|word| word.len() == candidate.value && word.len() > 1)
    }

    /// The likeliest counts, in the order of the input.
    pub fn candidates(&self) -> Vec<Candidate> {
        let max_value = self.0.iter().flatten().map(|token| token.len() + 1).sum();
        let mut ranked = Vec::new();
        for (line, tokens) in self.0.iter().enumerate() {
            let width = Some(tokens.len());
            let starts_block = line == 0 || self.width(line - 1) != width;
            let is_alone = starts_block && self.width(line + 1) != width;
            let is_wide = tokens.len() > MAX_HEADER_WIDTH;
            for (token, text) in tokens.iter().enumerate().take(MAX_HEADER_WIDTH) {
                let value = text
                    .parse()
                    .ok()
                    .filter(|value: &usize| *value <= max_value && value.to_string() == *text);
                let Some(value) = value else { continue };
                let counts_rest = token + value + 1 == tokens.len();
                let rank = match line {
                    _ if is_wide && token > 0 && !counts_rest => continue,
                    0 => 0,
                    _ if is_alone && (tokens.len() <= 2 || counts_rest) => 1,
                    _ if is_alone || line <= 2 => 2,
                    _ => continue,
                };
                ranked.push((rank, Candidate { line, token, value }));
            }
        }
        ranked.sort_unstable();
        let likeliest = ranked.into_iter().take(MAX_RAISED);
        let mut candidates: Vec<_> = likeliest.map(|(_, candidate)| candidate).collect();
        candidates.sort_unstable();
        candidates
    }

    pub fn text(&self) -> String {
        self.0.iter().map(|line| line.join(" ") + "\n").collect()
    }

    /// The text with `candidate` raised by one.
    pub fn raised(&self, candidate: Candidate, insertion: Option<Insertion>) -> String {
        let value = (candidate.value + 1).to_string();
        let mut lines: Lines = self.clone();
        lines.0[candidate.line][candidate.token] = &value;
        match insertion {
            Some(Insertion::CopyOfLine(line)) => lines.0.insert(line, self.0[line].clone()),
            Some(Insertion::CopyOfLastToken(line)) => lines.0[line].extend(self.0[line].last()),
            None => {}
        }
        lines.text()
    }

    /// Copies of the last line: enough for one more row and one more column of a table.
    pub fn padding(&self) -> String {
        let Some(last) = self.0.iter().rfind(|line| !line.is_empty()) else {
            return String::new();
        };
        let widest = self.0.iter().map(Vec::len).max().unwrap_or(0);
        let tokens = MIN_PADDING_TOKENS + 2 * (widest + self.0.len());
        let line = last.join(" ") + "\n";
        line.repeat(2 + (tokens / last.len()).min(MAX_PADDING_BYTES / line.len()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn candidates_are_small_integers_where_counts_stand() {
        let table: [(&str, &[(usize, usize)]); 4] = [
            ("2 -1 07 900 x\n", &[(0, 0)]),
            ("8\n1 1 1 1 1 1 1 1\n", &[(0, 0), (1, 0)]),
            ("4\nx x\nx x\n1 1\n1 1\n1\n1 1\n1 1\n", &[(0, 0), (5, 0)]),
            ("", &[]),
        ];
        for (input, expected) in table {
            let candidates = Lines::new(input).candidates();
            let places: Vec<_> = candidates.iter().map(|at| (at.line, at.token)).collect();
            assert_eq!(places, expected, "{input:?}");
        }
        let many_cases = "9\n".to_owned() + &"2\n1 1\n".repeat(99);
        assert_eq!(Lines::new(&many_cases).candidates().len(), MAX_RAISED);
    }
}
