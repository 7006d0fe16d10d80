//! Who gets in: a request to our own address, from our own page, with the key.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};

/// Only our own script runs. A student's picture or PDF is shown from a copy that the page makes,
/// so that its address holds no key.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'unsafe-inline'; \
    connect-src 'self'; img-src blob: data:; frame-src blob:; object-src blob:; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub struct Guard {
    port: u16,
    pub key: String,
    /// Leads to the key once. A browser gets it on its command line, which other users can read.
    ticket: String,
    is_ticket_used: AtomicBool,
}

impl Guard {
    pub fn new(port: u16) -> Result<Self> {
        let secret = || anyhow::Ok(format!("{:016x}{:016x}", getrandom::u64()?, getrandom::u64()?));
        Ok(Self { port, key: secret()?, ticket: secret()?, is_ticket_used: AtomicBool::new(false) })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.key)
    }

    pub fn one_time_address(&self) -> String {
        format!("http://127.0.0.1:{}/{}", self.port, self.ticket)
    }

    /// None for a request that may go on.
    fn turn_away(&self, request: &Request) -> Option<Response> {
        let refuse = |why: &'static str| Some((StatusCode::FORBIDDEN, why).into_response());
        let values = |name| {
            Vec::from_iter(request.headers().get_all(name).iter().map(HeaderValue::as_bytes))
        };
        // Another site's name can be made to point here, so only our own will do.
        let port = if self.port == 80 { String::new() } else { format!(":{}", self.port) };
        let hosts = ["127.0.0.1", "localhost"].map(|name| format!("{name}{port}"));
        let Some(host) = hosts.iter().find(|host| values(header::HOST) == [host.as_bytes()]) else {
            return refuse("This server answers only at its own address.\n");
        };
        if values(header::ORIGIN).iter().any(|it| *it != format!("http://{host}").as_bytes()) {
            return refuse("This server answers only its own pages.\n");
        }
        // Hashes are compared in constant time.
        let given =
            blake3::hash(request.uri().path().split('/').nth(1).unwrap_or_default().as_bytes());
        if given == blake3::hash(self.key.as_bytes()) {
            None
        } else if given == blake3::hash(self.ticket.as_bytes())
            && !self.is_ticket_used.swap(true, Ordering::SeqCst)
        {
            Some(Redirect::to(&format!("/{}/", self.key)).into_response())
        } else {
            refuse("Open the address that `casegrade review` printed. It is new each time.\n")
        }
    }
}

pub async fn check(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let mut response = match guard.turn_away(&request) {
        Some(response) => response,
        None => next.run(request).await,
    };
    let headers = [
        ("content-security-policy", POLICY),
        ("x-content-type-options", "nosniff"),
        ("cross-origin-resource-policy", "same-origin"),
        ("referrer-policy", "same-origin"),
        ("cache-control", "no-store"),
    ];
    for (name, value) in headers {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
