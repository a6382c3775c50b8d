//! The grader as users meet it: the real binary, real processes, a real compiler.
//!
//! They run on every system, and on Windows they need Git Bash. A test that a system cannot run is
//! ignored there, and says why.

mod support;

mod all_headers;
mod browsing;
mod building;
mod bundling;
mod by_hand;
mod cargo_packages;
mod checkers;
mod checktestdata;
mod classes;
mod cms;
mod communication;
mod comparing;
mod configuration;
mod crates;
mod damage;
mod debugging;
mod discovery;
mod display;
mod documented;
mod downloads;
mod drivers;
mod examples;
mod executables;
mod exporting;
mod gate;
mod generating;
mod help;
mod interaction;
#[cfg(target_os = "linux")]
mod interrupting;
mod jutge;
mod kattis;
mod kattis_settings;
mod languages;
mod libraries;
mod library_checker;
mod lifecycle;
mod likely_causes;
mod listening;
mod macos_settings;
mod macros;
mod many_tests;
mod measuring;
mod output_only;
mod overwriting;
mod packages;
mod packaging;
#[cfg(unix)]
mod pasting;
mod personal;
mod plain_text;
mod planted;
mod polygon;
mod portable;
mod precompiling;
mod probing;
mod released;
mod reusing;
mod rosters;
mod runtimes;
#[cfg(target_os = "linux")]
mod sandbox;
mod saved_files;
mod setting;
mod sharding;
mod short_names;
mod showing;
mod shrinking;
mod slips;
mod standards;
mod starting;
mod stated_format;
mod stress_budget;
mod stress_from_format;
mod stress_samples;
mod stress_tools;
mod stressing;
mod subsets;
mod subtasks;
mod testing;
mod untidy_folders;
mod untrusted;
mod validators;
mod verifying;
mod zips;
mod zoo;

/// Lists a module among the ignored tests, on a system where it is not even compiled.
#[cfg(not(target_os = "linux"))]
macro_rules! ignored {
    ($module:ident, $why:literal) => {
        #[test]
        #[ignore = $why]
        fn $module() {
            panic!($why);
        }
    };
}

#[cfg(not(target_os = "linux"))]
ignored!(interrupting, "needs Linux's /proc");
#[cfg(windows)]
ignored!(pasting, "needs a Unix terminal");
#[cfg(not(target_os = "linux"))]
ignored!(sandbox, "needs the sandbox");
