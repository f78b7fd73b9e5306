//! Holds the literal arguments of a primitive's call against what they name.

use super::lint::Lint;
use super::subject::Subject;
use crate::diagnostic::{Diagnostic, Error, Place};
use crate::dice::Dice;
use crate::engine::framework::{Catalogue, Combat, Framework, Modifier, events};
use crate::engine::runtime::{Parameter, check_option_key, impure};
use crate::engine::script::{Access, Argument, MapEntry};
use crate::text::Supply;

impl<'a> Lint<'a> {
    pub fn primitive(&mut self, name: &str, place: &Place, arguments: &[Argument]) {
        let Some(primitive) = self
            .rules
            .primitives
            .iter()
            .find(|known| known.name == name && known.parameters.len() == arguments.len())
        else {
            return;
        };
        if let Some(pure) = self.pure_place().filter(|_| primitive.is_impure) {
            return self
                .findings
                .push(impure(pure, &format!("call `{name}`")).at(place.clone()));
        }
        let rules = self.rules;
        let mut subject = if self.is_complete {
            Subject::any_element(rules)
        } else {
            Subject::Unknown
        };
        // The framework that an earlier argument names, directly or as a list's `of`.
        let mut named: Option<&Framework> = None;
        let mut modifiers: Vec<(usize, &Modifier)> = Vec::new();
        let mut catalogue: Option<(&String, &Catalogue)> = None;
        for (parameter, argument) in primitive.parameters.iter().zip(arguments) {
            let (problem, place) = match (parameter, argument) {
                (Parameter::Subject, Argument::Path(path)) => {
                    if let known @ Subject::Element(_) = self.follow(&path.root, &path.keys) {
                        subject = known;
                    }
                    continue;
                }
                (Parameter::Key | Parameter::WrittenKey, Argument::Text(key, place)) => {
                    self.key(&subject, key, place);
                    if *parameter == Parameter::WrittenKey {
                        self.write(&subject, key, place, Access::Assign);
                    }
                    continue;
                }
                (Parameter::Inputs, Argument::Map(entries)) => {
                    let inputs = named.and_then(|named| rules.frameworks.get_index_of(&named.id));
                    let inputs =
                        inputs.map_or(Subject::Unknown, |index| Subject::Inputs(vec![index]));
                    entries
                        .iter()
                        .for_each(|entry| drop(self.key(&inputs, &entry.key, &entry.place)));
                    continue;
                }
                (Parameter::List | Parameter::RowList, Argument::Text(id, place)) => {
                    let list = self.in_any(&subject, |framework| match parameter {
                        Parameter::RowList => framework.row_list(id),
                        _ if primitive.is_impure => framework
                            .list(id)
                            .and_then(|list| list.require_added(id).map(|()| list)),
                        _ => framework.list(id),
                    });
                    named = list.as_ref().ok().and_then(|lists| {
                        rules
                            .frameworks
                            .get(&lists.first().filter(|_| lists.len() == 1)?.of)
                    });
                    (list.err(), place)
                }
                (Parameter::Pool, Argument::Text(id, place)) => (
                    self.in_any(&subject, |framework| framework.pool(id)).err(),
                    place,
                ),
                (Parameter::Modifier, Argument::Text(id, place)) => (
                    self.in_any(&subject, |framework| framework.modifier(id))
                        .map(|found| modifiers = found)
                        .err(),
                    place,
                ),
                (Parameter::Options(_), Argument::Text(name, place)) => (
                    unknown_type(&modifiers, name).or_else(|| event_as_type(name)),
                    place,
                ),
                (Parameter::Options(known), Argument::Map(entries)) => {
                    self.options(known, entries, &modifiers);
                    continue;
                }
                (Parameter::Column, Argument::Text(key, place)) => {
                    let rows = named.and_then(|rows| rules.frameworks.get_index_of(&rows.id));
                    (
                        rows.and_then(|rows| Subject::Element(vec![rows]).step(key, rules).err()),
                        place,
                    )
                }
                (Parameter::Action, Argument::Text(id, place)) => (
                    self.in_any(&subject, |framework| framework.action(id))
                        .err(),
                    place,
                ),
                (Parameter::Class, Argument::Text(id, place)) => {
                    let class = |framework: &'a Framework| {
                        let classes = framework
                            .levels()?
                            .class()
                            .and_then(|(_, of)| rules.frameworks.get(of));
                        classes
                            .map(|classes| classes.require_preset(id))
                            .transpose()
                    };
                    (self.in_any(&subject, class).err(), place)
                }
                (Parameter::Catalogue, Argument::Text(id, place)) if self.is_complete => {
                    catalogue = rules.catalogues.get_key_value(id);
                    (rules.catalogue(id).err(), place)
                }
                (Parameter::CatalogueKey, Argument::Text(key, place)) => {
                    let read = catalogue.filter(|(_, catalogue)| !catalogue.rows.is_empty());
                    (
                        read.and_then(|(id, catalogue)| {
                            catalogue.require(id, &key.as_str().into()).err()
                        }),
                        place,
                    )
                }
                (Parameter::Role, Argument::Text(role, place)) => {
                    (Combat::check_role(role, &Combat::FIELD_ROLES).err(), place)
                }
                (Parameter::Framework, Argument::Text(id, place)) if self.is_complete => {
                    named = rules.frameworks.get(id);
                    (rules.framework(id).err(), place)
                }
                (Parameter::Entry, Argument::Text(id, place)) => {
                    (named.and_then(|content| content.check_preset(id)), place)
                }
                (Parameter::Notation, Argument::Text(notation, place)) => {
                    (Dice::read(notation).err(), place)
                }
                (Parameter::Template, Argument::Text(path, place)) => {
                    return self.render(path, place, &arguments[1..]);
                }
                _ => continue,
            };
            self.findings
                .extend(problem.map(|finding| finding.at(place.clone())));
        }
    }

    fn options(&mut self, known: &[&str], entries: &[MapEntry], modifiers: &[(usize, &Modifier)]) {
        for MapEntry {
            key,
            place,
            literal,
        } in entries
        {
            let problem = match (check_option_key(key, known), literal) {
                (Ok(()), Some(name)) if key == "type" => unknown_type(modifiers, name),
                (checked, _) => checked.err(),
            };
            self.findings
                .extend(problem.map(|finding| finding.at(place.clone())));
        }
    }

    fn render(&mut self, path: &str, place: &Place, suppliers: &[Argument]) {
        let rules = self.rules;
        let template = rules
            .template(path)
            .map_err(|finding| Error::from(finding).via("rendered here", place));
        let template = match template {
            Ok(template) => template,
            Err(error) => return self.findings.extend(error.into_diagnostics()),
        };
        let mut names = Vec::new();
        for supplier in suppliers {
            match supplier {
                Argument::Map(entries) => names.extend(
                    entries
                        .iter()
                        .map(|entry| (entry.key.clone(), entry.literal.clone())),
                ),
                Argument::Path(path) => match self.follow(&path.root, &path.keys).keys(rules) {
                    Some(keys) => names.extend(keys.into_iter().map(|key| (key.clone(), None))),
                    None => return,
                },
                Argument::Text(..) | Argument::Other => return,
            }
        }
        let missing = Supply::new("a call of `text.render`".to_owned(), names).missing_in(template);
        self.findings.extend(
            missing
                .into_iter()
                .map(|finding| finding.see("rendered here", place.clone())),
        );
    }

    /// What `find` gives for the subject's frameworks. It is an error only if all of them fail.
    fn in_any<T>(
        &self,
        subject: &Subject<'a>,
        find: impl Fn(&'a Framework) -> Result<T, Diagnostic>,
    ) -> Result<Vec<T>, Diagnostic> {
        let Subject::Element(frameworks) = subject else {
            return Ok(Vec::new());
        };
        let (found, failed): (Vec<_>, Vec<_>) = frameworks
            .iter()
            .map(|&index| find(&self.rules.frameworks[index]))
            .partition(Result::is_ok);
        let has_suggestion = |finding: &Diagnostic| {
            finding
                .hints
                .iter()
                .any(|hint| hint.starts_with("did you mean"))
        };
        let best_failure = failed
            .into_iter()
            .filter_map(Result::err)
            .max_by_key(|finding| (has_suggestion(finding), finding.hints.len()));
        best_failure
            .filter(|_| found.is_empty())
            .map_or_else(|| found.into_iter().collect(), Err)
    }
}

/// It is enough that one of the modifiers has the type.
fn unknown_type(modifiers: &[(usize, &Modifier)], name: &str) -> Option<Diagnostic> {
    let checked = modifiers
        .iter()
        .map(|(_, modifier)| modifier.check_type(name));
    checked.reduce(Result::or)?.err()
}

fn event_as_type(name: &str) -> Option<Diagnostic> {
    let finding = Diagnostic::warning(
        "script.arguments",
        format!("`{name}` is taken for the effect's type, so the effect never ends"),
    );
    events::ALL
        .contains(&name)
        .then(|| finding.hint(format!(r#"write `#{{ until: "{name}" }}`"#)))
}
