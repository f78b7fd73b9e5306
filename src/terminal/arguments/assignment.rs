//! An argument of the form `KEY=VALUE`.

/// A key, and its value as typed.
pub type Assignment = (String, String);

pub fn assignment(typed: &str) -> Result<Assignment, &'static str> {
    let (key, value) = typed.split_once('=').ok_or("write it as KEY=VALUE")?;
    Ok((key.trim().to_owned(), value.to_owned()))
}
