//! What was handed in beside the program: every file, a git history, and copies in the class.

use anyhow::{Context, Result};
use askama::Template;

use super::Asked;
use crate::history::{self, Commit, History};
use crate::intake::HandedInFile;
use crate::model::{File, Grade, MIB};
use crate::report::listing::{self, Listing};
use crate::report::{StudentView, feedback, words};
use crate::review::Review;
use crate::review::class::Member;
use crate::text::{self, count, printable};

const LARGEST_SHOWN: u64 = 64 * MIB;

#[derive(Template)]
#[template(path = "review/files.html")]
struct Files {
    /// Each with its index among all files.
    own: Vec<(usize, HandedInFile)>,
    of_git: Vec<(usize, HandedInFile)>,
}

#[derive(Template)]
#[template(path = "review/file.html")]
struct OneFile {
    index: usize,
    name: String,
    content: Content,
}

enum Content {
    Text(Listing),
    /// With the type under which the browser may show it.
    Media(&'static str),
    Other,
}

#[derive(Template)]
#[template(path = "review/history.html")]
struct Commits {
    history: Option<History>,
    shows_authors: bool,
}

#[derive(Template)]
#[template(path = "review/copies.html")]
struct Copies {
    /// What each copy is called.
    others: Vec<String>,
    chosen: usize,
    /// Whose each is, their id, and the source as HTML.
    sides: Vec<(String, String, String)>,
}

pub fn list(review: &Review, grade: &Grade) -> Result<String> {
    let files = review.materials()?.files(&grade.evidence)?.into_iter().enumerate();
    let (of_git, own) = files.partition(|(_, file)| file.path.split('/').any(|it| it == ".git"));
    Ok(Files { own, of_git }.render()?)
}

pub fn file(review: &Review, grade: &Grade, asked: &Asked) -> Result<String> {
    let (files, index) = (review.materials()?.files(&grade.evidence)?, asked.item.unwrap_or(0));
    let file = files.get(index).context("There is no such file.")?;
    // The name goes into attributes, which the mask passes over.
    let mask = review.class().map(|class| class.mask(class.member(&asked.student).ok()))?;
    let path = mask.text(&file.path);
    let name = printable(crate::file_kinds::base_name(&path));
    let content = match file.size <= LARGEST_SHOWN {
        true => content(File { name: path, bytes: file.read()? }),
        false => Content::Other,
    };
    Ok(OneFile { index, name, content }.render()?)
}

/// By the bytes, and never by the name. SVG and HTML can hold scripts, so they are text.
fn content(file: File) -> Content {
    let signs: [(usize, &[u8], &str); 6] = [
        (0, b"\x89PNG", "image/png"),
        (0, b"\xff\xd8\xff", "image/jpeg"),
        (0, b"GIF8", "image/gif"),
        (8, b"WEBPVP8", "image/webp"),
        (4, b"ftypavif", "image/avif"),
        (0, b"%PDF-", "application/pdf"),
    ];
    let has = |at: usize, sign: &[u8]| file.bytes.get(at..).is_some_and(|it| it.starts_with(sign));
    match signs.into_iter().find(|(at, sign, _)| has(*at, sign)) {
        Some((.., kind)) => Content::Media(kind),
        None if has(0, b"BM") && has(6, &[0; 4]) => Content::Media("image/bmp"),
        None if text::without_bom(&file.bytes).contains(&0) => Content::Other,
        None => Content::Text(Listing::of(vec![file], Vec::new(), listing::FOR_ONE_PAGE)),
    }
}

pub fn history(review: &Review, grade: &Grade) -> Result<String> {
    let history = history::find(&review.materials()?.files(&grade.evidence)?).transpose();
    let history = history.context("The git repository cannot be read")?;
    Ok(Commits { history, shows_authors: !review.class()?.are_names_hidden }.render()?)
}

impl Commits {
    /// In per cent of the largest commit.
    fn width(&self, lines: &usize) -> usize {
        let commits = self.history.iter().flat_map(|history| &history.commits);
        let largest = commits.map(|it| it.added + it.removed).max().unwrap_or(0).max(1);
        (100 * lines).div_ceil(largest)
    }
}

fn days(commits: &[Commit]) -> usize {
    std::collections::HashSet::<_>::from_iter(commits.iter().map(|it| it.time.date())).len()
}

pub fn copies(review: &Review, asked: &Asked) -> Result<String> {
    let class = &*review.class()?;
    let member = class.member(&asked.student)?;
    let find = |(exercise, name): &(usize, String)| {
        Some((*exercise, class.members.iter().find(|it| it.submission() == name)?))
    };
    let others = Vec::from_iter(member.grade.same_as.iter().filter_map(find));
    let chosen = asked.item.unwrap_or(0);
    let &(exercise, other) = others.get(chosen).context("Nobody else has this program.")?;
    let (folder, mask) =
        (member.grade.evidence.qualified(exercise, ""), class.mask([member, other]));
    let side = |member: &Member| {
        let mut files = class.sources(member);
        files.retain(|file| file.name.starts_with(&folder));
        let html = Listing::of(files, Vec::new(), listing::FOR_ONE_PAGE).render()?;
        anyhow::Ok((class.name(member), member.id.clone(), mask.html(html)))
    };
    let label =
        |&(exercise, it): &(usize, &Member)| it.grade.evidence.qualified(exercise, &class.name(it));
    let others = others.iter().map(label).collect();
    Ok(Copies { others, chosen, sides: vec![side(member)?, side(other)?] }.render()?)
}

/// The student's own page, as it will be once they are finished.
pub fn feedback(review: &Review, asked: &Asked) -> Result<String> {
    let class = &*review.class()?;
    let member = class.member(&asked.student)?;
    let finished = Grade { mark: class.preview(&member.grade, |_| ()), ..member.grade.clone() };
    let page =
        feedback::page(&StudentView::new(&finished, None).with_sources(|| class.sources(member)))?;
    let page = words::html(&class.mask([member]).html(page));
    Ok(format!("<iframe sandbox title=\"The student’s page\" srcdoc=\"{page}\"></iframe>"))
}
