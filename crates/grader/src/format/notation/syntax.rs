//! Parses the notation into values, groups and rules, whose names are not yet looked up.

use winnow::Parser;
use winnow::combinator::{alt, delimited, eof, opt, peek, separated, terminated};
use winnow::error::ParserError;
use winnow::token::{one_of, take_till};

use super::fault::{Built, Fault, Parsed, consumed, need};
use super::shorthand::KEYWORDS;
use super::terms::{self, Extent, Setting, Term, spaces};
use crate::format::rule::Relation;

const MAX_NESTING: usize = 16;
/// How many names may share a range. Each of them gets a copy of it.
const MAX_NAMES: usize = 26;

pub struct Element<'a> {
    pub text: &'a str,
    pub part: Part<'a>,
    /// What follows its `*`.
    pub count: Option<Extent<'a>>,
}

pub enum Part<'a> {
    Slash,
    LineBreak,
    /// One value for each name. A fixed word may have no name.
    Value(Vec<&'a str>, Domain<'a>),
    /// In parentheses. It has several alternatives if it is a choice.
    Group(Vec<Vec<Element<'a>>>),
    /// In brackets: a value, with rules that hold for each repetition by itself.
    Bracketed(Vec<Element<'a>>),
    Compare(Term<'a>, Relation, Term<'a>),
    Rule(Term<'a>),
}

pub enum Domain<'a> {
    Numbers(Extent<'a>),
    Words(Vec<String>),
    /// Ranges of letters, and the length of the word.
    Letters(Vec<(char, char)>, Option<Extent<'a>>),
}

pub fn parse(source: &str) -> Built<'_, Vec<Element<'_>>> {
    let mut input = source;
    let parsed = sequence(&mut input, 0).and_then(|elements| {
        let help = if input.starts_with('|') {
            "join words as in `op:add|del`, or put a choice in parentheses"
        } else {
            "remove this, since nothing is open here"
        };
        need(&mut input, eof, "a value, a group or a rule", help)?;
        Ok(elements)
    });
    parsed.map_err(|error| {
        let fault = ParserError::<&str>::into_inner(error);
        fault.unwrap_or_else(|_| Fault::expected(input, "more", "complete the format"))
    })
}

/// The elements up to a closing bracket, a `|` or the end.
fn sequence<'a>(input: &mut &'a str, depth: usize) -> Parsed<'a, Vec<Element<'a>>> {
    let mut elements = Vec::new();
    loop {
        (spaces, opt(('#', take_till(0.., '\n')))).parse_next(input)?;
        // An alternative never starts with a name, so the `|` of `|s|<=9` does not start one.
        let length = (
            terms::length,
            spaces,
            one_of(['<', '>', '=', '!', '+', '-', '*', '%']),
        );
        let is_comparison = opt(peek(length)).parse_next(input)?.is_some();
        if input.is_empty() || (input.starts_with([')', ']', '|']) && !is_comparison) {
            return Ok(elements);
        }
        let start = *input;
        let part = part(input, depth)?;
        let count = match part {
            Part::Value(..) | Part::Group(_) | Part::Bracketed(_) => count(input, start)?,
            // This is a value without its range, as in `a*n`. `build` refuses it.
            Part::Rule(ref term)
                if !KEYWORDS.iter().any(|(rule, _)| term.text.starts_with(rule)) =>
            {
                count(input, start)?
            }
            _ => None,
        };
        let text = consumed(start, input);
        if !matches!(part, Part::Slash | Part::LineBreak) {
            separator(input)?;
        }
        elements.push(Element { text, part, count });
    }
}

fn part<'a>(input: &mut &'a str, depth: usize) -> Parsed<'a, Part<'a>> {
    let end = alt(('/'.map(|_| Part::Slash), '\n'.map(|_| Part::LineBreak)));
    if let Some(end) = opt(end).parse_next(input)? {
        return Ok(end);
    }
    if let Some(names) = opt(names).parse_next(input)? {
        return Ok(Part::Value(names, domain(input)?));
    }
    if let Some(array) = opt((terms::name, '[').take()).parse_next(input)? {
        let help = "write an array as in `a:1..9*n`, a word as in `s:[a-z]{n}`, \
                    and a rule for each element as in `a!=i`";
        return Fault::new(array, "a name cannot have an index or a size", help).stop();
    }
    // A comparison can start as anything else does, so it is known by its relation.
    let mut rest = *input;
    if let Ok(left) = terms::sum(&mut rest, Setting::Comparison)
        && let Ok(relation) = relation(&mut rest)
    {
        *input = rest;
        let right = terms::sum(input, Setting::Comparison)?;
        return Ok(Part::Compare(left, relation, right));
    }
    if input.starts_with(['(', '[']) {
        return nested(input, depth + 1);
    }
    let number = (opt('-'), terms::digits).take().map(str::to_owned);
    if let Some(word) = opt(alt((terms::quoted, number))).parse_next(input)? {
        return Ok(Part::Value(Vec::new(), Domain::Words(vec![word])));
    }
    let help = "write a value in one piece, as in `a:1..9*n`, and a fixed word as in `\"add\"`";
    need(input, peek(terms::name), "a value, a group or a rule", help)?;
    terms::factor(input, Setting::Bare).map(Part::Rule)
}

/// The `n:` or `n,k:` that starts a value.
fn names<'a>(input: &mut &'a str) -> Parsed<'a, Vec<&'a str>> {
    let names = separated(1.., terms::name, (',', spaces));
    let names: Vec<_> = terminated(names, (':', spaces)).parse_next(input)?;
    if let Some(extra) = names.get(MAX_NAMES) {
        let help = format!("give one range to at most {MAX_NAMES} names");
        return Fault::new(extra, "these are too many names", help).stop();
    }
    Ok(names)
}

