//! Turns the groups of a scoring problem into parts.

use anyhow::Result;

use super::data::{Groups, parent};
use crate::model::{Case, Part, Points, Prerequisite, Problem, Scoring, Selector};

/// The 2025-09 rules.
pub fn current(problem: &mut Problem, groups: &Groups) -> Result<()> {
    let secret = groups.own("secret");
    let mut names = groups.children("secret");
    names.retain(|name| groups.own(name).path.exists());
    let aggregation = secret.text("score_aggregation").unwrap_or_else(|| "sum".to_owned());
    if names.is_empty() || aggregation == "pass-fail" {
        names = vec!["secret"];
    } else if aggregation != "sum" {
        return Err(secret.unsupported(&format!("`score_aggregation: {aggregation}` over groups")));
    } else {
        require(problem, "secret", &secret.words("require_pass"));
    }
    for name in names {
        let settings = groups.own(name);
        let is_whole = name == "secret";
        let points = settings.points("max_score")?.or(is_whole.then(|| Points::from(100)));
        let points = points.ok_or_else(|| settings.unsupported("a group with no `max_score`"))?;
        let scoring = match settings.text("score_aggregation").as_deref() {
            Some("sum") => Scoring::Share,
            None if is_whole => Scoring::Share,
            Some("min" | "pass-fail") | None => Scoring::AllOrNothing,
            Some(other) => {
                return Err(settings.unsupported(&format!("`score_aggregation: {other}`")));
            }
        };
        let cases = Selector::new([name]);
        let full_score = match scoring {
            Scoring::Share => &points / &count(problem, &cases),
            _ => points.clone(),
        };
        add_part(problem, name, cases, (points, full_score), scoring);
        require(problem, name, &settings.words("require_pass"));
    }
    Ok(())
}

/// The legacy rules, where the groups above the cases add up what is below them.
pub fn legacy(problem: &mut Problem, groups: &Groups, scored_validator: bool) -> Result<()> {
    let ignores_sample =
        groups.own("").words("grader_flags").iter().any(|flag| flag == "ignore_sample");
    let mut waiting = vec![""];
    while let Some(name) = waiting.pop() {
        let (aggregation, stops) = legacy_rule(groups, name);
        let mut children = groups.children(name);
        children.retain(|child| !(ignores_sample && *child == "sample"));

        let rejected = groups.inherited(name, "reject_score");
        if rejected.points("reject_score")?.is_some_and(|score| !score.is_zero()) {
            return Err(rejected.unsupported("a `reject_score` other than 0"));
        }
        if aggregation == "max"
            || (children.len() > 1 && aggregation != "sum")
            || (stops && aggregation == "avg")
        {
            return Err(groups
                .inherited(name, "grader_flags")
                .unsupported(&format!("`grader_flags: {aggregation}` for the group `{name}`")));
        }
        // A range that the groups below only inherit bounds their sum, and says nothing of each.
        let is_counted =
            |group: &str| !(ignores_sample && group.split('/').next() == Some("sample"));
        let is_one_sum = scored_validator
            && aggregation == "sum"
            && groups.own(name).get("range").is_some()
            && groups.descendants(name).filter(|below| is_counted(below)).all(|below| {
                groups.own(below).get("range").is_none()
                    && legacy_rule(groups, below) == (aggregation, stops)
            });
        let is_always_accepted = |group| {
            groups
                .inherited(group, "grader_flags")
                .words("grader_flags")
                .iter()
                .any(|it| it == "always_accept")
        };
        if is_one_sum && stops && groups.descendants(name).any(is_always_accepted) {
            return Err(groups
                .own(name)
                .unsupported("`always_accept` in groups that share this `range`"));
        }
        let is_own = |case: &&Case| match is_one_sum {
            true => {
                is_counted(&case.name)
                    && (name.is_empty() || case.name.starts_with(&format!("{name}/")))
            }
            false => parent(&case.name) == name,
        };
        let own_cases =
            Vec::from_iter(problem.cases.iter().filter(is_own).map(|case| case.name.to_string()));
        if !own_cases.is_empty() {
            legacy_part(problem, groups, name, Selector::new(own_cases), scored_validator)?;
        }
        if is_one_sum {
            continue;
        }
        for (index, child) in children.iter().enumerate().filter(|_| stops) {
            let gate = children[..index].iter().rfind(|earlier| !is_always_accepted(earlier));
            require(problem, child, &Vec::from_iter(gate.map(|it| (*it).to_owned())));
        }
        waiting.extend(children.into_iter().rev());
    }
    Ok(())
}

/// How a group's scores are joined, and whether a rejection ends it.
fn legacy_rule(groups: &Groups, name: &str) -> (&'static str, bool) {
    let flags = groups.inherited(name, "grader_flags").words("grader_flags");
    let known = |flag: &String| ["sum", "avg", "min", "max"].into_iter().find(|it| it == flag);
    let on_reject = groups.inherited(name, "on_reject").text("on_reject");
    (flags.iter().rev().find_map(known).unwrap_or("sum"), on_reject.is_none_or(|it| it == "break"))
}

fn legacy_part(
    problem: &mut Problem,
    groups: &Groups,
    name: &str,
    cases: Selector,
    scored_validator: bool,
) -> Result<()> {
    let (aggregation, stops) = legacy_rule(groups, name);
    let sharing = if aggregation == "sum" { count(problem, &cases) } else { Points::from(1) };
    let full_score = if scored_validator {
        let range = groups.inherited(name, "range");
        let top = range.words("range").last().and_then(|top| top.parse::<Points>().ok());
        &top.ok_or_else(|| range.unsupported("a scoring validator with no upper end to `range`"))?
            / &sharing
    } else {
        groups.inherited(name, "accept_score").points("accept_score")?.unwrap_or(Points::from(1))
    };
    let scoring = match aggregation {
        "min" => Scoring::AllOrNothing,
        _ if stops => Scoring::UntilFirstFailure,
        _ => Scoring::Share,
    };
    let name = if name.is_empty() { "secret" } else { name };
    add_part(problem, name, cases, (&full_score * &sharing, full_score), scoring);
    Ok(())
}

fn count(problem: &Problem, cases: &Selector) -> Points {
    Points::from(problem.cases.iter().filter(|case| cases.matches(&case.name)).count() as i64)
}

fn add_part(
    problem: &mut Problem,
    group: &str,
    cases: Selector,
    (points, full_score): (Points, Points),
    scoring: Scoring,
) {
    for case in problem.cases.iter_mut().filter(|case| cases.matches(&case.name)) {
        case.full_score = full_score.clone();
    }
    let name = group.strip_prefix("secret/").unwrap_or(group).to_owned();
    problem.parts.push(Part {
        name,
        points,
        scoring,
        checks: vec![0],
        cases: Some(cases),
        ..Part::default()
    });
}

fn require(problem: &mut Problem, group: &str, required: &[String]) {
    if !required.is_empty() {
        problem.prerequisites.push(Prerequisite {
            cases: Selector::new([group]),
            requires: Selector::new(required),
        });
    }
}
