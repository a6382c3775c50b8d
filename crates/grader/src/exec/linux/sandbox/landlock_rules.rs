//! Landlock: the files that a solution may open. Every other file is refused.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use landlock::{
    ABI, Access as _, AccessFs, AccessNet, BitFlags, CompatLevel, Compatible, PathBeneath, PathFd,
    Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr, RulesetError, RulesetStatus, Scope,
};

use super::system_paths;
use crate::exec::Purpose;
use crate::exec::linux::protocol::RunRequest;

/// The newest version of Landlock that the grader knows. An older kernel enforces the rules it has.
const NEWEST_ABI: ABI = ABI::V10;

/// If the user has files inside the system's folders, there can be thousands of readable paths.
const MAX_KEPT_OPEN: usize = 64;

type Rights = BitFlags<AccessFs>;
/// A device, an inode and the rights to that file.
type FileRule = (u64, u64, Rights);

pub struct Access {
    hidden: Vec<PathBuf>,
    /// `/proc` shows only the solution's own namespace.
    private_proc: bool,
    system: Vec<PathBuf>,
    /// The rules that every run has. Their paths stay open, because opening them for each run would
    /// cost more than the rest of the setup.
    common: Vec<(PathFd, Rights)>,
    /// The further paths that each program needs, remembered from its first run.
    runtimes: HashMap<PathBuf, Vec<PathBuf>>,
    /// The rules of the last run, which most often fit the next one too.
    last: Option<(Vec<FileRule>, Rc<RulesetCreated>)>,
}

impl Access {
    /// The error says why there is no Landlock here.
    pub fn new(
        hidden: Vec<PathBuf>,
        home: Option<PathBuf>,
        purpose: Purpose,
        private_proc: bool,
    ) -> Result<Self, String> {
        strict_ruleset()
            .handle_access(AccessFs::from_all(ABI::V1))
            .and_then(Ruleset::create)
            .map_err(|_| "the kernel does not offer it".to_owned())?;
        let system = system_paths::system(purpose, &[&hidden, home.as_slice()].concat());
        let write = AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate;
        let common = system
            .iter()
            .take(MAX_KEPT_OPEN)
            .map(|path| (path.as_path(), AccessFs::from_read(NEWEST_ABI)))
            .chain([(Path::new("/dev/null"), write)])
            .chain(private_proc.then(|| (Path::new("/proc"), proc_rights())));
        let common = common.filter_map(|(path, rights)| Some((PathFd::new(path).ok()?, rights)));
        Ok(Self {
            common: common.collect(),
            system,
            hidden,
            private_proc,
            runtimes: HashMap::new(),
            last: None,
        })
    }

    /// `input` is the file on stdin, which some solutions open again as `/dev/stdin`.
    pub fn rules(&mut self, request: &RunRequest, input: Option<&File>) -> io::Result<Rules> {
        let own = self.own_paths(request);
        let needs_proc_self = !self.private_proc;
        if input.is_some() || needs_proc_self {
            let ruleset = Rc::new(self.ruleset(&own, input).map_err(io::Error::other)?);
            return Ok(Rules {
                ruleset,
                needs_proc_self,
            });
        }
        // A rule is tied to a file and not to its path. It also keeps the file's inode in use.
        let identify = |(path, rights): &(PathBuf, _)| {
            let file = path.metadata().ok()?;
            Some((file.dev(), file.ino(), *rights))
        };
        let files = Vec::from_iter(own.iter().filter_map(identify));
        let ruleset = match self.last.take() {
            Some((last_files, ruleset)) if last_files == files => ruleset,
            _ => Rc::new(self.ruleset(&own, None).map_err(io::Error::other)?),
        };
        self.last = Some((files, ruleset.clone()));
        Ok(Rules {
            ruleset,
            needs_proc_self,
        })
    }

    /// The paths that this run may use besides the system's, each with its rights.
    fn own_paths(&mut self, request: &RunRequest) -> Vec<(PathBuf, Rights)> {
        let program = Path::new(&request.invocation.program);
        let grants = &request.grants;
        let runtime = self.runtimes.entry(program.to_owned()).or_insert_with(|| {
            let mut paths = system_paths::runtime_of(program, &self.hidden);
            paths.retain(|path| !self.system.iter().any(|outer| path.starts_with(outer)));
            paths.push(program.to_owned());
            paths
        });
        let reading = AccessFs::from_read(NEWEST_ABI);
        let devices = AccessFs::MakeChar | AccessFs::MakeBlock;
        let writing = AccessFs::from_all(NEWEST_ABI) & !devices;
        let written = grants.write.iter().chain([&request.invocation.folder]);
        let mut paths = Vec::from_iter(runtime.iter().map(|path| (path.clone(), reading)));
        paths.extend(grants.read.iter().map(|path| (path.into(), reading)));
        paths.extend(
            grants
                .list
                .iter()
                .map(|path| (path.into(), AccessFs::ReadDir.into())),
        );
        paths.extend(written.map(|path| (path.into(), writing)));
        paths
    }

    fn ruleset(
        &self,
        own: &[(PathBuf, Rights)],
        input: Option<&File>,
    ) -> Result<RulesetCreated, RulesetError> {
        let mut ruleset = Ruleset::default()
            .handle_access(AccessFs::from_all(NEWEST_ABI))?
            .handle_access(AccessNet::from_all(NEWEST_ABI))?
            .scope(Scope::from_all(NEWEST_ABI))?
            .create()?;
        if let Some(input) = input {
            ruleset = ruleset.add_rule(PathBeneath::new(input, AccessFs::ReadFile))?;
        }
        for (opened, rights) in &self.common {
            ruleset = ruleset.add_rule(PathBeneath::new(opened, *rights))?;
        }
        for path in self.system.iter().skip(MAX_KEPT_OPEN) {
            allow(&mut ruleset, path, AccessFs::from_read(NEWEST_ABI))?;
        }
        for (path, rights) in own {
            allow(&mut ruleset, path, *rights)?;
        }
        Ok(ruleset)
    }
}

/// The rules for one run, ready for the child to apply to itself.
pub struct Rules {
    ruleset: Rc<RulesetCreated>,
    /// The child must add the rule for `/proc/self`, because only it can open its own folder there.
    needs_proc_self: bool,
}

impl Rules {
    pub fn enforce(&self) -> io::Result<()> {
        let mut ruleset = self.ruleset.try_clone()?;
        if self.needs_proc_self {
            allow(&mut ruleset, Path::new("/proc/self"), proc_rights())
                .map_err(io::Error::other)?;
        }
        match ruleset.restrict_self().map_err(io::Error::other)?.ruleset {
            RulesetStatus::NotEnforced => Err(io::ErrorKind::Unsupported.into()),
            _ => Ok(()),
        }
    }
}

fn proc_rights() -> Rights {
    AccessFs::ReadFile | AccessFs::ReadDir
}

/// Whether Landlock keeps signals within the sandbox, as it does from Linux 6.12.
pub fn confines_signals() -> bool {
    strict_ruleset().scope(Scope::Signal).is_ok()
}

fn strict_ruleset() -> Ruleset {
    Ruleset::default().set_compatibility(CompatLevel::HardRequirement)
}

/// Adds a rule for `path`. A path that cannot be opened needs no rule.
fn allow(ruleset: &mut RulesetCreated, path: &Path, rights: Rights) -> Result<(), RulesetError> {
    if let Ok(opened) = PathFd::new(path) {
        ruleset.add_rule(PathBeneath::new(opened, rights))?;
    }
    Ok(())
}
