use crate::format::{Format, assert_reads_back, random};

#[test]
fn a_format_is_printed_as_it_was_written() {
    for text in [
        "",
        "n:1..10 k:1..n / a:1..100*n",
        "x:-1e9..1e9 y:-1.50..0.25 op:add|del|\"+\" \"end\" 0 -1",
        "n:1..9 / s:[a-z]{n} c:[#.] t:[\\-\\]α-ω]{0..10}",
        "n:1..9 m:n-1..(n*(n-1)/2) / a:-n..2n-1*n+m distinct sorted",
        "n:1..9 m:0..9 / (u:1..n v:1..n w:1..9)*m simple connected u<v",
        "t:1..5 / (/ / n:1..9 / p:1..n*n permutation p!=i)*t sum(n)<=20",
        "n:2..9 / p:1..i*n-1 tree(i+1,p,1..n)",
        "n:1..9 / (k:0..n a:1..n*k distinct)*n mutual(row,a)",
        "n:1..9 q:1..9 / (1 x:1..n y:1..9 | 2 l:1..n r:l..n | \"pop\")*q",
        "n:1..9 k:1..9 n%2==1 (n+k)%3!=k%2 / a:0..n%4*n a%25==0",
        "s:[ab]{2}*3 / (t:aa|ab u:[ab]{2} disjoint(t,u))*2 among(t,s)",
        "(x:1..9 y:1..9)*2 / (p:1..9 q:1..9)*2 disjoint(x,y,p,q)",
        "(1 | 2) / (1 x:1..9 |) / / /",
        "h:3..9 w:3..9 / (s:[#.S]{w})*h border(s,\"#\") count(s,\"S\")==1",
        "n:1..9 / (a:0..1*n)*n symmetric",
        "(a:1..9*1..6 descending last(a,1))*1..5 / 0 0",
        "[s:[ab]{i} first(s,\"a\")]*3 distinct",
        "((a:row2..row*3)*2)*2 / n:1..9 n>i(a)",
        "n:1..9 m:0..min(1e5,n*(n-1)/2) / a:max(1,n-m)..min(i,m)+1*max(n,2)",
        "n:1..9 / a:1..9*n min(a,i)<max(min(a),n)",
        "(s:[ab]{1..9} k:1..len(s) / t:[ab]{len(s)})*2 sum(len(s))<=9 len(t)!=i",
    ] {
        let format = Format::parse(text).unwrap_or_else(|error| panic!("{text}: {error:?}"));
        assert_eq!(format.to_string(), text);
    }
}

#[test]
#[rustfmt::skip]
fn other_spellings_mean_the_same() {
    for (text, usual) in [
        ("\n n:1..9  # the size (#1)\n\n\ta:1..9*n /\n", "n:1..9 / a:1..9*n"),
        ("n:1..9/a: 1..9*n", "n:1..9 / a:1..9*n"),
        ("x:-10^9..2^31-1 y:1.5e3..1e9+7", "x:-1e9..2147483647 y:1500..1000000007"),
        ("x:0..1.00 y:7", "x:0.00..1.00 y:7..7"),
        ("n:1..9 m:1..( 2 * n - 1 ) k:1..2(n+1)", "n:1..9 m:1..2n-1 k:1..(2*(n+1))"),
        ("s:[dcab_-]{1}", "s:[\\-_a-d]"),
        ("op:+|-|\"*\"|? \"7\"", "op:\"+\"|\"-\"|\"*\"|\"?\" 7"),
        ("n:1..9 m:1..9 n*m = 6", "n:1..9 m:1..9 (n*m)==6"),
        ("(u:1..5 v:u+1..5)*4\ntree(u, v, 1..5)", "(u:1..5 v:u+1..5)*4 tree"),
        ("n,k:1..9 / (u, v:1..n)*k", "n:1..9 k:1..9 / (u:1..n v:1..n)*k"),
        ("s,t:[ab]{2} x,y:a|b", "s:[ab]{2} t:[ab]{2} x:a|b y:a|b"),
        ("n:1..max(2,3) k:1..min(n, 5, 2 * n)", "n:1..3 k:1..min(min(n,5),2n)"),
        ("'a\"' op:'+'|\"'\" s:[ab] count(s,'a')==1", "\"a\\\"\" op:\"+\"|\"'\" s:[ab] count(s,\"a\")==1"),
        ("s:[a]{1..9} k:1..|s| |s|>2 sum(|s|)<9", "s:[a]{1..9} k:1..len(s) len(s)>2 sum(len(s))<9"),
        ("(1 s:[a]{1..9} |s|>2|2)", "(1 s:[a]{1..9} len(s)>2 | 2)"),
        ("(v:1..9)*2 / (1 v:1..9 | 2 v:1..9 w:1..v)", "(v:1..9)*2 / (1 v_2:1..9 | 2 v_3:1..9 w:1..v_3)"),
        ("a:1..9*2 sum(a)<5 a:1..9*2 a>1 a_2:1..9", "a:1..9*2 a_3:1..9*2 a_2:1..9 sum(a)<5 a_3>1"),
        ("(\n| 1\n| 2\n)*3", "(1 | 2)*3"),
    ] {
        assert_eq!(Format::parse(text), Format::parse(usual), "{text}");
        assert_eq!(Format::parse(text).unwrap().to_string(), usual);
    }
}

