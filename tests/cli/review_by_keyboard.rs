//! An evening's marking in a real browser, with the keyboard alone.

use crate::browser::Browser;
use crate::review_support::{Server, assert_has, class, graded};
use crate::support::{ADDER, installed};

#[test]
fn a_class_is_marked_by_keyboard_and_the_marks_reach_the_gradebook_and_the_pages() {
    if !installed("chromium") {
        return;
    }
    let desk = class();
    desk.write("class/dee/main.c", ADDER.replace("a + b", "a - b"));
    let desk = graded(desk);
    let marks_file = desk.read("marks/marks.csv");
    let (server, mut browser) =
        (Server::start(&desk, "marks", "ana"), Browser::start(&desk.path("")));
    browser.new_tab().open(&server.address);

    // Nothing is wrong with ada's, and that takes one key.
    assert_eq!([browser.text("h1"), browser.text(".who .mark")], ["ada", "100 / 100"]);
    browser.press("Enter");

    // ben gets an item and a comment on line 2, and a new item on the whole.
    browser.press("ArrowDown ArrowDown 1 c");
    browser.type_text("Call it <sum>.");
    browser.press("Enter Escape i");
    browser.type_text("No comments");
    browser.press("Tab");
    browser.type_text("1,5");
    browser.press("Enter");
    assert_eq!(browser.text(".who .mark"), "96.5 / 100");
    browser.press("2 u");
    browser.reload();
    assert_eq!([browser.text("h1"), browser.text(".who .mark")], ["ben", "96.5 / 100"]);
    browser.press("Enter");

    // cy is held, and each answer shows its mark first. The new item has a key by now.
    assert_has(&browser.text(".question"), &["calls", "Accept: 100", "Reject: 0"]);
    browser.press("a 3 t 3");
    assert_has(&browser.text("#item-reach"), &["2 so far"]);
    browser.press("Escape Escape Enter");

    // dee fails both cases. The secret one is run again, and so is an input of the marker's.
    browser.press("e ArrowDown");
    assert_has(
        &browser.text(".pane .detail"),
        &["secret/1", "20 22", "42", "-2", "Points lost: 45 in sum"],
    );
    browser.press("x");
    browser.type_text("50 8");
    browser.press("Tab Tab Enter");
    assert_has(&browser.text(".outcome"), &["42"]);
    browser.press("Escape g");
    browser.type_text("4");
    browser.press("Enter Enter");

    assert_has(&browser.text(".overview"), &["4 of 4", "lack the changes to 4 students"]);
    browser.press("p Escape");
    assert_has(&browser.text(".publishing"), &["up to date"]);
    let gradebook = desk.read("marks/gradebook.csv");
    assert_has(
        &gradebook,
        &["ada,,,graded,100,", "ben,,,graded,96.5,", "cy,,,graded,98.5,", "dee,,,graded,4,"],
    );
    let page = desk.read("marks/feedback/ben.html");
    let line = page.split("<li").find(|line| line.contains("scanf")).unwrap();
    assert_has(line, &["−2", "Names say too little", "Call it &#60;sum&#62;."]);
    assert_eq!(desk.read("marks/marks.csv"), marks_file);
    assert_eq!(browser.text("#trouble"), "");
}

#[test]
fn students_are_found_as_people_type_their_names_and_by_login() {
    if !installed("chromium") {
        return;
    }
    let desk = class();
    let roster =
        "id,name,login\nada,Åse Sørensen,as17\nben,Lech Wałęsa,lw80\ncy,Pat O’Brien,pob3\n";
    desk.write("roster.csv", roster);
    desk.run("grade add class --out marks --roster roster.csv").exits(0);
    let (server, mut browser) =
        (Server::start(&desk, "marks", "ana"), Browser::start(&desk.path("")));
    browser.new_tab().open(&server.address);
    for (typed, name) in [
        ("walesa", "Lech Wałęsa"),
        ("o'brien", "Pat O’Brien"),
        ("sorensen", "Åse Sørensen"),
        ("lw80", "Lech Wałęsa"),
    ] {
        browser.press("/");
        browser.type_text(typed);
        browser.press("Enter");
        assert_eq!(browser.text("h1"), name, "{typed}");
    }
}

#[test]
fn what_is_typed_before_a_box_has_opened_goes_into_it_and_presses_nothing() {
    if !installed("chromium") {
        return;
    }
    let desk = graded(class());
    let (server, mut browser) =
        (Server::start(&desk, "marks", "ana"), Browser::start(&desk.path("")));
    browser.new_tab().open(&server.address);
    for (opening, typed) in [("x", "1 2"), ("/", "ar1"), ("c", "u2")] {
        let press = "(key) => document.body.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }))";
        browser.evaluate(&format!("[...'{opening}{typed}', 'Enter'].forEach({press})"));
        browser.press("Shift");
        assert_eq!(browser.evaluate("document.activeElement.value"), typed);
        browser.press("Escape");
    }
    browser.press("c");
    assert_eq!(browser.evaluate("document.activeElement.value"), "u2", "Esc keeps the draft");
    assert!(!desk.path("marks/markers/ana.jsonl").exists());
}

#[test]
fn a_comment_that_cannot_be_saved_stays_in_its_box() {
    if !installed("chromium") {
        return;
    }
    let desk = graded(class());
    let (server, mut browser) =
        (Server::start(&desk, "marks", "ana"), Browser::start(&desk.path("")));
    browser.new_tab().open(&server.address);
    browser.press("c");
    browser.type_text("Well done");
    // A second tab gets there first.
    server.apply("ada", "names");
    browser.press("Enter");
    assert_has(&browser.text("#trouble"), &["Not saved"]);
    assert_eq!(browser.evaluate("document.activeElement.value"), "Well done");
    browser.press("Enter");
    assert_has(&server.screen("ada").html, &["Well done"]);

    drop(server);
    browser.press("2");
    assert_has(&browser.text("#trouble"), &["Not saved", "not running"]);
    assert_eq!(browser.text(".who .mark"), "98 / 100");
}

#[test]
fn a_picture_opens_and_a_page_that_was_handed_in_stays_text() {
    if !installed("chromium") {
        return;
    }
    let desk = class();
    let one_pixel =
        b"GIF89a\x01\0\x01\0\x80\0\0\0\0\0\xff\xff\xff,\0\0\0\0\x01\0\x01\0\0\x02\x02D\x01\0;";
    desk.write("class/ada/a.gif", one_pixel);
    desk.write(
        "class/ada/b.svg",
        "<svg onload='document.title = 1'><script>document.title = 1</script></svg>",
    );
    let desk = graded(desk);
    let (server, mut browser) =
        (Server::start(&desk, "marks", "ana"), Browser::start(&desk.path("")));
    browser.new_tab().open(&server.address);
    browser.press("f");
    let width = "(async () => { const it = document.querySelector('.media img'); await it.decode(); return it.naturalWidth })()";
    assert_eq!(browser.evaluate(width), 1);
    browser.press("ArrowDown");
    assert_has(&browser.text(".pane .detail"), &["<svg onload="]);
    assert_eq!(browser.evaluate("document.title"), "add: review");
}
