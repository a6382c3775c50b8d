//! The likely causes of a failure, and the words for each. A cause never changes a verdict.

use std::path::PathBuf;

use super::text::shell_word;
use super::{NamedFiles, Size, Tolerance};

#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    Layout,
    LetterCase,
    /// The output would pass with this tolerance.
    NearNumbers(Tolerance),
    /// The answer has a word in this encoding, and the output has the same word in UTF-8.
    AnswerEncoding(&'static str),
    OutputEncoding(&'static str),
    /// The output has this text, such as a prompt, where the answer has none.
    Prompt(String),
    /// The solution crashed on reading after the end of its input.
    ReadPastEnd,
    /// As `ReadPastEnd`, in a solution that is only meant to have functions.
    ReadBesideDriver,
    /// The solution waits for a key, with this call.
    Pause(&'static str),
    /// The solution's `main` returns nothing, so its exit code is chance.
    VoidMain,
    /// The solution reads the keyboard, as the Node packages `readline-sync` and `prompt-sync` do.
    ReadsTerminal,
    /// The solution opens /dev/stdin, on a system that has none.
    NoDevStdin,
    /// The input or the answer holds NUL bytes, as UTF-16 does.
    NulBytes,
    /// The solution uses these files in place of stdin and stdout.
    NamedFiles(NamedFiles),
    /// The input is in this file, and the sources of the solution name no such file.
    UnopenedInput(String),
    /// The solution ignores stdin, and opens an input in some other folder.
    InputElsewhere(String),
    /// The solution opens this relative path, which is not in its working folder.
    MissingFile(String),
    /// The sandbox keeps the solution from reading this file.
    RefusedRead(PathBuf),
    RefusedTestData,
    /// The solution was refused something, and the sandbox was on.
    Refused,
    /// Has the interpreter that lacks the module, if that is known.
    MissingModule(Option<PathBuf>),
    /// The solution crashed without naming a line, and `--sanitize` would name one.
    UnplacedCrash,
    /// Rust panicked in a library of the user's, and `--sanitize` would name the caller.
    UntracedPanic,
    /// The code with this cause is compiled only because of a macro.
    Switched(Switch, Box<Cause>),
    /// The solution ran out of time, and had written this much to stderr.
    MuchStderr(Size),
    /// The solution waited in a dialogue, and uses macros of proconio that may hold one up.
    Proconio,
}

/// A condition that holds when a macro is defined, or when it is not.
#[derive(Clone, Debug, PartialEq)]
pub struct Switch {
    pub name: String,
    pub is_defined: bool,
}

impl Switch {
    /// How to make the condition false.
    fn advice(&self) -> String {
        let name = &self.name;
        if self.is_defined {
            format!(
                "that code is built because {name} is defined, so use -U {name} and no -D {name}"
            )
        } else {
            format!("that code is built because {name} is not defined, so add -D {name}")
        }
    }
}

impl Cause {
    /// `message`, followed by the description.
    pub fn described_after(&self, message: Option<String>) -> Option<String> {
        let parts = message.into_iter().chain(self.description());
        parts.reduce(|message, description| format!("{message}; {description}"))
    }

    /// `message`, followed by the description and the advice.
    pub fn advised_after(&self, message: Option<String>) -> String {
        let before = self.described_after(message).map(|text| text + "; ");
        before.unwrap_or_default() + &self.advice()
    }

    /// What the solution's author may be told. It names no setting, and no path of this machine.
    fn description(&self) -> Option<String> {
        Some(match self {
            Self::Layout => "only the layout differs".to_owned(),
            Self::LetterCase => "only the letter case differs".to_owned(),
            Self::NearNumbers(error) => format!("the numbers agree to within {error}"),
            Self::AnswerEncoding(name) => {
                format!("the answer has this word in {name}, and the output in UTF-8")
            }
            Self::OutputEncoding(name) => {
                format!("the output has this word in {name}, and the answer in UTF-8")
            }
            Self::Prompt(text) => format!(
                "it prints \"{text}\", but the output must hold only the answer, with no prompt or label"
            ),
            Self::ReadPastEnd => {
                "it reads after the input has ended, as a last input() does that waits for Enter"
                    .to_owned()
            }
            Self::ReadBesideDriver => {
                "it reads input, but the driver does all the reading".to_owned()
            }
            Self::Pause(call) => format!("it calls {call}, but nobody is there to press a key"),
            Self::VoidMain => {
                "`void main` ends with any exit code; write `int main` and `return 0;`".to_owned()
            }
            Self::ReadsTerminal => "it reads from a terminal, but the input is on stdin".to_owned(),
            Self::NoDevStdin => {
                "Windows has no /dev/stdin; readFileSync(0) reads the input on every system"
                    .to_owned()
            }
            Self::NulBytes => "the case holds NUL bytes".to_owned(),
            Self::NamedFiles(NamedFiles { input, output }) => {
                let input = input
                    .iter()
                    .map(|name| format!("opens {name} in place of stdin"));
                let output = output
                    .iter()
                    .map(|name| format!("writes {name} in place of stdout"));
                format!("it {}", Vec::from_iter(input.chain(output)).join(", and "))
            }
            Self::UnopenedInput(name) => {
                format!("the input is in {name}, which its source does not name")
            }
            Self::InputElsewhere(path) => format!("it opens {path} in place of stdin"),
            Self::MissingFile(name) => {
                format!("it runs in a folder of its own, which has no {name}")
            }
            Self::RefusedTestData => "a solution cannot open test data by its path".to_owned(),
            Self::Switched(_, cause) => return cause.description(),
            Self::MuchStderr(size) => format!("it wrote {size} to stderr, which may be the cause"),
            Self::UntracedPanic
            | Self::Proconio
            | Self::RefusedRead(_)
            | Self::Refused
            | Self::MissingModule(_)
            | Self::UnplacedCrash => {
                return None;
            }
        })
    }

    /// What the person who runs the grader can do about it.
    pub fn advice(&self) -> String {
        match self {
            Self::Layout => r#"compare = "tokens" (--compare tokens) would accept it"#.to_owned(),
            Self::LetterCase => "ignore_case = true (--ignore-case) would accept it".to_owned(),
            Self::NearNumbers(error) => format!(
                "--tolerance {error} would accept it, if the problem allows that error; if not, check how many digits are printed"
            ),
            Self::AnswerEncoding(name) => format!("convert the test data, as with `iconv -f {name} -t UTF-8`"),
            Self::OutputEncoding(_) => "save the source as UTF-8, or have it print UTF-8".to_owned(),
            Self::Prompt(_) => "remove that text, or print it to stderr".to_owned(),
            Self::ReadBesideDriver => "remove the lines that read, and use the arguments of the function".to_owned(),
            Self::ReadPastEnd => "remove that read, or check how much input the problem gives".to_owned(),
            Self::Pause(_) => "remove that call".to_owned(),
            Self::VoidMain => "any exit code but 0 counts as a crash".to_owned(),
            Self::ReadsTerminal => "in Node, use readFileSync(0) or the module readline".to_owned(),
            Self::NoDevStdin => "make that change, or grade it on Linux or macOS, where it works as it is".to_owned(),
            Self::NulBytes => r#"if it is UTF-16 with no byte-order mark, set encoding = "utf-16le" or "utf-16be" (--encoding)"#.to_owned(),
            Self::NamedFiles(NamedFiles { input, output }) => {
                let input = input.iter().map(|name| format!("--input-file {name}"));
                let output = output.iter().map(|name| format!("--output-file {name}"));
                let flags = Vec::from_iter(input.chain(output)).join(" ");
                format!("add {flags} if the problem asks for that; if not, use stdin and stdout")
            }
            Self::UnopenedInput(name) => format!("open {name}, or remove the setting `input_file` (--input-file) to get the input on stdin"),
            Self::Switched(switch, cause) => format!("{}; or else {}", switch.advice(), cause.advice()),
            Self::MuchStderr(_) => "turn off the debug prints, as with -U LOCAL if they are under #ifdef LOCAL".to_owned(),
            Self::Proconio => "before proconio 0.6, input! reads all of stdin in a release build, so use input_interactive! in place of every input!; input_once! and #[fastout] do not work in a dialogue either".to_owned(),
            Self::UntracedPanic => "add --sanitize to see the line that called the library".to_owned(),
            Self::UnplacedCrash => "add --sanitize to see the line that crashed".to_owned(),
            Self::InputElsewhere(_) | Self::RefusedTestData => "read the input from stdin".to_owned(),
            Self::MissingFile(_) => "if the solution needs that file, open it by its full path, and give that path to --allow-read".to_owned(),
            Self::RefusedRead(path) => {
                let path = shell_word(&path.to_string_lossy());
                format!("the sandbox does not let it read {path}; --allow-read {path} allows that")
            }
            Self::Refused => "if the sandbox refused it something that it needs, try --sandbox off".to_owned(),
            Self::MissingModule(python) => {
                let install = match python.as_ref().map(|path| shell_word(&path.to_string_lossy())) {
                    Some(path) => format!("it ran on {path}, so install the module with `{path} -m pip install PACKAGE`, or activate a virtual environment that has it"),
                    None => "install the module for the Python that runs this program".to_owned(),
                };
                format!("{install}; for a module of your own, give its folder to --include-dir")
            }
        }
    }
}
