//! How a problem's solutions get their input, and what decides whether their output is right.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Limits, Matcher, Size, Source, Time};

/// The rules that hold for every case of a problem.
#[derive(Clone, Debug)]
pub struct Judging {
    pub task: TaskType,
    pub checker: Checker,
    /// How external checkers and the interactor are called, and how they reply.
    pub protocol: CheckerProtocol,
    pub checker_score: CheckerScore,
    /// The package's own program for scoring a group of cases. Kattis calls it a grader.
    pub custom_scorer: Option<Helper>,
    /// How many times a solution may run on one case. Each later pass reads an input that the checker wrote.
    pub passes: u32,
    /// Texts to look for in `judgemessage.txt`, because the expectation of a jury solution names them.
    pub sought_messages: Vec<String>,
    /// Whether a solution's stderr counts towards its output limit.
    pub counts_stderr: bool,
    /// The limits of checkers and the interactor.
    pub helper_time: Time,
    pub helper_memory: Size,
}

/// How a solution gets its input and gives its output.
#[derive(Clone, Debug)]
pub enum TaskType {
    /// The solution reads the whole input and writes an output.
    Batch(NamedFiles),
    /// The solution talks to this interactor.
    Interactive(Box<Helper>),
    /// The solution is a set of outputs. The setter's own programs still run, as in a batch task.
    OutputOnly,
    Communication(Box<Communication>),
}

/// A manager talks to copies of the solution, and replies by CMS's protocol.
#[derive(Clone, Debug)]
pub struct Communication {
    pub manager: Helper,
    pub copies: usize,
    /// Each copy gets the paths of two FIFOs as arguments, and does not talk on stdin and stdout.
    pub uses_fifos: bool,
}

impl Communication {
    /// Each copy is measured by a process of its own, and many more of those would fill a small machine.
    pub const MAX_COPIES: usize = 16;
}

/// The files that a solution uses in place of stdin and stdout.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NamedFiles {
    pub input: Option<String>,
    pub output: Option<String>,
}

/// What decides whether an output is right.
#[derive(Clone, Debug)]
pub enum Checker {
    /// The suite's comparison. An interactive task has no output to compare, so its interactor decides alone.
    Compare,
    /// One of the comparisons that are built into Jutge.org.
    Jutge(Matcher),
    /// One or more programs, all of which must accept the output.
    External(Vec<Helper>),
}

impl Checker {
    /// The given programs, or the comparison if there are none.
    pub fn from_helpers(helpers: Vec<Helper>) -> Self {
        if helpers.is_empty() {
            Self::Compare
        } else {
            Self::External(helpers)
        }
    }
}

impl Default for Judging {
    fn default() -> Self {
        Self {
            task: TaskType::Batch(NamedFiles::default()),
            checker: Checker::Compare,
            protocol: CheckerProtocol::default(),
            checker_score: CheckerScore::OutOf(1.0),
            custom_scorer: None,
            passes: 1,
            sought_messages: Vec::new(),
            counts_stderr: false,
            helper_time: Time::from_millis(10_000),
            helper_memory: Size::mib(1024),
        }
    }
}

impl Judging {
    pub fn checkers(&self) -> &[Helper] {
        match &self.checker {
            Checker::External(checkers) => checkers,
            Checker::Compare | Checker::Jutge(_) => &[],
        }
    }

    /// The program that talks to the solution. In a communication task, that is the manager.
    pub fn interactor(&self) -> Option<&Helper> {
        match &self.task {
            TaskType::Interactive(interactor) => Some(interactor),
            TaskType::Communication(task) => Some(&task.manager),
            TaskType::Batch(_) | TaskType::OutputOnly => None,
        }
    }

    /// Only a problem whose interactor decides alone can do without answers.
    pub fn needs_answers(&self) -> bool {
        self.interactor().is_none() || !self.checkers().is_empty()
    }

    /// What messages call the program that `interactor` returns.
    pub fn interactor_role(&self) -> &'static str {
        match self.task {
            TaskType::Communication(_) => "manager",
            _ => "interactor",
        }
    }

    /// How many copies of a solution run at once on a case.
    pub fn copies(&self) -> usize {
        match &self.task {
            TaskType::Communication(task) => task.copies,
            _ => 1,
        }
    }

    pub fn is_output_only(&self) -> bool {
        matches!(self.task, TaskType::OutputOnly)
    }

    pub fn named_files(&self) -> NamedFiles {
        match &self.task {
            TaskType::Batch(files) => files.clone(),
            _ => NamedFiles::default(),
        }
    }

    /// Every program that judging needs, besides the solution.
    pub fn helpers(&self) -> impl Iterator<Item = &Helper> {
        let judges = self.checkers().iter().chain(self.interactor());
        judges.chain(&self.custom_scorer)
    }

    pub fn helper_limits(&self) -> Limits {
        Limits::new(self.helper_time, self.helper_memory, Size::mib(1024))
    }
}

/// What the points that a checker gives mean.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum CheckerScore {
    /// Points out of this maximum. An output that gets fewer is not accepted.
    OutOf(f64),
    /// The score of an accepted case in the score tree. If `required`, every such case must get
    /// one.
    Score { required: bool },
    /// Points out of the case's own points, or else out of the points that the jury's answer gets.
    OutOfCase,
    /// A cost. The output is accepted if it is above 0, and at most the case's own points.
    UpToCase,
    /// The checker must not report points.
    #[serde(rename = "Nothing")]
    Forbidden,
}

/// A program on the judge's side, such as a checker, an interactor, a validator or a generator.
#[derive(Clone, Debug)]
pub struct Helper {
    /// The program's path as the user knows it.
    pub name: String,
    pub source: Source,
}

/// How checkers and interactors are called, and how they reply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CheckerProtocol {
    #[default]
    Testlib,
    Kattis,
    /// The checker gets the input, the answer and the output, and prints a score from 0 to 1.
    Cms,
    /// The checker is called as in testlib, and prints the verdict.
    Jutge,
}

impl CheckerProtocol {
    pub fn name(self) -> &'static str {
        match self {
            Self::Testlib => "testlib",
            Self::Kattis => "kattis",
            Self::Cms => "cms",
            Self::Jutge => "jutge",
        }
    }
}

impl FromStr for CheckerProtocol {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        [Self::Testlib, Self::Kattis, Self::Cms]
            .into_iter()
            .find(|protocol| protocol.name() == text)
            .ok_or_else(|| r#"must be "testlib", "kattis" or "cms""#.to_owned())
    }
}
