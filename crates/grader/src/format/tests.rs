//! Which inputs a format accepts, and what it says about the others.

use super::{Format, Graph, GraphShape};

/// Each row is an input with `;` for a line break, and the fault, which is empty if it is valid.
fn assert_faults(notation: &str, rows: &[(&str, &str)]) {
    let format = Format::parse(notation).unwrap();
    for (input, fault) in rows {
        let found = format.validate(&input.replace(';', "\n"));
        let message = found.as_ref().err().map(ToString::to_string);
        assert_eq!(
            message.unwrap_or_default(),
            *fault,
            "{notation} on {input:?}"
        );
        if let Ok(data) = found {
            assert_eq!(format.validate(&format.write(&data)), Ok(data));
        }
    }
}

#[test]
#[rustfmt::skip]
fn tokens_and_lines_must_be_where_the_format_has_them() {
    assert_faults("n:0..3 / a:1..9*n / k:1..5", &[
        ("2;1 2;3", ""),
        (" 2 \r;1\t 2\r;3\r;;;", ""),
        ("0;;3", ""),
        ("", "line 1: expected n, an integer, but the input ends"),
        ("2;1;3", "line 2: expected a, an integer, but the line ends"),
        ("2;1 2 3", "line 2: expected the end of the line, but found `3`"),
        ("2;1 2;", "line 3: expected k, an integer, but the input ends"),
        ("2;1 2;3;4", "line 4: expected the end of the input"),
        ("-1;;3", "line 2: a count is negative or too large here"),
        ("2;1 2;6", "line 3: k is 6, but must be at most 5"),
    ]);
    assert_faults("(1 x:1..9 | \"del\" / y:1..9)*2", &[
        ("del;4;1 5", ""),
        ("del;4;1 0", "line 3: x is 0, but must be at least 1"),
        ("1 5;del;0", "line 3: y is 0, but must be at least 1"),
        ("1 5;2 5", "line 2: expected one of `1`, `del`, but found `2`"),
    ]);
}

#[test]
fn a_number_must_be_written_plainly() {
    let whole = "x:-9223372036854775808..9223372036854775807";
    let (integer, real) = (
        Format::parse(whole).unwrap(),
        Format::parse("x:-9.00..9").unwrap(),
    );
    for (token, as_integer, as_real) in [
        ("0", Some(0), Some(0)),
        ("-7", Some(-7), Some(-700)),
        ("-0.5", None, Some(-50)),
        ("1.25", None, Some(125)),
        ("-9223372036854775808", Some(i64::MIN), None),
        ("9223372036854775807", Some(i64::MAX), None),
    ] {
        for (format, wanted) in [(&integer, as_integer), (&real, as_real)] {
            let field = format.fields().next().unwrap();
            assert_eq!(format.read(token).ok().map(|data| data[field][0]), wanted);
        }
    }
    for token in "9223372036854775808 -0 +1 01 1e2 1. .5 1.255 1.2.3 - x".split(' ') {
        assert!(integer.read(token).is_err() && real.read(token).is_err());
    }
}

#[test]
#[rustfmt::skip]
fn what_has_no_count_ends_with_its_word_its_line_or_a_marker() {
    assert_faults("k:0..1 / s:[añ]{0..3} / a:1..9*1..2", &[
        ("0;añ;1 2", ""),
        ("0;;1", ""),
        ("0;aaaa;1", "line 2: the number of letters is 4, but must be at most 3"),
        ("0;ab;1", "line 2: s may not have the letter `b`"),
        ("0;a", "line 3: the number of values on the line is 0, but must be at least 1"),
    ]);
    assert_faults("(x:0..9 y:0..9)*1..2 / 0 0", &[
        ("0 1;0 0", ""),
        ("0 0", "line 1: the number of repetitions is 0, but must be at least 1"),
        ("1 1", "line 2: expected `0`, but the input ends"),
    ]);
    assert_faults("(w:a|b)*0..9 / / (s:[a]{2})*0..9", &[
        ("a;b;;aa", ""),
        ("a;;a", "line 3: s has 1 letter, and not 2"),
    ]);
}

#[test]
fn a_huge_count_of_empty_rows_is_not_followed() {
    let fault = "line 2: a count is larger than the input";
    for rows in ["(/ /)*1e18", "s:[a]{0}*1e18", "((((a:1..9)*0)*n)*n)*n"] {
        assert_faults(&format!("n:1..999 / {rows}"), &[("999", fault)]);
    }
}

