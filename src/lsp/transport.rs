//! Messages on standard input and output.
//!
//! `lsp_server` can read them too, but it reserves whatever length a header claims, and does not find
//! the next message after a broken header.

use std::io::{self, BufRead, Read, Write};

use lsp_server::{ErrorCode, Message, Notification, RequestId, Response};
use serde::Serialize;
use serde_json::{Value as Json, json};

const LENGTH: &str = "content-length:";
const LONGEST_HEADER: u64 = 1 << 16;
/// Enough for the largest file that a project may have, with every character escaped.
const LONGEST_MESSAGE: u64 = 128 << 20;

/// What came in place of a message, as the answer to it.
pub struct Malformed(Json);

impl Malformed {
    fn new(id: &Json, code: ErrorCode, message: String) -> Self {
        Self(
            json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code as i32, "message": message } }),
        )
    }

    fn unreadable(message: impl ToString) -> Self {
        Self::new(&Json::Null, ErrorCode::ParseError, message.to_string())
    }

    /// `lsp_server` has no answer without an id.
    pub fn answer(&self) {
        let body = self.0.to_string();
        let mut output = io::stdout().lock();
        _ = write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())
            .and_then(|()| output.flush());
    }
}

/// `None` at the end of the input.
pub fn read(input: &mut impl BufRead) -> Option<Result<Message, Malformed>> {
    let length = match read_headers(input)? {
        Some(length) if length <= LONGEST_MESSAGE => length,
        _ => {
            let message =
                format!("a message needs a `Content-Length` of at most {LONGEST_MESSAGE}");
            return Some(Err(Malformed::unreadable(message)));
        }
    };
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok()?;
    Some(decode(&body))
}

/// Gives the length, if there is one. What a broken message left before it is passed over.
fn read_headers(input: &mut impl BufRead) -> Option<Option<u64>> {
    let (mut length, mut has_begun) = (None, false);
    loop {
        let mut line = Vec::new();
        if input
            .take(LONGEST_HEADER)
            .read_until(b'\n', &mut line)
            .ok()?
            == 0
        {
            return None;
        }
        let line = String::from_utf8_lossy(&line).trim().to_ascii_lowercase();
        if line.is_empty() && has_begun {
            return Some(length);
        }
        has_begun |= !line.is_empty();
        if let Some((_, number)) = line.rsplit_once(LENGTH) {
            length = number.trim().parse().ok();
        }
    }
}

fn decode(body: &[u8]) -> Result<Message, Malformed> {
    let json: Json = serde_json::from_slice(body).map_err(Malformed::unreadable)?;
    let id = json["id"].clone();
    match serde_json::from_value(json) {
        // Whoever gives an id waits for an answer, also if the id is of a kind that we cannot hold.
        Ok(message) if id.is_null() || !matches!(message, Message::Notification(_)) => Ok(message),
        _ => {
            let message = "this is no request, answer or notification".to_owned();
            Err(Malformed::new(&id, ErrorCode::InvalidRequest, message))
        }
    }
}

/// Why a request has no result.
pub struct Refusal(pub ErrorCode, pub String);

pub fn respond(id: RequestId, result: Result<Json, Refusal>) {
    send(match result {
        Ok(result) => Response::new_ok(id, result),
        Err(Refusal(code, message)) => Response::new_err(id, code as i32, message),
    });
}

pub fn notify(method: &str, parameters: impl Serialize) {
    send(Notification::new(method.to_owned(), parameters));
}

/// If the editor is gone, the input ends too, and with it the server.
fn send(message: impl Into<Message>) {
    _ = message.into().write(&mut io::stdout().lock());
}
