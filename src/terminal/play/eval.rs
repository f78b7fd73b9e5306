//! `rulekeeper eval`

use std::cell::RefCell;
use std::io::{self, IsTerminal};
use std::path::Path;

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::highlight::Highlighter;
use rustyline::hint::Hinter;
use rustyline::history::MemHistory;
use rustyline::validate::Validator;
use rustyline::{CompletionType, Config, Context, Editor, Helper};
use serde_json::json;

use super::save_file::SaveFile;
use crate::editor::Index;
use crate::terminal::arguments::Eval;
use crate::terminal::console::{Console, Ending, Status};
use crate::workspace::{Failure, Workspace, plain};
use crate::{Element, World};

pub fn run(eval: &Eval, workspace: &Workspace, console: &mut Console) -> Ending {
    let mut file = SaveFile::open(&eval.saved.file, workspace, console)?;
    file.let_go();
    let element = match (&eval.saved.element, file.world.elements().next()) {
        (None, None) => None,
        (id, _) => Some(file.world.element(id.as_deref())?),
    };
    match &eval.expression {
        Some(expression) => answer(&mut file.world, element.as_ref(), expression, console),
        None => prompt(&mut file.world, element.as_ref(), console),
    }
}

fn answer(
    world: &mut World,
    element: Option<&Element>,
    expression: &str,
    console: &mut Console,
) -> Ending {
    let value = world.evaluate(element, expression)?;
    console.data(json!({ "value": value }));
    console.line(plain(&value));
    Ok(Status::Fine)
}

/// Answers line after line. A mistake at the keyboard is not the command's failure, but one in a pipe is.
fn prompt(world: &mut World, element: Option<&Element>, console: &mut Console) -> Ending {
    let unreadable = |error: ReadlineError| Failure::io("read", Path::new("standard input"), error);
    let config = Config::builder()
        .auto_add_history(true)
        .completion_type(CompletionType::List)
        .build();
    let mut editor = Editor::with_history(config, MemHistory::new()).map_err(unreadable)?;
    editor.set_helper(Some(Names {
        index: RefCell::new(Index::new(world.project())),
        framework: element.map_or("", Element::framework).to_owned(),
    }));
    let is_typed = io::stdin().is_terminal();
    let prompt = match is_typed {
        true => plain(format!("{}> ", element.map_or("", Element::id))),
        false => String::new(),
    };
    let mut status = Status::Fine;
    while !console.is_unheard() {
        match editor.readline(&prompt) {
            Ok(line) if matches!(line.trim(), "exit" | "quit") => break,
            Ok(line) if line.trim().is_empty() => {}
            Ok(line) => {
                if let Err(failure) = answer(world, element, &line, console) {
                    console.fail(failure);
                    status = Status::fine_if(is_typed);
                }
                console.flush();
            }
            Err(ReadlineError::Interrupted) => {}
            Err(ReadlineError::Eof) => break,
            Err(error) => return Err(unreadable(error)),
        }
    }
    Ok(status)
}

/// Completes a line as an editor would, in a script where `self` is an element of the framework.
struct Names {
    index: RefCell<Index>,
    framework: String,
}

impl Completer for Names {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        const PATH: &str = "rules/(prompt).rhai";
        let (typed, mut found) = (&line[..cursor], (cursor, Vec::new()));
        let mut index = self.index.borrow_mut();
        let head = format!("{{ let self = element.find({:?}, 0);\n", self.framework);
        index.edit(PATH, &[&head, typed].concat());
        let end = index.cursor(PATH, usize::MAX, usize::MAX);
        for completion in end.map(|end| index.completions(&end)).unwrap_or_default() {
            let begun = completion.edit.place.text();
            if completion.name.starts_with(begun) {
                found.0 = cursor.saturating_sub(begun.len());
                found.1.push(completion.name);
            }
        }
        Ok(found)
    }
}

impl Helper for Names {}
impl Highlighter for Names {}
impl Validator for Names {}

impl Hinter for Names {
    type Hint = String;
}
