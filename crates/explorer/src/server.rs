//! The HTTP server, which is the only place that checks requests and sets response headers.

use std::convert::Infallible;
use std::io;
use std::net::{IpAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Redirect, Response};
use moveweave_formats::ReadError;
use moveweave_progress::Progress;
use moveweave_store::catch_corpus_damage;

use crate::files::FILES;
use crate::query::{ApiError, QueryParams};
use crate::routes::{ApiReply, GameFileDownload};
use crate::{ApiRequest, Explorer, routes};

const LONGEST_QUERY: usize = 8000;
/// The most requests that are handled at once. Many may only be waiting for one slow task.
const WORKERS: usize = 512;
const CANCEL_CHECK_INTERVAL: Duration = Duration::from_millis(100);

const SECURITY_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
                      connect-src 'self'; img-src data:; frame-ancestors 'none'; \
                      form-action 'none'; base-uri 'none'";

const HTML: &str = "text/html; charset=utf-8";
const JSON: &str = "application/json";
const SCRIPT: &str = "text/javascript; charset=utf-8";
const TEXT: &str = "text/plain; charset=utf-8";
const STYLE: &str = "text/css; charset=utf-8";

struct ExplorerAndBasePath {
    explorer: Arc<Explorer>,
    root: String,
    progress: Progress,
}

/// Cancels a request's work when it is dropped, as it is with the handler if the client hangs up.
struct CancelOnDrop(Progress);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// Answers requests until `progress` is cancelled. `root` is `/`, or a secret between two slashes.
pub fn serve(
    explorer: Arc<Explorer>,
    listener: TcpListener,
    root: String,
    progress: &Progress,
) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let site = Arc::new(ExplorerAndBasePath { explorer, root, progress: progress.clone() });
    let router = Router::new().fallback(handle).with_state(site);
    let runtime = tokio::runtime::Builder::new_current_thread()
        .max_blocking_threads(WORKERS)
        .enable_all()
        .build()?;

    let served = runtime.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        let server = tokio::spawn(axum::serve(listener, router).into_future());
        while progress.check().is_ok() && !server.is_finished() {
            tokio::time::sleep(CANCEL_CHECK_INTERVAL).await;
        }
        server.abort();
        // The port is free only once the aborted task has ended.
        _ = server.await;
        Ok(())
    });
    // Some tasks notice a cancellation late, and none has anything to save.
    runtime.shutdown_background();
    served
}

async fn handle(
    State(site): State<Arc<ExplorerAndBasePath>>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
) -> Response {
    // The pages name their files relative to the root, so its last slash must be there.
    if beneath(&site.root, &format!("{}/", uri.path())) == Some("") {
        return Redirect::temporary(&site.root).into_response();
    }
    let progress = site.progress.child();
    let _cancel_on_drop = CancelOnDrop(progress.clone());
    let worker = tokio::task::spawn_blocking(move || {
        let answer =
            || answer(&site.explorer.request(progress), &site.root, &method, &uri, &headers);
        let unreadable =
            |error: ReadError| ApiError::new(StatusCode::SERVICE_UNAVAILABLE, error.to_string());
        catch_corpus_damage(answer).map_err(unreadable)?
    });
    match worker.await {
        Ok(Ok(response)) => response,
        Ok(Err(refusal)) => refuse(refusal),
        Err(_panic) => refuse(ApiError::new(
            StatusCode::INTERNAL_SERVER_ERROR,
            "this is a bug in moveweave; please report it",
        )),
    }
}

fn answer(
    explorer: &ApiRequest<'_>,
    root: &str,
    method: &Method,
    uri: &Uri,
    headers: &HeaderMap,
) -> Result<Response, ApiError> {
    let query = uri.query().unwrap_or_default();
    check_host(headers)?;
    let path = beneath(root, uri.path()).ok_or_else(|| {
        ApiError::new(
            StatusCode::FORBIDDEN,
            "open the full address that `explore` printed, including its token",
        )
    })?;
    if method != Method::GET && method != Method::HEAD {
        let message = "the explorer is read-only; use GET";
        return Err(ApiError::new(StatusCode::METHOD_NOT_ALLOWED, message));
    }
    if query.len() > LONGEST_QUERY {
        let message = format!("a query may have at most {LONGEST_QUERY} bytes");
        return Err(ApiError::new(StatusCode::URI_TOO_LONG, message));
    }

    let Some(route) = path.strip_prefix("api/") else { return file(path) };
    Ok(match routes::answer(explorer, route, &QueryParams::parse(query))? {
        ApiReply::Json(text) => respond(StatusCode::OK, JSON, text),
        ApiReply::Download(GameFileDownload { file_name, parts }) => {
            let parts = futures_util::stream::iter(parts.map(Ok::<_, Infallible>));
            let saved =
                [(header::CONTENT_DISPOSITION, format!("attachment; filename=\"{file_name}\""))];
            (saved, respond(StatusCode::OK, TEXT, Body::from_stream(parts))).into_response()
        }
    })
}

/// Returns the rest of a path that starts with `root`, which is compared in constant time.
fn beneath<'a>(root: &str, path: &'a str) -> Option<&'a str> {
    let (start, rest) = path.split_at_checked(root.len())?;
    let difference = start.bytes().zip(root.bytes()).fold(0, |bits, (a, b)| bits | (a ^ b));
    (std::hint::black_box(difference) == 0).then_some(rest)
}

/// Guards against DNS rebinding: a site can point its name at this computer, but not forge `Host`.
fn check_host(headers: &HeaderMap) -> Result<(), ApiError> {
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    let name = match host.rsplit_once(':') {
        Some((name, port)) if port.parse::<u16>().is_ok() => name,
        _ => host,
    };

    if name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
        || name.eq_ignore_ascii_case("localhost")
    {
        return Ok(());
    }
    Err(ApiError::new(StatusCode::FORBIDDEN, "the Host header must be an IP address or localhost"))
}

fn file(path: &str) -> Result<Response, ApiError> {
    let found = FILES.iter().find(|(name, _)| path == *name);
    let (name, text) = found.ok_or_else(|| ApiError::not_found("there is no such page"))?;
    let media_type = match name.rsplit_once('.') {
        Some((_, "js")) => SCRIPT,
        Some((_, "css")) => STYLE,
        Some((_, "json")) => JSON,
        _ => HTML,
    };
    Ok(respond(StatusCode::OK, media_type, *text))
}

fn refuse(error: ApiError) -> Response {
    respond(error.status, JSON, routes::to_json(&error))
}

fn respond(status: StatusCode, media_type: &'static str, body: impl Into<Body>) -> Response {
    let headers = [
        (header::CONTENT_TYPE, media_type),
        (header::CONTENT_SECURITY_POLICY, SECURITY_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-store"),
        (header::ALLOW, "GET, HEAD"),
    ];
    (status, headers, body.into()).into_response()
}
