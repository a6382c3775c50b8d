//! Puts helper programs into a folder with the `build` and `run` scripts that every judge follows.

use std::collections::BTreeMap;

use super::{Export, files};
use crate::build::{self, BuildError, Role, Standalone};
use crate::model::{Diagnostic, Helper, Language, Source, text};

/// In a command, these stand for the program's folder and for the Python 3 interpreter.
const HERE: &str = "{here}";
const PYTHON: &str = "{python}";
/// The compiler flags that mean the same on another machine start with one of these.
const PORTABLE_FLAGS: [&str; 7] = ["-O", "-D", "-U", "-std", "-l", "-f", "-pthread"];

/// The sources of a program, with the warnings about them passed on.
pub fn sources<'a>(
    export: &mut Export<'a>,
    source: &Source,
    role: Role,
) -> Result<Standalone<'a>, Diagnostic> {
    let error = match build::standalone(source, role, &export.session.builder) {
        Ok(mut sources) => {
            for warning in sources.warnings.drain(..) {
                export.warn(warning.maybe_path(source.path()));
            }
            return Ok(sources);
        }
        Err(BuildError::JudgeFailure { error, .. }) => error,
        Err(BuildError::Compile(log)) => {
            Diagnostic::new(format!("it does not compile: {}", text::first_error(&log)))
        }
        Err(BuildError::Interrupted) => Diagnostic::new("interrupted"),
    };
    let path = error.path.clone();
    Err(error.maybe_path(path.as_deref().or(source.path())))
}

/// A folder that is one program to the judge. It stays flat where it can, as DOMjudge needs.
#[derive(Default)]
pub struct Folder {
    files: BTreeMap<String, Vec<u8>>,
    /// The lines of the `build` script.
    build: Vec<String>,
    /// The commands that the scripts need, although the format does not promise them.
    needs: Vec<String>,
}

impl Folder {
    /// Adds `helper`, and returns the command that runs it. If it is compiled, its binary gets `name`.
    pub fn add(
        &mut self,
        export: &mut Export,
        helper: &Helper,
        name: &str,
    ) -> Result<Vec<String>, Diagnostic> {
        let source = &helper.source;
        let at_helper = |error: Diagnostic| error.maybe_path(source.path());
        let file = match source {
            Source::Executable(path) => Some(path.clone()),
            // A package's script that is not marked as executable is run by a command.
            Source::Command(command) => Some(command.base.join(&helper.name)),
            _ => None,
        };
        if let Some(path) = file
            && let script = files::read(&path)?
            && script.starts_with(b"#!")
        {
            self.put(name, script).map_err(at_helper)?;
            self.build.push(format!("chmod +x {name}"));
            return Ok(vec![format!("{HERE}/{name}")]);
        }
        let sources = sources(export, source, Role::Helper)?;
        let has_scripts = sources.language.name == Language::SCRIPTS;
        let prefix = if has_scripts {
            format!("{name}/")
        } else {
            String::new()
        };
        for (file, content) in &sources.files {
            (self.put(&format!("{prefix}{file}"), content.clone())).map_err(at_helper)?;
        }
        if has_scripts {
            let steps = "if [ -f build ]; then chmod +x build; ./build; fi; chmod +x run";
            self.build.push(format!("(cd {name}; {steps})"));
            return Ok(vec![format!("{HERE}/{name}/run")]);
        }
        let package_flags = match source {
            Source::Code(code) => &code.packaging.flags[..],
            _ => &[],
        };
        self.command(&sources, package_flags, name)
            .map_err(at_helper)
    }

    /// Adds one of our own programs in Python, and returns the command that runs it.
    pub fn add_own(
        &mut self,
        name: &str,
        code: &str,
        settings: Option<serde_json::Value>,
    ) -> Result<Vec<String>, Diagnostic> {
        self.put(&format!("grader_{name}.py"), code.into())?;
        if let Some(settings) = settings {
            self.put(
                &format!("grader_{name}.json"),
                format!("{settings}\n").into(),
            )?;
        }
        // With -I, a file of the user's cannot take the place of a standard module.
        let script = format!("{HERE}/grader_{name}.py");
        Ok(vec![PYTHON.to_owned(), "-I".to_owned(), script])
    }

    fn put(&mut self, name: &str, content: Vec<u8>) -> Result<(), Diagnostic> {
        let is_taken = self.files.get(name).is_some_and(|other| *other != content);
        if is_taken || ["build", "run"].contains(&name) || !files::is_allowed(name) {
            let help = "give it a name of its own, made of ASCII letters, digits and underscores";
            let message = format!("the file `{name}` cannot have that name in the package");
            return Err(Diagnostic::new(message).help(help));
        }
        self.files.insert(name.to_owned(), content);
        Ok(())
    }

