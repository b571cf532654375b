//! Keeps other web sites from reading a strategy, or making the server work, through the user's browser.

use axum::extract::{Request, State};
use axum::http::header::{self, HeaderName, HeaderValue};
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

const HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; \
         img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "no-referrer"),
    // The next strategy may be served at the same address.
    (header::CACHE_CONTROL, "no-store"),
];

pub(super) async fn guard(State(port): State<u16>, request: Request, next: Next) -> Response {
    let is_for_us = request.uri().authority().is_none_or(|named| is_own(named.as_str(), port));
    let mut response = match is_for_us && is_allowed(request.headers(), request.uri().path(), port)
    {
        true => next.run(request).await,
        false => {
            let why =
                format!("This server answers only its own page, at http://127.0.0.1:{port}/\n");
            (StatusCode::FORBIDDEN, why).into_response()
        }
    };
    response
        .headers_mut()
        .extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

/// Another `Host` is a site whose name was pointed at this machine. A browser sends no `Origin` for an
/// image, but still says whose page asks. A link from elsewhere may open the page itself.
fn is_allowed(headers: &HeaderMap, path: &str, port: u16) -> bool {
    let all =
        |name: &str| headers.get_all(name).into_iter().map(|value| value.to_str().unwrap_or(""));
    let is_own_origin =
        |origin: &str| origin.strip_prefix("http://").is_some_and(|host| is_own(host, port));
    headers.contains_key(header::HOST)
        && all("host").all(|host| is_own(host, port))
        && all("origin").all(is_own_origin)
        && all("sec-fetch-site").all(|site| path == "/" || ["same-origin", "none"].contains(&site))
}

fn is_own(host: &str, port: u16) -> bool {
    let (name, named_port) = host.split_once(':').unwrap_or((host, "80"));
    named_port == port.to_string()
        && (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost"))
}
