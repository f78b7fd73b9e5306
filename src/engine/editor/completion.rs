//! The names that can stand at a cursor.

use std::sync::LazyLock;

use indexmap::IndexMap;

use super::calls::Callee;
use super::calls::split_primitive;
use super::document::Document;
use super::edit::Edit;
use super::index::Index;
use super::names::{Meaning, NameKind, Scope, Trust};
use super::syntax::{Kind, is_name_character};
use super::types::Type;
use crate::diagnostic::Place;
use crate::engine::framework::function_name;
use crate::engine::script::standard_functions;
use crate::source::FileKind;

/// With this put in at the cursor there is always a name there, which is read like any other.
const STAND_IN: &str = "q";

const KEYWORDS: [&str; 21] = [
    "as", "break", "catch", "const", "continue", "else", "false", "fn", "for", "if", "import",
    "in", "let", "loop", "private", "return", "switch", "throw", "true", "try", "while",
];

static STANDARD_FUNCTIONS: LazyLock<Vec<String>> = LazyLock::new(standard_functions);

/// A name that can stand at a cursor.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Completion {
    /// The name.
    pub name: String,
    /// What it stands for.
    pub kind: NameKind,
    /// A few words about it, as plain text.
    pub summary: String,
    /// What puts it in place of all that has been typed of it.
    pub edit: Edit,
}

/// By name, the likeliest first.
type Offers = IndexMap<String, (NameKind, String)>;

/// What a name stands in, which decides how it is written.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Setting {
    Code,
    /// A text, a cell or a placeholder.
    Text,
    /// JSON, before any quote has been typed.
    BareJson,
}

impl Setting {
    /// It is `None` right after a closing quote, where no name can begin.
    fn of_name_at(document: &Document, start: usize) -> Option<Self> {
        let line = document.text()[..start].rsplit('\n').next()?;
        let setting = if document.kind() == Some(FileKind::Script) {
            let tokens = &document.script().tokens;
            if tokens.word(tokens.at(start)?).is_some() {
                Self::Code
            } else {
                Self::Text
            }
        } else if document.is_json() && line.matches('"').count() % 2 == 0 {
            Self::BareJson
        } else {
            Self::Text
        };
        (setting == Self::Text || !line.ends_with(['"', '`'])).then_some(setting)
    }

    /// How far the name goes on into the text after the cursor.
    fn length_of_rest(self, after: &str) -> usize {
        let goes_on = |it: char| is_name_character(it) || (it == '-' && self != Self::Code);
        after.find(|it| !goes_on(it)).unwrap_or(after.len())
    }

    /// It is `None` for a name that cannot be written here.
    fn spelling(self, name: &str) -> Option<String> {
        match self {
            _ if name.is_empty() => None,
            Self::Code if !name.chars().all(is_name_character) => None,
            Self::Code | Self::Text => Some(name.to_owned()),
            Self::BareJson => Some(format!("\"{name}\"")),
        }
    }
}

impl Index {
    /// All that can stand at a cursor, the likeliest first. It is left to the editor to sift them
    /// by what has been typed.
    pub fn completions(&self, cursor: &Place) -> Vec<Completion> {
        self.completions_if_any(cursor).unwrap_or_default()
    }

    fn completions_if_any(&self, cursor: &Place) -> Option<Vec<Completion>> {
        let document = self.document(cursor.file())?;
        let (before, after) = document.text().split_at_checked(cursor.bytes().start)?;
        let typing = document.with_text(&[before, STAND_IN, after].concat());
        let mention = self.mention_at(&typing, before.len() + STAND_IN.len())?;
        let start = mention.span.start.min(before.len());
        let setting = Setting::of_name_at(&typing, start)?;
        let replaced = start..before.len() + setting.length_of_rest(after);

        let offers = self
            .offers(&typing, start, setting, &mention.meaning)
            .into_iter();
        let completions = offers.filter_map(|(name, (kind, summary))| {
            let edit = Edit {
                place: document.file.place(replaced.clone()),
                text: setting.spelling(&name)?,
            };
            Some(Completion {
                name,
                kind,
                summary,
                edit,
            })
        });
        Some(completions.collect())
    }

