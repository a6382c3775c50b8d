//! What is inferred from typical inputs, and what holds for whatever is inferred.

use fastrand::Rng;

use super::{Growth, Probe, infer};
use crate::format::random::{self, USUAL};
use crate::format::{Bounds, Count, Format, Kind, Layout, assert_reads_back};

/// In `inputs`, `;` is a line break, and `|` starts another input.
fn best(inputs: &str, probes: &[Probe]) -> Format {
    let inputs = inputs.replace(';', "\n");
    infer(&Vec::from_iter(inputs.split('|')), probes).remove(0)
}

/// The notation without ranges and rules. A count that the input does not state is `?`.
fn structure(mut format: Format) -> String {
    format.rules.clear();
    for field in format.fields() {
        match &mut format[field].kind {
            Kind::Integer(bounds) => *bounds = Bounds::of(0, 0),
            Kind::Letter(letters) => *letters = vec!['_'],
            Kind::Real { .. } | Kind::Word(_) => {}
        }
    }
    for list in format.lists() {
        if format[list].layout != Layout::Branch && matches!(format[list].count, Count::Free(_)) {
            format[list].count = Count::Free(Bounds::of(0, 0));
        }
    }
    let text = format!("{format:#}").replace(":0..0", "");
    text.replace(":[_]", "").replace("0..0", "?")
}

