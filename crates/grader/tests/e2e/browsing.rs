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
        browser.texts("tbody tr:nth-child(2) > *"),
        [
            "s/bo/main.sh",
            "WA 80/100",
            "WA 2/3 · 40 pt",
            "AC 1/1",
            "AC 2/2 · 40 pt"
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
    browser.click("tbody tr:nth-child(2) td:last-child button");
    assert_eq!(browser.texts("dialog[open] pre"), ["1", "cannot do 1"]);
    browser.press(&["Escape"]);
    browser.click("tbody tr:nth-child(3) td:last-child button");
    assert!(browser.texts("dialog[open] pre")[0].contains("zoe.txt is not a program"));

    assert_eq!(browser.texts("svg text.limit"), ["limit 2 s"]);
    assert_eq!(browser.texts("svg path > title").len(), 6);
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
    browser.press(&["Tab", "Tab", "Tab", "ArrowDown", "ArrowRight", "Enter"]);
    assert_eq!(browser.texts("dialog mark"), ["777", "778"]);
    let overflow = "[document.documentElement, document.querySelector('dialog')].some(node => node.scrollWidth > node.clientWidth)";
    assert_eq!(browser.eval(overflow), false);
    browser.press(&["ArrowDown"]);
    assert_eq!(browser.texts("dialog pre"), ["9 9999 99"]);
    browser.press(&["Escape"]);
    assert_eq!(browser.texts(":focus"), ["WA 2/3 · 40 pt"]);
    assert_eq!(browser.incidents(), [] as [&Value; 0]);
}
