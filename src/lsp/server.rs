//! The loop that takes messages, and has checks and scenarios run beside it.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use gen_lsp_types::{
    DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams,
    ExecuteCommandParams, MessageType, ShowMessageParams, Uri,
};
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId};
use serde_json::{Value as Json, json};

use super::answers::{self, RUN_SCENARIOS, decoded};
use super::checker::{Checked, Snapshot};
use super::documents::{Document, path_of};
use super::findings::Publisher;
use super::projects::Projects;
use super::schedule::Step;
use super::transport::{self, Malformed, Refusal, notify, respond};
use crate::platform::catch_panic;
use crate::platform::threads::roomy_thread;
use crate::workspace::Workspace;
use crate::{Diagnostic, Outcome};

/// Not every editor tells of files that other programs change.
const BETWEEN_LOOKS_AT_DISK: Duration = Duration::from_secs(1);

enum Event {
    Received(Result<Message, Malformed>),
    InputEnded,
    Checked(PathBuf, Checked),
    Tested(RequestId, PathBuf, Result<Vec<Outcome>, Vec<Diagnostic>>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Starting,
    Serving,
    ShutDown,
}

struct Server {
    phase: Phase,
    projects: Projects,
    publisher: Publisher,
    events: Sender<Event>,
    next_look_at_disk: Instant,
}

/// Serves until the editor ends it. It gives whether that was done in order, with `shutdown` first.
pub fn serve(workspace: &Workspace) -> bool {
    let (sender, events) = mpsc::channel();
    let mut server = Server {
        phase: Phase::Starting,
        projects: Projects::new(workspace),
        publisher: Publisher::default(),
        events: sender.clone(),
        next_look_at_disk: Instant::now(),
    };
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        while let Some(message) = transport::read(&mut input) {
            _ = sender.send(Event::Received(message));
        }
        _ = sender.send(Event::InputEnded);
    });
    loop {
        // All that has arrived comes before any check, which it would only outdate.
        let event = events.try_recv().or_else(|_| {
            let next_step = server.take_steps();
            events.recv_timeout(next_step.saturating_duration_since(Instant::now()))
        });
        match event {
            Ok(Event::Received(Ok(Message::Notification(last)))) if last.method == "exit" => break,
            Ok(Event::InputEnded) | Err(RecvTimeoutError::Disconnected) => break,
            Ok(Event::Received(Ok(Message::Request(request)))) => server.answer(request),
            Ok(Event::Received(Ok(Message::Notification(notification)))) => {
                server.hear(notification)
            }
            Ok(Event::Received(Err(malformed))) => malformed.answer(),
            Ok(Event::Checked(root, checked)) => {
                if let Some(project) = server.projects.open.get_mut(&root) {
                    project.take_check(&root, checked);
                }
            }
            Ok(Event::Tested(id, root, outcomes)) => {
                respond(id, server.report_test(&root, outcomes))
            }
            Ok(Event::Received(Ok(Message::Response(_)))) | Err(RecvTimeoutError::Timeout) => {}
        }
    }
    server.phase == Phase::ShutDown
}

/// A fault of ours in one answer must not end the editor's session.
fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, Diagnostic> {
    catch_panic(work).map_err(|_| {
        Diagnostic::error(
            "editor.internal",
            "Rulekeeper has failed at this; the editor's log has the cause",
        )
    })
}

impl Server {
    /// Does what is due, and gives when more will be.
    fn take_steps(&mut self) -> Instant {
        let now = Instant::now();
        if self.next_look_at_disk <= now {
            self.projects.look_at_disk();
            self.next_look_at_disk = now + BETWEEN_LOOKS_AT_DISK;
        }
        let open = self
            .projects
            .open
            .iter_mut()
            .filter(|_| self.phase == Phase::Serving);
        let steps = open.filter_map(|(root, project)| {
            Some((root.clone(), project.schedule.take_step(Instant::now())?))
        });
        for (root, step) in steps.collect::<Vec<_>>() {
            match step {
                Step::Publish => self.publisher.publish(&self.projects, &root),
                Step::Check => self.in_background(root, |snapshot, workspace, root| {
                    let checked =
                        guarded(|| snapshot.check(workspace)).unwrap_or_else(|fault| Checked {
                            project: None,
                            findings: vec![fault],
                        });
                    Event::Checked(root, checked)
                }),
            }
        }
        let open = self
            .projects
            .open
            .values()
            .filter(|_| self.phase == Phase::Serving);
        open.filter_map(|project| project.schedule.due())
            .fold(self.next_look_at_disk, Instant::min)
    }

    fn in_background(
        &self,
        root: PathBuf,
        work: impl FnOnce(&Snapshot, &Workspace, PathBuf) -> Event + Send + 'static,
    ) {
        let snapshot = Snapshot::of(&root, &self.projects.documents);
        let (workspace, events) = (self.projects.workspace.clone(), self.events.clone());
        let started =
            roomy_thread().spawn(move || _ = events.send(work(&snapshot, &workspace, root)));
        if let Err(error) = started {
            show(
                MessageType::Error,
                format!("Rulekeeper cannot start a thread: {error}"),
            );
        }
    }