    fn offers(
        &self,
        typing: &Document,
        start: usize,
        setting: Setting,
        meaning: &Meaning,
    ) -> Offers {
        let mut offers = Offers::new();
        let is_new_name = meaning.declares && !meaning.scopes.iter().any(Scope::is_declared_by_use);
        if setting == Setting::Code {
            self.offer_code(typing, start, meaning, &mut offers);
        } else if is_new_name {
            self.offer_actions_without_declaration(&meaning.scopes, &mut offers);
        } else if meaning.scopes.is_empty() && typing.kind() == Some(FileKind::Script) {
            self.offer_texts_seen_in_calls(typing, start, &mut offers);
        } else {
            self.offer(&meaning.scopes, &mut offers);
        }
        offers
    }

    fn offer(&self, scopes: &[Scope], offers: &mut Offers) {
        for scope in scopes {
            for name in self.names(scope) {
                let described =
                    |name: &String| (self.kind_of(scope, name), self.summary(scope, name));
                offers.entry(name).or_insert_with_key(described);
            }
        }
    }

    fn offer_code(&self, typing: &Document, start: usize, meaning: &Meaning, offers: &mut Offers) {
        let script = typing.script();
        let (tokens, path) = (&script.tokens, typing.path().to_owned());
        let token = tokens.at(start).unwrap_or_default();
        match tokens.before(token) {
            "let" | "const" | "as" | "for" => {}
            "." if tokens.kind(token.wrapping_sub(2)) == Some(Kind::Number) => {}
            "::" if tokens.code(token.wrapping_sub(2)) == "global" => {
                self.offer(&[Scope::Constants(path)], offers)
            }
            "fn" => self.offer_missing_functions(typing, offers),
            "." | "?." => self.offer_members(typing, token, meaning, offers),
            "::" => {
                if let Some(home) = self.home_of(typing, token) {
                    let path = home.path().to_owned();
                    self.offer(
                        &[Scope::Functions(path.clone()), Scope::Constants(path)],
                        offers,
                    );
                    let private = home.script().functions.iter().filter(|it| it.is_private);
                    private.for_each(|function| _ = offers.shift_remove(&function.name));
                }
            }
            _ if script.map_with_key(token).is_some() => {
                if !meaning.declares {
                    self.offer(&meaning.scopes, offers);
                }
            }
            _ => {
                plainly(script.bindings.names_at(token), NameKind::Variable, offers);
                let own = [Scope::Constants, Scope::Functions, Scope::Imports]
                    .map(|scope| scope(path.clone()));
                self.offer(&own, offers);
                let namespaces = self.functions.iter().map(|it| split_primitive(&it.name).0);
                plainly(
                    namespaces.filter(|it| !it.is_empty()),
                    NameKind::Module,
                    offers,
                );
                self.offer(&[Scope::Primitives(String::new())], offers);
                plainly(KEYWORDS, NameKind::Keyword, offers);
                plainly(&*STANDARD_FUNCTIONS, NameKind::Function, offers);
            }
        }
    }

    fn offer_members(
        &self,
        typing: &Document,
        token: usize,
        meaning: &Meaning,
        offers: &mut Offers,
    ) {
        let receiver = token.wrapping_sub(2);
        let word = typing.script().tokens.word(receiver).unwrap_or(STAND_IN);
        if meaning.trust != Trust::Unknown && !meaning.scopes.is_empty() {
            return self.offer(&meaning.scopes, offers);
        }
        let methods = STANDARD_FUNCTIONS
            .iter()
            .filter(|it| it.starts_with(char::is_lowercase));
        match self.type_of(typing, receiver) {
            Type::Keyed(keys) => self.offer(&keys.scopes, offers),
            Type::Event(_) => {
                plainly(["holder", "name"], NameKind::Field, offers);
                self.offer_keys_seen_after(word, typing, offers);
                self.offer(&[Scope::Primitives(word.to_owned())], offers);
            }
            Type::List(_) => plainly(methods, NameKind::Function, offers),
            Type::Unknown => {
                self.offer_keys_seen_after(word, typing, offers);
                plainly(methods, NameKind::Function, offers);
            }
        }
    }

