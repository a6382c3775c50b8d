//! Parses the small parts of the notation: numbers, names, arithmetic, ranges, words and letters.

use winnow::Parser;
use winnow::combinator::{alt, delimited, not, opt, peek, preceded, repeat, separated, terminated};
use winnow::token::{any, none_of, one_of, take_while};

use super::fault::{Fault, Parsed, consumed, need};
use crate::format::expression::Operator;

/// How many operations may lie on top of each other. Everything that uses them is recursive.
const MAX_HEIGHT: usize = 40;
/// Leaves room for a sign and a parenthesis at each height.
const MAX_DEPTH: usize = 2 * MAX_HEIGHT + 4;

const QUOTES: [char; 2] = ['"', '\''];

pub struct Term<'a> {
    pub text: &'a str,
    pub form: Form<'a>,
    height: usize,
}

pub enum Form<'a> {
    /// Its text has the value.
    Number,
    Quoted(String),
    /// A name, with the arguments that follow it in parentheses.
    Name(&'a str, Vec<Extent<'a>>),
    /// `len(s)` or `|s|`, with the name of the word.
    Length(&'a str),
    Negated(Box<Term<'a>>),
    Binary(Box<Term<'a>>, Operator, Box<Term<'a>>),
}

/// A range, or one term.
pub struct Extent<'a> {
    pub text: &'a str,
    pub low: Term<'a>,
    pub high: Option<Term<'a>>,
}

/// Where a term stands, which decides whether `*`, `/` and spaces belong to it.
#[derive(Clone, Copy, PartialEq)]
pub enum Setting {
    Bare,
    Comparison,
    /// Inside this many parentheses, signs or braces.
    Enclosed(usize),
}

pub fn spaces<'a>(input: &mut &'a str) -> Parsed<'a, &'a str> {
    take_while(0.., |c: char| c.is_whitespace() && c != '\n').parse_next(input)
}

pub fn digits<'a>(input: &mut &'a str) -> Parsed<'a, &'a str> {
    take_while(1.., '0'..='9').parse_next(input)
}

pub fn name<'a>(input: &mut &'a str) -> Parsed<'a, &'a str> {
    let rest = take_while(0.., |c: char| c.is_alphanumeric() || c == '_');
    let first = one_of(|c: char| c.is_alphabetic() || c == '_');
    (first, rest).take().parse_next(input)
}

pub fn extent<'a>(input: &mut &'a str, setting: Setting) -> Parsed<'a, Extent<'a>> {
    let start = *input;
    let low = sum(input, setting)?;
    let high = opt("..").parse_next(input)?.map(|_| sum(input, setting));
    let (high, text) = (high.transpose()?, consumed(start, input));
    Ok(Extent { text, low, high })
}

pub fn sum<'a>(input: &mut &'a str, setting: Setting) -> Parsed<'a, Term<'a>> {
    chain(input, setting, &['+', '-'], product)
}

fn product<'a>(input: &mut &'a str, setting: Setting) -> Parsed<'a, Term<'a>> {
    let symbols: &[char] = match setting {
        Setting::Bare => &['%'],
        Setting::Comparison => &['*', '%'],
        Setting::Enclosed(_) => &['*', '/', '%'],
    };
    chain(input, setting, symbols, factor)
}

/// Operands with any of `symbols` between them, grouped from the left.
fn chain<'a>(
    input: &mut &'a str,
    setting: Setting,
    symbols: &[char],
    operand: fn(&mut &'a str, Setting) -> Parsed<'a, Term<'a>>,
) -> Parsed<'a, Term<'a>> {
    let gap = |input: &mut &'a str| match setting {
        Setting::Enclosed(_) => spaces(input),
        Setting::Bare | Setting::Comparison => Ok(""),
    };
    gap(input)?;
    let start = *input;
    let mut left = operand(input, setting)?;
    while let Some(symbol) = opt(delimited(gap, one_of(symbols), gap)).parse_next(input)? {
        let operator = match symbol {
            '+' => Operator::Add,
            '-' => Operator::Subtract,
            '*' => Operator::Multiply,
            '%' => Operator::Remainder,
            _ => Operator::Divide,
        };
        let right = operand(input, setting)?;
        let form = Form::Binary(left.into(), operator, right.into());
        left = term(consumed(start, input), form)?;
    }
    gap(input)?;
    Ok(left)
}

