//! Looks for one call, header or construct, on behalf of `require` and `ban`.

use super::facts::{Author, Facts, Topic, Use};
use super::graph::CallCertainty;
use super::recursion;
use crate::model::Remark;
use crate::rules::language::Feature;
use crate::rules::{Construct, remark};

pub struct Found {
    /// Such as "call `sort`".
    pub action: String,
    pub uses: Vec<Use>,
    /// Why there could be more.
    pub doubts: Vec<Remark>,
}

/// Only a function that `matters` is suspected of recursion. With `takes_own`, the student's
/// function of that name will do as well as the library's.
pub fn search(
    facts: &dyn Facts,
    feature: Feature,
    takes_own: bool,
    matters: impl Fn(usize) -> bool,
) -> Found {
    match feature {
        Feature::Call(name) => call(facts, name, takes_own),
        Feature::Header(name) => {
            let mut imports = facts.imports(name);
            imports.uses.retain(|it| takes_own || it.author == Author::Library);
            Found { action: imports.action, uses: imports.uses, doubts: facts.gaps(Topic::Imports) }
        }
        Feature::Construct(name) => construct(facts, name, matters),
    }
}

fn call(facts: &dyn Facts, name: &str, takes_own: bool) -> Found {
    let last = name.rsplit([':', '.']).next().unwrap_or(name);
    let (mut uses, mut doubts) = (Vec::new(), Vec::new());
    for call in facts.calls(name) {
        let mut doubt = |words: &str| {
            doubts.push(remark(format!("this `{last}` {words}"), Some(call.site.place.clone())));
        };
        match call.author {
            Author::UnknownType => {
                doubt(&format!("could be `{name}`, or a method of another type"))
            }
            Author::StudentOrLibrary if !takes_own => {
                doubt("could be the program's own or the library's");
            }
            Author::Student if !takes_own => {}
            _ => uses.push(call),
        }
    }
    doubts.extend(facts.gaps(Topic::Calls(last)));
    Found { action: format!("call `{name}`"), uses, doubts }
}

fn construct(facts: &dyn Facts, name: &str, matters: impl Fn(usize) -> bool) -> Found {
    let mut doubts = facts.gaps(Topic::Constructs);
    let sites = match Construct::named(name) {
        Ok(Construct::Recursion) => {
            doubts.extend(recursion::suspects(facts, matters));
            if doubts.is_empty() {
                doubts = facts.gaps(Topic::Recursion);
            }
            let recursive = facts.graph().recursive(CallCertainty::Sure);
            recursive.into_iter().map(|it| facts.function(it).site).collect()
        }
        Ok(construct) => facts.constructs(construct),
        Err(reason) => {
            doubts.push(remark(reason, None));
            Vec::new()
        }
    };
    let uses = sites.into_iter().map(Use::of_library).collect();
    Found { action: format!("use the construct `{name}`"), uses, doubts }
}
