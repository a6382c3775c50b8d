//! Confines solutions without root, in three layers that each work alone:
//! Landlock for files, seccomp for system calls, namespaces for processes.

mod access;
mod namespaces;
mod readable;
mod syscalls;

use std::fs::File;
use std::io;

use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities, set_no_new_privs};

use self::access::{Access, Rules};
use self::syscalls::{Filter, Signals};
use super::wire::{Order, SandboxSetup};
use crate::exec::Purpose;
use crate::exec::sys::SingleThreaded;
use crate::model::{Layer, MissingLayer, text};

pub struct Sandbox {
    access: Option<Access>,
    /// The system-call filter, if each solution must install it for itself.
    filter: Option<Filter>,
}

impl Sandbox {
    /// Sets up what lasts for all of a supervisor's runs, and says which layers
    /// the system lacks. Failing to enter namespaces is an error.
    pub fn enter(
        alone: SingleThreaded,
        purpose: Purpose,
        setup: SandboxSetup,
    ) -> io::Result<(Self, Vec<MissingLayer>)> {
        if setup.namespaces {
            namespaces::enter(alone)?;
            namespaces::cover(&setup.covered)?;
        }
        set_no_new_privs(true)?;
        let mut gaps = Vec::new();
        let mut lacks = |layer: Layer, reason: String| gaps.push(MissingLayer { layer, reason });

        let hidden = setup.hidden.into_iter().map(Into::into).collect();
        let access = Access::new(
            hidden,
            setup.home.map(Into::into),
            purpose,
            setup.namespaces,
        )
        .map_err(|reason| lacks(Layer::Landlock, reason))
        .ok();
        // In namespaces, the supervisor can live under the filter and hand it down.
        // Outside them it needs calls that a solution must not have.
        let with = |signals| Filter { signals, purpose };
        let filter = if setup.namespaces {
            syscalls::install(with(Signals::Any)).map(|()| None)
        } else if access.is_some() && access::confines_signals() {
            syscalls::probe().map(|()| Some(with(Signals::Any)))
        } else {
            syscalls::probe().map(|()| Some(with(Signals::SelfOnly)))
        };
        let filter = filter.map_err(|cause| lacks(Layer::Seccomp, text::reason(&cause)));
        Ok((
            Self {
                access,
                filter: filter.unwrap_or_default(),
            },
            gaps,
        ))
    }

    pub fn prepare(&mut self, order: &Order, input: Option<&File>) -> io::Result<Confinement> {
        let access = self.access.as_mut();
        Ok(Confinement {
            rules: access
                .map(|access| access.rules(order, input))
                .transpose()?,
            filter: self.filter,
        })
    }
}

/// The part of the sandbox that each solution's process takes on for itself.
pub struct Confinement {
    rules: Option<Rules>,
    filter: Option<Filter>,
}

impl Confinement {
    pub fn enforce(&self) -> io::Result<()> {
        // With no new privileges, even root does not get these back on `exec`.
        let none = CapabilitySet::empty();
        set_capabilities(
            None,
            CapabilitySets {
                effective: none,
                permitted: none,
                inheritable: none,
            },
        )?;
        self.rules.as_ref().map_or(Ok(()), Rules::enforce)?;
        self.filter.map_or(Ok(()), syscalls::install)
    }
}