    /// Adds the line that compiles `sources`, if they need one, and returns the command to run them.
    fn command(
        &mut self,
        sources: &Standalone,
        package_flags: &[String],
        name: &str,
    ) -> Result<Vec<String>, Diagnostic> {
        let language = sources.language;
        let main = sources.main.as_deref();
        let main = || main.ok_or_else(|| Diagnostic::new("it is not clear which file starts this"));
        let is_portable = |flag: &&String| PORTABLE_FLAGS.iter().any(|it| flag.starts_with(it));
        let flags = language
            .flags
            .iter()
            .chain(package_flags)
            .filter(is_portable);
        let flags = shell_words(flags);
        let compiled = sources.compiled.join(" ");
        let (compiler, rest) = match &*language.name {
            "c" => ("cc", format!("-I. -o {name} {compiled} {flags} -lm")),
            "cpp" => ("c++", format!("-I. -o {name} {compiled} {flags}")),
            "rust" => {
                self.needs.push("rustc".to_owned());
                let options = "-O -A warnings -A static_mut_refs --crate-name program";
                ("rustc", format!("{options} -o {name} {}", main()?))
            }
            "python" | "pypy" => {
                return Ok(vec![PYTHON.to_owned(), format!("{HERE}/{}", main()?)]);
            }
            _ => return self.interpreted(language, main()?),
        };
        // As in our own builds, the next standard is tried after an error.
        let mut attempts = Vec::from_iter(
            language
                .dialects
                .iter()
                .map(|dialect| format!("{compiler} {} {rest}", shell_words([dialect]))),
        );
        if attempts.is_empty() {
            attempts.push(format!("{compiler} {rest}"));
        }
        self.build.push(attempts.join(" ||\n    "));
        Ok(vec![format!("{HERE}/{name}")])
    }

    /// The command for a language that needs no compiler, and no setting of this machine.
    fn interpreted(&mut self, language: &Language, main: &str) -> Result<Vec<String>, Diagnostic> {
        let words = language.run.iter().flat_map(|word| match &**word {
            "{flags}" => language.flags.clone(),
            "{main}" => vec![format!("{HERE}/{main}")],
            word => vec![word.split('|').next().unwrap_or(word).to_owned()],
        });
        let words = Vec::from_iter(words);
        let is_plain = |word: &String| word.starts_with(HERE) || !word.contains('{');
        if !language.compile.is_empty() || !words.iter().all(is_plain) {
            let message = format!("a helper program in `{}` cannot be exported", language.name);
            return Err(Diagnostic::new(message).help("write it in C, C++, Python or Rust"));
        }
        let interpreter = words.first().filter(|word| *word != "sh");
        self.needs.extend(interpreter.cloned());
        Ok(words)
    }

    /// Writes the folder to `path`. `run` is the body of its `run` script, and `what` names it in a note.
    pub fn finish(mut self, export: &mut Export, path: &str, run: &str, what: &str) {
        let mut start = "#!/bin/sh\nhere=$(dirname \"$0\")\n".to_owned();
        if run.contains("$python") {
            start += "python=$(command -v python3 || command -v pypy3)\n";
        }
        export.files.script(format!("{path}/run"), start + run);
        // problemtools takes a folder for scripts only if it has `build`.
        self.build.push("chmod +x run".to_owned());
        let build = format!("#!/bin/sh\nset -e\n{}\n", self.build.join("\n"));
        export.files.script(format!("{path}/build"), build);
        for (name, content) in self.files {
            export.files.write(format!("{path}/{name}"), content);
        }
        self.needs.dedup();
        if !self.needs.is_empty() {
            let needs = self.needs.join(" and ");
            export.note(format!(
                "its {what} needs {needs}, which not every judge provides"
            ));
        }
    }
}

/// Copies a program that follows the format already into `folder`.
pub fn copy(export: &mut Export, sources: Standalone, folder: &str) -> Result<(), Diagnostic> {
    if let Some(file) = sources.files.keys().find(|file| !files::is_allowed(file)) {
        let error = Diagnostic::new(format!("the format does not allow the file name `{file}`"));
        return Err(error.help("rename it"));
    }
    for (file, content) in sources.files {
        if content.starts_with(b"#!") || ["build", "run"].contains(&&*file) {
            export.files.script(format!("{folder}/{file}"), content);
        } else {
            export.files.write(format!("{folder}/{file}"), content);
        }
    }
    Ok(())
}

/// `words` as they are written in a `run` or a `build` script.
pub fn shell_words<'w>(words: impl IntoIterator<Item = &'w String>) -> String {
    let quoted = |word: &str| shlex::try_quote(word).unwrap_or_default().into_owned();
    let words = words.into_iter().map(|word| match word.strip_prefix(HERE) {
        Some(rest) => format!("\"$here\"{}", quoted(rest)),
        None if word == PYTHON => "\"$python\"".to_owned(),
        None => quoted(word),
    });
    Vec::from_iter(words).join(" ")
}
