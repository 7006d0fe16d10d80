//! Several markers, each with a copy of the folder, and the marks file beside them.

use serde_json::{Value, json};

use crate::review_support::{Server, assert_has, attributes, class, graded, mark};
use crate::support::Desk;

/// ana marks in `marks`, and bo in a copy of it.
fn two_markers() -> (Desk, Server, Server) {
    let desk = graded(class());
    desk.run("grade add class --out copy").exits(0);
    let (ana, bo) = (Server::start(&desk, "marks", "ana"), Server::start(&desk, "copy", "bo"));
    (desk, ana, bo)
}

fn join(desk: &Desk) {
    desk.write("marks/markers/bo.jsonl", desk.read("copy/markers/bo.jsonl"));
}

#[test]
fn two_markers_files_are_joined_by_copying() {
    let (desk, ana, bo) = two_markers();
    ana.apply("ada", "names").finish("ada").press("cy", &["accepted"]);
    let item =
        json!({ "do": "save-item", "text": "No comments", "points": "4", "target": "Total" });
    bo.act("ben", item).finish("ben").apply("cy", "layout").finish("cy");
    join(&desk);
    // A shared drive may leave a second copy, and git its signs of a conflict.
    let copy = desk.read("copy/markers/bo.jsonl");
    desk.write(
        "marks/markers/bo (conflicted copy).jsonl",
        format!("<<<<<<< HEAD\n{copy}=======\n>>>>>>> theirs\n"),
    );
    assert_eq!(["ada", "ben", "cy"].map(|who| mark(&desk, who)), ["98", "96", "97"]);
    assert_has(&ana.screen("ada").html, &["No comments"]);
}

#[test]
fn decisions_that_disagree_are_both_shown_and_hold_the_mark_until_one_is_chosen() {
    let (desk, ana, bo) = two_markers();
    let comment = |text| json!({ "do": "comment", "text": text });
    ana.apply("ada", "names").act("ada", comment("From ana")).finish("ada");
    bo.apply("ada", "layout").act("ada", comment("From bo")).finish("ada");
    ana.press("cy", &["accepted"]).finish("cy");
    bo.press("cy", &["rejected"]).finish("cy");
    for marker in [&ana, &bo] {
        marker.apply("ben", "names").finish("ben");
    }
    join(&desk);
    assert_eq!(["ada", "ben", "cy"].map(|who| mark(&desk, who)), ["held", "98", "held"]);
    assert_has(
        &ana.screen("ada").html,
        &["<b>ana</b>", "−2 Names say", "<b>bo</b>", "−3 All on one", "Use this: <b>97</b>"],
    );
    assert_has(
        &ana.screen("cy").html,
        &["disagree about no-globals", "<li>Accepted", "<li>Rejected"],
    );

    let of_bo = Vec::from_iter(
        desk.read("copy/markers/bo.jsonl")
            .lines()
            .map(|it| serde_json::from_str::<Value>(it).unwrap()),
    );
    ana.press("ada", &["settle", of_bo[2]["id"].as_str().unwrap()]);
    ana.press("cy", &["settle", of_bo[3]["id"].as_str().unwrap()]);
    assert_eq!(["ada", "cy"].map(|who| mark(&desk, who)), ["97", "0"]);
    assert_has(&desk.read("marks/feedback/ada.html"), &["From ana", "From bo"]);
}

#[test]
fn a_file_that_the_marks_rest_on_cannot_go_missing_unnoticed() {
    let (desk, ana, bo) = two_markers();
    bo.apply("ada", "layout").finish("ada");
    let earlier = desk.read("copy/markers/bo.jsonl");
    bo.apply("ada", "names");
    join(&desk);
    assert_eq!(mark(&desk, "ada"), "95");
    desk.write("marks/markers/bo.jsonl", earlier);
    assert_has(&ana.screen("ben").html, &["Marking is missing", "1 step by bo"]);
    assert_has(&ana.post("publish", json!({})).body, &["rest on 1 step by bo"]);
    let refusal = desk.run("regrade marks").exits(2).stderr;
    desk.write(refusal.split_whitespace().last().unwrap(), "");
    assert_eq!(mark(&desk, "ada"), "97");
}

