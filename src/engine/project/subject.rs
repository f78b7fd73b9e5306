//! What a variable in a rule is known to be, without running anything.

use crate::diagnostic::{Diagnostic, Severity};
use crate::engine::framework::{Action, Choice, Framework, OWNER};
use crate::engine::runtime::Rulebook;
use crate::engine::script::{Definition, Role};

/// Frameworks are given by index. There are several where they share a script.
#[derive(Clone)]
pub enum Subject<'a> {
    /// An element of one of these frameworks.
    Element(Vec<usize>),
    /// The same as far as the text shows, so that a wrong key is only a warning.
    Likely(Vec<usize>),
    /// The map that their constructor gets.
    Inputs(Vec<usize>),
    /// The map that the action with this function's name gets.
    Arguments(Vec<usize>, &'a str),
    Unknown,
}

impl<'a> Subject<'a> {
    /// A variable in a function of a script that the frameworks `owners` name.
    pub fn of_variable(
        name: &str,
        function: &'a Definition,
        owners: &[usize],
        rules: &Rulebook,
    ) -> Self {
        let position = function
            .parameters
            .iter()
            .position(|parameter| parameter == name);
        let Some(position) = position.filter(|_| !function.rebound.contains(name)) else {
            return Self::Unknown;
        };
        let is_its_handler = |&owner: &usize| {
            rules.blueprints[owner]
                .handlers
                .contains_key(&function.name)
        };
        match (function.role, position) {
            _ if owners.is_empty() && name != "self" => Self::Unknown,
            (Role::Constructor, _) => Self::Inputs(owners.to_vec()),
            (Role::Action, 1) if owners.iter().any(is_its_handler) => Self::Unknown,
            (Role::Action, 1) => Self::Arguments(owners.to_vec(), &function.name),
            (Role::Action, _) => Self::Element(owners.to_vec()),
            (Role::Ledger, _) if name == "self" => Self::Element(owners.to_vec()),
            (Role::Helper, _) if name == "self" => Self::any_element(rules),
            _ => Self::Unknown,
        }
    }

    pub fn any_element(rules: &Rulebook) -> Self {
        Self::Element((0..rules.frameworks.len()).collect())
    }

    /// What a variable holds that was given this.
    pub fn likely(self) -> Self {
        match self {
            Self::Element(frameworks) | Self::Likely(frameworks) => Self::Likely(frameworks),
            _ => Self::Unknown,
        }
    }

    /// An entry of the subject's list with this key.
    pub fn entry_of(&self, key: &str, rules: &Rulebook) -> Self {
        let (Self::Element(frameworks) | Self::Likely(frameworks)) = self else {
            return Self::Unknown;
        };
        let may_have_it = |index: &&usize| rules.blueprints[**index].may_have(key);
        let held = frameworks.iter().filter(may_have_it).map(|&index| {
            rules
                .frameworks
                .get_index_of(&rules.frameworks[index].lists.get(key)?.of)
        });
        match held.collect::<Option<Vec<usize>>>() {
            Some(held) if !held.is_empty() => Self::Likely(held),
            _ => Self::Unknown,
        }
    }

    pub fn has_known_keys(&self, rules: &Rulebook) -> bool {
        match self {
            Self::Element(frameworks) | Self::Likely(frameworks) => !frameworks
                .iter()
                .any(|&index| rules.blueprints[index].is_open),
            Self::Inputs(_) | Self::Arguments(..) => true,
            Self::Unknown => false,
        }
    }