#[test]
fn a_long_format_has_a_line_for_each_line_of_the_input() {
    let text = "\
t:1..5
(
  / /
  n:2..2e5 q:1..2e5
  (u:1..n v:1..n)*n-1 tree
  (
    1 x:1..n
  | 2 k:1..n
    a:1..n*k distinct
  )*q
)*t sum(n)<=2e5";
    let format = Format::parse(text).unwrap();
    assert_eq!(format.to_string(), text);
    assert!(!format!("{format:#}").contains('\n'));
}

#[test]
#[rustfmt::skip]
fn an_error_points_at_its_cause() {
    for (text, place, message) in [
        ("n:1..", "", "expected a number or a name"),
        ("n:1..9 a:1..9 *n", "*", "expected a value, a group or a rule"),
        ("n:1..9 a:1..9*n*n", "*", "expected a space"),
        ("n:1..9 k:1..n/2", "/", "expected a space"),
        ("n:1..2*10^5", "10^5", "this could be a bound or a count"),
        ("n:1..9 1<n<5", "<", "expected a space"),
        ("(n:1..9", "(", "this `(` is not closed"),
        ("n:1..9)", ")", "expected a value, a group or a rule"),
        ("s:[a z]", " ", "expected `]`"),
        ("s:[^a]", "^", "expected a letter"),
        ("s:[\\d]", "d", "expected punctuation or a letter's code"),
        ("s:[z-a]", "s:[z-a]", "the range `z-a` is empty"),
        ("s:[!-\\u{10ffff}]", "s:[!-\\u{10ffff}]", "these are too many letters"),
        ("[a-z]*3", "-", "expected a space"),
        ("\"a b\"", " ", "expected `\"`"),
        ("op:a|a", "op:a|a", "a word is listed twice"),
        ("n", "n", "`n` has no range"),
        ("n:1..9 n", "n", "`n` is not a rule"),
        ("a:1..9*3 distinct*3", "*", "expected a space"),
        ("'a\"", "", "expected `'`"),
        ("n,n:1..9", "n", "an earlier value is also named `n`"),
        ("n:1..9 / (n:1..9)*2", "n", "an earlier value is also named `n`"),
        ("s:[a]{2} s:[a]{2}", "s", "an earlier value is also named `s`"),
        ("(1 v:1..9 | 2 w:1..v)", "v", "`v` does not have one value here"),
        ("n:1..min(1..2,3)", "1..2", "a range cannot be used here"),
        ("n:1..9 k:1..len(n)", "n", "`n` is not a word of letters"),
        ("s:[a]{2}*2 k:1..len(s)", "len(s)", "`len(s)` does not have one value here"),
        ("n:9..1", "9..1", "this range is empty"),
        ("n:1..1e19", "1e19", "this number is too large"),
        ("n:1..(1/0)", "1/0", "this divides by zero"),
        ("n:1..9 x:0.5..n", "n", "a real can only be given as a number"),
        ("a:1..9*-1", "-1", "a count cannot be negative"),
        ("a:1..9*n n:1..9", "n", "no value before this is named `n`"),
        ("n:1..n", "n", "no value before this is named `n`"),
        ("n:1..9 n:1..9", "n", "an earlier value is also named `n`"),
        ("i:1..9", "i", "`i` stands for a position"),
        ("a:1..row*3", "row", "there is no repetition here for `row` to count"),
        ("a:1..9*3 b:1..a", "a", "`a` does not have one value here"),
        ("s:[a] n:1..s", "s", "`s` is not an integer"),
        ("a:1..9*3 k:1..sum(a)", "sum(a)", "`sum` can only be used in a comparison"),
        ("/ n:1..9", "/", "this ends no line"),
        ("()*3", "()*3", "this group has no lines"),
        ("(a:1..9)", "(a:1..9)", "this group has no count"),
        ("n:1..9 (a:1..9)*n", "(a:1..9)*n", "a group has whole lines, so it cannot share one"),
        ("(1 | 1 x:1..9)", "1", "each alternative must start with a fixed word of its own"),
        ("(1 | x:1..9)", "x:1..9", "each alternative must start with a fixed word of its own"),
        ("a:1..9*1..6 b:1..9", "1..6", "nothing in an input would show where these end"),
        ("s:[a]{0..6} b:1..9", "0..6", "nothing in an input would show where these end"),
        ("(a:1..9)*1..6 / b:1..9", "1..6", "nothing in an input would show where these end"),
        ("((a:1..9)*1..6)*2", "1..6", "nothing in an input would show where these end"),
        ("(x:1..9 y:1..9)*3 sorted", "sorted", "it is not clear which values `sorted` is about"),
        ("(x:1..9 distinct(x))*3", "distinct(x)", "this is not about a value that repeats here"),
        ("a:1..9*3 b:1..9*3 a<b", "a<b", "this rule joins values of separate repetitions"),
        ("a:1..9*3 b:1..9*3 distinct(a,b)", "distinct(a,b)", "these values do not repeat together"),
        ("p:1..i*3 tree(i+1,p)", "tree(i+1,p)", "the range of this graph's vertices is not clear"),
        ("n:1..9 n%0==1", "n%0", "this divides by zero"),
        ("a:1..9*3 b:1..9*3 among(a,b)", "among(a,b)", "the values to choose from must come first in the format"),
        ("a:1..9*3 s:[a] among(s,a)", "among(s,a)", "`s` and `a` are different kinds of value"),
        ("a:1..9*3 / (b:1..9 among(b,a))*3", "among(b,a)", "this rule names a value from outside its group"),
        ("a:1..9*3 disjoint(a)", "disjoint(a)", "`disjoint` has the wrong number of arguments"),
        ("a:1..9*3 symmetric", "symmetric", "`a` is not a table here"),
        ("a:1..9*3 first(a)", "first(a)", "`first` has the wrong number of arguments"),
        ("s:[ab]{3} first(s,\"c\")", "\"c\"", "this is not a value of `s`"),
    ] {
        let error = Format::parse(text).expect_err(text);
        let found = error.place.unwrap();
        assert_eq!((&found.text[found.span], &*error.message), (place, message), "{text}");
        assert!(error.help.is_some_and(|help| !help.is_empty()));
    }
}

