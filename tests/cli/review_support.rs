//! A graded class, and a `review` server on it to talk to as its page does.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::support::{ADDER, Desk, adding};

/// 90 points from the cases, and 10 from a person.
pub const PROBLEM: &str = "
[[part]]
name = 'sum'
points = 90

[[part]]
name = 'style'
points = 10
manual = true

[[item]]
name = 'names'
text = 'Names say too little'
points = 2
part = 'style'

[[item]]
name = 'layout'
text = 'All on one line'
points = 3

[[rule]]
name = 'no-globals'
kind = 'no-globals'
action = 'hold'
";

/// ada and ben are right, and cy is right with a global variable.
pub fn class() -> Desk {
    let desk = adding();
    desk.write("add/problem.toml", PROBLEM).write("class/ada/main.c", ADDER);
    desk.write("class/ben/main.c", ADDER.replace("a + b", "b + a"));
    desk.write(
        "class/cy/main.c",
        format!("int calls;\n{}", ADDER.replace("return 0", "return calls++")),
    );
    desk
}

pub fn graded(desk: Desk) -> Desk {
    desk.run("grade add class --out marks").exits(0);
    desk
}

/// A student's score after a regrade, or their status where they have none.
pub fn mark(desk: &Desk, submission: &str) -> String {
    desk.run("regrade marks").exits(0);
    let result = desk.result("marks", submission);
    result["score"]
        .as_f64()
        .map_or(result["status"].as_str().unwrap().to_owned(), |it| it.to_string())
}

pub struct Server {
    pub process: Child,
    pub address: String,
    pub host: String,
    /// `/KEY/`.
    pub root: String,
}

pub struct Answer {
    pub status: u16,
    /// In lower case.
    pub head: String,
    pub body: String,
}

/// A student's screen.
pub struct Screen {
    pub id: String,
    pub version: String,
    pub html: String,
}

impl Server {
    pub fn start(desk: &Desk, folder: &str, marker: &str) -> Self {
        Self::of(&mut desk.command(["review", folder, "--no-open", "--marker", marker]))
    }

    pub fn of(command: &mut Command) -> Self {
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut address = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut address).unwrap();
        let address = address.trim().to_owned();
        let rest = address.strip_prefix("http://").expect("the first line is the address");
        let (host, root) = rest.split_at(rest.find('/').unwrap());
        Self { host: host.to_owned(), root: root.to_owned(), address, process }
    }

    /// Sends the request, and does not wait for its answer.
    pub fn send(&self, line: &str, headers: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let fixed = "Connection: close\r\nContent-Type: application/json";
        let request = format!(
            "{line} HTTP/1.1\r\n{headers}{fixed}\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        );
        stream.write_all(request.as_bytes()).unwrap();
        stream
    }

    pub fn own_headers(&self) -> String {
        format!("Host: {0}\r\nOrigin: http://{0}\r\n", self.host)
    }

    pub fn get(&self, path: &str) -> Answer {
        Answer::of(self.send(&format!("GET {}{path}", self.root), &self.own_headers(), ""))
    }

    pub fn post(&self, path: &str, body: Value) -> Answer {
        Answer::of(self.send(
            &format!("POST {}{path}", self.root),
            &self.own_headers(),
            &body.to_string(),
        ))
    }

    pub fn students(&self) -> Vec<Value> {
        serde_json::from_str(&self.get("students").ok()).unwrap()
    }

    #[track_caller]
    pub fn screen(&self, name: &str) -> Screen {
        let listed = self.students().into_iter().find(|it| it["name"] == name).expect(name);
        let id = listed["id"].as_str().unwrap().to_owned();
        let html = self.get(&format!("student?student={id}")).ok();
        Screen { id, version: attributes(&html, "data-version").remove(0), html }
    }

    #[track_caller]
    pub fn pane(&self, name: &str, query: &str) -> String {
        self.get(&format!("pane?student={}&pane={query}", self.screen(name).id)).ok()
    }

    #[track_caller]
    pub fn act(&self, name: &str, action: Value) -> &Self {
        self.post("act", self.screen(name).request(action)).ok();
        self
    }

    #[track_caller]
    pub fn apply(&self, name: &str, item: &str) -> &Self {
        self.act(name, json!({ "do": "toggle", "item": item }))
    }

    #[track_caller]
    pub fn finish(&self, name: &str) -> &Self {
        self.act(name, json!({ "do": "finish" }))
    }

    /// Presses the first button on a student's screen whose action holds all the `words`.
    #[track_caller]
    pub fn press(&self, name: &str, words: &[&str]) -> &Self {
        let mut actions = attributes(&self.screen(name).html, "data-action").into_iter();
        let action =
            actions.find(|it| words.iter().all(|word| it.contains(word))).expect("such a button");
        self.act(name, serde_json::from_str(&action).unwrap())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

impl Screen {
    pub fn request(&self, action: Value) -> Value {
        json!({ "student": { "id": self.id, "version": self.version }, "action": action })
    }
}

impl Answer {
    /// The status is 0 where no answer came.
    pub fn of(mut stream: TcpStream) -> Self {
        let mut bytes = Vec::new();
        _ = stream.read_to_end(&mut bytes);
        let text = String::from_utf8_lossy(&bytes);
        let (head, body) = text.split_once("\r\n\r\n").unwrap_or_default();
        let status = head.split(' ').nth(1).map_or(0, |status| status.parse().unwrap());
        Self { status, head: head.to_lowercase(), body: body.to_owned() }
    }

    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, 200, "{}", self.body);
        self.body
    }
}

pub fn attributes(html: &str, name: &str) -> Vec<String> {
    let values = html
        .split(&format!(" {name}=\""))
        .skip(1)
        .map(|rest| rest.split('"').next().unwrap())
        .collect::<Vec<_>>();
    values.into_iter().map(|value| value.replace("&#34;", "\"").replace("&#38;", "&")).collect()
}

#[track_caller]
pub fn assert_has(text: &str, pieces: &[&str]) {
    for piece in pieces {
        assert!(text.contains(piece), "no {piece:?} in:\n{text}");
    }
}
