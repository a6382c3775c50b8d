//! Reads the reports back, where possible with a different library from the one that wrote them.

use serde_json::Value;

use super::host;

/// Checks `report` against the schema, which must name every field that the report has.
#[track_caller]
pub fn assert_fits_schema(report: &Value) {
    if let Err(fault) = fits_schema(report) {
        panic!("{fault}\n{report:#}");
    }
}

pub fn fits_schema(report: &Value) -> Result<(), String> {
    fn close(schema: &mut Value) {
        if let Some(object) = schema.as_object_mut() {
            object.values_mut().for_each(close);
            if object.contains_key("properties") {
                object.insert("additionalProperties".to_owned(), false.into());
            }
        }
    }
    let text = std::fs::read_to_string(host::repository("docs/report.schema.json")).unwrap();
    let mut schema: Value = serde_json::from_str(&text).unwrap();
    close(&mut schema);
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.add_resource("report.json", schema).unwrap();
    let index = compiler.compile("report.json", &mut schemas).unwrap();
    schemas
        .validate(report, index)
        .map_err(|fault| format!("{fault:#}"))
}

/// Lists each test as `name: outcome`. Asserts that the counts are correct and the names unique.
#[track_caller]
pub fn junit(xml: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(xml).unwrap();
    for group in document
        .descendants()
        .filter(|node| node.tag_name().name().starts_with("testsuite"))
    {
        for (count, element) in [
            ("tests", "testcase"),
            ("failures", "failure"),
            ("errors", "error"),
        ] {
            let found = group
                .descendants()
                .filter(|node| node.has_tag_name(element))
                .count();
            assert_eq!(group.attribute(count), Some(&*found.to_string()), "{xml}");
        }
    }
    let cases: Vec<_> = document
        .descendants()
        .filter(|node| node.has_tag_name("testcase"))
        .collect();
    let names: std::collections::HashSet<_> =
        cases.iter().map(|case| case.attribute("name")).collect();
    assert_eq!(names.len(), cases.len(), "{xml}");
    let line = |case: &roxmltree::Node| {
        let outcome = case
            .first_element_child()
            .map_or("ok", |child| child.tag_name().name());
        format!("{}: {outcome}", case.attribute("name").unwrap())
    };
    cases.iter().map(line).collect()
}

/// Returns the rows, including the headings. Asserts that all rows have the same length.
#[track_caller]
pub fn sheet(csv: &str) -> Vec<Vec<String>> {
    let text = csv.strip_prefix('\u{feff}').expect("a byte-order mark");
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .from_reader(text.as_bytes());
    reader
        .records()
        .map(|row| row.unwrap().iter().map(str::to_owned).collect())
        .collect()
}

/// A JSON report without the values that differ from run to run.
pub fn timeless(mut report: Value) -> Value {
    for result in report["results"].as_array_mut().unwrap() {
        for case in result["cases"].as_array_mut().unwrap() {
            for field in ["cpu_ms", "wall_ms", "memory_kib", "cached"] {
                case[field] = case[field].is_null().into();
            }
        }
    }
    report
}
