//! How to start casegrade again. A Gradescope pack runs it through a dynamic loader of its own.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;

pub struct OwnProgram {
    /// The executable, or else the loader, its options and the executable.
    pub command: Vec<OsString>,
    /// All that those words name.
    pub files: Vec<PathBuf>,
}

impl OwnProgram {
    pub fn find() -> io::Result<Self> {
        let running = std::env::current_exe()?;
        let is_loader =
            running.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"ld-"));
        let mut own = Self { command: vec![running.clone().into()], files: vec![running] };
        if is_loader {
            // The loader takes its own words off the arguments, and the kernel still has them.
            let line = std::fs::read_to_string("/proc/self/cmdline")?;
            let words = Vec::from_iter(line.split_terminator('\0'));
            let taken = words.len().saturating_sub(std::env::args_os().len());
            for word in words.into_iter().skip(1).take(taken) {
                let path = std::fs::canonicalize(word).ok();
                own.command.push(path.clone().map_or(word.into(), Into::into));
                own.files.extend(path);
            }
        }
        Ok(own)
    }

    /// The dynamic loader and the libraries that the running executable needs, as the loader lists them.
    pub fn libraries() -> io::Result<Vec<PathBuf>> {
        let mut command = std::process::Command::new(std::env::current_exe()?);
        let listed = command
            .arg("--version")
            .env("LD_TRACE_LOADED_OBJECTS", "1")
            .env_remove("LD_PRELOAD")
            .output()?;
        let path = |line: &str| {
            let (named, _address) = line.rsplit_once(" (0x")?;
            Some(PathBuf::from(named.rsplit("=> ").next()?.trim()))
                .filter(|path| path.is_absolute())
        };
        Ok(String::from_utf8_lossy(&listed.stdout).lines().filter_map(path).collect())
    }
}