#[test]
fn what_one_marker_takes_back_while_another_builds_on_it_is_held() {
    let (desk, ana, bo) = two_markers();
    ana.apply("ada", "names");
    desk.write("copy/markers/ana.jsonl", desk.read("marks/markers/ana.jsonl"));
    bo.finish("ada").apply("ben", "layout").finish("ben");
    ana.post("act", json!({ "action": { "do": "undo" } })).ok();
    ana.apply("cy", "layout").press("cy", &["accepted"]).finish("cy");
    ana.act("cy", json!({ "do": "remove-item", "item": "layout" }));
    join(&desk);
    assert_eq!(["ada", "ben", "cy"].map(|who| mark(&desk, who)), ["held", "held", "100"]);
    assert_has(&ana.screen("ada").html, &["<li>No items", "−2 Names say"]);
    assert_has(&ana.screen("ben").html, &["“All on one line”, which the rubric lacks"]);
    assert_has(&ana.screen("ben").html, &["everyone: <b>97</b>", "Take it off: <b>100</b>"]);
    ana.press("ben", &["restore-item"]);
    assert_eq!(["ben", "cy"].map(|who| mark(&desk, who)), ["97", "97"]);
}

#[test]
fn items_that_two_markers_make_with_the_same_words_become_one() {
    let (desk, ana, bo) = two_markers();
    let item = |text, points| json!({ "do": "save-item", "text": text, "points": points, "target": "Total" });
    ana.act("ada", item("Magic numbers", "2")).finish("ada");
    bo.act("ben", item("Magic numbers", "2")).finish("ben");
    join(&desk);
    let actions = attributes(&ana.screen("ada").html, "data-action");
    assert_eq!(actions.iter().filter(|it| it.contains("\"item-")).count(), 1);
    assert_eq!(["ada", "ben"].map(|who| mark(&desk, who)), ["98", "98"]);
    let again = ana.post("act", ana.screen("ada").request(item("magic numbers", "1")));
    assert_has(&again.body, &["has that item already"]);

    ana.act("ada", item("Dead code", "1"));
    bo.act("ben", item("Dead code", "5"));
    join(&desk);
    assert_eq!(["ada", "ben"].map(|who| mark(&desk, who)), ["held", "held"]);
}

#[test]
fn points_that_disagree_are_not_added_up_for_new_work() {
    let (desk, ana, bo) = two_markers();
    ana.apply("ada", "names").finish("ada");
    bo.apply("ada", "layout").finish("ada");
    join(&desk);
    desk.write("class/ada/main.c", desk.read("class/ada/main.c") + "// again\n");
    assert_eq!(mark(&desk, "ada"), "held");
    let keep_all = ana.screen("ada").request(json!({ "do": "carry-over", "keeps": true }));
    assert_eq!(ana.post("act", keep_all).status, 409);
    ana.press("ada", &["carry-over", "step"]).finish("ada");
    assert_eq!(mark(&desk, "ada"), "98");
}

#[test]
fn the_marks_file_works_beside_review_and_a_clash_with_it_is_held() {
    let desk = graded(class());
    let server = Server::start(&desk, "marks", "ana");
    server.apply("ada", "names").finish("ada").apply("ben", "names").finish("ben");
    server.press("cy", &["accepted"]).finish("cy");
    desk.write(
        "marks/marks.csv",
        "submission,style,deduction,decision\nada,,5,\nben,6,,\ncy,,,reject no-globals\n",
    );
    assert_has(&server.screen("ben").html, &["the marks file and review disagree about style"]);
    assert_eq!(["ada", "ben", "cy"].map(|who| mark(&desk, who)), ["93", "held", "held"]);
    server.apply("ben", "names").press("cy", &["no-globals", "null"]);
    assert_eq!(["ben", "cy"].map(|who| mark(&desk, who)), ["96", "0"]);
}