#[test]
#[rustfmt::skip]
fn each_rule_holds_in_every_row_of_its_scope() {
    assert_faults("(n:0..3 / a:1..9*n distinct sorted)*2 sum(n)<=4", &[
        ("2;1 2;2;1 2", ""),
        ("0;;2;2 2", "line 4: a is not distinct"),
        ("1;5;2;2 1", "line 4: a is out of order"),
        ("3;1 2 3;2;1 2", "line 1: expected sum(n)<=4, but here they are 5 and 4"),
    ]);
    assert_faults("n:0..3 / p:1..3*n permutation p!=i", &[
        ("3;2 3 1", ""),
        ("2;2 1", "line 2: p is not a permutation"),
        ("3;3 2 1", "line 2: expected p!=i, but here they are 2 and 2"),
    ]);
    assert_faults("(s:[ab]{1..2} x:1..2)*3 distinct descending(s)", &[
        ("b 1;ab 1;ab 2", ""),
        ("b 1;a 1;a 1", "line 3: s,x is not distinct"),
        ("b 1;a 1;ab 1", "line 3: s is out of order"),
    ]);
    assert_faults("n:0..2 / a:0..9*n max(a)==n last(a,n) / k:0..(9/n) k>n", &[
        ("2;0 2;4", ""),
        ("2;2 0;4", "line 2: the last value of a must be 2"),
        ("2;0 2;2", "line 3: expected k>n, but here they are 2 and 2"),
        ("0;;1", "line 3: k is 1, and its bounds cannot be worked out"),
    ]);
    assert_faults("(s:[#.]{3})*3 border(s,\"#\") count(s,\".\")==1", &[
        ("###;#.#;###", ""),
        ("###;##.;###", "line 2: the border value of s must be #"),
        ("###;###;###", "line 1: expected count(s,\".\")==1, but here they are 0 and 1"),
    ]);
    assert_faults("n:1..2 / (a:0..1*2)*n symmetric", &[
        ("2;0 1;1 1", ""),
        ("2;0 1;0 1", "line 2: a is not symmetric"),
        ("1;0 0", "line 2: a is not symmetric"),
    ]);
    assert_faults("n:1..9 / p:0..n*n-1 tree(i+1,p,1..n)", &[
        ("1", ""),
        ("3;3 1", ""),
        ("3;3 2", "line 2: the edges do not make a tree"),
        ("3;0 1", "line 2: the edges do not make a tree"),
    ]);
}

#[test]
#[rustfmt::skip]
fn columns_are_compared_as_sets_and_integers_by_remainder() {
    assert_faults("(s:[a-c]{1..2}*2 / (t:[a-c]{1..2} w:a|bc|c disjoint(t,w))*1 among(t,s) among(w,s))*2", &[
        ("a bc;bc a;c b;b c", ""),
        ("a bc;bc a;c b;a c", "line 4: t is not among the values of s"),
        ("a b;a bc;c b;b c", "line 2: w is not among the values of s"),
        ("a bc;a a;c b;b c", "line 2: w must not be among the values of t"),
    ]);
    assert_faults("(x:-9..9 y:-9..9)*1 / (p:-9..9 q:-9..9)*2 disjoint(p,q,x,y) x%4==1", &[
        ("-3 2;2 -3;-3 3", ""),
        ("1 2;2 1;1 2", "line 3: p,q must not be among the values of x,y"),
        ("-1 2;2 1;1 2", "line 1: expected x%4==1, but here they are 3 and 1"),
    ]);
}

#[test]
#[rustfmt::skip]
fn bounds_follow_functions_and_the_latest_value_of_a_name() {
    assert_faults("n:1..9 m:max(1,n-2)..min(5,n*(n-1)/2)", &[
        ("3 3", ""),
        ("3 4", "line 1: m is 4, but must be at most 3"),
        ("6 6", "line 1: m is 6, but must be at most 5"),
        ("6 3", "line 1: m is 3, but must be at least 4"),
    ]);
    assert_faults("(s:[añ]{1..9} / a:1..len(s)*2)*2 sum(len(s))<=5 len(s)!=4", &[
        ("añ;1 2;aaa;3 3", ""),
        ("añ;1 3;aaa;3 3", "line 2: a is 3, but must be at most 2"),
        ("aaa;1 1;aaa;1 1", "line 1: expected sum(len(s))<=5, but here they are 6 and 5"),
        ("a;1 1;aaaa;1 1", "line 3: expected len(s)!=4, but here they are 4 and 4"),
    ]);
    assert_faults("(u,v:1..3)*1 / (1 v:1..9 | 2 v:1..5 x:1..v)*2", &[
        ("1 3;1 9;2 5 5", ""),
        ("1 3;1 9;2 6 5", "line 3: v_3 is 6, but must be at most 5"),
        ("1 3;1 9;2 4 5", "line 3: x is 5, but must be at most 4"),
    ]);
}

#[test]
fn a_graph_has_exactly_its_shapes() {
    use GraphShape::{Acyclic, Connected, Mutual, Simple, Tree};
    for (size, edges, shapes) in [
        (0, "", &[Connected, Simple, Acyclic, Mutual][..]),
        (1, "", &[Tree, Connected, Simple, Acyclic, Mutual]),
        (1, "00", &[Connected, Mutual]),
        (3, "01 21", &[Tree, Connected, Simple, Acyclic]),
        (3, "01 10 12 21", &[Tree, Connected, Mutual]),
        (3, "01 01 12 12", &[Connected, Acyclic]),
        (3, "01 12 02", &[Connected, Simple, Acyclic]),
        (3, "01 10", &[Mutual]),
        (4, "01 12 20", &[Simple]),
        (4, "30 01 12 20", &[Connected, Simple]),
        (usize::MAX, "01 12", &[Simple, Acyclic]),
    ] {
        let ends = |edge: &str| [0, 1].map(|at| usize::from(edge.as_bytes()[at] - b'0'));
        let edges = edges.split_whitespace().map(ends).collect();
        let graph = Graph { size, edges };
        let mut found = vec![Tree, Connected, Simple, Acyclic, Mutual];
        found.retain(|shape| graph.has_shape(*shape));
        assert_eq!(found, shapes, "{:?}", graph.edges);
    }
}
