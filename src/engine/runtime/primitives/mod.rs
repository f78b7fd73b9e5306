//! The functions that scripts call. One table registers them, checks their calls and runs them.

mod builds;
mod effects;
mod elements;
mod fights;
mod lists;
mod options;
mod play;
mod primitive;

pub use options::check_option_key;
pub use play::UNEXPLAINED;
pub use primitive::Primitive;

/// In the order in which `rulekeeper api` lists them.
pub fn built_in_primitives() -> Vec<Primitive> {
    let groups = [
        elements::elements(),
        lists::lists(),
        elements::pools(),
        effects::effects(),
        lists::rows(),
        lists::catalogues(),
        builds::levels(),
        builds::choices(),
        fights::roles(),
        fights::turns(),
        fights::events_and_time(),
        play::dice_and_texts(),
    ];
    groups.into_iter().flatten().collect()
}
