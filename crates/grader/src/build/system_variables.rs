//! The environment variables that a compiler needs on Windows, besides those of every run.

use std::env;
use std::ffi::OsString;
use std::path::Path;

/// Compilers find Visual Studio and the Windows SDK through these.
const PASSED_ON: &[&str] = &[
    "ALLUSERSPROFILE",
    "ProgramData",
    "ProgramFiles",
    "ProgramFiles(x86)",
    "ProgramW6432",
    // A developer prompt sets the rest.
    "INCLUDE",
    "LIB",
    "LIBPATH",
    "VCINSTALLDIR",
    "VCToolsInstallDir",
    "VCToolsVersion",
    "VisualStudioVersion",
    "VSCMD_ARG_TGT_ARCH",
    "VSINSTALLDIR",
    "WindowsSdkDir",
    "WindowsSDKVersion",
];

/// The variables for a build in the temporary folder `folder`. Other systems need none.
pub fn for_build_in(folder: &Path) -> Vec<(OsString, OsString)> {
    if !cfg!(windows) {
        return Vec::new();
    }
    let passed_on = |name: &&str| Some((name.into(), env::var_os(name)?));
    let mut variables = Vec::from_iter(PASSED_ON.iter().filter_map(passed_on));
    // Microsoft's linkers share a server unless this differs, and the first build to end would end it.
    let endpoint = folder.file_name().unwrap_or_default();
    variables.push(("_MSPDBSRV_ENDPOINT_".into(), endpoint.into()));
    variables
}
