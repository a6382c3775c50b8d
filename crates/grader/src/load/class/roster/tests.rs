//! Rosters as sites export them and as spreadsheets save them.

use std::fs;

use super::*;

/// The site, the people as `name/id`, and the columns as `grade comment max` or the error.
fn read(text: &str, column: Option<&str>) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();
    let path = file.path();
    let roster = match (RosterRequest { path, column }).read(&["sum".to_owned()]) {
        Ok(roster) => roster,
        Err(error) => return error.message,
    };
    let people = roster.people.iter();
    let people = Vec::from_iter(people.map(|person| format!("{}/{}", person.name, person.id)));
    let columns = match roster.columns {
        Ok(it) => format!("{} {:?} {:?}", it.grade, it.comment, it.max),
        Err(error) => error.message,
    };
    format!("{:?} | {} | {columns}", roster.site, people.join("; "))
}

#[test]
fn moodle_s_columns_are_found_in_any_language() {
    for (text, expected) in [
        (
            "Identifier,\"Full name\",\"Email address\",Status,Grade,\"Maximum grade\",\"Grade can be changed\",\"Last modified (grade)\",\"Feedback comments\"\n\
             \"Participant 7\",\"Ana Pérez\",a@example.org,Submitted,20.00,20.00,Yes,-,\"a\nb\"\n",
            "Some(Moodle) | Ana Pérez/7 | 4 Some(8) Some(20.0)",
        ),
        (
            "sep=;\nHoja;;\n\nIdentificador;Nombre completo;Estado;Calificación;Calificación máxima;Última modificación (calificación);;\r\n\
             Participante7;Pérez, Ana;Enviado;7,5;10;lunes, 5 de mayo de 2025, 10:00;;\r\n\
             Participante8;Li,\u{a0}Bo;Enviado;;10;-;;\r\nMedia;;;7,5;;;;\r\n;;;;;;;\r\n",
            "Some(Moodle) | Pérez, Ana/7; Li, Bo/8 | 3 None Some(10.0)",
        ),
        (
            "ID\tStatus\tBewertung\tBestwertung\tZuletzt geändert (Bewertung)\tFeedback\n\
             Teilnehmer/in7\tAbgegeben\t\t1.000,00\t-\t\n",
            "Some(Moodle) | Teilnehmer/in7/7 | 2 Some(5) Some(1000.0)",
        ),
        (
            "Identifier,Full name,Status,Grade,Scale,Last modified (grade)\nParticipant 7,Bo,Submitted,,\"No\nYes\",-\n",
            "Some(Moodle) | Bo/7 | this worksheet does not give every student the same maximum grade",
        ),
    ] {
        assert_eq!(read(text, None), expected);
    }
}

#[test]
fn canvas_s_column_is_the_only_one_or_is_named() {
    let gradebook = |first: &str| {
        format!(
            "Student,ID,SIS Login ID,Section,{first} (11),Lab 1 (12),Lab 10 (13),Current Score\n\
             ,,,,Manual Posting,,,\n    Points Possible,,,,\"5,00\",20.00,0.00,(read only)\n\
             \"Pérez, Ana\",101,ap,A,,EX,,90.00\n"
        )
    };
    for (first, column, expected) in [
        ("Sum", None, "4 None Some(5.0)"),
        ("Quiz", None, "this gradebook has several assignments"),
        ("Sum", Some("lab 1"), "5 None Some(20.0)"),
        ("Sum", Some("12"), "5 None Some(20.0)"),
        ("Sum", Some("Lab 10"), "`Lab 10 (13)` is worth no points"),
        (
            "Sum",
            Some("lab"),
            "the roster has several columns for `lab`",
        ),
        (
            "Sum",
            Some("Section"),
            "the roster has no column for `Section`",
        ),
    ] {
        let expected = format!("Some(Canvas) | Pérez, Ana/101 | {expected}");
        assert_eq!(read(&gradebook(first), column), expected);
    }
    assert_eq!(
        read(
            "LastName;FirstName;ID;Section;Lab (1)\nPoints Possible;;;;10\nLi;Bo;7;A;\n",
            None
        ),
        "Some(Canvas) | Li, Bo/7 | 4 None Some(10.0)"
    );
}

#[test]
fn a_plain_list_needs_no_headings() {
    for (text, expected) in [
        (
            "Ana Pérez\nBo Li\n",
            "None | Ana Pérez/; Bo Li/ | 1 None None",
        ),
        (
            "Pérez, Ana\nLi, Bo\n",
            "None | Pérez Ana/; Li Bo/ | 2 None None",
        ),
        (
            "Ana\nLi, Bo\nCy\n",
            "None | Ana/; Li, Bo/; Cy/ | 1 None None",
        ),
        (
            "7;Pérez, Ana\n8;Li, Bo\n",
            "None | Pérez, Ana/7; Li, Bo/8 | 2 None None",
        ),
        ("name\nAna\n", "None | Ana/ | 1 None None"),
        ("s1\ns2\n", "None | s1/s1; s2/s2 | 1 None None"),
        (
            "Imię,Numer\nAna,7\nBo,8\n",
            "None | Ana/; Bo/ | 2 None None",
        ),
        (
            "Group B\n\nNombre;Apellidos;DNI;Nota;Max;Comentarios\nAna;Pérez;7;;10;\n",
            "None | Ana Pérez/7 | 3 Some(5) Some(10.0)",
        ),
        (
            "identifier,github_username,github_id,name\ns7,anap,1,\ns8,,,Bo\n",
            "None | s7/s7; Bo/s8 | 4 None None",
        ),
        (
            "name,max\nAna,5\nBo,6\n",
            "None | Ana/; Bo/ | the column `max` does not give one maximum",
        ),
        ("name\nAna\nBo\nAna\n", "lines 2 and 4 both list Ana"),
        (
            "name\n\"Ana\nBo\n",
            "the name on line 2 runs over several lines",
        ),
        ("name,id\n", "the roster lists no students"),
        ("", "the roster lists no students"),
    ] {
        assert_eq!(read(text, None), expected, "{text}");
    }
}
