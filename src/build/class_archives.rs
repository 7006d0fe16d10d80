//! Archives of the library classes that Java's tools load, which they then start from more quickly.

use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};
use regex::bytes::Regex;
use tempfile::TempDir;

use super::compile::Step;
use super::tools::Access;
use super::{Builder, Command, Recipe};
use crate::model::{Ending, File, OtherCommand, Placed, Program, QuickStart};
use crate::{parallel, scan};

/// Making the archives takes as long as they save on about three submissions.
pub const FEWEST_FOR_ARCHIVES: usize = 4;
const TRAINING: &str = include_str!("../../templates/warm/Training.java");
const LIST: &str = "classes.list";
const ARCHIVE: &str = "classes.jsa";

/// Only this collector can take objects from an archive, and a short run repays little compiling.
const FOR_SHORT_RUNS: [&str; 4] =
    ["-XX:+UseG1GC", "-XX:TieredStopAtLevel=1", "-XX:CompileThresholdScaling=20", "-Xms8m"];
const REPLACED: [&str; 2] = ["-XX:+UseSerialGC", "-XX:NewRatio=15"];
/// How the options begin that are known to go with those above.
const KEPT: [&str; 7] =
    ["-Xmx", "-Xss", "-D", "-cp", "-ea", "-XX:+ExitOnOutOfMemoryError", "-XX:-UsePerfData"];
/// What the options may have caused.
const DOUBTFUL: &[&str] =
    &["OutOfMemoryError", "StackOverflowError", "during initialization of VM", "[warning]["];

/// A tool, and the folder that holds its archive.
pub struct ClassArchive {
    tool: String,
    folder: TempDir,
}

impl ClassArchive {
    fn options(&self) -> [String; 2] {
        let path = self.folder.path().join(ARCHIVE);
        [format!("-XX:SharedArchiveFile={}", path.display()), "-Xlog:cds=off".to_owned()]
    }

    fn compiler_options(&self) -> Vec<String> {
        self.options().map(|option| format!("-J{option}")).into()
    }

    fn runtime_options(&self) -> Vec<String> {
        self.options().into_iter().chain(FOR_SHORT_RUNS.map(str::to_owned)).collect()
    }
}

pub struct ClassArchives {
    compiler: ClassArchive,
    runtime: ClassArchive,
}

impl Builder {
    /// Whether this build would be quicker with archives, and is not in the cache already.
    pub fn wants_class_archives(&self, recipe: &Recipe) -> bool {
        let is_java = ["javac", "java"].iter().all(|it| recipe.tools.iter().any(|tool| tool == it));
        self.shortcuts && is_java && self.access_if_unbuilt(recipe).is_some()
    }

    /// `recipe` is any of those that want them. `Err` where this Java cannot use archives.
    pub fn make_class_archives(&self, recipe: &Recipe) -> Result<()> {
        let access = self.access(recipe)?;
        let step = |line: &str, options: Vec<String>, files: &[File]| {
            let command = Command::Direct(line.split(' ').map(str::to_owned).collect());
            Step {
                shortcut: options,
                ..Step::new(command, files.to_vec(), recipe.settings, &access)
            }
        };
        let made = |step: Step| {
            let products = self.run_step(&step)?.products.context("the training failed")?;
            anyhow::Ok(Vec::from_iter(products.iter().filter_map(Placed::as_file)))
        };
        let (compile, run) =
            ("javac -J-XX:TieredStopAtLevel=1 Training.java", "java -cp . Training");
        let listing = format!("-XX:DumpLoadedClassList={LIST}");
        let mut files = vec![File { name: "Training.java".to_owned(), bytes: TRAINING.into() }];
        files.extend(made(step(compile, vec![format!("-J{listing}")], &files))?);

        let (compiler, runtime) = parallel::both(
            || self.archive("javac", &files, recipe, &access),
            || self.archive("java", &made(step(run, vec![listing], &files))?, recipe, &access),
        );
        let (compiler, runtime) = (compiler?, runtime?);
        let trials = [
            (&compiler, step("javac -version", compiler.compiler_options(), &[])),
            (&runtime, step("java --version", runtime.runtime_options(), &[])),
        ];
        for (archive, mut trial) in trials {
            trial.also_readable.push(archive.folder.path().to_owned());
            let trial = self.run_step(&trial)?;
            ensure!(trial.products.is_some() && !trial.log.contains("warning"), "{}", trial.log);
        }
        _ = self.class_archives.set(ClassArchives { compiler, runtime });
        Ok(())
    }

