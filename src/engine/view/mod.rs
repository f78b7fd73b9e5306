//! All that a front end draws, as data that serialises to JSON. No front end has to work out what
//! is legal.
//!
//! | View | From |
//! |---|---|
//! | [`FrameworkView`], [`CatalogueView`] | [`Project::framework`](crate::Project::framework), [`Project::catalogue`](crate::Project::catalogue) |
//! | [`ProjectView`], [`TestView`] | [`Suite::project_view`](crate::Suite::project_view), [`Report::view`](crate::Report::view) |
//! | [`Form`], [`FormView`] | [`World::form`](crate::World::form), [`World::edit_form`](crate::World::edit_form) |
//! | [`WorldView`] with its [`SheetView`] | [`World::view`](crate::World::view) |
//! | [`SlotAlternatives`], [`LevelAlternative`] | [`World::slot_alternatives`](crate::World::slot_alternatives), [`World::level_alternatives`](crate::World::level_alternatives) |
//! | [`FightView`], [`DurationView`] | [`World::fight`](crate::World::fight), [`World::durations`](crate::World::durations) |
//! | [`TextView`] | [`TextView::of`] |

mod alternatives;
mod catalogue;
mod diagnostic;
mod form;
mod frame;
mod framework;
mod input;
mod labels;
mod play;
mod project;
mod sheet;
mod text;
mod world;

pub use crate::engine::state::MissingFace;
pub use alternatives::{BarredOption, LevelAlternative, SlotAlternatives};
pub use catalogue::CatalogueView;
pub use diagnostic::{DiagnosticView, ErrorView, Excerpt};
pub use form::{Form, FormView, Problem};
pub use frame::{FrameView, LayoutView};
pub use framework::{
    ActionView, ChoiceView, FrameworkView, LevelsView, ListView, MethodView, ModifierView, PoolView,
};
pub use input::InputView;
pub(in crate::engine) use labels::Label;
pub use play::{DurationView, FightView, StepView};
pub use project::{OutcomeView, ProjectView, SourceView, TestView};
pub use sheet::{Named, Points, SheetView, SlotView};
pub use text::{OutputView, TextView};
pub use world::{EntryView, Member, WorldView};
