//! `rulekeeper serve`

use serde_json::json;

use super::arguments::Serve;
use super::console::{Console, Ending, Status};
use super::project;
use crate::workbench::{GamePaths, Language, Server, Workbench};
use crate::workspace::{Workspace, plain};

pub fn run(serve: &Serve, workspace: &Workspace, console: &mut Console) -> Ending {
    let game = serve.game.clone().map(|gamedir| GamePaths {
        gamedir,
        rootdir: serve.rootdir.clone(),
    });
    let workspace = workspace.in_folder(serve.dir.as_deref());
    let workbench = Workbench::open(workspace, serve.saves.clone(), game)?;
    // A broken project is shown in the browser, but a language that cannot be had is told here.
    if let Ok(project) = workbench.project(&Language(None)) {
        project::in_language(project, &workbench.workspace, console)?;
    }
    let server = Server::bind(serve.port)?;
    let url = server.url();
    console.line(plain(format!(
        "The workbench for `{}` is at {url}",
        workbench.name
    )));
    console.data(json!({ "url": url }));
    console.flush();
    server.serve(workbench)?;
    Ok(Status::Fine)
}
