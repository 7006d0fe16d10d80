//! What is marked in `review` is not lost: to a kill, a second tab, a regrade or new work.

use std::time::Duration;

use serde_json::json;

use crate::review_support::{Answer, Server, assert_has, class, graded, mark};
use crate::support::ADDER;

#[test]
fn a_server_that_is_killed_in_mid_save_keeps_all_that_it_called_saved() {
    let desk = graded(class());
    let comment = |text: &str| json!({ "do": "comment", "text": text });
    // A long file takes long enough to write for a kill to land inside the writing.
    let server = Server::start(&desk, "marks", "ana");
    for number in 0..60 {
        server.act("ben", comment(&format!("{number} {}", "x".repeat(19_000))));
    }
    drop(server);
    let unfinished = || std::fs::read_dir(desk.path("marks/markers")).unwrap().count() - 1;
    let mut rounds = 0..200;
    while unfinished() < 3 {
        let round = rounds.next().expect("some kills land while the file is being written");
        let (mut server, before) = (Server::start(&desk, "marks", "ana"), unfinished());
        server.act("ada", comment(&format!("saved {round}.")));
        let request = server.screen("ada").request(comment(&format!("in flight {round}.")));
        let sent = server.send(
            &format!("POST {}act", server.root),
            &server.own_headers(),
            &request.to_string(),
        );
        let start = std::time::Instant::now();
        while unfinished() == before && start.elapsed() < Duration::from_millis(500) {}
        server.process.kill().unwrap();
        let is_acknowledged = Answer::of(sent).status == 200;

        let html = Server::start(&desk, "marks", "ana").screen("ada").html;
        let has_earlier = html.contains(&format!("saved {round}.")) && !is_acknowledged;
        assert!(html.contains(&format!("in flight {round}.")) || has_earlier, "{html}");
    }
    Server::start(&desk, "marks", "ana").finish("ada");
    assert_eq!(mark(&desk, "ada"), "100");
}

#[test]
fn a_second_tab_cannot_overwrite_what_it_has_not_seen() {
    let desk = graded(class());
    let server = Server::start(&desk, "marks", "ana");
    let old_tab = server.screen("ada");
    server.act("ada", json!({ "do": "comment", "text": "first" }));
    let refused = server.post("act", old_tab.request(json!({ "do": "comment", "text": "second" })));
    assert_eq!(refused.status, 409);
    assert_has(&server.screen("ada").html, &["first"]);
}

#[test]
fn steps_are_undone_and_redone_after_a_restart() {
    let desk = graded(class());
    Server::start(&desk, "marks", "ana").finish("ada").apply("ada", "names").apply("ada", "layout");
    let server = Server::start(&desk, "marks", "ana");
    let after = |action: &str| {
        server.post("act", json!({ "action": { "do": action } })).ok();
        mark(&desk, "ada")
    };
    assert_eq!(
        ["undo", "undo", "redo", "redo", "undo", "undo", "undo"].map(after),
        ["98", "100", "98", "95", "98", "100", "held"]
    );
    assert_eq!(server.post("act", json!({ "action": { "do": "undo" } })).status, 409);
}

#[test]
fn changing_an_item_marks_everyone_again_who_has_it() {
    let desk = graded(class());
    let server = Server::start(&desk, "marks", "ana");
    server.apply("ada", "names").finish("ada").apply("ben", "names").finish("ben");
    let edit = json!({ "do": "save-item", "item": "names", "text": "Vague names", "points": "12", "target": "Part style" });
    server.act("cy", edit).post("publish", json!({})).ok();
    // The part has only 10 points to lose.
    assert_has(
        &desk.read("marks/gradebook.csv"),
        &["ada,,,graded,90,100,Vague names: 12 off,90,0", "ben,,,graded,90,"],
    );
    assert_has(&desk.read("marks/changes.csv"), &["the marking in review changed"]);

    // Now the problem's author changes it too, without having seen that.
    desk.write(
        "add/problem.toml",
        desk.read("add/problem.toml").replace("points = 2", "points = 1"),
    );
    assert_eq!(mark(&desk, "ada"), "held");
    server.press("ada", &["settle-item", "problem.toml"]);
    assert_eq!(mark(&desk, "ada"), "99");
}

#[test]
fn marking_of_an_earlier_version_is_shown_as_that_and_counts_only_once_it_is_kept() {
    let desk = graded(class());
    let server = Server::start(&desk, "marks", "ana");
    for who in ["ada", "ben"] {
        server
            .apply(who, "layout")
            .act(who, json!({ "do": "comment", "text": "Break the line." }))
            .finish(who);
        assert_eq!(mark(&desk, who), "97");
        desk.write(&format!("class/{who}/main.c"), ADDER.replace("; ", ";\n"));
        assert_eq!(mark(&desk, who), "held");
        assert_has(
            &server.screen(who).html,
            &["earlier version", "−3 All on one line", "Break the line."],
        );
        assert!(!desk.read(&format!("marks/feedback/{who}.html")).contains("Break the line."));
    }
    server.press("ada", &["carry-over", "true"]).finish("ada");
    server.press("ben", &["carry-over", "false"]).finish("ben");
    assert_eq!(["ada", "ben"].map(|who| mark(&desk, who)), ["97", "100"]);
    assert_has(&desk.read("marks/feedback/ada.html"), &["Break the line."]);
}

