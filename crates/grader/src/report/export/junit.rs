//! JUnit XML. It has a failure or an error whenever the gate does not pass.

use std::collections::HashSet;
use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::{GradedRun, WIDTH, headline};
use crate::model::text::{clipped, printable};
use crate::model::{Report, SolutionResult, Status, Verdict};
use crate::report::console::defused;
use crate::report::explanation::explain;
use crate::report::failures::{HIDDEN, compiler_log};
use crate::report::layout::out_of;

const MAX_MESSAGE: usize = 200;
const MAX_DETAILS: usize = 3000;
/// GitLab reads no file above 30 MB.
const ALL_DETAILS: usize = 8 << 20;

struct Group {
    name: String,
    tests: Vec<Test>,
}

struct Test {
    name: String,
    seconds: f64,
    verdict: Verdict,
    message: String,
    details: String,
}

impl Test {
    fn new(name: &str, verdict: Verdict, message: &str) -> Self {
        let message = clipped(&printable(message), MAX_MESSAGE);
        Self {
            name: printable(name),
            seconds: 0.0,
            verdict,
            message,
            details: String::new(),
        }
    }

    fn element(&self) -> Option<&'static str> {
        match self.verdict {
            Verdict::Accepted => None,
            Verdict::Skipped => Some("skipped"),
            Verdict::Judge => Some("error"),
            _ => Some("failure"),
        }
    }
}

pub fn render(subject: GradedRun) -> io::Result<String> {
    let report = subject.report;
    let mut groups: Vec<Group> = report
        .results
        .iter()
        .map(|result| group(result, report))
        .collect();
    let remarks = subject.remarks().into_iter().filter(|remark| remark.fails);
    let mut own: Vec<Test> = remarks
        .map(|remark| Test {
            details: remark.words,
            ..Test::new(remark.kind, Verdict::Judge, &remark.diagnostic.message)
        })
        .collect();
    let tests = groups.iter().flat_map(|group| &group.tests).chain(&own);
    let shows_failure = tests.into_iter().any(|test| test.verdict.is_failure());
    match report.status() {
        Status::Passed => {}
        Status::Failed if !shows_failure => {
            own.push(Test::new("gate", Verdict::WrongAnswer, &headline(report)))
        }
        Status::Failed => {}
        _ => own.push(Test::new("gate", Verdict::Judge, &headline(report))),
    }
    groups.extend((!own.is_empty()).then(|| Group {
        name: "grader".to_owned(),
        tests: own,
    }));

    let (mut names, mut room) = (HashSet::new(), ALL_DETAILS);
    for test in groups.iter_mut().flat_map(|group| &mut group.tests) {
        let name = test.name.clone();
        let mut others = (2..).map(|number| format!("{name} ({number})"));
        while !names.insert(test.name.clone()) {
            test.name = others.next().unwrap_or_default();
        }
        test.details = if room > 0 {
            clipped(&test.details, MAX_DETAILS)
        } else {
            String::new()
        };
        room = room.saturating_sub(test.details.len());
    }
    write(&groups)
}

fn group(result: &SolutionResult, report: &Report) -> Group {
    let problem = result.problem;
    let by = if report.has_several_solutions() {
        format!(" by {}", result.solution.name)
    } else {
        String::new()
    };
    let name = format!("{}{by}", problem.id);
    // Under `verify` a solution is one test, since many are meant to fail.
    if result.is_verified() {
        let mismatches = result.mismatches();
        let verdict = if result.meets_goal() {
            Verdict::Accepted
        } else {
            Verdict::WrongAnswer
        };
        let tests = vec![Test::new(&name, verdict, &mismatches.join("; "))];
        return Group {
            name: printable(&problem.id),
            tests,
        };
    }
    let mut tests = Vec::new();
    if !result.was_built() {
        let build = Test::new(
            &format!("{name}: build"),
            result.verdict,
            result.verdict.full_name(),
        );
        tests.push(Test {
            details: compiler_log(result, 40, ""),
            ..build
        });
    }
    for (id, suite, case) in result.named_cases() {
        let message = case.message.as_deref().unwrap_or(case.verdict.full_name());
        tests.push(Test {
            seconds: case.usage.map_or(0.0, |usage| usage.time().0.as_secs_f64()),
            details: match case.verdict.is_failure() {
                true if report.hides(suite) => HIDDEN.to_owned(),
                true => explain(case, suite, WIDTH, None),
                false => String::new(),
            },
            ..Test::new(&format!("{id}{by}"), case.verdict, message)
        });
    }
    if result.is_partial() {
        let message = format!("{} points", out_of(result.score(), result.max_score()));
        tests.push(Test::new(
            &format!("{name}: score"),
            Verdict::WrongAnswer,
            &message,
        ));
    }
    Group {
        name: printable(name),
        tests,
    }
}

fn counts<'a>(tests: impl Iterator<Item = &'a Test> + Clone) -> [(&'static str, String); 5] {
    let with = |element| {
        tests
            .clone()
            .filter(|test| test.element() == Some(element))
            .count()
            .to_string()
    };
    [
        ("tests", tests.clone().count().to_string()),
        ("failures", with("failure")),
        ("errors", with("error")),
        ("skipped", with("skipped")),
        (
            "time",
            format!(
                "{:.3}",
                tests.clone().fold(0.0, |sum, test| sum + test.seconds)
            ),
        ),
    ]
}

fn write(groups: &[Group]) -> io::Result<String> {
    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    // Jenkins's schema has no `skipped` at the top.
    let all = counts(groups.iter().flat_map(|group| &group.tests));
    let all = all.iter().filter(|(key, _)| *key != "skipped");
    let top = xml
        .create_element("testsuites")
        .with_attribute(("name", "grader"));
    top.with_attributes(all.map(|(key, value)| (*key, &**value)))
        .write_inner_content(|xml| {
            for Group { name, tests } in groups {
                let counts = counts(tests.iter());
                let suite = xml
                    .create_element("testsuite")
                    .with_attribute(("name", &**name));
                // Jenkins takes what comes before a dot for a package.
                let class = name.replace('.', "_");
                suite
                    .with_attributes(counts.iter().map(|(key, value)| (*key, &**value)))
                    .write_inner_content(|xml| {
                        tests
                            .iter()
                            .try_for_each(|test| write_test(xml, &class, test))
                    })?;
            }
            Ok(())
        })?;
    Ok(defused(&String::from_utf8_lossy(&xml.into_inner())) + "\n")
}

fn write_test(xml: &mut Writer<Vec<u8>>, class: &str, test: &Test) -> io::Result<()> {
    let time = format!("{:.3}", test.seconds);
    let case = xml.create_element("testcase").with_attributes([
        ("classname", class),
        ("name", &test.name),
        ("time", &time),
    ]);
    let Some(element) = test.element() else {
        return case.write_empty().map(|_| ());
    };
    case.write_inner_content(|xml| {
        let kind = test
            .verdict
            .is_failure()
            .then_some(("type", test.verdict.code()));
        let outcome = xml
            .create_element(element)
            .with_attribute(("message", &*test.message));
        outcome
            .with_attributes(kind)
            .write_text_content(BytesText::new(&test.details))
            .map(|_| ())
    })
    .map(|_| ())
}
