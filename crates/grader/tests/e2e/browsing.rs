//! The HTML report, in a real browser.

use serde_json::{Value, json};

use crate::support::browser::Browser;
use crate::support::{Project, class};

fn opened() -> Option<(Project, Browser)> {
    let project = class::project();
    project
        .run(&format!("{} --html report.html", class::ALL))
        .exits(1);
    Browser::open(&project.path("report.html")).map(|browser| (project, browser))
}

#[test]
fn clicks_lead_from_the_matrix_to_a_diff() {
    let Some((project, mut browser)) = opened() else {
        return;
    };
    assert_eq!(
        browser.texts("tbody tr:nth-child(2) > :not(:last-child)"),
        [
            "s/bo/main.sh",
            "Wrong answer 80/100",
            "Wrong answer 2/3 · 40 pt",
            "Accepted 1/1",
            "Accepted 2/2 · 40 pt"
        ]
    );
    browser.click("tbody tr:nth-child(2) td:nth-child(3) button");
    assert_eq!(browser.texts("dialog .diff td"), ["17 777 7", "17 778 7"]);
    assert_eq!(browser.texts("dialog mark"), ["777", "778"]);
    browser.click("dialog nav button:last-child");
    assert_eq!(browser.texts("dialog pre"), ["9 9999 99"]);
    browser.click("dialog header button");

    browser.click("#failures");
    assert_eq!(
        browser.texts("tbody th"),
        ["s/bo/main.sh", "s/José.sh", "s/zoe.txt"]
    );
    browser.click("tbody tr:nth-child(2) [data-name=small] button");
    assert_eq!(browser.texts("dialog[open] pre"), ["1", "cannot do 1"]);
    browser.press(&["Escape"]);
    browser.click("tbody tr:nth-child(3) [data-name=small] button");
    assert!(browser.texts("dialog[open] pre")[0].contains("zoe.txt is not a program"));

    assert_eq!(browser.texts("svg text.limit"), ["limit 2 s"]);
    assert_eq!(browser.texts("svg path > title").len(), 6);
    browser.press(&["Escape"]);
    browser.type_in("[type=search]", "s/");
    assert_eq!(browser.texts("tbody th").len(), 3);
    browser.type_in("[type=search]", "s");
    assert_eq!(browser.texts("tbody th"), ["s/bo/main.sh", "s/José.sh"]);
    assert_eq!(browser.incidents(), [] as [&Value; 0]);

    // What this test looks for can be seen.
    project.write(
        "bad.html",
        "<img src=missing.png><script>nothing()</script>",
    );
    browser.load(&project.path("bad.html"));
    crate::support::host::eventually("incidents are seen", || browser.incidents().len() >= 2);
}

#[test]
fn it_works_by_keyboard_on_a_narrow_dark_screen() {
    let Some((_project, mut browser)) = opened() else {
        return;
    };
    let background = "getComputedStyle(document.body).backgroundColor";
    let mut shade = |scheme: &str| {
        browser.call(
            "Emulation.setEmulatedMedia",
            json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]}),
        );
        browser.eval(background)
    };
    assert_ne!(shade("light"), shade("dark"));
    browser.resize(360, 700);
    // The three controls and the five most failed cases come before the table.
    browser.press(&["Tab"; 3 + 5 + 1]);
    browser.press(&["ArrowDown", "ArrowRight", "Enter"]);
    assert_eq!(browser.texts("dialog mark"), ["777", "778"]);
    let overflow = "[document.documentElement, document.querySelector('dialog')].some(node => node.scrollWidth > node.clientWidth)";
    assert_eq!(browser.eval(overflow), false);
    browser.press(&["ArrowDown"]);
    assert_eq!(browser.texts("dialog pre"), ["9 9999 99"]);
    browser.press(&["Escape"]);
    assert_eq!(browser.texts(":focus"), ["Wrong answer 2/3 · 40 pt"]);
    assert_eq!(browser.incidents(), [] as [&Value; 0]);
}

const NAMES: &str = "tbody th > span";

/// The small class, with 41 more right students, and one who gets no grade.
fn large_class() -> Option<(Project, Browser)> {
    let project = class::project();
    project.files(&[
        ("s/al/a.py", "print(1)"),
        ("s/al/b.py", "print(2)"),
        (
            "s/José.sh",
            "read a; [ \"$a\" = '7 777 7' ] || { echo \"$a\"; exit; }; seq 200 >&2; exit 3",
        ),
        ("other.html", "<!doctype html>"),
    ]);
    let mut words = format!("{} s/al --csv g.csv --html report.html", class::ALL);
    for number in 10..=50 {
        project.write(format!("s/x{number}.sh"), "cat");
        words += &format!(" s/x{number}.sh");
    }
    project.run(&words).exits(2);
    Browser::open(&project.path("report.html")).map(|browser| (project, browser))
}

