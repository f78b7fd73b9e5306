//! The limits as JavaScript gives them.

use std::time::Duration;

use rulekeeper::Limits;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::json::reply;
use crate::memory;

/// Declares the limits that have the same name and type on both sides, and the conversions.
macro_rules! limits {
    ($($name:ident: $type:ty,)*) => {
        #[derive(Deserialize, Serialize)]
        #[serde(rename_all = "camelCase")]
        pub struct GivenLimits {
            $($name: $type,)*
            /// In milliseconds.
            time: Option<u64>,
        }

        impl From<GivenLimits> for Limits {
            fn from(given: GivenLimits) -> Self {
                let mut limits = Self::default();
                $(limits.$name = given.$name;)*
                limits.time = given.time.map(Duration::from_millis);
                limits.memory_gauge = Some(memory::held);
                limits
            }
        }

        /// The library's defaults, which set no time.
        #[wasm_bindgen(js_name = libraryLimits)]
        pub fn library_limits() -> String {
            let limits = Limits::default();
            reply(Ok(GivenLimits { $($name: limits.$name,)* time: None }))
        }
    };
}

limits! {
    json_bytes: usize,
    script_bytes: usize,
    save_bytes: usize,
    nesting: usize,
    operations: u64,
    ledger_depth: usize,
    call_depth: usize,
    expression_depth: usize,
    text_bytes: usize,
    collection_items: usize,
    listed_outputs: usize,
    memory_bytes: usize,
}
