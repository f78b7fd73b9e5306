//! What the texts and the keys of maps mean that a script passes to a primitive.

use std::ops::Range;

use crate::engine::editor::calls::Callee;
use crate::engine::editor::document::Document;
use crate::engine::editor::index::Index;
use crate::engine::editor::names::{Meaning, Scope, Trust};
use crate::engine::framework::Combat;
use crate::engine::runtime::Parameter;
use crate::source::FileKind;

/// One argument of a primitive's call.
struct Argument<'a> {
    index: &'a Index,
    document: &'a Document,
    primitive: &'a str,
    parameters: &'a [Parameter],
    /// The token before the bracket.
    call: usize,
    all: Vec<Range<usize>>,
    position: usize,
}

pub fn text_at(index: &Index, document: &Document, token: usize) -> Option<Meaning> {
    // In `"mod_" + name` the text is only a part of the argument.
    if document.script().tokens.code(token + 1) == "+" {
        return None;
    }
    let argument = Argument::starting_at(index, document, token)?;
    let of_subject = |scope: fn(usize) -> Scope| Some(argument.of_subject(scope));
    match argument.parameters.get(argument.position)? {
        Parameter::Key | Parameter::WrittenKey => of_subject(Scope::Fields),
        Parameter::List => of_subject(Scope::Lists),
        Parameter::RowList => of_subject(Scope::RowLists),
        Parameter::Pool => of_subject(Scope::Pools),
        Parameter::Modifier => of_subject(Scope::Modifiers),
        Parameter::Action => of_subject(Scope::Actions),
        Parameter::Framework => Some(Meaning::of(Scope::Frameworks)),
        Parameter::Entry => Some(argument.of_named(Scope::Presets)),
        Parameter::Column => Some(argument.of_named(Scope::Fields)),
        Parameter::Class => Some(argument.classes()),
        Parameter::Catalogue => Some(Meaning::of(Scope::Catalogues)),
        Parameter::Role => Some(Meaning::of(Scope::words(&Combat::FIELD_ROLES))),
        Parameter::Notation => Some(Meaning::of(Scope::Dice)),
        Parameter::Template => Some(Meaning::of(Scope::Files(FileKind::Template))),
        _ => match (argument.primitive, argument.position) {
            ("element.find", 1) => Some(argument.of_named(Scope::Presets)),
            ("catalogue.get" | "catalogue.has", 1) => {
                index.keys_of_table(argument.literal(0)?).map(Meaning::of)
            }
            ("event.emit", 1) => Some(Meaning::of(Scope::Events).declaring()),
            ("refuse", 0) => Some(Meaning::of(Scope::Refusals).declaring()),
            ("refuse" | "say", _) => Some(Meaning::NONE),
            _ => None,
        },
    }
}

/// `map` is the token `#{`.
pub fn key_in(index: &Index, document: &Document, map: usize) -> Option<Meaning> {
    let argument = Argument::starting_at(index, document, map)?;
    match argument.parameters.get(argument.position)? {
        Parameter::Inputs => Some(argument.of_named(Scope::Inputs)),
        Parameter::Options(keys) => Some(Meaning::of(Scope::words(keys))),
        Parameter::Supplier => {
            let template = index.document_meant(argument.literal(0)?, FileKind::Template)?;
            Some(Meaning::of(Scope::Placeholders(template.path().to_owned())).declaring())
        }
        _ => match argument.primitive {
            "element.act" => {
                let id = argument.literal(1)?;
                Some(argument.of_subject(|owner| Scope::Arguments(owner, Some(id.to_owned()))))
            }
            "level.add" | "level.set" => {
                Some(argument.of_subject(|owner| Scope::Arguments(owner, None)))
            }
            _ => None,
        },
    }
}

impl<'a> Argument<'a> {
    fn starting_at(index: &'a Index, document: &'a Document, token: usize) -> Option<Self> {
        let tokens = &document.script().tokens;
        let open = tokens
            .parent(token)
            .filter(|&open| tokens.code(open) == "(")?;
        let call = open.checked_sub(1)?;
        let Callee::Primitive(primitive) = index.callee(document, call) else {
            return None;
        };
        let all = tokens.items(open);
        let position = all.iter().position(|argument| argument.start == token)?;
        let forms = index
            .rules()
            .primitives
            .iter()
            .filter(|it| it.name == primitive);
        let fitting = forms.filter(|form| form.parameters.len() > position);
        let form = fitting.min_by_key(|form| form.parameters.len().abs_diff(all.len()))?;
        Some(Self {
            index,
            document,
            primitive,
            parameters: &form.parameters,
            call,
            all,
            position,
        })
    }

    fn literal(&self, position: usize) -> Option<&'a str> {
        self.document.script().literal_argument(self.call, position)
    }

    /// A scope of the element that the call is about.
    fn of_subject(&self, scope: impl Fn(usize) -> Scope) -> Meaning {
        let subject = self
            .index
            .type_of(self.document, self.all[0].end - 1)
            .frameworks();
        let (frameworks, trust) =
            subject.unwrap_or_else(|| (self.index.all_frameworks(), Trust::Likely));
        Meaning::in_each(&frameworks, scope).at_most(trust)
    }

    /// A scope of the framework that an earlier argument names, directly or as that of a list.
    fn of_named(&self, scope: fn(usize) -> Scope) -> Meaning {
        if self.parameters.first() == Some(&Parameter::Framework) {
            return Meaning::in_each(&self.index.frameworks_named(self.literal(0)), scope);
        }
        let lists = self.of_subject(Scope::Lists);
        let held = self
            .index
            .held_by_any(&lists, self.literal(1).unwrap_or_default());
        Meaning::in_each(&held, scope).at_most(lists.trust)
    }

    fn classes(&self) -> Meaning {
        let levels = self
            .index
            .rules()
            .frameworks
            .values()
            .filter_map(|it| it.levels.as_ref());
        let classes =
            levels.flat_map(|it| self.index.frameworks_named(it.class().map(|(_, of)| of)));
        Meaning::in_each(&classes.collect::<Vec<_>>(), Scope::Presets).at_most(Trust::Likely)
    }
}
