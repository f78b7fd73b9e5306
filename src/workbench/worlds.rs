//! The routes that look at a saved world, or play in it.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};

use super::extract::{Body, Document, Query};
use super::paths::{check_name, require_inside};
use super::reply::{Rejection, Reply};
use super::state::{Language, Shared};
use super::world_file::{WorldAnswer, WorldFile};
use crate::view::{DiagnosticView, LevelAlternative, Member, SlotAlternatives};
use crate::workspace::files;
use crate::{ActionOdds, Command, Explanation, OddsQuery, Session, Value};

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct WorldsAnswer {
    worlds: Vec<ListedWorld>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct ListedWorld {
    name: String,
    elements: Vec<Member>,
    /// Why it does not open.
    diagnostics: Vec<DiagnosticView>,
}

pub async fn list(State(workbench): Shared, language: Language) -> Json<WorldsAnswer> {
    let files = std::fs::read_dir(&workbench.saves)
        .into_iter()
        .flatten()
        .flatten();
    let mut names: Vec<String> = files
        .filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(".json")?.to_owned()))
        .filter(|name| check_name(name).is_ok())
        .collect();
    names.sort();
    let mut worlds = Vec::new();
    for name in names {
        let (elements, diagnostics) =
            match WorldFile::named(&workbench, &name, &language).and_then(|file| file.open()) {
                Ok(mut open) => (open.world.members(), Vec::new()),
                Err(failed) => (
                    Vec::new(),
                    DiagnosticView::of_all(failed.error.diagnostics()),
                ),
            };
        worlds.push(ListedWorld {
            name,
            elements,
            diagnostics,
        });
    }
    Json(WorldsAnswer { worlds })
}

#[derive(Deserialize)]
pub struct ShowQuery {
    element: Option<String>,
}

