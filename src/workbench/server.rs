//! The listener, and the threads that answer.

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};

use axum::body::{Body, to_bytes};
use axum::extract::Request;
use axum::http::StatusCode;
use axum::middleware::{Next, from_fn, from_fn_with_state};
use axum::response::Response;
use tokio::runtime;

use super::guard::guard;
use super::reply::Rejection;
use super::routes::router;
use super::state::Workbench;
use crate::Diagnostic;
use crate::platform::threads::STACK_BYTES;
use crate::workspace::Failure;

const MOST_BODY_BYTES: usize = 1 << 20;
const MOST_WORKERS: usize = 8;

/// A port on the loopback address.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
}

impl Server {
    /// Port 0 takes a free one.
    pub fn bind(port: u16) -> Result<Self, Failure> {
        let failed = |error| cannot_listen(port, &error);
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(failed)?;
        let address = listener.local_addr().map_err(failed)?;
        Ok(Self { listener, address })
    }

    pub fn url(&self) -> String {
        format!("http://{}/", self.address)
    }

    /// Answers until the process ends.
    pub fn serve(self, workbench: Workbench) -> Result<(), Failure> {
        let port = self.address.port();
        let app = router(workbench)
            .layer(from_fn(on_a_worker))
            .layer(from_fn_with_state(port, guard));
        let listen = || {
            let runtime = runtime::Builder::new_current_thread()
                .enable_all()
                .thread_stack_size(STACK_BYTES)
                .max_blocking_threads(MOST_WORKERS)
                .build()?;
            self.listener.set_nonblocking(true)?;
            runtime.block_on(async {
                axum::serve(tokio::net::TcpListener::from_std(self.listener)?, app).await
            })
        };
        listen().map_err(|error| cannot_listen(port, &error))
    }
}

fn cannot_listen(port: u16, error: &io::Error) -> Failure {
    let finding = Diagnostic::error(
        "serve.listen",
        format!("cannot listen on port {port}: {error}"),
    );
    Failure::could_not_run(finding.hint("give another with `--port N`; 0 takes a free one"))
}

/// Every handler runs scripts or waits for a file's lock, so it gets a thread of its own. The body
/// is read first, so that a slow sender holds none of them.
async fn on_a_worker(request: Request, next: Next) -> Result<Response, Rejection> {
    let (head, body) = request.into_parts();
    let body = to_bytes(body, MOST_BODY_BYTES).await.map_err(|_| {
        let message = "the request is larger than the limit of 1 MiB, or broke off";
        Rejection::new(StatusCode::PAYLOAD_TOO_LARGE, message)
    })?;
    let answer = next.run(Request::from_parts(head, Body::from(body)));
    let worker = tokio::task::spawn_blocking(|| runtime::Handle::current().block_on(answer));
    worker
        .await
        .map_err(|error| Rejection::new(StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))
}
