//! The environment variables that a compiler needs on Windows and macOS, besides those of
//! every run.

use std::env;
use std::ffi::OsString;
use std::path::Path;

/// Compilers find Visual Studio and the Windows SDK through these.
const WINDOWS: &[&str] = &[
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

/// With these, a user chooses among Apple's tools and SDKs.
const MACOS: &[&str] = &["DEVELOPER_DIR", "SDKROOT"];

/// Those of the user's variables that say which SDK to build with.
pub fn of_sdk() -> Vec<(OsString, OsString)> {
    let names = match env::consts::OS {
        "windows" => WINDOWS,
        "macos" => MACOS,
        _ => &[],
    };
    let with_value = |name: &&str| Some((name.into(), env::var_os(name)?));
    names.iter().filter_map(with_value).collect()
}

/// The variables for a build in the temporary folder `folder`.
pub fn for_build_in(folder: &Path) -> Vec<(OsString, OsString)> {
    let mut variables = of_sdk();
    if cfg!(windows) {
        // Microsoft's linkers share a server unless this differs, and the first build to end would end it.
        let endpoint = folder.file_name().unwrap_or_default();
        variables.push(("_MSPDBSRV_ENDPOINT_".into(), endpoint.into()));
    }
    variables
}
