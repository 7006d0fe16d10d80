//! Makes sure of the libraries that a problem declares, before a program can fail for want of one.

use anyhow::{Context, Result, anyhow, bail};

use super::tools::{self, Access};
use super::{Builder, command, jars};
use crate::digest::Digest;
use crate::model::{BuildSettings, Language, Package};
use crate::text;

impl Builder {
    /// `Err` where one that this language needs is missing, so that nobody is marked without it.
    pub(super) fn with_libraries(
        &self,
        mut access: Access,
        settings: &BuildSettings,
        language: Option<&Language>,
    ) -> Result<Access> {
        if language.is_some_and(Language::is_python) && !settings.packages.is_empty() {
            let found = self.package_versions(&settings.packages, &access)?;
            let versions = found.into_iter().collect::<Result<Vec<_>>>()?;
            access.identity = Digest::default().add(&access.identity).add_all(&versions).hex();
        }
        if language.is_some_and(Language::is_java) && !settings.jars.is_empty() {
            for jar in &settings.jars {
                access.jars.push(jars::require(jar)?.name.clone());
            }
            let path = [".", &access.jars.join(jars::SEPARATOR)].join(jars::SEPARATOR);
            // The jars' contents are in the keys as files, and their order counts too.
            access.identity = Digest::default().add(&access.identity).add(&path).hex();
            access.env.push(("CLASSPATH".to_owned(), path));
        }
        Ok(access)
    }

    /// For each library, its version or its size, or what is wrong and how to get it.
    pub fn survey_libraries(&self, settings: &BuildSettings) -> Vec<(String, Result<String>)> {
        let names = settings.packages.iter().map(Package::requirement);
        let mut found = match self.package_versions_of(settings) {
            Ok(versions) => Vec::from_iter(names.zip(versions)),
            Err(error) => Vec::from_iter(names.map(|name| (name, Err(anyhow!("{error:#}"))))),
        };
        for jar in &settings.jars {
            let size = jars::require(jar).map(|file| text::size(file.bytes.len() as u64));
            found.push((jar.name.clone(), size.map(|it| format!("{} ({it})", jar.path.display()))));
        }
        found
    }

    /// Names all that are missing.
    pub fn ensure_libraries(&self, settings: &BuildSettings) -> Result<()> {
        let faults = self.survey_libraries(settings).into_iter().filter_map(|it| it.1.err());
        let mut faults = Vec::from_iter(faults.map(|fault| format!("{fault:#}")));
        faults.dedup();
        if !faults.is_empty() {
            bail!(faults.join("\n"));
        }
        Ok(())
    }

    /// With the Python that the problem's programs would be started with.
    fn package_versions_of(&self, settings: &BuildSettings) -> Result<Vec<Result<String>>> {
        if settings.packages.is_empty() {
            return Ok(Vec::new());
        }
        let python = settings.languages.get("python3").context("there is no language `python3`")?;
        let names =
            settings.run.as_deref().map_or_else(|| tools::tools_of(python), command::tools_of);
        let access = self.tools_access(&names, &settings.languages, &settings.readable)?;
        self.package_versions(&settings.packages, &access)
    }

    fn package_versions(
        &self,
        packages: &[Package],
        access: &Access,
    ) -> Result<Vec<Result<String>>> {
        let found = self.find_packages(packages, access)?;
        let version = |(package, version): (&Package, Result<String, String>)| {
            let wanted = package.requirement();
            version
                .map_err(|why| anyhow!("the problem needs {wanted}, which {why}; {}", found.remedy))
        };
        Ok(packages.iter().zip(found.versions.clone()).map(version).collect())
    }
}