#[test]
fn a_divided_class_gives_each_marker_their_own_queue_and_shows_their_progress() {
    let desk = class();
    desk.write("class/dee/main.c", "int main(void) {}");
    let desk = graded(desk);
    let (ana, bo) = (Server::start(&desk, "marks", "ana"), Server::start(&desk, "marks", "bo"));
    ana.post("act", json!({ "action": { "do": "divide", "markers": "ana, bo" } })).ok();
    assert_has(&bo.get("student").ok(), &["<h1>cy</h1>", "0 of 2 finished"]);
    let mistyped = Server::start(&desk, "marks", "anna").get("student").ok();
    assert_has(&mistyped, &["anna has no share", "among ana"]);
    bo.finish("dee");
    let progress = ana.get("class").ok();
    let row =
        |name: &str| progress.lines().find(|it| it.contains(&format!("row\">{name}"))).unwrap();
    assert!(row("ana").ends_with("0 of 2") && row("bo").ends_with("1 of 2"), "{progress}");
}

#[test]
fn those_held_for_one_reason_are_decided_together_and_undone_together() {
    let desk = class();
    desk.write("class/dee/main.c", desk.read("class/cy/main.c").replace("a + b", "3"));
    let desk = graded(desk);
    let server = Server::start(&desk, "marks", "ana");
    server.finish("cy").finish("dee");
    let overview = server.get("class").ok();
    assert_has(&overview, &["2 students", "number\">100<td class=\"number\">0", "number\">55<td"]);
    let ticked = attributes(&overview, "checked value")
        .into_iter()
        .map(|it| serde_json::from_str::<Value>(&it).unwrap());
    let action =
        json!({ "do": "reply-to-all", "students": Vec::from_iter(ticked), "reply": "accepted" });
    server.post("act", json!({ "action": action })).ok();
    assert_eq!(["cy", "dee"].map(|who| mark(&desk, who)), ["100", "55"]);
    server.post("act", json!({ "action": { "do": "undo" } })).ok();
    assert_eq!(["cy", "dee"].map(|who| mark(&desk, who)), ["held", "held"]);
}

#[test]
fn hidden_names_are_on_no_screen_and_the_gradebook_keeps_them() {
    let desk = class();
    desk.write(
        "class/cy/main.c",
        format!("// Cyrus Quill, 20417\n{}", desk.read("class/cy/main.c")),
    );
    desk.write("class/cy/CyrusQuill_notes.txt", "by cquill");
    desk.write("roster.csv", "id,name,login,student number\ncy,Cyrus Quill,cquill,20417\n");
    desk.run("grade add class --out marks --roster roster.csv").exits(0);
    let server = Server::start(&desk, "marks", "ana");
    let id = server.screen("Cyrus Quill").id;
    let all_screens = || {
        let panes = ["files", "file&item=0", "file&item=1", "feedback"]
            .map(|it| format!("pane?student={id}&pane={it}"));
        let paths = panes.into_iter().chain([
            "students".to_owned(),
            "class".to_owned(),
            format!("student?student={id}"),
        ]);
        String::from_iter(paths.map(|path| server.get(&path).ok()))
    };
    let names = ["Cyrus", "Quill", "cquill", "20417"];
    assert_has(&all_screens(), &names);
    server.post("act", json!({ "action": { "do": "hide-names", "hides": true } })).ok();
    let screens = all_screens() + &server.post("publish", json!({})).ok();
    assert_eq!(names.into_iter().find(|name| screens.contains(name)), None, "{screens}");
    assert_has(&desk.read("marks/gradebook.csv"), &["Cyrus Quill"]);
}

#[test]
fn publishing_fills_in_the_file_for_the_lms() {
    let desk = class();
    desk.write(
        "roster.csv",
        "Student,ID,SIS Login ID,Section,add (77)\nPoints Possible,,,,20\nAda L,1,ada,A,\n",
    );
    desk.run("grade add class --out marks --roster roster.csv").exits(0);
    let server = Server::start(&desk, "marks", "ana");
    server.apply("Ada L", "layout").finish("Ada L");
    assert_has(
        &server.post("publish", json!({})).ok(),
        &["import-canvas.csv", "Still without a mark: 2 students"],
    );
    assert_has(&desk.read("marks/import-canvas.csv"), &[",19.4"]);
}
