//! Confines solutions without needing root. There are three layers, each of which works without the
//! others: Landlock for files, seccomp for system calls, and namespaces for processes.

mod landlock_rules;
mod namespaces;
mod syscalls;
mod system_paths;

use std::fs::File;
use std::io;

use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities, set_no_new_privs};

use self::landlock_rules::{Access, Rules};
use self::syscalls::{Filter, Signals};
use super::protocol::{RunRequest, SandboxSetup};
use crate::exec::Purpose;
use crate::exec::sys::SingleThreaded;
use crate::model::{Layer, MissingLayer, text};

pub struct Sandbox {
    access: Option<Access>,
    /// The system-call filter, if each solution must install it for itself.
    filter: Option<Filter>,
}

impl Sandbox {
    /// Sets up the parts that last for all of a supervisor's runs, and returns the layers that the
    /// system lacks. If the namespaces cannot be entered, that is an error.
    pub fn enter(
        single_threaded: SingleThreaded,
        purpose: Purpose,
        setup: SandboxSetup,
    ) -> io::Result<(Self, Vec<MissingLayer>)> {
        if setup.namespaces {
            namespaces::enter(single_threaded)?;
            namespaces::cover(&setup.covered)?;
        }
        set_no_new_privs(true)?;
        let mut gaps = Vec::new();
        let mut lacks = |layer: Layer, reason: String| gaps.push(MissingLayer { layer, reason });

        let hidden = setup.hidden.into_iter().map(Into::into).collect();
        let home = setup.home.map(Into::into);
        let access = Access::new(hidden, home, purpose, setup.namespaces);
        let access = access.map_err(|reason| lacks(Layer::Landlock, reason)).ok();
        // In namespaces, the supervisor can run under the filter itself, and solutions inherit it.
        // Outside them, the supervisor needs system calls that a solution must not have.
        let filter_for = |signals| Filter { signals, purpose };
        let filter = if setup.namespaces {
            syscalls::install(filter_for(Signals::Any)).map(|()| None)
        } else if access.is_some() && landlock_rules::confines_signals() {
            syscalls::probe().map(|()| Some(filter_for(Signals::Any)))
        } else {
            syscalls::probe().map(|()| Some(filter_for(Signals::SelfOnly)))
        };
        let filter = filter.map_err(|cause| lacks(Layer::Seccomp, text::reason(&cause)));
        let filter = filter.unwrap_or_default();
        Ok((Self { access, filter }, gaps))
    }

    pub fn prepare(
        &mut self,
        request: &RunRequest,
        input: Option<&File>,
    ) -> io::Result<Confinement> {
        let access = self.access.as_mut();
        let rules = access.map(|access| access.rules(request, input));
        Ok(Confinement {
            rules: rules.transpose()?,
            filter: self.filter,
        })
    }
}

/// The part of the sandbox that each solution's process applies to itself.
pub struct Confinement {
    rules: Option<Rules>,
    filter: Option<Filter>,
}

impl Confinement {
    pub fn enforce(&self) -> io::Result<()> {
        // Because `no_new_privs` is set, even root does not regain capabilities on `exec`.
        let none = CapabilitySet::empty();
        let sets = CapabilitySets {
            effective: none,
            permitted: none,
            inheritable: none,
        };
        set_capabilities(None, sets)?;
        self.rules.as_ref().map_or(Ok(()), Rules::enforce)?;
        self.filter.map_or(Ok(()), syscalls::install)
    }
}
