//! The route for a PHost game.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;

use super::reply::{Rejection, Reply};
use super::state::{GamePaths, Shared};
use crate::qvs::Forecast;

pub async fn forecast(State(workbench): Shared) -> Reply<Forecast> {
    let Some(GamePaths { gamedir, rootdir }) = &workbench.game else {
        let message = "the workbench was started without `--game`";
        return Err(Rejection::new(StatusCode::NOT_FOUND, message));
    };
    let mut game = workbench.workspace.open_game(gamedir, rootdir)?;
    Ok(Json(game.forecast()?))
}
