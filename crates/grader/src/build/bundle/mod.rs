//! Makes one source file of a program, to submit to a judge, and builds that file alone.

mod alone;
mod c;
mod rust;
mod source_file;

use std::path::{Path, PathBuf};

use self::alone::Alone;
use super::builder::Builder;
use super::cargo::Binary;
use super::error::{BuildError, BuildResult};
use super::options::Role;
use super::programs::build_all;
use super::stage::Stage;
use super::{gather, refusal};
use crate::exec::RealPath;
use crate::model::{Code, Diagnostic, Language, NamedFiles, Size, Source, text};

pub use self::source_file::{SIZE_LIMIT, is_unchanged_bundle};

#[derive(Default)]
pub struct Bundle {
    pub text: Vec<u8>,
    /// The user's files that it is made of.
    pub sources: Vec<PathBuf>,
    /// How it was built, in words that follow "it builds alone", such as "with edition 2024".
    pub terms: Vec<String>,
    /// What it leaves out in order to fit in `SIZE_LIMIT`.
    pub omissions: Vec<String>,
    /// The files that it opens in place of stdin and stdout, even on a judge.
    pub opened: NamedFiles,
    pub notes: Vec<String>,
    pub warnings: Vec<Diagnostic>,
}

impl Bundle {
    pub fn size(&self) -> Size {
        Size(self.text.len() as u64)
    }
}

/// A compile error is the solution's own. If only its bundle does not build, that is a failure of
/// the judge's side.
pub fn bundle(source: &Source, builder: &Builder) -> BuildResult<Bundle> {
    match make(source, builder) {
        Err(BuildError::Compile(log)) => {
            let programs = build_all([(Role::Solution, source)], builder);
            programs.get(Role::Solution, source).clone()?;
            let error = Diagnostic::new("this builds, but its bundle does not build alone")
                .maybe_path(source.path())
                .help("the error above is in the bundle, which is built without the include folders and the macros in your `flags`; in C and C++, -D writes a macro into it");
            Err(BuildError::judge_failure(error, log))
        }
        result => result,
    }
}

fn make(source: &Source, builder: &Builder) -> BuildResult<Bundle> {
    if let Some(define) = builder.options.macros.defined.first()
        && !matches!(source, Source::Code(code) if !builder.language(code)?.headers.is_empty())
    {
        let message = format!("`-D {define}` can be written only into a bundle in C or C++");
        return Err(Diagnostic::new(message)
            .help("leave it out, and make that choice in the source")
            .into());
    }
    let code = match source {
        Source::Code(code) => code,
        Source::Crate(folder) => return bundle_package(folder, builder),
        Source::Invalid(path, why) => return Err(Diagnostic::new(why).path(path).into()),
        Source::Refused { path, why, fix } => {
            return Err(Diagnostic::new(why).path(path).help(*fix).into());
        }
        Source::Outputs(outputs) => return Err(outputs.cannot_run().into()),
        Source::Executable(_) | Source::Command(_) => {
            let error = Diagnostic::new("this is an executable, and a bundle is made of sources");
            return Err(error
                .maybe_path(source.path())
                .help("name its source")
                .into());
        }
    };
    if code.driver.is_some() {
        let message = "this problem has a driver, so a solution is not a whole program";
        let help = "submit the solution's file as it is, to a judge that has the driver";
        return Err(Diagnostic::new(message).path(&code.path).help(help).into());
    }
    let language = builder.language(code)?;
    let is_rust = language.is_source(Path::new("main.rs"));
    if is_rust && (language.manifest.is_some() || Binary::find(&code.path)?.is_some()) {
        return bundle_package(&code.path, builder);
    }
    let stage = gather::stage(code, language, Role::Solution, &builder.options)?;
    refusal::check_before_build(code, language, builder.options.languages, &stage)?;
    let main = main_source(code, language, &stage)?;
    let alone = Alone::new(language, builder);
    if is_rust {
        rust::bundle_file(&main, &alone)
    } else if language.headers.is_empty() {
        pass_through(&main, &stage, &alone)
    } else {
        c::bundle(
            &main,
            code,
            language,
            &builder.options.macros.defined,
            &alone,
        )
    }
}

fn bundle_package(path: &Path, builder: &Builder) -> BuildResult<Bundle> {
    let binary = Binary::find(path)?.ok_or_else(|| {
        let error = Diagnostic::new("this crate has no binary").path(path);
        error.help("name the source that has `main`")
    })?;
    rust::bundle_binary(
        binary,
        &Alone::new(builder.language_named("rust")?, builder),
    )
}

/// The one source that the compiler is given.
fn main_source(code: &Code, language: &Language, stage: &Stage) -> Result<PathBuf, Diagnostic> {
    if !code.path.is_dir() {
        return Ok(code.path.clone());
    }
    let mut sources = Vec::from_iter(
        stage
            .sources
            .iter()
            .filter(|source| !stage.imported.contains(*source)),
    );
    if let Some(main) = stage
        .main()
        .filter(|_| language.uses("{main}") || sources.is_empty())
    {
        sources = vec![main];
    }
    if let [only] = sources[..] {
        return Ok(code.path.join(only));
    }
    let message = format!(
        "this program has several sources: {}",
        refusal::list(sources)
    );
    let help = if language.headers.is_empty() {
        "move their code into one file"
    } else {
        "joining them could change what their macros and static names mean; #include the others from the one with main, and test that file"
    };
    Err(Diagnostic::new(message).path(&code.path).help(help))
}

/// A source in a language whose imports cannot be inlined is its own bundle, if it has none.
fn pass_through(main: &Path, stage: &Stage, alone: &Alone) -> BuildResult<Bundle> {
    let is_other = |file: &&PathBuf| file.real_path().ok() != main.real_path().ok();
    let is_code = |file: &&PathBuf| alone.language.is_source(file);
    let others = Vec::from_iter(
        stage
            .origins
            .iter()
            .filter(is_other)
            .filter(is_code)
            .map(|file| text::file_name(file)),
    );
    let (name, list) = (text::file_name(main), refusal::list(&others));
    let refusal = || {
        let message = format!("{name} uses {list}, and only C, C++ and Rust can be inlined");
        Diagnostic::new(message)
            .path(main)
            .help(format!("move that code into {name}"))
    };
    // In Java, any word may name another file, so only the compiler can tell whether one does.
    if !others.is_empty() && alone.language.imports != ["*"] {
        return Err(refusal().into());
    }
    let text = source_file::read(main)?;
    match alone.build(main, &text) {
        Err(BuildError::Compile(log)) if !others.is_empty() => {
            Err(BuildError::judge_failure(refusal(), log))
        }
        built => built.map(|_| Bundle {
            text,
            sources: stage.origins.clone(),
            terms: Vec::from_iter((!others.is_empty()).then(|| format!("without {list}"))),
            ..Bundle::default()
        }),
    }
}
