//! The protocol's icons for each kind of name.

use gen_lsp_types::{CompletionItemKind, SymbolKind};

use crate::editor::NameKind;

pub fn kinds(kind: NameKind) -> (CompletionItemKind, SymbolKind) {
    match kind {
        NameKind::Framework => (CompletionItemKind::Class, SymbolKind::Class),
        NameKind::Field => (CompletionItemKind::Field, SymbolKind::Field),
        NameKind::Modifier => (CompletionItemKind::Property, SymbolKind::Property),
        NameKind::Action => (CompletionItemKind::Method, SymbolKind::Method),
        NameKind::Preset => (CompletionItemKind::EnumMember, SymbolKind::EnumMember),
        NameKind::Pool | NameKind::Catalogue => (CompletionItemKind::Struct, SymbolKind::Struct),
        NameKind::Event => (CompletionItemKind::Event, SymbolKind::Event),
        NameKind::File => (CompletionItemKind::File, SymbolKind::File),
        NameKind::Function => (CompletionItemKind::Function, SymbolKind::Function),
        NameKind::Constant => (CompletionItemKind::Constant, SymbolKind::Constant),
        NameKind::Variable => (CompletionItemKind::Variable, SymbolKind::Variable),
        NameKind::Module => (CompletionItemKind::Module, SymbolKind::Module),
        NameKind::Keyword => (CompletionItemKind::Keyword, SymbolKind::Key),
        NameKind::Value => (CompletionItemKind::Value, SymbolKind::Key),
        NameKind::Scenario => (CompletionItemKind::Reference, SymbolKind::Object),
    }
}
