//! The rules of Java's platform: a Java source is named after its public class, and in Java and
//! Kotlin a class starts the program.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use cafebabe::{ClassAccessFlags, ClassFile, MethodAccessFlags, MethodInfo};
use walkdir::WalkDir;

use super::outline;
use super::stage::Stage;
use crate::model::text;

/// The opening and closing marks of comments and literals.
const DELIMITERS: &[(&str, &str)] = &[
    ("//", "\n"),
    ("/*", "*/"),
    ("\"\"\"", "\"\"\""),
    ("\"", "\""),
    ("'", "'"),
];
/// How a class file spells the type of `void main(String[] args)`.
const WITH_ARGUMENTS: &str = "([Ljava/lang/String;)V";
const WITHOUT_ARGUMENTS: &str = "()V";

/// Makes the sources acceptable to `javac`. A source that is not UTF-8 is read as Windows-1252, and
/// each source is named after its public class.
pub fn prepare(stage: &mut Stage) {
    for (path, code) in &mut stage.files {
        if path.extension() == Some("java".as_ref()) && str::from_utf8(code).is_err() {
            let (text, _) = encoding_rs::WINDOWS_1252.decode_without_bom_handling(code);
            *code = text.into_owned().into();
        }
    }
    let mut taken = BTreeSet::from_iter(stage.sources.clone());
    let is_java = |source: &&mut PathBuf| source.extension() != Some("kt".as_ref());
    for source in stage.sources.iter_mut().filter(is_java) {
        let old_path = stage.home.join(&*source);
        let code = stage.files.get(&old_path);
        let Some(class) = code.and_then(|code| public_class(&String::from_utf8_lossy(code))) else {
            continue;
        };
        let new_name = source.with_file_name(class).with_extension("java");
        if taken.insert(new_name.clone())
            && let Some(code) = stage.files.remove(&old_path)
        {
            stage.files.insert(stage.home.join(&new_name), code);
            if let Some(main) = stage
                .main_candidates
                .iter_mut()
                .find(|main| *main == source)
            {
                main.clone_from(&new_name);
            }
            *source = new_name;
        }
    }
}

fn public_class(code: &str) -> Option<String> {
    top_level_code(code)
        .split(|char: char| !char.is_alphanumeric() && !"_$".contains(char))
        .filter(|word| !word.is_empty())
        .skip_while(|word| *word != "public")
        .skip_while(|word| !["class", "interface", "enum", "record"].contains(word))
        .nth(1)
        .map(str::to_owned)
}

/// The code that lies outside all comments, literals and braces.
fn top_level_code(mut code: &str) -> String {
    let (mut top_level, mut depth) = (String::new(), 0usize);
    while let Some(char) = code.chars().next() {
        if let Some((open, close)) = DELIMITERS.iter().find(|(open, _)| code.starts_with(open)) {
            code = &code[open.len()..];
            while !code.is_empty() && !code.starts_with(close) {
                let is_escape = code.starts_with('\\') && !open.starts_with('/');
                code = &code[code.ceil_char_boundary(1 + usize::from(is_escape))..];
            }
            code = code.strip_prefix(close).unwrap_or(code);
            top_level.push(' ');
            continue;
        }
        depth += usize::from(char == '{');
        top_level.push(if depth == 0 { char } else { ' ' });
        depth = depth.saturating_sub(usize::from(char == '}'));
        code = &code[char.len_utf8()..];
    }
    top_level
}

/// The kinds of `main` method, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum MainMethod {
    /// `public static void main(String[])`.
    Standard,
    /// One that Java 25 can start as well. It need not be public or static, or take arguments.
    Relaxed,
    /// One that is private, or needs an instance of an abstract class. Java says why it cannot start.
    Unusable,
    /// The class file is in a format that is too new to parse. It stays a candidate, since ruling it
    /// out could give a correct program a compile error.
    Unknown,
}

/// The full names of the classes under `folder` that are equally likely to start the program. The
/// best kind of `main` method wins, then a class named after the main file, then one that is
/// declared there, then one named `Main`.
pub fn main_classes(folder: &Path, stage: &Stage) -> Vec<String> {
    let main_file = stage.main();
    let declared = main_file.map(|file| outline::classes(&outline::tokens(stage.content(file))));
    let mut ranked = BTreeSet::new();
    for entry in WalkDir::new(folder).into_iter().flatten() {
        let (path, name) = (entry.path(), entry.path().file_stem());
        if path.extension() == Some("class".as_ref())
            && let Some(method) = fs::read(path).ok().and_then(|class| main_method(&class))
        {
            let is_named_after_file = main_file.is_some_and(|file| is_named_after(path, file));
            let is_declared = declared
                .iter()
                .flatten()
                .any(|class| name == Some(class.name.as_ref()));
            let rank = (
                method,
                !is_named_after_file,
                !is_declared,
                name != Some("Main".as_ref()),
            );
            ranked.insert((rank, path.with_extension("")));
        }
    }
    let best = ranked.first().map(|(rank, _)| *rank);
    let likeliest = ranked.iter().filter(|(rank, _)| Some(*rank) == best);
    likeliest
        .map(|(_, class)| text::relative(class, folder).replace('/', "."))
        .collect()
}

/// Kotlin puts the functions of `sum.kt` in the class `SumKt`.
fn is_named_after(class_file: &Path, source: &Path) -> bool {
    let [class, source] =
        [class_file, source].map(|path| text::name(path.file_stem().unwrap_or_default()));
    class == source || class.eq_ignore_ascii_case(&format!("{source}Kt"))
}

/// The best `main` method that a class file declares.
fn main_method(class_file: &[u8]) -> Option<MainMethod> {
    let mut options = cafebabe::ParseOptions::default();
    match cafebabe::parse_class_with_options(class_file, options.parse_bytecode(false)) {
        Ok(class) => class
            .methods
            .iter()
            .filter_map(|method| kind_of(method, &class))
            .min(),
        Err(_) => Some(MainMethod::Unknown),
    }
}

fn kind_of(method: &MethodInfo, class: &ClassFile) -> Option<MainMethod> {
    let descriptor = method.descriptor.to_string();
    if method.name != "main" || ![WITH_ARGUMENTS, WITHOUT_ARGUMENTS].contains(&&*descriptor) {
        return None;
    }
    let has = |flag| method.access_flags.contains(flag);
    let is_static = has(MethodAccessFlags::STATIC);
    let is_abstract = class.access_flags.contains(ClassAccessFlags::ABSTRACT);
    Some(
        if is_static && has(MethodAccessFlags::PUBLIC) && descriptor == WITH_ARGUMENTS {
            MainMethod::Standard
        } else if has(MethodAccessFlags::PRIVATE) || is_abstract && !is_static {
            MainMethod::Unusable
        } else {
            MainMethod::Relaxed
        },
    )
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