pub fn factor<'a>(input: &mut &'a str, setting: Setting) -> Parsed<'a, Term<'a>> {
    let start = *input;
    let inner = match setting {
        Setting::Enclosed(MAX_DEPTH..) => return too_deep(&start[..0]),
        Setting::Enclosed(depth) => Setting::Enclosed(depth + 1),
        Setting::Bare | Setting::Comparison => Setting::Enclosed(1),
    };
    let close = |input: &mut &'a str| need(input, ')', "`)`", "close the parenthesis");
    let form = if let Some(text) = opt(number).parse_next(input)? {
        let number = term(text, Form::Number)?;
        if opt(peek(alt((name, "(")))).parse_next(input)?.is_none() {
            return Ok(number);
        }
        let right = factor(input, inner)?;
        Form::Binary(number.into(), Operator::Multiply, right.into())
    } else if opt('-').parse_next(input)?.is_some() {
        Form::Negated(factor(input, inner)?.into())
    } else if opt('(').parse_next(input)?.is_some() {
        return terminated(|input: &mut &'a str| sum(input, inner), close).parse_next(input);
    } else if let Some(word) = opt(quoted).parse_next(input)? {
        Form::Quoted(word)
    } else if let Some(word) = opt(length).parse_next(input)? {
        Form::Length(word)
    } else {
        let name = need(input, name, "a number or a name", term_help(start))?;
        let arguments = separated(1.., |input: &mut &'a str| extent(input, inner), ',');
        let arguments = opt(delimited('(', arguments, close)).parse_next(input)?;
        Form::Name(name, arguments.unwrap_or_default())
    };
    term(consumed(start, input), form)
}

pub fn starts_term(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphanumeric() || "_-(".contains(c))
        || length(&mut { text }).is_ok()
}

/// The help for a term that is missing before `rest`.
fn term_help(rest: &str) -> &'static str {
    let next = rest.trim_start_matches([' ', '\t']);
    let is_next_value = (name, ':').parse_peek(next).is_ok();
    if next.len() < rest.len() && starts_term(next) && !is_next_value {
        return "write it with no spaces, as in `1..n-1`, `2n` or `(n*(n-1)/2)`";
    }
    "a range has two ends, as in `1..100`, `1..n-1` or `0..(n*(n-1)/2)`"
}

/// The name in `len(s)` or `|s|`.
pub fn length<'a>(input: &mut &'a str) -> Parsed<'a, &'a str> {
    let call = delimited(("len(", spaces), name, (spaces, ')'));
    alt((call, delimited('|', name, '|'))).parse_next(input)
}

fn term<'a>(text: &'a str, form: Form<'a>) -> Parsed<'a, Term<'a>> {
    let height = match &form {
        Form::Binary(left, _, right) => left.height.max(right.height) + 1,
        Form::Negated(inner) => inner.height + 1,
        // `min` and `max` take one operation for each argument after the first.
        Form::Name(_, arguments) => {
            let tallest = arguments.iter().map(|argument| argument.low.height).max();
            tallest.map_or(0, |tallest| tallest + arguments.len() - 1)
        }
        Form::Number | Form::Quoted(_) | Form::Length(_) => 0,
    };
    if height > MAX_HEIGHT {
        return too_deep(text);
    }
    Ok(Term { text, form, height })
}

fn too_deep<T>(at: &str) -> Parsed<'_, T> {
    let help = format!("use at most {MAX_HEIGHT} operations");
    Fault::new(at, "this arithmetic is too long", help).stop()
}

