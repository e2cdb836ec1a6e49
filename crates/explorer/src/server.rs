//! HTTP: the one place that checks requests and sets statuses.

use std::io;
use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::http::{HeaderMap, Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use moveweave_progress::Progress;

use crate::Explorer;
use crate::query::{Query, Refusal};

const LONGEST_QUERY: usize = 8000;
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; frame-ancestors 'none'; form-action 'none'; base-uri 'none'";
const SCRIPT: &str = "text/javascript; charset=utf-8";
const STYLE: &str = "text/css; charset=utf-8";
const FILES: [(&str, &str, &str); 10] = [
    ("/", "text/html; charset=utf-8", include_str!("../web/index.html")),
    ("/page.css", STYLE, moveweave_report::STYLE),
    ("/explorer.css", STYLE, include_str!("../web/explorer.css")),
    ("/main.js", SCRIPT, include_str!("../web/main.js")),
    ("/dom.js", SCRIPT, include_str!("../web/dom.js")),
    ("/board.js", SCRIPT, include_str!("../web/board.js")),
    ("/openings.js", SCRIPT, include_str!("../web/openings.js")),
    ("/patterns.js", SCRIPT, include_str!("../web/patterns.js")),
    ("/spectrum.js", SCRIPT, include_str!("../web/spectrum.js")),
    ("/game.js", SCRIPT, include_str!("../web/game.js")),
];

/// Answers requests until `progress` is cancelled.
pub fn serve(
    explorer: Arc<Explorer>,
    listener: TcpListener,
    progress: &Progress,
) -> io::Result<()> {
    let handle = move |method: Method, uri: Uri, headers: HeaderMap| {
        let explorer = explorer.clone();
        async move {
            let answered =
                tokio::task::spawn_blocking(move || answer(&explorer, &method, &uri, &headers))
                    .await;
            respond(answered.unwrap_or_else(|_| {
                Err(Refusal::new(
                    StatusCode::INTERNAL_SERVER_ERROR,
                    "a fault in moveweave; please report it",
                ))
            }))
        }
    };
    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread()
        .max_blocking_threads(4)
        .enable_all()
        .build()?
        .block_on(async {
            let server = tokio::spawn(
                axum::serve(
                    tokio::net::TcpListener::from_std(listener)?,
                    Router::new().fallback(handle),
                )
                .into_future(),
            );
            while progress.check().is_ok() && !server.is_finished() {
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
            Ok(())
        })
}

fn answer(
    explorer: &Explorer,
    method: &Method,
    uri: &Uri,
    headers: &HeaderMap,
) -> Result<(&'static str, String), Refusal> {
    // A web site can point its own name at 127.0.0.1, but cannot make the browser send another name.
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    let name = host
        .rsplit_once(':')
        .filter(|(_, port)| port.parse::<u16>().is_ok())
        .map_or(host, |(name, _)| name);
    if name != "127.0.0.1" && !name.eq_ignore_ascii_case("localhost") {
        return Err(Refusal::new(
            StatusCode::FORBIDDEN,
            "the Host header must name 127.0.0.1 or localhost",
        ));
    }
    if method != Method::GET && method != Method::HEAD {
        return Err(Refusal::new(
            StatusCode::METHOD_NOT_ALLOWED,
            "the explorer is read-only; use GET",
        ));
    }
    let query = uri.query().unwrap_or_default();
    if query.len() > LONGEST_QUERY {
        return Err(Refusal::new(
            StatusCode::URI_TOO_LONG,
            format!("a query may have at most {LONGEST_QUERY} bytes"),
        ));
    }
    if let Some(route) = uri.path().strip_prefix("/api/") {
        return Ok(("application/json", explorer.answer(route, &Query::parse(query))?.to_string()));
    }
    let file = FILES.iter().find(|file| file.0 == uri.path());
    file.map(|&(_, kind, text)| (kind, text.into()))
        .ok_or_else(|| Refusal::not_found("there is no such page"))
}

fn respond(answer: Result<(&'static str, String), Refusal>) -> Response {
    let (status, (kind, body)) = match answer {
        Ok(content) => (StatusCode::OK, content),
        Err(refusal) => (
            refusal.status,
            ("application/json", serde_json::json!({ "error": refusal.message }).to_string()),
        ),
    };
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
        (header::ALLOW, "GET, HEAD"),
    ];
    (status, headers, body).into_response()
}