#[test]
#[rustfmt::skip]
fn usual_structures_are_found() {
    let mut wrong = Vec::new();
    for (inputs, wanted) in [
        ("4 70;15 25 35 45", "n x / a*n"),
        ("5;10 20;30 40;50 60;70 80", "n / (x y)*n-1"),
        ("3;11 12 13 14 15 16|2;17 18 19 20", "n / a*2n"),
        ("3;2 50 60;0;3 70 80 90", "n / (m a*m)*n"),
        ("7;50 60;70;80 90 95;55 65;11;12 13 14;15 16", "n / (a*?)*n"),
        ("5;add 50 60;pop;del 70;add 80 90;pop", "n / (\"add\" x y | \"del\" z | \"pop\")*n"),
        ("5;1 50 60;2 70;1 80 90;2 40;2 45", "n / (1 x y | 2 z)*n"),
        ("3 4;..#.;#...;..##", "n m / (s{m})*n"),
        ("3 4;1201;3110;2213", "n m / (s{m})*n"),
        ("2 3;10 20 30;40 50 60|3 2;10 20;30 40;50 60", "n m / (a*m)*n"),
        ("3;2;50 60;1;70;3;80 90 95", "t / (n / a*n)*t"),
        ("2;2;50 60;70 80;3;55 65;75 85;90 95", "t / (n / (x y)*n)*t"),
        ("2;50 60;1;70;3;80 90 95;4;11 12 13 14", "(n / a*n)*?"),
        ("2;50 60;1;70;3;80 90 95;0", "(n / a*n)*? / 0"),
        ("4;50;60 70;80 90 95;11 12 13 14", "n / (a*i)*n"),
        ("4;70 0;;80 1;50;90 3;50 60 70;95 2;60 80", "t / (x n / a*n)*t"),
        ("5 3;4 2 5 2 1;1 2;1 3;3 4;3 5;2 3;1 5 3;2 3", "n m / a*n / (u v)*n-1 / (1 x y | 2 z)*m"),
        ("4 4;40 20 50 20;1 2;1 3;3 4;2 3;1 4 30;2 3;2 1", "n m / a*n / (u v)*n-1 / (1 x y | 2 z)*m"),
        ("5 3;1 2;1 3;3 4;5 3;1 4;2 4;5 1", "n m / (u v)*n-1 / (u2 v2)*m"),
        // Either 3 may be the count, until a second input shows which.
        ("3 3;50 60 70", "n x / a*n"),
        ("3 3;50 60 70|9 2;50 60", "x n / a*n"),
        // The last input is of another problem.
        ("2;50 60;70 80|3;50 60;70 80;90 95|a b c;d;e f;g h i j", "n / (x y)*n"),
        ("4;50 60 70 80|2;50 60|a b", "n / a*n"),
    ] {
        let found = structure(best(inputs, &[]));
        wrong.extend((found != wanted).then_some((inputs, found, wanted)));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_probe_shows_which_of_two_equal_numbers_is_the_count() {
    let probes = [0, 1].map(|token| Probe {
        line: 0,
        token,
        growth: Growth::Tokens(token),
    });
    assert_eq!(structure(best("3 3;50 60 70", &probes)), "x n / a*n");
}

#[test]
fn a_reference_that_reads_whole_lines_does_not_contradict_an_array() {
    let inputs =
        "3 4;10 20 30;1 2;2 3;2 1;1 2 7;2 2;2 3|5 3;4 2 5 2 1;1 2;1 3;3 4;3 5;2 3;1 5 3;2 3";
    let probes = [0, 1].map(|token| Probe {
        line: 0,
        token,
        growth: Growth::Tokens(2),
    });
    let found = structure(best(inputs, &probes));
    assert_eq!(found, "n m / a*n / (u v)*n-1 / (1 x y | 2 z)*m");
}

/// A rule that starts with `!` must not be there.
#[test]
#[rustfmt::skip]
fn a_rule_is_found_if_it_is_no_coincidence() {
    let mut wrong = Vec::new();
    for (inputs, rules) in [
        ("6;10 20 20 35 47 90", "sorted !distinct"),
        ("6;90 47 35 21 20 10", "descending distinct"),
        ("2;10 20", "!sorted !distinct"),
        ("6;3 6 1 5 2 4", "permutation"),
        ("5;10 20;10 30;40 20;40 30;10 50", "distinct"),
        ("5;2 1;1 3;4 3;3 5", "tree"),
        ("6;3 1 5 1 2", "tree(i+1,"),
        ("4 5;1 2;3 2;3 4;4 1;1 3", "connected simple"),
        ("4;2 2 3;2 1 3;3 1 2 4;1 3", "mutual connected"),
        ("6;10 50;20 25;60 90;15 70;30 31;20 70", "x<y"),
        ("4 100;10 45 15 30", "sum(a)==x"),
        ("3;0 50 70;50 0 90;70 90 0|2;0 60;60 0", "symmetric"),
        ("4 5;#####;#S..#;#...#;#####", "border(s,\"#\") count(s,\"S\")==1"),
        ("3 2;ann;carl;bo;ann carl;bo carl", "among(s2,s) among(s3,s) disjoint(s2,s3)"),
        ("3 2;ann;carl;bo;ann carl;bo bo", "among(s2,s) among(s3,s) !disjoint"),
        ("3 2;ann;carl;bo;ann carl;bo eve", "among(s2,s) !among(s3,s)"),
        ("6 7;907 113 562 341 788 229;562 113 907 229 562 788 341", "among(b,a)"),
        ("6 7;16 11 14 13 15 12;14 11 16 12 14 15 13", "!among"),
        ("3 2;907 113 562;907 113", "!among"),
        ("13 12;21 23 24 27 30 31 33 36 37 39 41 44 46;22 25 26 28 29 32 34 35 38 40 42 43", "disjoint(a,b)"),
        ("3 2;21 47 88;30 79", "!disjoint"),
        ("12;25 175 325 75 150 925 475 1225 650 275 850 125", "a%25==0"),
        ("12;21 175 33 75 151 927 479 13 65 277 85 129", "a%2==1"),
        ("6;100 200 1000 500 300 20000", "!%"),
        ("5;14 28 7 21 35", "!%"),
    ] {
        let found = format!("{:#}", best(inputs, &[]));
        let is_right = |rule: &str| match rule.strip_prefix('!') {
            Some(rule) => !found.contains(rule),
            None => found.contains(rule),
        };
        wrong.extend((!rules.split(' ').all(is_right)).then_some((inputs, found, rules)));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn queries_of_two_kinds_are_not_disjoint_just_by_being_on_different_lines() {
    let queries = (50..70).map(|value| format!(";add {value};del {value} 0"));
    let found = best(&format!("40{}", String::from_iter(queries)), &[]).to_string();
    assert!(!found.contains("disjoint"), "{found}");
}

#[test]
fn a_count_that_is_always_even_stays_even() {
    let input = |n: usize| format!("{n};{}", "70 ".repeat(n));
    let inputs = Vec::from_iter((1..=14).map(|half| input(2 * half)));
    assert!(best(&inputs.join("|"), &[]).to_string().contains("n%2==0"));
    assert!(!best(&inputs[..4].join("|"), &[]).to_string().contains('%'));
}

/// Checks each format of `inputs`, which must allow the first `valid` of them. Returns whether the
/// best one gave a new input.
fn assert_sound(inputs: &[String], valid: usize, seed: u64) -> bool {
    let formats = infer(&Vec::from_iter(inputs.iter().map(String::as_str)), &[]);
    assert!(!formats.is_empty(), "{inputs:?}");
    let made = formats.iter().map(|format| {
        for input in &inputs[..valid] {
            assert_eq!(format.validate(input).err(), None, "{format:#} {inputs:?}");
        }
        assert_reads_back(format);
        let made = format.generate(seed, 4).map(|data| format.write(&data));
        let made = made.inspect(|input| assert!(format.validate(input).is_ok(), "{format:#}"));
        made.is_some()
    });
    Vec::from_iter(made)[0]
}

fn inputs_of(format: &Format, seed: u64, sizes: &[usize]) -> Vec<String> {
    let seeds = sizes.iter().zip(seed * 10..);
    let made = seeds.filter_map(|(&size, seed)| format.generate(seed, size));
    made.map(|data| format.write(&data)).collect()
}

#[test]
fn the_inputs_of_a_usual_format_are_all_allowed() {
    let mut made = 0;
    for (notation, seed) in USUAL.iter().zip(0..) {
        let inputs = inputs_of(&Format::parse(notation).unwrap(), seed, &[8, 2, 5, 12]);
        made += usize::from(assert_sound(&inputs, inputs.len(), seed));
    }
    assert!(made * 10 >= USUAL.len() * 8, "{made}");
}

#[test]
fn the_first_input_of_a_random_format_is_allowed() {
    for seed in 0..40 {
        let inputs = inputs_of(&random::format(seed), seed, &[3, 2][..=seed as usize % 2]);
        if !inputs.is_empty() {
            assert_sound(&inputs, 1, seed);
        }
    }
}

#[test]
fn any_text_has_a_format() {
    let tokens = "0 1 2 3 -1 2 1 ab a 0.5 007 #. é\u{7} \u{a0} -0 \"\\ 1.250 9223372036854775807 \
        -9223372036854775808 18446744073709551615";
    let tokens = Vec::from_iter(tokens.split(' '));
    for seed in 0..150 {
        let mut rng = Rng::with_seed(seed).fork();
        let count = rng.usize(2..=tokens.len());
        let tokens = rng.choose_multiple(&tokens, count);
        let mut text = || {
            let pieces = (0..rng.usize(..14)).map(|_| {
                let gap = [" ", " ", " ", "\n", "\n", "\r\n", "\n\n"][rng.usize(..7)];
                format!("{}{gap}", tokens[rng.usize(..count)])
            });
            pieces.collect::<String>()
        };
        assert_sound(&[text(), text()][..=seed as usize % 2], 1, seed);
    }
}