fn number<'a>(input: &mut &'a str) -> Parsed<'a, &'a str> {
    let exponent = opt((one_of(['e', '^']), digits));
    let number = (opt('-'), digits, opt(('.', digits)), exponent);
    number.take().parse_next(input)
}

/// The value of a number's text: its digits, and how many of them are decimals.
pub fn number_value(text: &str) -> Option<(i128, u32)> {
    if let Some((base, exponent)) = text.split_once('^') {
        let base: i128 = base.parse().ok()?;
        let power = base.checked_abs()?.checked_pow(exponent.parse().ok()?)?;
        return Some((base.signum() * power, 0));
    }
    let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let (exponent, decimals): (u32, u32) = (exponent.parse().ok()?, fraction.len() as u32);
    let digits: i128 = format!("{whole}{fraction}").parse().ok()?;
    let scale = 10i128.checked_pow(exponent.saturating_sub(decimals))?;
    Some((
        digits.checked_mul(scale)?,
        decimals.saturating_sub(exponent),
    ))
}

pub fn quoted<'a>(input: &mut &'a str) -> Parsed<'a, String> {
    let quote = peek(one_of(QUOTES)).parse_next(input)?;
    let word = preceded(quote, repeat(0.., character(quote)));
    let (word, text): (String, _) = word.with_taken().parse_next(input)?;
    let help = "close the quotes; a word has no spaces, so quote each word by itself";
    need(input, quote, &format!("`{quote}`"), help)?;
    if word.is_empty() {
        return Fault::new(text, "this word is empty", "`/ /` is a blank line").stop();
    }
    Ok(word)
}

/// Two or more words with `|` between them, or one in quotes.
pub fn words<'a>(input: &mut &'a str) -> Parsed<'a, Vec<String>> {
    let word = || {
        let is_plain = |c: char| !c.is_whitespace() && !"|()[]{}*/\"#:\\".contains(c);
        let plain = take_while(1.., is_plain).verify(|word: &str| !word.contains(".."));
        alt((quoted, plain.map(str::to_owned)))
    };
    let bar = || ('|', not(one_of(|c: char| c.is_whitespace() || c == ')')));
    peek(alt((one_of(QUOTES).void(), (word(), bar()).void()))).parse_next(input)?;
    let word = |input: &mut &'a str| need(input, word(), "a word", "put an odd word in quotes");
    separated(1.., word, bar()).parse_next(input)
}

/// The ranges of letters between brackets.
pub fn letters<'a>(input: &mut &'a str) -> Parsed<'a, Vec<(char, char)>> {
    '['.parse_next(input)?;
    let help = "list the letters that may occur, as in `[a-z]`; write `\\^` for `^` itself";
    need(input, peek(none_of(['^', ']'])), "a letter", help)?;
    let range = (character(']'), opt(preceded('-', character(']'))));
    let range = range.map(|(first, last)| (first, last.unwrap_or(first)));
    let ranges = repeat(0.., range).parse_next(input)?;
    let help = "close the bracket; a space cannot be a letter, since it ends a word";
    need(input, ']', "`]`", help)?;
    Ok(ranges)
}

/// One character of a word, which may be escaped.
fn character<'a>(end: char) -> impl FnMut(&mut &'a str) -> Parsed<'a, char> {
    move |input| {
        if opt('\\').parse_next(input)?.is_none() {
            return none_of(|c: char| c == end || c.is_ascii_whitespace()).parse_next(input);
        }
        let hex = take_while(1..=6, |c: char| c.is_ascii_hexdigit());
        let code = delimited("u{", hex, '}')
            .verify_map(|hex| char::from_u32(u32::from_str_radix(hex, 16).ok()?));
        let escaped = alt((code, any.verify(char::is_ascii_punctuation)));
        let escaped = escaped.verify(|c| !c.is_ascii_whitespace());
        let help = "write `\\\\` for a backslash, or `\\u{e9}` for a letter by its code";
        need(input, escaped, "punctuation or a letter's code", help)
    }
}
