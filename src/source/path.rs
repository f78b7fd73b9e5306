//! Paths inside a project.

/// A path from the project's root with forward slashes, or `None` if it leaves the project.
pub fn normalize(path: &str) -> Option<String> {
    let has_drive = path.as_bytes().get(1) == Some(&b':');
    if path.starts_with(['/', '\\']) || has_drive {
        return None;
    }
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => {
                parts.pop()?;
            }
            name => parts.push(name),
        }
    }
    Some(parts.join("/"))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case(r"rules\a\b.rhai", Some("rules/a/b.rhai"))]
    #[case("./rules//a/../b.rhai", Some("rules/b.rhai"))]
    #[case("rules/../../b.rhai", None)]
    #[case("/etc/b.rhai", None)]
    #[case(r"C:\b.rhai", None)]
    fn stays_inside_the_project(#[case] path: &str, #[case] expected: Option<&str>) {
        assert_eq!(super::normalize(path).as_deref(), expected);
    }
}
