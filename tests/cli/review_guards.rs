//! Each guard of `review`, tried against a server that the test started.

use serde_json::json;

use crate::review_support::{Answer, Server, assert_has, attributes, class, graded};

#[test]
fn every_address_wants_the_key_and_the_key_is_new_each_time() {
    let desk = graded(class());
    let (server, other) =
        (Server::start(&desk, "marks", "ana"), Server::start(&desk, "marks", "ana"));
    assert_ne!(server.root, other.root);
    let cut = format!("{}/", &server.root[..server.root.len() - 2]);
    for root in ["/", &other.root, &cut] {
        for (method, paths) in [
            ("GET", &["", "review.js", "students", "class", "student", "pane", "bytes"][..]),
            ("POST", &["act", "run", "publish"]),
        ] {
            for path in paths {
                let answer = Answer::of(server.send(
                    &format!("{method} {root}{path}"),
                    &server.own_headers(),
                    "{}",
                ));
                assert_eq!(answer.status, 403, "{root}{path}");
                assert!(!answer.body.contains(&server.root) && !answer.head.contains(&server.root));
            }
        }
    }
    assert_eq!(server.get("").status, 200);
}

#[test]
fn another_host_or_origin_is_refused_even_with_the_key() {
    let desk = graded(class());
    let server = Server::start(&desk, "marks", "ana");
    let (host, port) = (&server.host, server.host.rsplit(':').next().unwrap());
    let body = server.screen("ada").request(json!({ "do": "finish" })).to_string();
    let status = |headers: &str| {
        Answer::of(server.send(&format!("POST {}act", server.root), headers, &body)).status
    };
    for headers in [
        format!("Host: rebound.invalid:{port}\r\n"),
        format!("Host: localhost.rebound.invalid:{port}\r\n"),
        "Host: 127.0.0.1\r\n".to_owned(),
        String::new(),
        format!("Host: {host}\r\nOrigin: http://other.invalid\r\n"),
        format!("Host: {host}\r\nOrigin: http://127.0.0.1:1\r\n"),
        format!("Host: {host}\r\nOrigin: null\r\n"),
    ] {
        assert_eq!(status(&headers), 403, "{headers}");
    }
    assert!(!desk.path("marks/markers").exists());
    assert_eq!(
        status(&format!("Host: localhost:{port}\r\nOrigin: http://localhost:{port}\r\n")),
        200
    );
}

#[test]
#[cfg(target_os = "linux")]
fn it_listens_on_loopback_alone() {
    let desk = graded(class());
    let server = Server::start(&desk, "marks", "ana");
    let port: u16 = server.host.rsplit(':').next().unwrap().parse().unwrap();
    let tables = ["tcp", "tcp6"]
        .map(|it| std::fs::read_to_string(format!("/proc/net/{it}")).unwrap_or_default());
    let rows = tables
        .iter()
        .flat_map(|table| table.lines())
        .map(|line| Vec::from_iter(line.split_whitespace()));
    let listening = rows.filter(|row| row[3] == "0A" && row[1].ends_with(&format!(":{port:04X}")));
    assert_eq!(Vec::from_iter(listening.map(|row| row[1])), [format!("0100007F:{port:04X}")]);
}

#[test]
fn a_students_file_is_never_served_as_a_page() {
    let desk = class();
    desk.write("class/ada/a.html", "<script>alert(1)</script>")
        .write("class/ada/b.png", "<html><script>1</script>");
    desk.write("private.txt", "THE TEST'S OWN SECRET");
    std::os::unix::fs::symlink(desk.path("private.txt"), desk.path("class/ada/c.txt")).unwrap();
    let desk = graded(desk);
    let server = Server::start(&desk, "marks", "ana");
    let id = server.screen("ada").id;
    for item in 0..2 {
        let bytes = server.get(&format!("bytes?student={id}&item={item}"));
        assert_has(&bytes.body, &["<script>"]);
        assert_has(
            &bytes.head,
            &["application/octet-stream", "attachment", "nosniff", "policy: sandbox"],
        );
        let shown = server.pane("ada", &format!("file&item={item}"));
        assert!(
            shown.contains("&#60;script")
                && !shown.contains("<script")
                && attributes(&shown, "data-type").is_empty()
        );
    }
    assert_has(&server.pane("ada", "files"), &["c.txt"]);
    for path in [
        format!("bytes?student={id}&item=2"),
        "../private.txt".to_owned(),
        "student?student=../..".to_owned(),
    ] {
        let answer = server.get(&path);
        assert!(answer.status != 200 && !answer.body.contains("SECRET"), "{path}");
    }
    assert_has(&server.get("").head, &["script-src 'self'", "frame-ancestors 'none'"]);
}

#[test]
fn a_markers_name_cannot_lead_out_of_the_folder() {
    let desk = graded(class());
    desk.run("review marks --no-open --marker ../ana").exits(2).says("cannot be a marker's name");
    desk.run("review class --no-open").exits(2).says("class was not written by `casegrade grade`");
}

#[test]
#[cfg(target_os = "linux")]
fn the_browser_is_given_an_address_that_works_once() {
    use std::os::unix::fs::PermissionsExt;

    let desk = graded(class());
    desk.write("bin/xdg-open", "#!/bin/sh\necho \"$1\" >opened.tmp && mv opened.tmp opened\n");
    std::fs::set_permissions(desk.path("bin/xdg-open"), PermissionsExt::from_mode(0o755)).unwrap();
    let mut command = desk.command(["review", "marks"]);
    let server =
        Server::of(command.env("PATH", format!("{}:/usr/bin:/bin", desk.path("bin").display())));
    let mut waits = (0..600).map(|_| std::thread::sleep(std::time::Duration::from_millis(50)));
    assert!(waits.any(|()| desk.path("opened").exists()));
    let opened = desk.read("opened");
    assert!(!opened.contains(&server.root));
    let line =
        format!("GET {}", opened.trim().strip_prefix(&format!("http://{}", server.host)).unwrap());
    let [first, second] =
        [(); 2].map(|()| Answer::of(server.send(&line, &server.own_headers(), "")));
    assert_has(&first.head, &[&format!("location: {}", server.root)]);
    assert_eq!(second.status, 403);
}
