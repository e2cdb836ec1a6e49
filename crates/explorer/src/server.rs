//! HTTP: the one place that checks requests and sets statuses.

use std::io;
use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::State;
use axum::http::{HeaderMap, Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use moveweave_progress::Progress;
use serde::Serialize;

use crate::query::{Query, Refusal};
use crate::{Explorer, routes};

const LONGEST_QUERY: usize = 8000;
/// How many requests are worked on at once.
const WORKERS: usize = 4;
const CANCEL_CHECK_INTERVAL: Duration = Duration::from_millis(100);

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
                      connect-src 'self'; img-src data:; frame-ancestors 'none'; \
                      form-action 'none'; base-uri 'none'";

const HTML: &str = "text/html; charset=utf-8";
const JSON: &str = "application/json";
const SCRIPT: &str = "text/javascript; charset=utf-8";
const STYLE: &str = "text/css; charset=utf-8";

struct Content {
    media_type: &'static str,
    body: String,
}

#[derive(Serialize)]
struct ErrorReply {
    error: String,
}

/// Answers requests until `progress` is cancelled.
pub fn serve(
    explorer: Arc<Explorer>,
    listener: TcpListener,
    progress: &Progress,
) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let router = Router::new().fallback(handle).with_state(explorer);
    let runtime = tokio::runtime::Builder::new_current_thread()
        .max_blocking_threads(WORKERS)
        .enable_all()
        .build()?;

    runtime.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        let server = tokio::spawn(axum::serve(listener, router).into_future());
        while progress.check().is_ok() && !server.is_finished() {
            tokio::time::sleep(CANCEL_CHECK_INTERVAL).await;
        }
        Ok(())
    })
}

async fn handle(
    State(explorer): State<Arc<Explorer>>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
) -> Response {
    let worker = tokio::task::spawn_blocking(move || answer(&explorer, &method, &uri, &headers));
    match worker.await {
        Ok(Ok(content)) => respond(StatusCode::OK, content),
        Ok(Err(refusal)) => refuse(refusal),
        Err(_panic) => refuse(Refusal::new(
            StatusCode::INTERNAL_SERVER_ERROR,
            "a fault in moveweave; please report it",
        )),
    }
}

fn answer(
    explorer: &Explorer,
    method: &Method,
    uri: &Uri,
    headers: &HeaderMap,
) -> Result<Content, Refusal> {
    let query = uri.query().unwrap_or_default();
    check_host(headers)?;
    check_method(method)?;
    check_length(query)?;

    match uri.path().strip_prefix("/api/") {
        Some(route) => {
            let body = routes::answer(explorer, route, &Query::parse(query))?;
            Ok(Content { media_type: JSON, body })
        }
        None => file(uri.path()),
    }
}

/// A web site can point its own name at 127.0.0.1, but cannot make the browser send another name.
fn check_host(headers: &HeaderMap) -> Result<(), Refusal> {
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    let name = match host.rsplit_once(':') {
        Some((name, port)) if port.parse::<u16>().is_ok() => name,
        _ => host,
    };

    if name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost") {
        return Ok(());
    }
    Err(Refusal::new(StatusCode::FORBIDDEN, "the Host header must name 127.0.0.1 or localhost"))
}

fn check_method(method: &Method) -> Result<(), Refusal> {
    if method == Method::GET || method == Method::HEAD {
        return Ok(());
    }
    Err(Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "the explorer is read-only; use GET"))
}

fn check_length(query: &str) -> Result<(), Refusal> {
    if query.len() <= LONGEST_QUERY {
        return Ok(());
    }
    let message = format!("a query may have at most {LONGEST_QUERY} bytes");
    Err(Refusal::new(StatusCode::URI_TOO_LONG, message))
}

/// The files of the pages, which are compiled in.
fn file(path: &str) -> Result<Content, Refusal> {
    let (media_type, text) = match path {
        "/" => (HTML, include_str!("../web/index.html")),
        "/page.css" => (STYLE, moveweave_report::STYLE),
        "/explorer.css" => (STYLE, include_str!("../web/explorer.css")),
        "/main.js" => (SCRIPT, include_str!("../web/main.js")),
        "/dom.js" => (SCRIPT, include_str!("../web/dom.js")),
        "/board.js" => (SCRIPT, include_str!("../web/board.js")),
        "/openings.js" => (SCRIPT, include_str!("../web/openings.js")),
        "/patterns.js" => (SCRIPT, include_str!("../web/patterns.js")),
        "/spectrum.js" => (SCRIPT, include_str!("../web/spectrum.js")),
        "/game.js" => (SCRIPT, include_str!("../web/game.js")),
        _ => return Err(Refusal::not_found("there is no such page")),
    };
    Ok(Content { media_type, body: text.into() })
}

fn refuse(refusal: Refusal) -> Response {
    let body = routes::to_json(&ErrorReply { error: refusal.message });
    respond(refusal.status, Content { media_type: JSON, body })
}

fn respond(status: StatusCode, content: Content) -> Response {
    let headers = [
        (header::CONTENT_TYPE, content.media_type),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
        (header::ALLOW, "GET, HEAD"),
    ];
    (status, headers, content.body).into_response()
}
