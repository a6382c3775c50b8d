//! A driver in Python is compiled to bytecode, so that neither a traceback nor the solution finds its
//! source. `compile.py` does that, and `stand_in.py` is what the driver imports.

use std::path::{Path, PathBuf};

use super::{Attempt, Joined, Rules, module};
use crate::build::needed;
use crate::model::{Diagnostic, text};

pub const RULES: Rules = Rules {
    attempts: |joined| Ok(vec![attempt(joined, Some(module::choose(joined)?))?]),
    alone: |joined| attempt(joined, None),
    own_error: |_, log| log.lines().last(),
    doubt: |_, _, _| None,
    builds_alone: true,
};

const COMPILE: (&str, &str) = (".compile.py", include_str!("compile.py"));
const STAND_IN: (&str, &str) = (".stand_in.py", include_str!("stand_in.py"));

fn attempt(joined: &Joined, own: Option<PathBuf>) -> Result<Attempt, Diagnostic> {
    let (mut stage, mut language) = (joined.stage.clone(), joined.language.clone());
    let slashed = |path: &Path| text::relative(path, Path::new(""));
    for (name, script) in [COMPILE, STAND_IN] {
        stage.put(&joined.folder.join(name), script);
    }
    let own = Vec::from_iter(own);
    // The first source is the one that the driver imports.
    stage.sources = needed::imported(&stage, &own);
    stage.sources.retain(|file| {
        own.contains(file) || language.is_source(file) && !joined.driver.files.contains_key(file)
    });
    stage.main_candidates.clone_from(&own);

    let (script, home) = (
        slashed(&joined.folder.join(COMPILE.0)),
        slashed(&stage.home),
    );
    let arguments = [
        "-I",
        "-X",
        "utf8",
        &script,
        "{out}",
        &joined.driver.module,
        &home,
        "{sources}",
    ];
    language.compile = language.run[..1].to_vec();
    language.compile.extend(arguments.map(str::to_owned));
    language.probe = None;
    let start = format!(
        "{{out}}/{}",
        text::file_name(&joined.main()?.with_extension("pyc"))
    );
    for word in &mut language.run {
        *word = word.replace("{main}", &start);
    }
    Ok(Attempt {
        stage,
        own,
        language: Some(language),
    })
}
