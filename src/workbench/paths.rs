//! Keeping the files that requests name within their folders.

use std::path::Path;

use axum::http::StatusCode;

use super::reply::Rejection;

const MOST_NAME_CHARACTERS: usize = 64;
/// File systems count bytes, and most of them up to 255.
const MOST_NAME_BYTES: usize = 199;

/// Fails unless the name is safe as a file's.
pub fn check_name(name: &str) -> Result<(), Rejection> {
    let is_allowed = |character: char| character.is_alphanumeric() || " -_".contains(character);
    if name.chars().all(is_allowed)
        && (1..=MOST_NAME_CHARACTERS).contains(&name.chars().count())
        && name.len() <= MOST_NAME_BYTES
    {
        return Ok(());
    }
    let message = format!(
        "a name has 1 to {MOST_NAME_CHARACTERS} letters, digits, spaces, `-` and `_`, \
         and `{name}` does not"
    );
    Err(Rejection::new(StatusCode::BAD_REQUEST, message))
}

/// Fails if a link leads the path, or the part of it that exists, out of the folder.
pub fn require_inside(folder: &Path, path: &Path) -> Result<(), Rejection> {
    let mut parts = path.ancestors().take_while(|part| *part != folder);
    let Some(existing) = parts.find(|part| part.symlink_metadata().is_ok()) else {
        return Ok(());
    };
    match (existing.canonicalize(), folder.join(".").canonicalize()) {
        (Ok(real), Ok(real_folder)) if real.starts_with(&real_folder) => Ok(()),
        _ => {
            let message = format!("a link leads `{}` out of its folder", path.display());
            Err(Rejection::new(StatusCode::FORBIDDEN, message))
        }
    }
}
