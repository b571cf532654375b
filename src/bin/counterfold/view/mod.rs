//! The server of `view`: an embedded page, and the library's answers as JSON. It opens no files.

mod api;
mod guard;

use std::net::{Ipv4Addr, TcpListener};

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;
use counterfold::strategy::{Strategy, drawing};
use counterfold::{Error, Result};

macro_rules! embedded {
    ($($name:literal),*) => { [$((concat!("/", $name), include_str!(concat!("page/", $name)))),*] };
}

/// The page's own files, by their addresses.
const FILES: [(&str, &str); 11] = embedded![
    "view.css",
    "address.js",
    "steps.js",
    "main.js",
    "dom.js",
    "tree.js",
    "poker.js",
    "ranges.js",
    "hands.js",
    "runouts.js",
    "figures.js"
];

pub(crate) struct Server {
    strategy: Strategy,
    listener: TcpListener,
    port: u16,
}

impl Server {
    /// Listens on the loopback address. Port 0 takes any that is free.
    pub(crate) fn bind(strategy: Strategy, port: u16) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
            Error::Invalid(format!(
                "cannot listen on port {port}: {error}; choose another, or leave out --port"
            ))
        })?;
        let port = listener.local_addr().map_err(Error::io("listen"))?.port();
        Ok(Self { strategy, listener, port })
    }

    pub(crate) fn url(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    pub(crate) fn run(self) -> Result<()> {
        let routes = page().merge(api::routes(self.strategy));
        let routes = routes.layer(axum::middleware::from_fn_with_state(self.port, guard::guard));
        let serve = async {
            self.listener.set_nonblocking(true)?;
            axum::serve(tokio::net::TcpListener::from_std(self.listener)?, routes).await
        };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        runtime.and_then(|runtime| runtime.block_on(serve)).map_err(Error::io("serve the page"))
    }
}

fn page() -> Router {
    let html = include_str!("page/index.html").replace("<!-- palette -->", &drawing::palette());
    let shared = [("/draw.js", drawing::SCRIPT), ("/draw.css", drawing::STYLE)];
    let index = Router::new().route("/", get(axum::response::Html(html)));
    FILES.into_iter().chain(shared).fold(index, |routes, (path, text)| {
        let kind = if path.ends_with(".css") {
            "text/css; charset=utf-8"
        } else {
            "text/javascript; charset=utf-8"
        };
        routes.route(path, get(([(CONTENT_TYPE, kind)], text)))
    })
}
