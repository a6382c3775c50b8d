//! One input, split into lines and tokens.

pub struct Sample<'a> {
    pub text: &'a str,
    tokens: Vec<&'a str>,
    /// Where each line starts in `tokens`, and then where the last one ends.
    starts: Vec<usize>,
    /// For each line, how many lines from there on have as many tokens as it has.
    runs: Vec<usize>,
}

impl<'a> Sample<'a> {
    pub fn new(text: &'a str) -> Self {
        let (mut tokens, mut starts) = (Vec::new(), vec![0]);
        for line in text.trim_ascii_end().lines() {
            tokens.extend(line.split_ascii_whitespace());
            starts.push(tokens.len());
        }
        let width = |line: usize| starts[line + 1] - starts[line];
        let mut runs = vec![1; starts.len() - 1];
        for line in (1..runs.len()).rev() {
            if width(line - 1) == width(line) {
                runs[line - 1] += runs[line];
            }
        }
        Self {
            text,
            tokens,
            starts,
            runs,
        }
    }

    pub fn lines(&self) -> usize {
        self.runs.len()
    }

    /// A line past the end is blank.
    pub fn line(&self, line: usize) -> &[&'a str] {
        match self.starts.get(line..line + 2) {
            Some(&[start, end]) => &self.tokens[start..end],
            _ => &[],
        }
    }

    pub fn run(&self, line: usize) -> usize {
        self.runs.get(line).copied().unwrap_or(0)
    }
}

/// Whether `token` looks like a number of any size or precision.
pub fn is_numeric(token: &str) -> bool {
    let digits = token.strip_prefix('-').unwrap_or(token);
    digits.starts_with(|first: char| first.is_ascii_digit())
        && (digits.bytes()).all(|byte| byte.is_ascii_digit() || byte == b'.')
}
