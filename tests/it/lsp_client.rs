//! A small client for `rulekeeper lsp`, which the editor's benchmark uses too.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use gen_lsp_types::Uri;
use serde_json::{Value as Json, json};

/// It only keeps a fault from hanging the tests.
const DEADLINE: Duration = Duration::from_secs(120);

pub struct Client {
    pub server: Child,
    root: PathBuf,
    messages: Receiver<Json>,
    /// Numbers both requests and versions.
    count: u64,
}

impl Client {
    pub fn start(root: &Path) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rulekeeper"));
        let mut server = command
            .arg("lsp")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, messages) = channel();
        std::thread::spawn(move || {
            let mut header = String::new();
            while output.read_line(&mut header).unwrap() > 0 {
                let length: usize = header
                    .trim()
                    .strip_prefix("Content-Length: ")
                    .unwrap()
                    .parse()
                    .unwrap();
                let mut body = vec![0; length + 2];
                output.read_exact(&mut body).unwrap();
                _ = sender.send(serde_json::from_slice(&body).unwrap());
                header.clear();
            }
        });
        let mut client = Self {
            server,
            root: root.to_owned(),
            messages,
            count: 0,
        };
        client.request("initialize", json!({ "capabilities": {} }));
        client
    }

    pub fn uri(&self, path: &str) -> String {
        Uri::from_file_path(self.root.join(path)).unwrap().into()
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.server
            .stdin
            .as_mut()
            .unwrap()
            .write_all(bytes)
            .unwrap();
    }

    pub fn send(&mut self, body: impl ToString) {
        let body = body.to_string();
        self.write(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    }

    pub fn next(&self, is_wanted: impl Fn(&Json) -> bool) -> Json {
        let mut messages = std::iter::repeat_with(|| self.messages.recv_timeout(DEADLINE).unwrap());
        messages.find(is_wanted).unwrap()
    }

    /// Gives the whole answer, with its `result` or its `error`.
    pub fn request(&mut self, method: &str, params: Json) -> Json {
        self.count += 1;
        self.send(
            json!({ "jsonrpc": "2.0", "id": self.count, "method": method, "params": params }),
        );
        self.next(|message| message["id"] == self.count)
    }

    pub fn ask_at(&mut self, method: &str, path: &str, (line, character): (usize, usize)) -> Json {
        let at = json!({ "textDocument": { "uri": self.uri(path) }, "position": { "line": line, "character": character } });
        self.request(&format!("textDocument/{method}"), at)["result"].take()
    }

    pub fn open(&mut self, path: &str, text: &str) {
        self.count += 1;
        let item = json!({ "uri": self.uri(path), "languageId": "rhai", "version": self.count, "text": text });
        self.send(json!({ "method": "textDocument/didOpen", "params": { "textDocument": item } }));
    }

    pub fn change(&mut self, path: &str, change: Json) {
        self.count += 1;
        let params = json!({ "textDocument": { "uri": self.uri(path), "version": self.count }, "contentChanges": [change] });
        self.send(json!({ "method": "textDocument/didChange", "params": params }));
    }

    /// The next that are published for a file, as long as it is not open or they are of the latest text.
    pub fn diagnostics(&self, path: &str) -> Vec<Json> {
        let is_wanted = |message: &Json| {
            let version = &message["params"]["version"];
            message["params"]["uri"] == self.uri(path)
                && (version.is_null() || *version == self.count)
        };
        self.next(is_wanted)["params"]["diagnostics"]
            .as_array()
            .unwrap()
            .clone()
    }
}

impl Drop for Client {
    /// At the end of its input the server ends by itself.
    fn drop(&mut self) {
        self.server.stdin.take();
        _ = self.server.wait();
    }
}
