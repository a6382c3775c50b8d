//! The grader as users meet it: the real binary, real processes, a real compiler.
//!
//! These tests need the native runner, so they run on Linux.

#![cfg(target_os = "linux")]

mod support;

mod browsing;
mod building;
mod bundling;
mod by_hand;
mod cargo_packages;
mod checkers;
mod checktestdata;
mod classes;
mod comparing;
mod configuration;
mod crates;
mod damage;
mod debugging;
mod discovery;
mod display;
mod documented;
mod examples;
mod executables;
mod exporting;
mod gate;
mod generating;
mod help;
mod interaction;
mod interrupting;
mod jutge;
mod kattis;
mod kattis_settings;
mod languages;
mod libraries;
mod lifecycle;
mod likely_causes;
mod listening;
mod macros;
mod many_tests;
mod measuring;
mod overwriting;
mod packages;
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
mod runtimes;
mod sandbox;
mod saved_files;
mod sharding;
mod short_names;
mod showing;
mod shrinking;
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
mod untrusted;
mod validators;
mod verifying;
mod zips;
mod zoo;
