//! A driver in Java calls the class `Solution`. The solution's classes are moved to the driver's
//! package, and renamed where that is needed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Attempt, Joined, Rules};
use crate::build::c_tokens::Token;
use crate::build::outline::{self, Class, Outline};
use crate::build::stage::Stage;
use crate::build::{java, needed};
use crate::model::Diagnostic;
use crate::support::least::keep_least;

pub const RULES: Rules = Rules {
    attempts,
    alone,
    own_error,
    doubt,
    builds_alone: false,
};

/// The errors that a missing class causes.
const MISSING_CLASS_SIGNS: &[&str] = &[
    "cannot find symbol",
    "does not exist",
    "does not override",
    "static import only",
];

fn alone(joined: &Joined) -> Result<Attempt, Diagnostic> {
    attempt(joined, joined.stage.clone(), &[])
}

/// A class that the driver has too is first taken for a copy of the driver's, and then for the
/// student's own, which only has the same name.
fn attempts(joined: &Joined) -> Result<Vec<Attempt>, Diagnostic> {
    let mut stage = joined.stage.clone();
    let all = [&stage.sources[..], &stage.spare_sources].concat();
    move_to_package(joined, &mut stage, &all);
    let mut roots = if joined.is_one_file() {
        stage.sources.clone()
    } else {
        Vec::new()
    };
    if let Some((file, old, new)) = class_to_rename(joined)? {
        // Another file's class of that name is a different class.
        let has_class =
            |file: &PathBuf| classes(&stage, file).iter().any(|class| class.name == old);
        let users = Vec::from_iter(
            all.iter()
                .filter(|own| **own == file || !has_class(own))
                .cloned(),
        );
        rename(&mut stage, &users, &old, &new);
        roots = vec![file];
    }
    let taken = names_in(&stage, &joined.sources);
    let (mut as_copies, mut as_own) = (stage.clone(), stage.clone());
    let shared = Vec::from_iter(names_in(&stage, &all).intersection(&taken).cloned());
    for file in &all {
        let copies = classes(&stage, file)
            .into_iter()
            .filter(|class| taken.contains(&class.name));
        as_copies.put(
            file,
            outline::edited(
                stage.content(file),
                copies.map(|class| (class.range, String::new())),
            ),
        );
    }
    for name in &shared {
        rename(&mut as_own, &all, name, &format!("Own{name}"));
    }
    let mut attempts = vec![attempt(joined, as_copies, &roots)?];
    if !shared.is_empty() {
        attempts.push(attempt(joined, as_own, &roots)?);
    }
    Ok(attempts)
}

fn attempt(joined: &Joined, mut stage: Stage, roots: &[PathBuf]) -> Result<Attempt, Diagnostic> {
    let pool = [&stage.sources[..], &stage.spare_sources].concat();
    stage.sources = needed::sources(
        joined.language,
        &stage,
        &[&joined.sources, roots].concat(),
        &pool,
    );
    for unused in pool.iter().filter(|file| !stage.sources.contains(file)) {
        stage.files.remove(&stage.home.join(unused));
    }
    let own = Vec::from_iter(
        stage
            .sources
            .iter()
            .filter(|file| !stage.is_private(file))
            .cloned(),
    );
    stage.start_class = Some(start_class(joined)?);
    java::prepare(&mut stage);
    Ok(Attempt {
        stage,
        own,
        language: None,
    })
}

fn classes(stage: &Stage, file: &Path) -> Vec<Class> {
    outline::classes(&outline::tokens(stage.content(file)))
}

fn names_in(stage: &Stage, files: &[PathBuf]) -> BTreeSet<String> {
    files
        .iter()
        .flat_map(|file| classes(stage, file))
        .map(|class| class.name)
        .collect()
}

fn mentions(joined: &Joined) -> BTreeSet<String> {
    let outline = |source: &PathBuf| Outline::of(joined.stage.content(source), joined.language);
    joined
        .sources
        .iter()
        .flat_map(|source| outline(source).mentions)
        .collect()
}

fn start_class(joined: &Joined) -> Result<String, Diagnostic> {
    let mut found = Vec::new();
    for source in &joined.sources {
        let tokens = outline::tokens(joined.stage.content(source));
        let package = package_of(&tokens)
            .map(|name| name + ".")
            .unwrap_or_default();
        let mains = outline::classes(&tokens)
            .into_iter()
            .filter(|class| class.methods.contains("main"));
        found.extend(mains.map(|class| (class.name != "Main", package.clone() + &class.name)));
    }
    keep_least(&mut found, |(is_other, _)| *is_other);
    match &found[..] {
        [(_, only)] => Ok(only.clone()),
        _ => Err(joined.broken("exactly one of its classes must have `main`")),
    }
}