    /// Of a map that only a run can know, the best guess is what other functions read from a variable
    /// of the same name. Scripts in the same folder are asked first, and the others only if those have nothing.
    fn offer_keys_seen_after(&self, variable: &str, typing: &Document, offers: &mut Offers) {
        let folder = typing
            .path()
            .rsplit_once('/')
            .map_or("", |(folder, _)| folder);
        let offered = offers.len();
        for folder in [folder, ""] {
            for document in self
                .documents_of(FileKind::Script)
                .filter(|it| it.path().starts_with(folder))
            {
                let tokens = &document.script().tokens;
                let members = (2..tokens.len()).filter(|&it| {
                    tokens.code(it - 2) == variable
                        && tokens.follows_dot(it)
                        && tokens.code(it + 1) != "("
                });
                let is_whole =
                    |&member: &usize| tokens.span(member).start == tokens.span(member - 1).end;
                plainly(
                    members.filter(is_whole).filter_map(|it| tokens.word(it)),
                    NameKind::Field,
                    offers,
                );
            }
            if offers.len() > offered {
                return;
            }
        }
    }

    /// Nothing declares what a plugin's primitive takes, so these are the texts that other calls pass.
    fn offer_texts_seen_in_calls(
        &self,
        typing: &Document,
        start: usize,
        offers: &mut Offers,
    ) -> Option<()> {
        let tokens = &typing.script().tokens;
        let token = tokens.at(start)?;
        let open = tokens
            .parent(token)
            .filter(|&open| tokens.code(open) == "(")?;
        let position = tokens.items(open).iter().position(|it| it.start == token)?;
        let Callee::Primitive(primitive) = self.callee(typing, open.checked_sub(1)?) else {
            return None;
        };
        for document in self.documents_of(FileKind::Script) {
            let script = document.script();
            let calls = script.calls(split_primitive(primitive).1).iter();
            let calls = calls.filter(|&&call| matches!(self.callee(document, call), Callee::Primitive(it) if it == primitive));
            plainly(
                calls.filter_map(|&call| script.literal_argument(call, position)),
                NameKind::Value,
                offers,
            );
        }
        Some(())
    }

    /// What a framework names and no script has yet.
    fn offer_missing_functions(&self, typing: &Document, offers: &mut Offers) {
        for owner in self.owners(typing.path()) {
            let framework = self.framework(owner);
            let actions = framework
                .actions
                .keys()
                .map(|id| (function_name(id), NameKind::Action));
            let handlers = framework.handlers().map(|handler| &handler.function);
            let others = handlers
                .chain(&framework.invariants)
                .chain(framework.families.keys());
            let written = self.names(&Scope::FunctionsOf(owner));
            for (name, kind) in actions.chain(others.map(|name| (name.clone(), NameKind::Function)))
            {
                if !written.contains(&name) {
                    offers.insert(name, (kind, format!("named by {}", framework.id)));
                }
            }
        }
    }

    /// The other way round: functions that look like actions, where an action is being declared.
    fn offer_actions_without_declaration(&self, scopes: &[Scope], offers: &mut Offers) {
        let &[Scope::Actions(owner)] = scopes else {
            return;
        };
        let functions = self.scripts_of(owner).flat_map(|it| &it.script().functions);
        let undeclared = functions.filter(|function| {
            function.parameters.first().is_some_and(|it| it == "self")
                && !function.is_private
                && self.framework(owner).action_of(&function.name).is_none()
        });
        for function in undeclared {
            offers.insert(
                function.name.clone(),
                (NameKind::Action, function.heading()),
            );
        }
    }
}

fn plainly(names: impl IntoIterator<Item = impl AsRef<str>>, kind: NameKind, offers: &mut Offers) {
    for name in names {
        offers
            .entry(name.as_ref().to_owned())
            .or_insert((kind, String::new()));
    }
}
