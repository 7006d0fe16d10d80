//! `casegrade cache`: where the cache is, how large, and emptying it.

use std::process::ExitCode;

use anyhow::{Context, Result};

use super::format::Format;
use super::{Common, console};
use crate::cache::{self, Cache};
use crate::report::terminal::Page;
use crate::text;

/// Show or empty the cache of builds and runs
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  casegrade cache          where it is, and how large
  casegrade cache clear

CASEGRADE_CACHE_DIR moves it.")]
pub struct Args {
    #[arg(value_enum, default_value = "show")]
    action: Action,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Action {
    Show,
    #[value(alias = "clean")]
    Clear,
}

pub fn run(args: &Args, common: &Common) -> Result<ExitCode> {
    let folder = cache::default_folder()
        .context("there is no home folder for a cache; set CASEGRADE_CACHE_DIR")?;
    let cache = Cache::open(&folder, common.cache_limit)?;
    if args.action == Action::Clear {
        cache.clear()?;
    }
    let (entries, bytes) = cache.size();
    if common.format == Format::Json {
        console::print_json(
            &serde_json::json!({ "format": 1, "folder": folder.to_string_lossy(), "entries": entries, "bytes": bytes, "limit": common.cache_limit }),
        )?;
    } else {
        let mut page = Page::default();
        page.text(
            0,
            &format!(
                "{}: {}, {} of at most {}",
                folder.display(),
                text::count(entries, "item"),
                text::size(bytes),
                text::size(common.cache_limit)
            ),
        );
        console::print(&page)?;
    }
    Ok(ExitCode::SUCCESS)
}