#[test]
fn a_teacher_reads_prints_and_returns_to_the_page_of_a_class() {
    let Some((project, mut browser)) = large_class() else {
        return;
    };
    assert!(!browser.texts("main")[0].contains("s/"));
    the_figures_leave_out_a_student_with_no_grade(&mut browser);
    assert_eq!(browser.printed_rows(), 1 + 46);
    a_point_opens_its_case_in_a_dialog_that_stays_still(&mut browser);

    browser.type_in("[type=search]", " JOSE ");
    assert_eq!(browser.texts(NAMES), ["José"]);
    browser.click("#failures");
    browser.type_in("[type=search]", "ana");
    assert_eq!(
        browser.texts(".count"),
        ["“Failures only” hides 1 student matching “ana”.Show"]
    );
    browser.click(".count button");
    assert_eq!(browser.texts(NAMES), ["ana"]);

    browser.click("#failures");
    browser.type_in("[type=search]", "o");
    browser.choose("#order", "Worst score first");
    browser.choose(".plot select", "x33");
    browser.click(".plot [type=checkbox]");
    let view = "[document.querySelector('main').innerHTML, [...document.querySelectorAll('input, select')].map(one => [one.value, one.checked])]";
    let before = browser.eval(view);
    browser.leave_and_return(&project.path("other.html"));
    assert_eq!(browser.texts(NAMES), ["zoe.txt", "bo", "José"]);
    assert_eq!(browser.texts(".plot option:checked"), ["x33"]);
    assert!(browser.texts(".caption")[0].starts_with("The slowest case of x33 is "));
    assert_eq!(browser.eval(view), before);
    assert_eq!(browser.incidents(), [] as [&Value; 0]);
}

fn the_figures_leave_out_a_student_with_no_grade(browser: &mut Browser) {
    assert_eq!(
        browser.texts(NAMES)[41..],
        ["x50", "bo", "José", "zoe.txt", "al"]
    );
    assert_eq!(
        browser.texts("tbody tr:last-child [data-name=Overall]"),
        ["Judge error no grade"]
    );
    // 42 students have 100 points, two have 80, and one has 0.
    assert_eq!(
        browser.texts(".spread > :is(h3, p)"),
        [
            "Points of 45 students not counting 1 with no grade",
            "Mean 96.89 of 100, standard deviation 15.18",
            "Lowest 0, median 100, highest 100"
        ]
    );
    assert_eq!(browser.texts(".hardest li"), ["large/b 2 of 44 fail"]);
    browser.click(".hardest button");
    let failed = browser.texts("dialog nav button");
    assert!(failed[0].starts_with("bo Wrong answer · ") && failed[0].ends_with('s'));
    assert!(failed[1].starts_with("José Run-time error · ") && failed.len() == 2);
    browser.click("dialog header button");
}

fn a_point_opens_its_case_in_a_dialog_that_stays_still(browser: &mut Browser) {
    browser.choose(".plot select", "José");
    // The crash is on the second largest input, so the line ends at the third largest.
    let joined = "[...document.querySelectorAll('.chosen')].map(line => line.getAttribute('d').split('L').length)";
    assert_eq!(browser.eval(joined), json!([3]));
    browser.click("svg .failed");
    assert_eq!(
        browser.texts("dialog[open] h3")[0],
        "Run-time error on large/b"
    );
    let is_at_end = "{ const text = document.querySelector('dialog[open] .end'); text.scrollTop > 0 && text.scrollTop + text.clientHeight >= text.scrollHeight - 1 }";
    assert_eq!(browser.eval(is_at_end), true);
    let places = "[...document.querySelectorAll('dialog[open], dialog[open] button')].map(node => JSON.stringify(node.getBoundingClientRect()))";
    let before = browser.eval(places);
    browser.click("dialog[open] nav button");
    assert_eq!(browser.texts("dialog[open] h3")[0], "Accepted on large/a");
    assert_eq!(browser.eval(places), before);

    browser.resize(360, 400);
    browser.press(&["ArrowDown"]);
    browser.eval("document.querySelector('dialog[open] .end').scrollIntoView()");
    let fit = "[document.querySelector('dialog[open]').offsetHeight, document.querySelector('dialog[open] header').getBoundingClientRect().top]";
    assert_eq!(browser.eval(fit), json!([400, 0]));
    browser.press(&["Escape"]);
    browser.resize(1200, 800);
}

#[test]
#[cfg_attr(windows, ignore = "needs executable scripts")]
fn a_class_with_several_problems_starts_with_the_totals() {
    let project = Project::new();
    project
        .config(
            "[problems.p]\nsolutions = ['s/al', 's/bo', 's/cy']\nsuites.all.points = 4
            [problems.q]\nsolutions = ['s/al', 's/bo']\nsuites.all.points = 6",
        )
        .case("p/all/1", "p\n", "p\n")
        .case("q/all/1", "q\n", "q\n")
        .script("s/al", r#"grep q || { echo "$0 broke" >&2; exit 1; }"#)
        .script("s/bo", "cat")
        .script("s/cy", "cat")
        .run("run --untrusted --html report.html --feedback pages")
        .exits(1);
    assert!(project.read("pages/al.html").contains("\"al broke"));
    let Some(mut browser) = Browser::open(&project.path("report.html")) else {
        return;
    };
    assert_eq!(
        browser.texts("section:first-of-type tbody tr > *"),
        [
            ["bo", "10/10", "4 Accepted", "6 Accepted"],
            ["al", "6/10", "0 Run-time error", "6 Accepted"],
            ["cy", "4/4", "4 Accepted", "–"]
        ]
        .concat()
    );
    assert_eq!(
        browser.texts("#overview .spread p")[0],
        "Mean 6.67 of 10, standard deviation 2.49"
    );
    browser.click("#overview tr:nth-child(2) [data-name=p] button");
    assert_eq!(browser.texts("dialog .end"), ["al broke"]);
    assert_eq!(browser.incidents(), [] as [&Value; 0]);
}