#[test]
fn an_accepted_hold_is_asked_again_of_new_work() {
    let desk = graded(class());
    let server = Server::start(&desk, "marks", "ana");
    server.press("cy", &["accepted"]).finish("cy");
    assert_eq!(mark(&desk, "cy"), "100");
    desk.write("class/cy/main.c", format!("int more;\n{}", desk.read("class/cy/main.c")));
    desk.run("regrade marks").exits(0);
    server.finish("cy");
    assert_eq!(mark(&desk, "cy"), "held");
}

#[test]
fn credit_lifts_work_that_does_not_build_and_never_passes_full_marks() {
    let desk = class();
    desk.write("class/dee/main.c", "int main(void) { return }");
    let desk = graded(desk);
    let server = Server::start(&desk, "marks", "ana");
    for who in ["ada", "dee"] {
        let credit = json!({ "do": "save-item", "text": format!("A start by {who}"), "points": "20", "is_credit": true, "target": "Total" });
        server.act(who, credit).apply(who, "layout").finish(who);
    }
    assert_eq!(["ada", "dee"].map(|who| mark(&desk, who)), ["100", "27"]);
}

#[test]
fn points_for_work_that_does_not_build_are_subject_to_the_rules() {
    let desk = class();
    desk.write("class/dee/main.c", "int total;\nint main(void) { return missing; }");
    let desk = graded(desk);
    let server = Server::start(&desk, "marks", "ana");
    server.finish("dee");
    assert_eq!(mark(&desk, "dee"), "held");
    server.press("dee", &["accepted"]);
    assert_eq!(mark(&desk, "dee"), "10");
}

#[test]
fn a_new_part_or_a_new_maximum_is_put_to_the_marker_again() {
    let desk = graded(class());
    let server = Server::start(&desk, "marks", "ana");
    server.finish("ada");
    server.act("ben", json!({ "do": "set-part", "part": "style", "points": "8" })).finish("ben");
    let edit =
        |from, to| desk.write("add/problem.toml", desk.read("add/problem.toml").replace(from, to));
    edit("points = 10", "points = 20");
    assert_eq!(["ada", "ben"].map(|who| mark(&desk, who)), ["110", "held"]);
    assert_has(&server.screen("ben").html, &["the maximum has changed"]);
    server.finish("ben");
    assert_eq!(mark(&desk, "ben"), "98");
    edit("[[rule]]", "[[part]]\nname = 'design'\npoints = 5\nmanual = true\n[[rule]]");
    assert_eq!(mark(&desk, "ada"), "held");
    server.finish("ada");
    assert_eq!(mark(&desk, "ada"), "115");
}

#[test]
fn an_item_whose_part_is_renamed_can_be_moved() {
    let desk = graded(class());
    let server = Server::start(&desk, "marks", "ana");
    let form = |item: &str, target| json!({ "do": "save-item", "item": item, "text": "Dense", "points": "4", "target": target });
    server.act("ada", form("", "Part style")).finish("ada");
    desk.write("add/problem.toml", desk.read("add/problem.toml").replace("'style'", "'form'"));
    assert_eq!(mark(&desk, "ada"), "held");
    let html = server.screen("ada").html;
    assert_has(&html, &["marked with “Dense”", "Their part is gone"]);
    let name = &html[html.find("item-").unwrap()..][.."item-12345678".len()];
    server.act("ada", form(name, "Part form")).finish("ada");
    assert_eq!(mark(&desk, "ada"), "96");
}

#[test]
fn an_item_that_the_problem_has_lost_holds_those_who_have_it() {
    let desk = graded(class());
    let server = Server::start(&desk, "marks", "ana");
    server.apply("ada", "layout").finish("ada");
    desk.write("add/problem.toml", desk.read("add/problem.toml").replace("'layout'", "'lines'"));
    assert_eq!(mark(&desk, "ada"), "held");
    server.press("ada", &["drop-unknown"]);
    assert_eq!(mark(&desk, "ada"), "100");
}

#[test]
fn a_damaged_file_stops_a_regrade_and_is_named_with_its_line() {
    let desk = graded(class());
    Server::start(&desk, "marks", "ana").apply("ada", "names").finish("ada");
    let whole = desk.read("marks/markers/ana.jsonl");
    desk.write("marks/markers/ana.jsonl", &whole[..whole.len() - 20]);
    desk.run("regrade marks").exits(2).says("ana.jsonl: line 2: it is damaged or cut short");
    desk.write("marks/markers/ana.jsonl", whole.replace("\"format\":1", "\"format\":2"));
    desk.run("regrade marks").exits(2).says("update casegrade");
    desk.write(
        "marks/markers/ana.jsonl",
        format!("\u{feff}{}", whole.trim_end().replace('\n', "\r\n")),
    );
    assert_eq!(mark(&desk, "ada"), "98");
}

#[test]
fn a_mark_above_full_marks_must_be_meant() {
    let desk = graded(class());
    let server = Server::start(&desk, "marks", "ana");
    let set = |points| json!({ "do": "set-mark", "points": points });
    let slip = server.post("act", server.screen("ada").request(set("850")));
    assert_has(&slip.body, &["850 is more than 100"]);
    server.act("ben", set("105!"));
    assert_eq!(["ada", "ben"].map(|who| mark(&desk, who)), ["held", "105"]);
}
