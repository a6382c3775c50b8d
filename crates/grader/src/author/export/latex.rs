//! Turns the Markdown that statements commonly use into LaTeX, which the legacy format needs.

/// Characters that LaTeX does not know as text, each with its formula.
const SYMBOLS: &[(char, &str)] = &[
    ('≤', "\\le"),
    ('≥', "\\ge"),
    ('≠', "\\ne"),
    ('−', "-"),
    ('×', "\\times"),
    ('·', "\\cdot"),
    ('→', "\\to"),
    ('⌊', "\\lfloor"),
    ('⌋', "\\rfloor"),
    ('⌈', "\\lceil"),
    ('⌉', "\\rceil"),
    ('<', "<"),
    ('>', ">"),
    ('|', "|"),
    ('\\', "\\backslash"),
    ('~', "\\sim"),
    ('^', "\\hat{\\ }"),
];
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const SUBSCRIPTS: &str = "₀₁₂₃₄₅₆₇₈₉";

pub fn escape(text: &str) -> String {
    let escaped = text.chars().map(|char| {
        let digit = |digits: &str| digits.chars().position(|own| own == char);
        if let Some((_, formula)) = SYMBOLS.iter().find(|(symbol, _)| *symbol == char) {
            format!("\\({formula}\\)")
        } else if let Some(digit) = digit(SUPERSCRIPTS) {
            format!("\\(^{digit}\\)")
        } else if let Some(digit) = digit(SUBSCRIPTS) {
            format!("\\(_{digit}\\)")
        } else if "#$%&_{}".contains(char) {
            format!("\\{char}")
        } else {
            char.to_string()
        }
    });
    escaped.collect()
}

/// Code, emphasis, formulas and pictures within a line.
fn inline(mut text: &str) -> String {
    let mut latex = String::new();
    while let Some(start) = text.find(['`', '*', '$', '!', '[']) {
        latex += &escape(&text[..start]);
        text = &text[start..];
        let mut marks = ["$$", "$", "`", "**", "*"].into_iter();
        let marked =
            marks.find_map(|mark| Some((mark, text.strip_prefix(mark)?.split_once(mark)?)));
        let picture = text
            .strip_prefix("![")
            .and_then(|it| it.split_once("](")?.1.split_once(')'));
        let link = text.strip_prefix('[').and_then(|it| it.split_once(']'));
        let link =
            link.and_then(|(words, rest)| Some((words, rest.strip_prefix('(')?.split_once(')')?)));
        if let Some((words, (address, rest))) =
            link.filter(|(_, (address, _))| address.contains("://"))
        {
            latex += &format!("{} (\\texttt{{{}}})", inline(words), escape(address));
            text = rest;
            continue;
        }
        let (converted, rest) = match (picture, marked) {
            (Some((file, rest)), _) => (
                format!("\\includegraphics[width=0.6\\textwidth]{{{file}}}"),
                rest,
            ),
            (_, Some(("`", (code, rest)))) => (format!("\\texttt{{{}}}", escape(code)), rest),
            (_, Some((mark @ ("$" | "$$"), (formula, rest)))) => {
                (format!("{mark}{formula}{mark}"), rest)
            }
            (_, Some((mark, (inner, rest)))) if !inner.starts_with(' ') => {
                let command = if mark == "*" { "emph" } else { "textbf" };
                (format!("\\{command}{{{}}}", inline(inner)), rest)
            }
            _ => (escape(&text[..1]), &text[1..]),
        };
        latex += &converted;
        text = rest;
    }
    latex + &escape(text)
}

