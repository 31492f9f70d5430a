//! `solve lsp`: a language server on standard input and output.
//!
//! The main thread answers what is quick. One worker checks the open specs and another searches them, and the next
//! keystroke cancels both.

mod answers;
mod cursor;
mod diagnostics;
mod glossary;
mod names;
mod protocol;
mod workspace;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread::{self, Scope};

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, RequestId, Response};
use serde_json::{Value, json};

use crate::cli::failure::{Failure, usage};
use crate::cli::status::Status;
use crate::cli::work;
use protocol::Params;
use workspace::Workspace;

pub fn run() -> Result<Status, Failure> {
    let (connection, io) = Connection::stdio();
    let broken =
        |error| usage(format!("the editor broke the protocol: {error}"), "`solve lsp` is for an editor to start");
    connection.initialize(capabilities()).map_err(broken)?;
    let status = thread::scope(|scope| Server::start(scope, &connection).serve()).map_err(broken)?;
    drop(connection);
    io.join()?;
    Ok(status)
}

fn capabilities() -> Value {
    const WHOLE_TEXT: u8 = 1;
    json!({
        "textDocumentSync": { "openClose": true, "change": WHOLE_TEXT, "save": true },
        "completionProvider": { "triggerCharacters": ["."] },
        "hoverProvider": true,
        "definitionProvider": true,
        "codeActionProvider": { "codeActionKinds": ["quickfix"] },
        "inlayHintProvider": true,
    })
}

/// Work on one open file, among the texts as they were when it was asked for.
struct Job {
    workspace: Workspace,
    params: Params,
    /// Raised once its result is no longer wanted.
    cancel: Arc<AtomicBool>,
}

struct Server<'c> {
    connection: &'c Connection,
    workspace: Workspace,
    checker: mpsc::Sender<Job>,
    searcher: mpsc::Sender<(RequestId, Job)>,
    /// The flag of each job that may still be running, with its request if it has one.
    running: Vec<(Option<RequestId>, Arc<AtomicBool>)>,
}

/// A thread that takes its jobs in order.
fn worker<'s, T: Send + 's>(scope: &'s Scope<'s, '_>, each: impl FnMut(T) + Send + 's) -> mpsc::Sender<T> {
    let (sender, jobs) = mpsc::channel();
    work::thread().spawn_scoped(scope, move || jobs.into_iter().for_each(each)).expect("a thread can be started");
    sender
}

/// An editor that has gone hears nothing, and the main loop then ends.
fn send(connection: &Connection, message: impl Into<Message>) {
    let _ = connection.sender.send(message.into());
}

impl<'c> Server<'c> {
    fn start<'s>(scope: &'s Scope<'s, 'c>, connection: &'c Connection) -> Self {
        let mut published = diagnostics::Published::new(connection);
        let search = move |(id, job): (RequestId, Job)| match answers::hints(&job) {
            Some(hints) => send(connection, Response::new_ok(id, hints)),
            None => send(connection, Response::new_err(id, ErrorCode::ContentModified as i32, "cancelled".into())),
        };
        Self {
            connection,
            workspace: Workspace::default(),
            checker: worker(scope, move |job| published.update(&job)),
            searcher: worker(scope, search),
            running: Vec::new(),
        }
    }

    fn serve(mut self) -> Result<Status, lsp_server::ProtocolError> {
        for message in &self.connection.receiver {
            match message {
                Message::Request(request) if self.connection.handle_shutdown(&request)? => return Ok(Status::Success),
                Message::Request(request) => self.answer(request),
                Message::Notification(notification) => self.note(notification),
                Message::Response(_) => {}
            }
        }
        // The protocol's status for an end with no `shutdown` before it.
        Ok(Status::Failed)
    }

    fn answer(&mut self, Request { id, method, params }: Request) {
        let refuse = |code: ErrorCode, why: String| Response::new_err(id.clone(), code as i32, why);
        let answer: Option<fn(&Workspace, &Params) -> Value> = match &*method {
            "textDocument/completion" => Some(names::completions),
            "textDocument/hover" => Some(names::hover),
            "textDocument/definition" => Some(names::definition),
            "textDocument/codeAction" => Some(diagnostics::quick_fixes),
            "textDocument/inlayHint" => None,
            _ => return send(self.connection, refuse(ErrorCode::MethodNotFound, format!("no method {method}"))),
        };
        match (serde_json::from_value(params), answer) {
            (Err(error), _) => send(self.connection, refuse(ErrorCode::InvalidParams, error.to_string())),
            (Ok(params), Some(answer)) => send(self.connection, Response::new_ok(id, answer(&self.workspace, &params))),
            (Ok(params), None) => {
                let job = self.job(Some(id.clone()), params);
                self.searcher.send((id, job)).expect("the searcher lives as long as the server");
            }
        }
    }

    fn note(&mut self, Notification { method, params }: Notification) {
        if method == "$/cancelRequest" {
            let id: Option<RequestId> = serde_json::from_value(params["id"].clone()).ok();
            return self.cancel(|request| request.is_some() && *request == id);
        }
        let Ok(mut params) = serde_json::from_value::<Params>(params) else { return };
        match &*method {
            "textDocument/didOpen" | "textDocument/didChange" => {
                let Some(text) = params.take_text() else { return };
                self.workspace.edit(params.uri(), text);
            }
            "textDocument/didClose" => self.workspace.close(params.uri()),
            "textDocument/didSave" => self.workspace.forget_documents(),
            _ => return,
        }
        // Opening or saving a file changes no text, so the searches go on.
        self.cancel(|request| request.is_none() || method == "textDocument/didChange");
        let job = self.job(None, params);
        self.checker.send(job).expect("the checker lives as long as the server");
    }

    fn job(&mut self, request: Option<RequestId>, params: Params) -> Job {
        let cancel = Arc::<AtomicBool>::default();
        self.running.retain(|(_, flag)| Arc::strong_count(flag) > 1);
        self.running.push((request, cancel.clone()));
        Job { workspace: self.workspace.clone(), params, cancel }
    }

    fn cancel(&self, is_meant: impl Fn(&Option<RequestId>) -> bool) {
        for (_, flag) in self.running.iter().filter(|(request, _)| is_meant(request)) {
            flag.store(true, Ordering::Relaxed);
        }
    }
}

impl Drop for Server<'_> {
    fn drop(&mut self) {
        self.cancel(|_| true);
    }
}

impl Job {
    fn is_cancelled(&self) -> bool {
        self.cancel.load(Ordering::Relaxed)
    }

    /// Limits that leave the machine to the editor.
    fn limits(&self, time: std::time::Duration) -> crate::Limits {
        let cancel = Some(self.cancel.clone());
        crate::Limits { time: Some(time), memory: Some(1 << 30), threads: Some(1), cancel, ..Default::default() }
    }
}