#[test]
#[rustfmt::skip]
fn the_help_for_a_guess_shows_the_right_spelling() {
    for (text, place, spelling) in [
        ("(a,b:1..9)* / 0 0", " ", "`*1..20`"),
        ("(a,b:1..9)*1.. / 0 0", " ", "`*1..20`"),
        ("a:1..9*", "", "`*n`"),
        ("n:1..9 / a[n]:1..9", "a[", "`a:1..9*n`"),
        ("s:[a-z]+", "+", "`{1..10}`"),
        ("s:[a-z]* / n:1..9", "*", "`{1..10}`"),
        ("s:[a-z]{1,10}", ",", "`{1..10}`"),
        ("n:1..9 / p:perm(n)", "perm(n)", "`p:1..n*n permutation`"),
        ("t / (n k / a*n)*t", "t", "each value needs a range, as in `t:1..10`"),
        ("n:1..9 / a*n", "a", "each value needs a range, as in `a:1..10`"),
        ("n:1..9 / u,v:1..9*n", "u,v:1..9*n", "`(u,v:1..9)*n`"),
        ("s:[a]{1..9}*2 max(len(s))<5", "max(len(s))", "`len(s)<=10`"),
        ("n:1..", "", "`1..100`"),
        ("n:1.. k:1..9", " ", "`1..100`"),
        ("n:1.. 9", " ", "no spaces"),
        ("n:1..9|5", "|", "`op:add|del`"),
        ("n:1..9/*", "*", "`a:1..9*n`"),
    ] {
        let error = Format::parse(text).expect_err(text);
        let (found, help) = (error.place.unwrap(), error.help.unwrap());
        assert_eq!(&found.text[found.span], place, "{text}");
        assert!(help.contains(spelling), "{text}: {help}");
        assert_eq!(help.contains("no spaces"), spelling == "no spaces", "{text}");
    }
}

