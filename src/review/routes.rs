//! Each address below the key, and what answers it. An error is plain text for the marker.

use std::sync::Arc;

use anyhow::{Context, Result};
use axum::Router;
use axum::extract::{Json, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use serde::de::DeserializeOwned;

use super::pages::{self, Asked};
use super::{Review, actions};

type Route = MethodRouter<Arc<Review>>;

pub fn all(key: &str, review: Arc<Review>) -> Router {
    let script =
        || async { ([(header::CONTENT_TYPE, "text/javascript; charset=utf-8")], pages::SCRIPT) };
    let routes = [
        ("", reading(|review, _| Ok(Html(pages::shell(review)?)))),
        ("review.js", get(script)),
        ("students", reading(|review, _| Ok(Json(pages::list(review)?)))),
        ("class", reading(|review, _| Ok(Html(pages::overview(review)?)))),
        ("student", reading(|review, asked| Ok(Html(pages::student(review, &asked)?)))),
        ("pane", reading(|review, asked| Ok(Html(pages::pane(review, &asked)?)))),
        ("bytes", reading(bytes)),
        ("run", posting(|review, form| Ok(Html(pages::own_run(review, &form)?)))),
        ("act", posting(act)),
        ("publish", posting(publish)),
    ];
    let add = |router: Router<_>, (path, route)| router.route(&format!("/{key}/{path}"), route);
    routes.into_iter().fold(Router::new(), add).with_state(review)
}

fn reading<R: IntoResponse + 'static>(work: fn(&Review, Asked) -> Result<R>) -> Route {
    get(move |State(review), Query(asked)| answer(review, asked, work))
}

fn posting<T, R>(work: fn(&Review, T) -> Result<R>) -> Route
where
    T: DeserializeOwned + Send + 'static,
    R: IntoResponse + 'static,
{
    post(move |State(review), Json(body)| answer(review, body, work))
}

/// Every answer reads files or runs programs, so each gets a thread.
async fn answer<T: Send + 'static, R: IntoResponse + 'static>(
    review: Arc<Review>,
    asked: T,
    work: fn(&Review, T) -> Result<R>,
) -> Response {
    let work = move || work(&review, asked).map(IntoResponse::into_response);
    match tokio::task::spawn_blocking(work).await {
        Ok(Ok(response)) => response,
        Ok(Err(error)) => (StatusCode::CONFLICT, format!("{error:#}")).into_response(),
        Err(_) => {
            (StatusCode::INTERNAL_SERVER_ERROR, "A bug in casegrade stopped it.").into_response()
        }
    }
}

/// Answers once the step is on the disk, with its summary and the student whom it is about.
fn act(review: &Review, request: actions::Request) -> Result<Json<serde_json::Value>> {
    let mut class = review.class()?;
    let step = request.step(&class, &review.marker)?;
    class.save(&step)?;
    let student = class.ledger.student_of(&step).map(super::names::id);
    let summary = class.mask(student.iter().flat_map(|id| class.member(id))).text(&step.summary);
    Ok(Json(serde_json::json!({ "summary": summary, "student": student })))
}

fn publish(review: &Review, _: serde_json::Value) -> Result<Html<String>> {
    // Nothing is saved meanwhile, so what is reported is what was written.
    let class = review.class()?;
    let written = crate::marks_folder::publish(&class.folder)?;
    Ok(Html(pages::published(&class, &written)?))
}

/// A student's file is only ever bytes to download, whatever its name or its content says.
fn bytes(review: &Review, asked: Asked) -> Result<Response> {
    let evidence = review.class()?.member(&asked.student)?.grade.evidence.clone();
    let files = review.materials()?.files(&evidence)?;
    let file = asked.item.and_then(|index| files.get(index)).context("There is no such file.")?;
    let headers = [
        (header::CONTENT_TYPE, "application/octet-stream"),
        (header::CONTENT_DISPOSITION, "attachment"),
        (header::CONTENT_SECURITY_POLICY, "sandbox; default-src 'none'"),
    ];
    Ok((headers, file.read()?).into_response())
}
