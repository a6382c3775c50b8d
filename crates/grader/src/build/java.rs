//! Java's two rules on names: a public class names its file, and a class starts the program.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use memchr::memmem;
use walkdir::WalkDir;

use super::stage::Stage;
use crate::model::text;

/// Gives each source the name of its public class, and the encoding UTF-8, as `javac` demands.
pub fn prepare(stage: &mut Stage) {
    let sources = stage
        .files
        .iter_mut()
        .filter(|(path, _)| path.extension().is_some_and(|ending| ending == "java"));
    for (_, code) in sources.filter(|(_, code)| str::from_utf8(code).is_err()) {
        *code = code
            .iter()
            .copied()
            .map(char::from)
            .collect::<String>()
            .into();
    }
    let mut taken: BTreeSet<PathBuf> = stage.sources.iter().cloned().collect();
    for source in &mut stage.sources {
        let old = stage.home.join(&*source);
        let class = stage
            .files
            .get(&old)
            .and_then(|code| public_class(&String::from_utf8_lossy(code)));
        let Some(class) = class else { continue };
        let named = source.with_file_name(class).with_extension("java");
        if taken.insert(named.clone())
            && let Some(code) = stage.files.remove(&old)
        {
            stage.files.insert(stage.home.join(&named), code);
            if stage.main.as_ref() == Some(source) {
                stage.main = Some(named.clone());
            }
            *source = named;
        }
    }
}

fn public_class(code: &str) -> Option<String> {
    let outline = top_level(code);
    let in_name = |letter: char| letter.is_alphanumeric() || "_$".contains(letter);
    let words = outline
        .split(|letter| !in_name(letter))
        .filter(|word| !word.is_empty());
    let mut rest = words
        .skip_while(|word| *word != "public")
        .skip_while(|word| !["class", "interface", "enum", "record"].contains(word));
    rest.nth(1).map(str::to_owned)
}

/// The code that lies outside all comments, literals and braces.
fn top_level(mut code: &str) -> String {
    let (mut outline, mut depth) = (String::new(), 0usize);
    while let Some(letter) = code.chars().next() {
        let quoted = [
            ("//", "\n"),
            ("/*", "*/"),
            ("\"\"\"", "\"\"\""),
            ("\"", "\""),
            ("'", "'"),
        ];
        if let Some((open, close)) = quoted.into_iter().find(|(open, _)| code.starts_with(open)) {
            code = &code[open.len()..];
            while !code.is_empty() && !code.starts_with(close) {
                let escaped = code.starts_with('\\') && !open.starts_with('/');
                code = &code[code.ceil_char_boundary(1 + usize::from(escaped))..];
            }
            code = code.strip_prefix(close).unwrap_or(code);
            outline.push(' ');
            continue;
        }
        depth += usize::from(letter == '{');
        outline.push(if depth == 0 { letter } else { ' ' });
        depth = depth.saturating_sub(usize::from(letter == '}'));
        code = &code[letter.len_utf8()..];
    }
    outline
}

/// The full names of the classes under `classes` that are equally likely to start the program.
/// Of those that have a `main`, the likeliest is named as the file `main`, or else `Main`.
pub fn main_classes(classes: &Path, main: Option<&Path>) -> Vec<String> {
    let starts = |path: &PathBuf| {
        // The constant pool holds a method's name and type, each after its length.
        let signature = [
            &b"\x01\x00\x04main"[..],
            b"\x01\x00\x16([Ljava/lang/String;)V",
        ];
        let class = fs::read(path).ok()?;
        let [named, typed] = signature.map(|constant| memmem::find(&class, constant).is_some());
        let stem = path.file_stem()?;
        let is_own = Some(stem) == main.and_then(Path::file_stem);
        named.then(|| ((!typed, !is_own, stem != "Main"), path.with_extension("")))
    };
    let files = WalkDir::new(classes)
        .into_iter()
        .flatten()
        .map(|entry| entry.into_path());
    let found: BTreeSet<_> = files.filter_map(|path| starts(&path)).collect();
    let best = found.first().map(|(rank, _)| *rank);
    let likeliest = found.iter().filter(|(rank, _)| Some(*rank) == best);
    likeliest
        .map(|(_, class)| text::relative(class, classes).replace('/', "."))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::public_class;

    #[test]
    fn only_a_public_class_at_the_top_counts() {
        for (code, class) in [
            (
                "import java.util.*;\npublic final class Año<T>{}",
                Some("Año"),
            ),
            (
                "// public class A\n/* public class B */ class C { public class D {} }",
                None,
            ),
            (
                r#"class A { String s = "}\" public class B"; char c = '}'; } public enum E {}"#,
                Some("E"),
            ),
            ("/* never closed é", None),
        ] {
            assert_eq!(public_class(code).as_deref(), class, "{code}");
        }
    }
}