/// The environment that a line belongs to, and the line in LaTeX.
fn convert(line: &str) -> (Option<String>, String) {
    let trimmed = line.trim();
    let numbered = trimmed.trim_start_matches(|char: char| char.is_ascii_digit());
    if let Some(item) = trimmed.strip_prefix("- ").or(trimmed.strip_prefix("* ")) {
        (
            Some("{itemize}".to_owned()),
            format!("\\item {}", inline(item)),
        )
    } else if let Some(item) = numbered.strip_prefix(". ").filter(|_| numbered != trimmed) {
        (
            Some("{enumerate}".to_owned()),
            format!("\\item {}", inline(item)),
        )
    } else if trimmed.starts_with('|') {
        let cells = Vec::from_iter(
            trimmed
                .trim_matches('|')
                .split('|')
                .map(|it| inline(it.trim())),
        );
        let is_rule = trimmed.chars().all(|char| "|-: ".contains(char));
        let row = if is_rule {
            "\\hline".to_owned()
        } else {
            cells.join(" & ") + " \\\\"
        };
        (
            Some(format!("{{tabular}}{{{}}}", "l".repeat(cells.len()))),
            row,
        )
    } else if let Some(heading) = trimmed.trim_start_matches('#').strip_prefix(' ') {
        let command = if trimmed.starts_with("###") {
            "subsection"
        } else {
            "section"
        };
        (None, format!("\\{command}*{{{}}}", inline(heading)))
    } else {
        (None, inline(trimmed))
    }
}

/// A comment may hold the setter's notes on the solution.
pub fn without_comments(markdown: &str) -> String {
    let mut parts = markdown.split("<!--");
    let start = parts.next().unwrap_or_default();
    let rest = parts.map(|part| part.split_once("-->").map_or("", |(_, after)| after));
    [start].into_iter().chain(rest).collect()
}

pub fn from_markdown(markdown: &str) -> String {
    let (mut latex, mut open): (String, Option<String>) = (String::new(), None);
    let mut lines = markdown.lines().chain([""]);
    while let Some(line) = lines.next() {
        let fence = ["```", "$$"]
            .into_iter()
            .find(|it| line.starts_with(it) && line.matches(it).count() == 1);
        let (mut environment, mut text) = convert(line);
        if let Some(fence) = fence {
            let block =
                Vec::from_iter(lines.by_ref().take_while(|it| !it.starts_with(fence))).join("\n");
            text = match fence {
                "$$" => format!("\\[{block}\\]"),
                _ => format!("\\begin{{verbatim}}\n{block}\n\\end{{verbatim}}"),
            };
        } else if environment.is_none() && line.starts_with(' ') {
            environment.clone_from(&open);
        } else if line.starts_with("  ") && open.is_some() && text.starts_with("\\item ") {
            // An item of an inner list must not end the outer list, or take one of its numbers.
            environment.clone_from(&open);
            text = text.replacen("\\item ", "\\item[] -- ", 1);
        }
        if environment != open {
            let name = open
                .as_deref()
                .and_then(|it| it.split_inclusive('}').next());
            latex.extend(name.map(|name| format!("\\end{name}\n")));
            latex.extend(environment.as_ref().map(|it| format!("\\begin{it}\n")));
            open = environment;
        }
        latex += &(text + "\n");
    }
    latex.trim_end().to_owned() + "\n"
}

#[cfg(test)]
mod tests {
    use super::{from_markdown, without_comments};

    #[test]
    fn common_markdown_becomes_latex() {
        for (markdown, latex) in [
            ("a<!-- b\nc --> d", "a d"),
            ("[a](https://b) c[i](2)", "a (\\texttt{https://b}) c[i](2)"),
            (
                "1. a\n   - b\n2. c",
                "\\begin{enumerate}\n\\item a\n\\item[] -- b\n\\item c\n\\end{enumerate}",
            ),
            ("## Input", "\\section*{Input}"),
            (
                "`a_i` ≤ 10⁹, 5%!",
                "\\texttt{a\\_i} \\(\\le\\) 10\\(^9\\), 5\\%!",
            ),
            (
                "**a** *b* $x_1$ 2 * 3 * 4",
                "\\textbf{a} \\emph{b} $x_1$ 2 * 3 * 4",
            ),
            (
                "- a\n  b\nc",
                "\\begin{itemize}\n\\item a\nb\n\\end{itemize}\nc",
            ),
            (
                "|a|b|\n|-|-|",
                "\\begin{tabular}{ll}\na & b \\\\\n\\hline\n\\end{tabular}",
            ),
            (
                "```text\n# 1\n```",
                "\\begin{verbatim}\n# 1\n\\end{verbatim}",
            ),
        ] {
            assert_eq!(from_markdown(&without_comments(markdown)).trim_end(), latex);
        }
    }
}