    fn answer(&mut self, Request { id, method, params }: Request) {
        let result = match (self.phase, method.as_str()) {
            (Phase::Starting, "initialize") => Ok(self.initialize(&params)),
            (Phase::Starting, _) => Err(Refusal(
                ErrorCode::ServerNotInitialized,
                "`initialize` comes first".to_owned(),
            )),
            (Phase::ShutDown, _) | (_, "initialize") => Err(Refusal(
                ErrorCode::InvalidRequest,
                format!("it is too late for `{method}`"),
            )),
            (_, "shutdown") => {
                self.phase = Phase::ShutDown;
                Ok(Json::Null)
            }
            (_, "workspace/executeCommand") => match self.start_test(&id, params) {
                Ok(()) => return,
                Err(refusal) => Err(refusal),
            },
            _ => guarded(|| answers::answer(&mut self.projects, &method, params))
                .unwrap_or_else(|fault| Err(Refusal(ErrorCode::InternalError, fault.message))),
        };
        respond(id, result);
    }

    fn initialize(&mut self, parameters: &Json) -> Json {
        self.phase = Phase::Serving;
        let folders = parameters["workspaceFolders"]
            .as_array()
            .into_iter()
            .flatten();
        for uri in folders
            .map(|folder| &folder["uri"])
            .chain([&parameters["rootUri"]])
        {
            if let Some(folder) = uri
                .as_str()
                .and_then(|uri| Uri::parse(uri).ok()?.to_file_path().ok())
            {
                self.projects.open_folder(&folder);
            }
        }
        json!({
            "capabilities": answers::capabilities(),
            "serverInfo": { "name": "rulekeeper", "version": env!("CARGO_PKG_VERSION") },
        })
    }

    fn hear(&mut self, Notification { method, params }: Notification) {
        let heard = match method.as_str() {
            _ if self.phase != Phase::Serving => Ok(()),
            "textDocument/didOpen" => decoded(params).map(|opened| self.open(opened)),
            "textDocument/didChange" => decoded(params).map(|changed| self.change(changed)),
            "textDocument/didClose" => decoded(params).map(|closed| self.close(&closed)),
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => {
                self.projects.look_at_disk();
                Ok(())
            }
            _ => Ok(()),
        };
        if let Err(Refusal(_, cause)) = heard {
            notify(
                "window/logMessage",
                ShowMessageParams::new(MessageType::Error, format!("{method}: {cause}")),
            );
        }
    }

    fn open(&mut self, opened: DidOpenTextDocumentParams) {
        let item = opened.text_document;
        let (Some(file), Some((root, _))) =
            (path_of(&item.uri), self.projects.project_of(&item.uri))
        else {
            return;
        };
        self.projects.note_change(&item.uri);
        let document = Document {
            uri: item.uri,
            version: item.version,
            project: root,
            text: item.text,
        };
        self.projects.documents.insert(file, document);
    }

    fn change(&mut self, changed: DidChangeTextDocumentParams) {
        let uri = changed.text_document.text_document_identifier.uri;
        if let Some(document) =
            path_of(&uri).and_then(|file| self.projects.documents.get_mut(&file))
        {
            document.version = changed.text_document.version;
            changed
                .content_changes
                .into_iter()
                .for_each(|change| document.apply(change));
            self.projects.note_change(&uri);
        }
    }

    fn close(&mut self, closed: &DidCloseTextDocumentParams) {
        let uri = &closed.text_document.uri;
        if path_of(uri)
            .and_then(|file| self.projects.documents.remove(&file))
            .is_some()
        {
            self.projects.note_change(uri);
        }
    }

    /// The request is answered when the scenarios have run.
    fn start_test(&mut self, request: &RequestId, parameters: Json) -> Result<(), Refusal> {
        let asked: ExecuteCommandParams = decoded(parameters)?;
        let arguments = asked.arguments.unwrap_or_default();
        let uri = arguments
            .first()
            .and_then(|uri| Uri::parse(uri.as_str()?).ok());
        let file = uri
            .filter(|_| asked.command == RUN_SCENARIOS)
            .and_then(|uri| self.projects.project_of(&uri));
        let (root, path) = file.ok_or_else(|| {
            let message = format!("the only command is `{RUN_SCENARIOS}`, with the URI of a scenario file and optionally an id");
            Refusal(ErrorCode::InvalidParams, message)
        })?;
        let id = arguments.get(1).and_then(Json::as_str).map(str::to_owned);
        let request = request.clone();
        self.in_background(root, move |snapshot, workspace, root| {
            let outcomes = guarded(|| snapshot.test(workspace, &path, id.as_deref()));
            Event::Tested(
                request,
                root,
                outcomes.unwrap_or_else(|fault| Err(vec![fault])),
            )
        });
        Ok(())
    }

    fn report_test(
        &mut self,
        root: &Path,
        outcomes: Result<Vec<Outcome>, Vec<Diagnostic>>,
    ) -> Result<Json, Refusal> {
        let outcomes = outcomes.map_err(|findings| {
            let cause = findings
                .iter()
                .find(|finding| finding.is_error())
                .map(|error| format!(": {error}"));
            Refusal(
                ErrorCode::RequestFailed,
                format!("no scenario has run{}", cause.unwrap_or_default()),
            )
        })?;
        let failed = outcomes
            .iter()
            .filter(|outcome| !outcome.failures.is_empty())
            .count();
        let passed = outcomes.len() - failed;
        if let Some(project) = self.projects.open.get_mut(root) {
            project.take_outcomes(outcomes);
            if project.schedule.is_idle() {
                self.publisher.publish(&self.projects, root);
            }
        }
        let kind = if failed == 0 {
            MessageType::Info
        } else {
            MessageType::Warning
        };
        show(kind, format!("{passed} passed, {failed} failed"));
        Ok(json!({ "passed": passed, "failed": failed }))
    }
}

fn show(kind: MessageType, message: String) {
    notify("window/showMessage", ShowMessageParams::new(kind, message));
}
