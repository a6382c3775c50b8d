//! How a problem's own programs are built: with `params.h`, and with the headers in `common/`.

use std::path::{Path, PathBuf};

use crate::load::discover::driver;
use crate::load::package::package_dir::PackageDir;
use crate::model::{Diagnostic, Driver, Helper, Source};

/// `common/` is looked for in the problem's folder, in its category's, and in the repository's.
const COMMON_LEVELS: usize = 3;
/// The format's flags, as far as they can change what a program does.
const FLAGS: [&str; 2] = ["-std=c++17", "-UONLINE_JUDGE"];

pub struct Programs {
    /// The real path of `common/`.
    common: PathBuf,
    params_header: String,
}

impl Programs {
    pub fn new(package: &PackageDir, params_header: String) -> Result<Self, Diagnostic> {
        let folders = package.root.ancestors().take(COMMON_LEVELS);
        // A link could lend the problem's programs any folder of the user's.
        let common = folders
            .map(|folder| folder.join("common"))
            .find(|common| common.is_dir() && !common.is_symlink());
        let Some(common) = common else {
            let error = Diagnostic::new("found no folder common/ with the shared headers");
            let help = "keep the problem in its repository, or copy common/ into its folder";
            return Err(error.path(package.root).help(help));
        };
        Ok(Self {
            common,
            params_header,
        })
    }

    pub fn helper(&self, package: &PackageDir, path: &Path) -> Result<Helper, Diagnostic> {
        let mut helper = package.helper(path, None)?;
        if let Source::Code(code) = &mut helper.source
            && code.language == "cpp"
        {
            code.include_dirs.insert(0, self.common.clone());
            let header = (package.root.join("params.h"), self.params_header.clone());
            code.packaging.made_headers.push(header);
            code.packaging.linked.push(self.common.clone());
            code.packaging.flags.extend(FLAGS.map(str::to_owned));
        }
        Ok(helper)
    }

    /// The problem's `grader/`, which calls the function of a solution that has no `main`.
    pub fn driver(&self, package: &PackageDir) -> Option<Driver> {
        let folder = package.root.join("grader");
        let exists = folder.join("grader.cpp").is_file();
        exists.then(|| driver::at(&folder, package.detector.languages))
    }

    pub fn add_driver(&self, source: &mut Source, driver: Driver) {
        if let Source::Code(code) = source {
            code.driver = Some(driver);
            if !code.include_dirs.contains(&self.common) {
                code.include_dirs.push(self.common.clone());
            }
        }
    }
}
