//! Landlock: the files that a solution may open. All else is refused.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access as _, AccessFs, AccessNet, BitFlags, CompatLevel, Compatible, PathBeneath, PathFd,
    Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr, RulesetError, RulesetStatus, Scope,
};

use super::readable;
use crate::exec::Purpose;
use crate::exec::linux::wire::Order;

/// The newest rules that we know; an older kernel enforces those that it has.
const NEWEST: ABI = ABI::V10;

/// Where the user has files among the system's, there can be thousands of paths.
const MAX_KEPT_OPEN: usize = 64;

pub struct Access {
    hidden: Vec<PathBuf>,
    /// `/proc` shows only the solution's own namespace.
    private_proc: bool,
    system: Vec<PathBuf>,
    /// The rules that every run has. Opening their paths would cost more than the rest.
    common: Vec<(PathFd, BitFlags<AccessFs>)>,
    /// What each program seen so far needs besides.
    runtimes: HashMap<PathBuf, Vec<PathBuf>>,
}

impl Access {
    /// The error says why there is no Landlock here.
    pub fn new(
        hidden: Vec<PathBuf>,
        home: Option<PathBuf>,
        purpose: Purpose,
        private_proc: bool,
    ) -> Result<Self, String> {
        required()
            .handle_access(AccessFs::from_all(ABI::V1))
            .and_then(Ruleset::create)
            .map_err(|_| "the kernel does not offer it".to_owned())?;
        let system = readable::system(purpose, &[&hidden, home.as_slice()].concat());
        let write = AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate;
        let common = system
            .iter()
            .take(MAX_KEPT_OPEN)
            .map(|path| (path.as_path(), AccessFs::from_read(NEWEST)))
            .chain([(Path::new("/dev/null"), write)])
            .chain(private_proc.then(|| (Path::new("/proc"), look())));
        Ok(Self {
            common: common
                .filter_map(|(path, rights)| Some((PathFd::new(path).ok()?, rights)))
                .collect(),
            system,
            hidden,
            private_proc,
            runtimes: HashMap::new(),
        })
    }

    pub fn rules(&mut self, order: &Order, input: Option<&File>) -> io::Result<Rules> {
        let program = Path::new(&order.invocation.program);
        let grants = &order.grants;
        let runtime = self.runtimes.entry(program.to_owned()).or_insert_with(|| {
            let mut paths = readable::runtime_of(program, &self.hidden);
            paths.retain(|path| !self.system.iter().any(|outer| path.starts_with(outer)));
            paths.push(program.to_owned());
            paths
        });
        let build = || -> Result<RulesetCreated, RulesetError> {
            let mut ruleset = Ruleset::default()
                .handle_access(AccessFs::from_all(NEWEST))?
                .handle_access(AccessNet::from_all(NEWEST))?
                .scope(Scope::from_all(NEWEST))?
                .create()?;
            // For those who open /dev/stdin.
            if let Some(input) = input {
                ruleset = ruleset.add_rule(PathBeneath::new(input, AccessFs::ReadFile))?;
            }
            for (opened, rights) in &self.common {
                ruleset = ruleset.add_rule(PathBeneath::new(opened, *rights))?;
            }
            let others = self.system.iter().skip(MAX_KEPT_OPEN);
            for path in others
                .chain(runtime.iter())
                .map(PathBuf::as_path)
                .chain(grants.read.iter().map(Path::new))
            {
                allow(&mut ruleset, path, AccessFs::from_read(NEWEST))?;
            }
            for folder in &grants.list {
                allow(&mut ruleset, Path::new(folder), AccessFs::ReadDir.into())?;
            }

            let devices = AccessFs::MakeChar | AccessFs::MakeBlock;
            for folder in grants.write.iter().chain([&order.invocation.folder]) {
                allow(
                    &mut ruleset,
                    Path::new(folder),
                    AccessFs::from_all(NEWEST) & !devices,
                )?;
            }
            Ok(ruleset)
        };
        Ok(Rules {
            ruleset: build().map_err(io::Error::other)?,
            lacks_proc: !self.private_proc,
        })
    }
}

/// The rules for one run, ready for the child to take on.
pub struct Rules {
    ruleset: RulesetCreated,
    /// Only the child can open its own `/proc/self`.
    lacks_proc: bool,
}

impl Rules {
    pub fn enforce(&self) -> io::Result<()> {
        let mut ruleset = self.ruleset.try_clone()?;
        if self.lacks_proc {
            allow(&mut ruleset, Path::new("/proc/self"), look()).map_err(io::Error::other)?;
        }
        match ruleset.restrict_self().map_err(io::Error::other)?.ruleset {
            RulesetStatus::NotEnforced => Err(io::ErrorKind::Unsupported.into()),
            _ => Ok(()),
        }
    }
}

fn look() -> BitFlags<AccessFs> {
    AccessFs::ReadFile | AccessFs::ReadDir
}

/// Whether Landlock keeps signals within the sandbox, as it does from Linux 6.12.
pub fn confines_signals() -> bool {
    required().scope(Scope::Signal).is_ok()
}

fn required() -> Ruleset {
    Ruleset::default().set_compatibility(CompatLevel::HardRequirement)
}

/// A path that cannot be opened needs no rule.
fn allow(
    ruleset: &mut RulesetCreated,
    path: &Path,
    rights: BitFlags<AccessFs>,
) -> Result<(), RulesetError> {
    if let Ok(opened) = PathFd::new(path) {
        ruleset.add_rule(PathBeneath::new(opened, rights))?;
    }
    Ok(())
}