pub async fn show(file: WorldFile, Query(query): Query<ShowQuery>) -> Reply<WorldAnswer> {
    let open = file.open()?;
    let element = query.element.as_deref();
    if element.is_some()
        && let Err(error) = open.world.element(element)
    {
        return Err(Rejection {
            status: StatusCode::NOT_FOUND,
            error,
        });
    }
    file.show(open, element)
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct VersionAnswer {
    version: String,
}

/// A page asks this often, to learn of a change that was made elsewhere.
pub async fn version(file: WorldFile) -> Reply<VersionAnswer> {
    Ok(Json(VersionAnswer {
        version: file.version()?,
    }))
}

#[derive(Deserialize)]
pub struct ExplainQuery {
    element: Option<String>,
    row: Option<String>,
    field: String,
}

pub async fn explain(file: WorldFile, Query(query): Query<ExplainQuery>) -> Reply<Explanation> {
    let mut session = Session::new(file.open()?.world);
    Ok(Json(session.explain(
        query.element.as_deref(),
        query.row.as_deref(),
        &query.field,
    )?))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OptionsQuery {
    element: Option<String>,
    slot: String,
    #[serde(default)]
    drop_invalid: bool,
}

pub async fn options(
    file: WorldFile,
    Query(query): Query<OptionsQuery>,
) -> Reply<SlotAlternatives> {
    let world = file.open()?.world;
    let element = world.element(query.element.as_deref())?;
    let alternatives = world.slot_alternatives(&element, &query.slot, query.drop_invalid)?;
    Ok(Json(alternatives))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LevelsQuery {
    element: Option<String>,
    level: usize,
    #[serde(default)]
    drop_invalid: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct LevelsAnswer {
    alternatives: Vec<LevelAlternative>,
}

pub async fn levels(file: WorldFile, Query(query): Query<LevelsQuery>) -> Reply<LevelsAnswer> {
    let world = file.open()?.world;
    let element = world.element(query.element.as_deref())?;
    let alternatives = world.level_alternatives(&element, query.level, query.drop_invalid)?;
    Ok(Json(LevelsAnswer { alternatives }))
}

pub async fn odds(file: WorldFile, Document(body): Document) -> Reply<ActionOdds> {
    if body.key("vary").exists() {
        let finding = body
            .key("vary")
            .error("serve.request", "only `rulekeeper odds` takes `vary`");
        return Err(Rejection::malformed(finding.into()));
    }
    let mut query = OddsQuery::decode(&body).map_err(Rejection::malformed)?;
    // This lets go of the file, so that play goes on meanwhile.
    let world = file.open()?.world;
    // A page asks again with each change of its form, and cannot stop what it has asked before.
    if let Some(time) = world.project().limits().time {
        query = query.time_limit(time / 2);
    }
    Ok(Json(world.odds(&query)?))
}

#[derive(Deserialize)]
struct StepRequest {
    version: String,
    /// It is decoded on its own, which gives each mistake its place.
    #[serde(rename = "step")]
    _step: Value,
    /// The faces of real dice. The journal marks them as typed.
    typed: Option<Vec<i64>>,
    /// The element whose sheet the answer has, if it is not the step's.
    show: Option<String>,
}

pub async fn step(file: WorldFile, Document(body): Document) -> Reply<WorldAnswer> {
    let StepRequest {
        version,
        typed,
        show,
        ..
    } = body.decode().map_err(Rejection::malformed)?;
    let step = body.key("step");
    let mut command = Command::decode(&step).map_err(Rejection::malformed)?;
    if command.chooses_dice() {
        let message = "a step that is played has no `rolls`: the server rolls, unless the request has `typed` faces";
        return Err(Rejection::malformed(
            step.error("serve.request", message).into(),
        ));
    }
    if let Some(faces) = typed {
        command = command.with_faces(faces);
    }
    let mut open = file.open_version(&version)?;
    let receipt = open.world.execute(&command)?;
    let mut answer = file.save_and_show(open, show.as_deref().or(command.element()))?;
    answer.warnings = DiagnosticView::of_all(&receipt.warnings);
    Ok(answer)
}

#[derive(Deserialize)]
pub struct CombatRequest {
    version: String,
    deed: Deed,
    element: Option<String>,
    amount: Option<i64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Deed {
    Start,
    Damage,
    Heal,
}

pub async fn combat(file: WorldFile, Body(request): Body<CombatRequest>) -> Reply<WorldAnswer> {
    let element = request.element.as_deref();
    let blow = match (request.deed, element, request.amount) {
        (Deed::Start, ..) => None,
        (Deed::Damage, Some(id), Some(amount)) => Some(Command::damage(amount).on_id(id)),
        (Deed::Heal, Some(id), Some(amount)) => Some(Command::heal(amount).on_id(id)),
        _ => {
            let message = "`damage` and `heal` need `element` and `amount`";
            return Err(Rejection::new(StatusCode::BAD_REQUEST, message));
        }
    };
    let mut open = file.open_version(&request.version)?;
    if let Some(blow) = blow {
        open.world.execute(&blow)?;
    } else {
        // Unlike the command, this accepts a world in which nobody has the role.
        open.world.start_combat()?;
    }
    file.save_and_show(open, element)
}

#[derive(Deserialize)]
pub struct UndoRequest {
    version: String,
    element: Option<String>,
}

pub async fn undo(file: WorldFile, Body(request): Body<UndoRequest>) -> Reply<WorldAnswer> {
    let mut open = file.open_version(&request.version)?;
    open.world.undo()?;
    file.save_and_show(open, request.element.as_deref())
}

#[derive(Deserialize)]
pub struct ScenarioRequest {
    version: String,
    id: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ScenarioAnswer {
    file: String,
}

pub async fn scenario(
    file: WorldFile,
    Body(ScenarioRequest { version, id }): Body<ScenarioRequest>,
) -> Reply<ScenarioAnswer> {
    check_name(&id)?;
    let root = &file.workbench.folder().root;
    let name = format!("scenarios/played/{id}.json");
    let path = root.join(&name);
    require_inside(root, &path)?;
    let text = file.open_version(&version)?.world.to_scenario(&id)?;
    let suite = &file.workbench.loaded().suite;
    let is_taken = path.exists() || suite.project().sources().get(&name).is_some();
    if is_taken || suite.ids().any(|taken| taken == id) {
        let message = format!("there already is a scenario `{id}`");
        return Err(Rejection::new(StatusCode::CONFLICT, message));
    }
    files::create(&path, text.as_bytes())?;
    Ok(Json(ScenarioAnswer { file: name }))
}
