use crate::format::Format;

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
        "(1 | 2) / (1 x:1..9 |) / / /",
        "h:3..9 w:3..9 / (s:[#.S]{w})*h border(s,\"#\") count(s,\"S\")==1",
        "n:1..9 / (a:0..1*n)*n symmetric",
        "(a:1..9*1..6 descending last(a,1))*1..5 / 0 0",
        "[s:[ab]{i} first(s,\"a\")]*3 distinct",
        "((a:row2..row*3)*2)*2 / n:1..9 n>i(a)",
    ] {
        let format = Format::parse(text).unwrap_or_else(|error| panic!("{text}: {error:?}"));
        assert_eq!(format.to_string(), text);
    }
}