    /// Every key that the subject may have, if that is known.
    pub fn keys<'r>(&self, rules: &'r Rulebook) -> Option<Vec<&'r String>> {
        let (Self::Element(frameworks) | Self::Inputs(frameworks) | Self::Arguments(frameworks, _)) =
            self
        else {
            return None;
        };
        let mut keys = Vec::new();
        for (framework, blueprint) in frameworks
            .iter()
            .map(|&index| (&rules.frameworks[index], &rules.blueprints[index]))
        {
            match self {
                Self::Arguments(_, id) => keys.extend(
                    framework
                        .action_of(id)
                        .into_iter()
                        .flat_map(|(_, action)| action.argument_names()),
                ),
                Self::Inputs(_) => keys.extend(framework.inputs.keys()),
                _ => keys.extend(blueprint.shape.fields.keys()),
            }
        }
        self.has_known_keys(rules).then_some(keys)
    }

    /// What the subject has under a key, or why it has nothing there.
    pub fn step(&self, key: &str, rules: &Rulebook) -> Result<Self, Diagnostic> {
        match self {
            Self::Unknown => Ok(Self::Unknown),
            Self::Likely(frameworks) => match Self::Element(frameworks.clone()).step(key, rules) {
                Ok(next) => Ok(next.likely()),
                Err(finding) => Err(Diagnostic {
                    severity: Severity::Warning,
                    ..finding
                }),
            },
            Self::Element(frameworks) => {
                let unknown = |&index: &usize| {
                    rules.blueprints[index].check_field(&rules.frameworks[index].id, key)
                };
                match &frameworks[..] {
                    [only] => unknown(only).map_or_else(
                        || Ok(Self::owner(&rules.frameworks[*only], key, rules)),
                        Err,
                    ),
                    several
                        if several.is_empty()
                            || several
                                .iter()
                                .any(|&index| rules.blueprints[index].may_have(key)) =>
                    {
                        Ok(Self::Unknown)
                    }
                    several => {
                        let known = several
                            .iter()
                            .flat_map(|&index| rules.blueprints[index].shape.fields.keys());
                        Err(Diagnostic::error(
                            "reference.field",
                            format!("no framework has a field `{key}`"),
                        )
                        .suggest(key, known))
                    }
                }
            }
            Self::Inputs(frameworks) => {
                let known: Vec<&String> = frameworks
                    .iter()
                    .flat_map(|&index| rules.frameworks[index].inputs.keys())
                    .collect();
                if frameworks
                    .iter()
                    .any(|&index| rules.frameworks[index].inputs.contains_key(key))
                {
                    return Ok(Self::Unknown);
                }
                Err(
                    Diagnostic::error("reference.input", format!("there is no input `{key}`"))
                        .suggest(key, known),
                )
            }
            Self::Arguments(frameworks, id) => Self::argument(
                frameworks.iter().map(|&index| &rules.frameworks[index]),
                id,
                key,
                rules,
            ),
        }
    }

    /// What a field of a row holds, if it is the row's owner.
    fn owner(framework: &Framework, key: &str, rules: &Rulebook) -> Self {
        let owner = framework
            .row_of
            .as_ref()
            .filter(|_| key == OWNER)
            .and_then(|(owner, _)| rules.frameworks.get_index_of(owner));
        owner.map_or(Self::Unknown, |owner| Self::Element(vec![owner]))
    }

    fn argument<'f>(
        frameworks: impl Iterator<Item = &'f Framework>,
        id: &str,
        key: &str,
        rules: &Rulebook,
    ) -> Result<Self, Diagnostic> {
        let actions: Vec<_> = frameworks
            .filter_map(|framework| Some((framework, framework.action_of(id)?.1)))
            .collect();
        let known: Vec<&String> = actions
            .iter()
            .flat_map(|(_, action)| action.argument_names())
            .collect();
        let is_sound = !actions.is_empty()
            && actions
                .iter()
                .all(|(framework, _)| !framework.broken.contains(id));
        if is_sound && !known.iter().any(|name| *name == key) {
            let message = format!("the action `{id}` has no parameter or choice `{key}`");
            return Err(Diagnostic::error("reference.input", message).suggest(key, known));
        }
        let mut choices = actions
            .iter()
            .filter_map(|(_, action)| action.choose.get(key));
        if choices.any(Choice::takes_several) {
            return Ok(Self::Unknown);
        }
        let is_combatant = |(_, action): &(_, &Action)| {
            action
                .choose
                .get(key)
                .is_some_and(|choice| choice.combatant)
        };
        if is_sound && actions.iter().all(is_combatant) {
            let fights = |index: &usize| rules.frameworks[*index].combat.is_some();
            return Ok(Self::Likely(
                (0..rules.frameworks.len()).filter(fights).collect(),
            ));
        }
        let offered = actions.iter().map(|(framework, action)| {
            rules
                .frameworks
                .get_index_of(framework.offered_by(action.choose.get(key)?)?)
        });
        Ok(offered
            .collect::<Option<_>>()
            .map_or(Self::Unknown, Self::Element))
    }
}
