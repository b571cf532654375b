//! The questions that the page asks.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use axum::Router;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use counterfold::strategy::{Effort, Spot, Strategy};
use counterfold::{Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::sync::Semaphore;

use crate::output::with_flags;
use crate::strategy_args::resolve_command;

struct Shared {
    strategy: Strategy,
    /// A few questions of each kind are at work at once, which bounds the memory. Quick ones never
    /// wait for slow ones.
    quick: Arc<Semaphore>,
    slow: Arc<Semaphore>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Question {
    history: String,
    board: String,
    /// In a tree, the place of each move, with dots between.
    path: String,
    /// From 0 for the strategy alone, to 3 for values however long they take.
    effort: usize,
}

impl Question {
    fn effort(&self) -> Effort {
        [Effort::Skip, Effort::Instant, Effort::Seconds, Effort::Full][self.effort.min(3)]
    }
}

pub(super) fn routes(strategy: Strategy) -> Router {
    let [quick, slow] = [2, 1].map(|permits| Arc::new(Semaphore::new(permits)));
    Router::new()
        .route("/api/overview", get(overview))
        .route("/api/poker", get(poker))
        .route("/api/tree", get(tree))
        .with_state(Arc::new(Shared { strategy, quick, slow }))
}

async fn overview(State(shared): State<Arc<Shared>>) -> Response {
    reply(Ok(shared.strategy.overview()))
}

async fn poker(State(shared): State<Arc<Shared>>, Query(asked): Query<Question>) -> Response {
    #[derive(Serialize)]
    struct Answer<Node> {
        #[serde(flatten)]
        node: Node,
        resolve: Option<String>,
    }
    work(shared, asked.effort(), move |strategy, stop| {
        let node = strategy.poker_node(
            &Spot::poker(&asked.history, &asked.board),
            asked.effort(),
            stop,
        )?;
        let resolve = node
            .warning
            .as_ref()
            .and_then(|_| resolve_command(strategy, &node.history, &node.board));
        Ok(Answer { node, resolve })
    })
    .await
}

async fn tree(State(shared): State<Arc<Shared>>, Query(asked): Query<Question>) -> Response {
    work(shared, asked.effort(), move |strategy, _| {
        let moves = asked.path.split('.').filter(|place| !place.is_empty()).map(str::parse);
        let path = moves.collect::<Result<Vec<_>, _>>().map_err(|_| {
            Error::Invalid(format!(
                "`{:.80}` is not a path; write numbers with dots between",
                asked.path
            ))
        })?;
        let mut node = strategy.tree_node(&path, asked.effort())?;
        node.notes.iter_mut().for_each(|note| *note = with_flags(note));
        Ok(node)
    })
    .await
}

/// Sets its flag when a request is dropped, as it is once the page has moved on.
#[derive(Default)]
struct StopOnDrop(Arc<AtomicBool>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

async fn work<T: Serialize>(
    shared: Arc<Shared>,
    effort: Effort,
    answer: impl FnOnce(&Strategy, &AtomicBool) -> Result<T> + Send + 'static,
) -> Response {
    let queue = if effort == Effort::Skip { &shared.quick } else { &shared.slow };
    let (permit, request) = (Arc::clone(queue).acquire_owned().await, StopOnDrop::default());
    let stop = Arc::clone(&request.0);
    let answered = tokio::task::spawn_blocking(move || {
        let _permit = permit;
        reply(answer(&shared.strategy, &stop))
    });
    answered.await.unwrap_or_else(|error| reply::<()>(Err(Error::Failed(error.to_string()))))
}

fn reply<T: Serialize>(answer: Result<T>) -> Response {
    let text =
        |answer| serde_json::to_string(&answer).map_err(|error| Error::Failed(error.to_string()));
    let (status, body) = match answer.and_then(text) {
        Ok(body) => (StatusCode::OK, body),
        Err(error) => {
            let status = if error.is_bad_input() {
                StatusCode::BAD_REQUEST
            } else {
                StatusCode::INTERNAL_SERVER_ERROR
            };
            (status, json!({ "error": with_flags(&error.to_string()) }).to_string())
        }
    };
    (status, [(CONTENT_TYPE, "application/json")], body).into_response()
}
