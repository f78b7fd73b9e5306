//! Scenario results, dice odds and texts. None of them changes anything.

use axum::Json;
use axum::extract::State;
use serde::Deserialize;

use super::extract::{Body, Query};
use super::reply::Reply;
use super::state::Shared;
use crate::text::Context;
use crate::value::Values;
use crate::view::{TestView, TextView};
use crate::workspace::{limits, random_seed};
use crate::{Dice, Odds, Report, RunOptions, Suite};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TestRequest {
    filter: Option<String>,
    /// Whether the scenarios of the layers beneath run too.
    #[serde(default)]
    with_used: bool,
}

pub async fn test(State(workbench): Shared, Body(request): Body<TestRequest>) -> Json<TestView> {
    let loaded = workbench.loaded();
    let report = if loaded.obstacle.is_some() {
        Report {
            diagnostics: loaded.findings.clone(),
            ..Report::default()
        }
    } else {
        let options = RunOptions {
            filter: request.filter.unwrap_or_default(),
            ..RunOptions::default()
        };
        if request.with_used {
            Suite::load_with_used(loaded.suite.project(), None).run(&options)
        } else {
            loaded.suite.run(&options)
        }
    };
    Json(report.view())
}

#[derive(Deserialize)]
pub struct OddsQuery {
    dice: String,
}

pub async fn odds(Query(query): Query<OddsQuery>) -> Reply<Odds> {
    Ok(Json(Dice::parse(&query.dice)?.odds()?))
}

#[derive(Deserialize)]
pub struct TextRequest {
    text: String,
    #[serde(default)]
    values: Values,
    context: Option<Context>,
    #[serde(default)]
    skip: usize,
}

pub async fn text(Body(request): Body<TextRequest>) -> Json<TextView> {
    let TextRequest {
        text,
        values,
        context,
        skip,
    } = request;
    Json(TextView::skipping(
        skip,
        &text,
        &values,
        context,
        random_seed(),
        &limits(),
    ))
}