/// If the driver calls `Solution` and there is none: the file and the name of the class that has
/// the most of the methods that the driver calls, and the name that it needs.
fn class_to_rename(joined: &Joined) -> Result<Option<(PathBuf, String, String)>, Diagnostic> {
    let (stage, mentions) = (&joined.stage, mentions(joined));
    // In this order, `Solution` comes before a variable called `solution`.
    let wanted = mentions
        .iter()
        .find(|word| word.eq_ignore_ascii_case(&joined.driver.module));
    let Some(wanted) = wanted.filter(|name| !names_in(stage, &stage.sources).contains(*name))
    else {
        return Ok(None);
    };
    let of_driver = Vec::from_iter(
        joined
            .sources
            .iter()
            .flat_map(|source| classes(stage, source)),
    );
    let is_called = |method: &&String| mentions.contains(*method) && *method != "main";
    let mut found = Vec::new();
    for file in &stage.sources {
        for class in classes(stage, file) {
            let twin = of_driver.iter().find(|own| own.name == class.name);
            let is_new = |method: &&String| twin.is_none_or(|twin| !twin.methods.contains(*method));
            let score = class
                .methods
                .iter()
                .filter(is_called)
                .filter(is_new)
                .count();
            if !mentions.contains(&class.name)
                || twin.is_some_and(|twin| twin.methods.contains("main"))
            {
                found.push((score, file, class.name));
            }
        }
    }
    keep_least(&mut found, |(score, file, _)| {
        (usize::MAX - score, stage.is_auxiliary(file))
    });
    match &found[..] {
        [] => Ok(None),
        // If no class has the methods, the compiler says so about any of them.
        [(_, file, name)] | [(0, file, name), ..] => {
            Ok(Some(((*file).clone(), name.clone(), wanted.clone())))
        }
        several => {
            Err(joined.unclear(&Vec::from_iter(several.iter().map(|own| &*own.2)).join(", ")))
        }
    }
}

fn rename(stage: &mut Stage, files: &[PathBuf], old: &str, new: &str) {
    for file in files {
        let tokens = outline::tokens(stage.content(file));
        // A class called `sum` may have a method of that name, which follows its type or a dot.
        let is_method = |index: usize| {
            let before = index
                .checked_sub(1)
                .map_or("", |before| &tokens[before].text);
            tokens.get(index + 1).is_some_and(|next| next.text == "(")
                && old.starts_with(char::is_lowercase)
                && before != "new"
        };
        let uses = tokens
            .iter()
            .enumerate()
            .filter(|(index, token)| token.text == old && !is_method(*index));
        let edits = uses.map(|(_, token)| (token.range.clone(), new.to_owned()));
        stage.put(file, outline::edited(stage.content(file), edits));
    }
}

/// The statements before the first class, each as its tokens.
fn header(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    let statements = tokens.split_inclusive(|token| token.text == ";");
    statements.take_while(|statement| ["package", "import"].contains(&&*statement[0].text))
}

/// The name that a `package` or an `import` gives.
fn dotted(statement: &[Token]) -> String {
    let words = statement[1..].iter().map(|token| &*token.text);
    words
        .filter(|word| ![";", "static"].contains(word))
        .collect()
}

fn package_of(tokens: &[Token]) -> Option<String> {
    header(tokens)
        .find(|statement| statement[0].text == "package")
        .map(dotted)
}

/// An IDE puts each class in a package. That stays only if the driver knows of it.
fn move_to_package(joined: &Joined, stage: &mut Stage, files: &[PathBuf]) {
    let tokens_of = |file: &PathBuf| outline::tokens(joined.stage.content(file));
    let of_driver = Vec::from_iter(joined.sources.iter().map(tokens_of));
    let target = of_driver.iter().find_map(|tokens| package_of(tokens));
    let known = Vec::from_iter(
        of_driver
            .iter()
            .flat_map(|tokens| header(tokens))
            .map(dotted),
    );
    let mut packages =
        BTreeSet::from_iter(files.iter().filter_map(|file| package_of(&tokens_of(file))));
    packages.retain(|package| {
        !known
            .iter()
            .any(|name| name == package || name.starts_with(&format!("{package}.")))
    });
    for file in files {
        let tokens = tokens_of(file);
        if package_of(&tokens).is_some_and(|package| !packages.contains(&package)) {
            continue;
        }
        let is_moved = |statement: &&[Token]| {
            let name = dotted(statement);
            let outer = name.rsplit_once('.').map_or("", |(outer, _)| outer);
            statement[0].text == "package" || packages.contains(outer)
        };
        let range = |statement: &[Token]| {
            statement[0].range.start..statement[statement.len() - 1].range.end
        };
        let removed = header(&tokens)
            .filter(is_moved)
            .map(|statement| (range(statement), String::new()));
        let added = target
            .iter()
            .map(|package| (0..0, format!("package {package}; ")));
        stage.put(
            file,
            outline::edited(joined.stage.content(file), added.chain(removed)),
        );
    }
}

fn own_error<'l>(joined: &Joined, log: &'l str) -> Option<&'l str> {
    let may_inherit = mentions(joined).contains("extends");
    log.lines().find(|line| {
        line.contains(": error: ") && !MISSING_CLASS_SIGNS.iter().any(|sign| line.contains(sign))
            || line.starts_with("  symbol:") && line.contains(" method ") && !may_inherit
    })
}

fn doubt(joined: &Joined, log: &str, alone_log: &str) -> Option<Diagnostic> {
    if let Some((_, rest)) = log.split_once("error: duplicate class: ") {
        return Some(joined.unclear(&format!("the classes called {}", rest.lines().next()?)));
    }
    let own = names_in(
        &joined.stage,
        &[&joined.stage.sources[..], &joined.stage.spare_sources].concat(),
    );
    let symbols = |log| {
        let lines = str::lines(log).filter_map(|line| line.strip_prefix("  symbol:"));
        BTreeSet::from_iter(lines.filter_map(|line| line.split_whitespace().nth(1)))
    };
    let missing = symbols(alone_log)
        .intersection(&symbols(log))
        .copied()
        .find(|name| {
            !name.contains('(')
                && !own.contains(*name)
                && !name.eq_ignore_ascii_case(&joined.driver.module)
        })?;
    let why = format!("the driver uses `{missing}`, which is neither in it nor in the solution");
    Some(joined.refusal(why, "mend the driver, or rename the student's class; a class of any name can stand for `Solution`"))
}
