//! The functions that scripts call. One table registers them, checks their calls and runs them.

mod builds;
mod elements;
mod lists;
mod play;
mod primitive;

pub use play::UNEXPLAINED;
pub use primitive::Primitive;

/// In the order in which `rulekeeper api` lists them.
pub fn built_in_primitives() -> Vec<Primitive> {
    let groups = [
        elements::elements(),
        lists::lists(),
        elements::pools(),
        elements::effects(),
        lists::rows(),
        lists::catalogues(),
        builds::levels(),
        builds::choices(),
        play::combat(),
        play::dice_and_texts(),
    ];
    groups.into_iter().flatten().collect()
}
