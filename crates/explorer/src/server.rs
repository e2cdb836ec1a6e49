//! HTTP: the one place that checks requests and sets statuses.

use std::convert::Infallible;
use std::io;
use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Redirect, Response};
use moveweave_progress::Progress;
use serde::Serialize;

use crate::files::FILES;
use crate::query::{Query, Refusal};
use crate::routes::{Download, Reply};
use crate::{Explorer, routes};

const LONGEST_QUERY: usize = 8000;
/// How many requests are worked on at once. Many may only be waiting for the same slow task.
const WORKERS: usize = 64;
const CANCEL_CHECK_INTERVAL: Duration = Duration::from_millis(100);

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
                      connect-src 'self'; img-src data:; frame-ancestors 'none'; \
                      form-action 'none'; base-uri 'none'";

const HTML: &str = "text/html; charset=utf-8";
const JSON: &str = "application/json";
const SCRIPT: &str = "text/javascript; charset=utf-8";
const TEXT: &str = "text/plain; charset=utf-8";
const STYLE: &str = "text/css; charset=utf-8";

struct Content {
    media_type: &'static str,
    body: Body,
    /// If it is to be saved, and not shown.
    file_name: Option<&'static str>,
}

#[derive(Serialize)]
struct ErrorReply {
    error: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    parameter: Option<String>,
}

impl Content {
    fn shown(media_type: &'static str, body: impl Into<Body>) -> Self {
        Self { media_type, body: body.into(), file_name: None }
    }
}

/// What the server shows, and the path beneath which it does.
struct Site {
    explorer: Arc<Explorer>,
    root: String,
}

/// Answers requests until `progress` is cancelled. `root` is `/`, or a secret between two slashes.
pub fn serve(
    explorer: Arc<Explorer>,
    listener: TcpListener,
    root: String,
    progress: &Progress,
) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let site = Arc::new(Site { explorer: explorer.clone(), root });
    let router = Router::new().fallback(handle).with_state(site);
    let runtime = tokio::runtime::Builder::new_current_thread()
        .max_blocking_threads(WORKERS)
        .enable_all()
        .build()?;

    // A failure is kept, and the first request that meets it tells the user.
    runtime.spawn_blocking(move || explorer.warm_up().is_ok());
    let served = runtime.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        let server = tokio::spawn(axum::serve(listener, router).into_future());
        while progress.check().is_ok() && !server.is_finished() {
            tokio::time::sleep(CANCEL_CHECK_INTERVAL).await;
        }
        server.abort();
        // Only then is the port free.
        _ = server.await;
        Ok(())
    });
    // Not every task hears of a cancellation soon, and none has anything to save.
    runtime.shutdown_background();
    served
}

async fn handle(
    State(site): State<Arc<Site>>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
) -> Response {
    // The pages name their files relative to the root, so its last slash must be there.
    if beneath(&site.root, &format!("{}/", uri.path())) == Some("") {
        return Redirect::temporary(&site.root).into_response();
    }
    let worker = tokio::task::spawn_blocking(move || answer(&site, &method, &uri, &headers));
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
    Site { explorer, root }: &Site,
    method: &Method,
    uri: &Uri,
    headers: &HeaderMap,
) -> Result<Content, Refusal> {
    let query = uri.query().unwrap_or_default();
    check_host(headers)?;
    let path = beneath(root, uri.path()).ok_or_else(|| {
        Refusal::new(StatusCode::FORBIDDEN, "open the whole address that `explore` printed")
    })?;
    check_method(method)?;
    check_length(query)?;

    match path.strip_prefix("api/") {
        Some(route) => Ok(match routes::answer(explorer, route, &Query::parse(query))? {
            Reply::Json(text) => Content::shown(JSON, text),
            Reply::Download(Download { file_name, parts }) => {
                let parts = futures_util::stream::iter(parts.map(Ok::<_, Infallible>));
                Content {
                    media_type: TEXT,
                    body: Body::from_stream(parts),
                    file_name: Some(file_name),
                }
            }
        }),
        None => file(path),
    }
}

/// Returns the rest of a path that starts with `root`. The time taken does not show how much fits.
fn beneath<'a>(root: &str, path: &'a str) -> Option<&'a str> {
    let (start, rest) = path.split_at_checked(root.len())?;
    let difference = start.bytes().zip(root.bytes()).fold(0, |bits, (a, b)| bits | (a ^ b));
    (std::hint::black_box(difference) == 0).then_some(rest)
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

fn file(path: &str) -> Result<Content, Refusal> {
    let found = FILES.iter().find(|(name, _)| path == *name);
    let (name, text) = found.ok_or_else(|| Refusal::not_found("there is no such page"))?;
    let media_type = match name.rsplit_once('.') {
        Some((_, "js")) => SCRIPT,
        Some((_, "css")) => STYLE,
        _ => HTML,
    };
    Ok(Content::shown(media_type, *text))
}

fn refuse(Refusal { status, message, parameter }: Refusal) -> Response {
    let body = routes::to_json(&ErrorReply { error: message, parameter });
    respond(status, Content::shown(JSON, body))
}

fn respond(status: StatusCode, content: Content) -> Response {
    let headers = [
        (header::CONTENT_TYPE, content.media_type),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-store"),
        (header::ALLOW, "GET, HEAD"),
    ];
    let saved = content
        .file_name
        .map(|name| [(header::CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\""))]);
    (status, headers, saved, content.body).into_response()
}