#[test]
fn the_deepest_functions_read_back() {
    for (open, close, levels) in [("min(", ",n)", 40), ("max(n,1+", ")", 20)] {
        let (open, close) = (open.repeat(levels), close.repeat(levels));
        assert_reads_back(&Format::parse(&format!("n:1..9 k:1..{open}n{close}")).unwrap());
    }
    let error = Format::parse(&format!("n:1..9 k:1..min(n{})", ",n".repeat(30_000))).unwrap_err();
    assert_eq!(error.message, "this arithmetic is too long");
}

#[test]
fn text_that_would_exhaust_the_stack_is_refused() {
    for (start, repeated, message) in [
        ("", "(", "this group is nested too deeply"),
        ("x:1..", "(", "this arithmetic is too long"),
        ("x:1..", "-", "this arithmetic is too long"),
        ("x:1..", "f(", "this arithmetic is too long"),
        ("x:1..1", "+1", "this arithmetic is too long"),
        ("", "a,", "expected a space"),
        ("", "0 / ", "the format is longer than 64 KiB"),
    ] {
        let error = Format::parse(&(start.to_owned() + &repeated.repeat(30_000))).unwrap_err();
        assert_eq!(error.message, message);
    }
}

#[test]
fn random_formats_read_back() {
    (0..1000).for_each(|seed| assert_reads_back(&random::format(seed)));
    for text in random::USUAL {
        assert_reads_back(&Format::parse(text).unwrap());
    }
}

/// On that page, a table row of three cells has a format and a valid input.
#[test]
fn the_examples_in_the_manual_are_right() {
    let page = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../docs/reference/input-format.md"
    );
    let page = std::fs::read_to_string(page).unwrap();
    let rows = page.lines().filter(|line| line.starts_with("| `"));
    let examples = rows.filter_map(|row| match Vec::from_iter(row.split(" | "))[..] {
        [notation, input, _] => Some((notation.strip_prefix('|')?, input)),
        _ => None,
    });
    let mut count = 0;
    for (notation, input) in examples {
        let format = Format::parse(&notation.replace('`', "").replace("\\|", "|")).unwrap();
        let input = input.replace('`', "").replace("<br>", "\n");
        assert_eq!(format.validate(&input).err(), None, "{notation}");
        count += 1;
    }
    for block in page.split("```text\n").skip(1) {
        Format::parse(block.split("```").next().unwrap()).unwrap();
    }
    assert!(count >= 10);
}