    /// Of the classes in the list among `files`.
    fn archive(
        &self,
        tool: &str,
        files: &[File],
        recipe: &Recipe,
        access: &Access,
    ) -> Result<ClassArchive> {
        let line = format!(
            "java -Xshare:dump -Xmx128m -XX:+UseG1GC -XX:SharedClassListFile={LIST} -XX:SharedArchiveFile={ARCHIVE}"
        );
        let dump = Command::Direct(line.split(' ').map(str::to_owned).collect());
        let list = Vec::from_iter(files.iter().filter(|file| file.name == LIST).cloned());
        let folder = self.new_folder()?;
        let run =
            self.run_step_into(&Step::new(dump, list, recipe.settings, access), folder.path())?;
        ensure!(run.ending == Ending::Exited(0), "no archive was made");
        let tool = access.argv(&Command::Direct(vec![tool.to_owned()])).concat();
        Ok(ClassArchive { tool, folder })
    }

    /// If `command` starts the compiler, gives it its archive. Its output does not depend on that.
    pub(super) fn use_class_archive(&self, command: &mut Vec<String>, readable: &mut Vec<PathBuf>) {
        let archive = self.class_archives.get().map(|archives| &archives.compiler);
        if let Some(archive) = archive.filter(|archive| command.first() == Some(&archive.tool)) {
            command.splice(1..1, archive.compiler_options());
            readable.push(archive.folder.path().to_owned());
        }
    }

    /// `sources` are all that `program` was compiled from, but for a harness's own.
    pub(super) fn use_quick_java<'a>(
        &self,
        program: &mut Program,
        sources: impl Iterator<Item = &'a File>,
    ) {
        if let Some(other) = self.quick_java(program, sources) {
            program.quick_start = Some(QuickStart::Other(other).into());
        }
    }

    fn quick_java<'a>(
        &self,
        program: &Program,
        mut sources: impl Iterator<Item = &'a File>,
    ) -> Option<OtherCommand> {
        let archive = &self.class_archives.get()?.runtime;
        let (tool, arguments) = program.command.split_first()?;
        let kept =
            Vec::from_iter(arguments.iter().filter(|word| !REPLACED.contains(&&***word)).cloned());
        let is_known = |word: &String| match word.starts_with(['-', '@']) {
            true => KEPT.iter().any(|start| word.starts_with(start)),
            false => !word.contains(".jar"),
        };
        let could_tell = |file: &File| match &*file.extension() {
            "java" => could_tell(&file.bytes),
            other => ["jar", "class"].contains(&other),
        };
        (*tool == archive.tool && kept.iter().all(is_known) && !sources.any(could_tell)).then(
            || OtherCommand {
                words: program.command.len(),
                command: [vec![tool.clone()], archive.runtime_options(), kept].concat(),
                readable: archive.folder.path().to_owned(),
                doubtful: DOUBTFUL,
                is_given_up: Default::default(),
            },
        )
    }
}

/// Whether a source may notice how Java was started. An archive changes the hash codes of objects
/// that have none of their own, and so their order in a hash table.
fn could_tell(source: &[u8]) -> bool {
    const TABLE: &str = r"\w*(Map|Set|Hashtable)";
    let pattern = |parts: &[&str]| {
        Regex::new(&parts.join("|").replace("TABLE", TABLE)).expect("a fixed pattern")
    };
    static PATTERNS: OnceLock<[Regex; 2]> = OnceLock::new();
    let [harmless, signs] = PATTERNS.get_or_init(|| {
        let harmless = [
            r"import\s+java\.util\.TABLE\s*;",
            r"TABLE(\.Entry)?\s*<\s*(String|Integer|Long|Character|Double|Boolean)\s*[,>]",
            // It has the keys of the variable's type, which is looked at in its turn.
            r"=\s*new\s+TABLE\s*<\s*>",
        ];
        let signs = [
            r"\b([A-Z]\w*)?(Map|Set)\b|Hashtable|[hH]ashCode|groupingBy|to(Concurrent|Unmodifiable)?(Map|Set)",
            r"\b(Collection|Iterable)\b|\bvar\s+\w+\s*HARMLESS",
            r"Runtime\b|Management|Reference\b|finalize|getPropert|StackOverflow",
        ];
        [pattern(&harmless), pattern(&signs)]
    });
    signs.is_match(&harmless.replace_all(&scan::without_comments(source), b" HARMLESS "))
}

#[cfg(test)]
mod tests {
    use super::could_tell;

    #[test]
    fn only_tables_whose_keys_hash_by_value_get_the_archive() {
        for blind in [
            "Map<String, List<Card>> hands = new HashMap<>();",
            "import java.util.HashSet; for (Map.Entry<Integer, Card> it : all.entrySet()) {}",
            "// Set the count.\nint count = 0;",
        ] {
            assert!(!could_tell(blind.as_bytes()), "{blind}");
        }
        for telling in [
            "Map<Suit, Integer> counts = new HashMap<>();",
            r#"print("Suits: " + new java.util.HashSet<>(suits));"#,
            "HashSet seen = new HashSet();",
            "var seen = new HashSet<>();",
            "cards = new ArrayList<>(new HashSet<>(cards));",
            "cards.stream().collect(Collectors.groupingBy(Card::suit));",
            "System.out.println(card.hashCode());",
        ] {
            assert!(could_tell(telling.as_bytes()), "{telling}");
        }
    }
}