fn nested<'a>(input: &mut &'a str, depth: usize) -> Parsed<'a, Part<'a>> {
    let open = one_of(['(', '[']).take().parse_next(input)?;
    if depth > MAX_NESTING {
        let help = format!("nest at most {MAX_NESTING} groups");
        return Fault::new(open, "this group is nested too deeply", help).stop();
    }
    let first = sequence(input, depth)?;
    let (part, close) = if open == "[" {
        (Part::Bracketed(first), ']')
    } else {
        let mut alternatives = vec![first];
        while opt('|').parse_next(input)?.is_some() {
            alternatives.push(sequence(input, depth)?);
        }
        (Part::Group(alternatives), ')')
    };
    if opt(close).parse_next(input)?.is_none() {
        let message = format!("this `{open}` is not closed");
        return Fault::new(open, message, format!("add a `{close}`")).stop();
    }
    Ok(part)
}

fn domain<'a>(input: &mut &'a str) -> Parsed<'a, Domain<'a>> {
    if let Some(ranges) = opt(terms::letters).parse_next(input)? {
        let length = |input: &mut &'a str| terms::extent(input, Setting::Enclosed(1));
        let help = "give a length as in `{n}`, or a range as in `{1..10}`";
        let lacks_count = (input.strip_prefix('*')).is_some_and(|rest| !terms::starts_term(rest));
        if input.starts_with(['+', '?']) || lacks_count {
            return Fault::expected(input, "the length of the word", help).stop();
        }
        let close = |input: &mut &'a str| need(input, '}', "`}`", help);
        let length = opt(delimited('{', length, close)).parse_next(input)?;
        return Ok(Domain::Letters(ranges, length));
    }
    if let Some(words) = opt(terms::words).parse_next(input)? {
        return Ok(Domain::Words(words));
    }
    terms::extent(input, Setting::Bare).map(Domain::Numbers)
}

/// `start` is where the element starts.
fn count<'a>(input: &mut &'a str, start: &'a str) -> Parsed<'a, Option<Extent<'a>>> {
    let follows_digit = consumed(start, input).ends_with(|c: char| c.is_ascii_digit());
    if opt('*').parse_next(input)?.is_none() {
        return Ok(None);
    }
    let after_star = *input;
    let count = terms::extent(input, Setting::Bare);
    let parsed = consumed(after_star, input);
    if count.is_err() && (parsed.is_empty() || parsed.ends_with("..")) {
        let help = "give it as in `*n`, or as in `*1..20` if the input does not state it";
        return Fault::expected(input, "a count", help).stop();
    }
    let count = count?;
    if follows_digit && count.text.starts_with("10^") {
        let help = "write a bound as in `2e5`, and a count as in `*1e5`";
        return Fault::new(count.text, "this could be a bound or a count", help).stop();
    }
    Ok(Some(count))
}

fn relation<'a>(input: &mut &'a str) -> Parsed<'a, Relation> {
    let relation = alt((
        "<=".value(Relation::LessOrEqual),
        ">=".value(Relation::GreaterOrEqual),
        "!=".value(Relation::NotEqual),
        alt(("==", "=")).value(Relation::Equal),
        "<".value(Relation::Less),
        ">".value(Relation::Greater),
    ));
    delimited(spaces, relation, spaces).parse_next(input)
}

/// Checks that an element ends here.
fn separator<'a>(input: &mut &'a str) -> Parsed<'a, ()> {
    let help = match input.as_bytes() {
        [b'*', ..] | [b'/', b'0'..=b'9', ..] => {
            "put arithmetic with `*` or `/` in parentheses, as in `(n*m)` or `(n/2)`"
        }
        [b'<' | b'>' | b'=' | b'!', ..] => "write each comparison by itself, as in `l<r r<n`",
        [b'^', ..] => "only a number can have a power, as in `10^9`",
        [] | [b'/' | b')' | b']' | b'|' | b'#', ..] => return Ok(()),
        _ if input.starts_with(char::is_whitespace) => return Ok(()),
        _ => "each value has a name and a range, as in `n:1..10 s:[a-z]{n}`",
    };
    Fault::expected(input, "a space", help).stop()
}
