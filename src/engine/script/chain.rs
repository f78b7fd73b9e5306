//! A chain such as `a.b[c].d()`, which Rhai stores as a tree, as a list.

use rhai::{ASTFlags, Expr, FnCallExpr, Position};

use super::host::Access;

/// Common methods that never change their value, which saves comparing it afterwards.
const READING_METHODS: [&str; 6] = [
    "contains",
    "ends_with",
    "is_empty",
    "len",
    "starts_with",
    "to_string",
];

pub enum Link<'a> {
    Property(&'a str, Position),
    /// The index, and the position of its bracket.
    Index(&'a Expr, Position),
    Method(&'a FnCallExpr, Position),
}

pub struct Chain<'a> {
    pub root: &'a Expr,
    pub links: Vec<Link<'a>>,
    /// For each link: whether it is written with `?`, so that `()` ends the chain.
    pub is_optional: Vec<bool>,
}

impl<'a> Chain<'a> {
    /// Any other expression is a chain without links.
    pub fn of(expression: &'a Expr) -> Self {
        let root = if let Expr::Dot(pair, ..) | Expr::Index(pair, ..) = expression {
            &pair.lhs
        } else {
            expression
        };
        let mut links = Vec::new();
        let mut is_optional = Vec::new();
        let mut parent = Some(expression);
        while let Some(node @ (Expr::Dot(pair, flags, _) | Expr::Index(pair, flags, _))) = parent {
            let is_index = matches!(node, Expr::Index(..));
            is_optional.push(flags.contains(ASTFlags::NEGATED));
            let part = match &pair.rhs {
                Expr::Dot(next, ..) | Expr::Index(next, ..)
                    if !(is_index && flags.contains(ASTFlags::BREAK)) =>
                {
                    parent = Some(&pair.rhs);
                    &next.lhs
                }
                last => {
                    parent = None;
                    last
                }
            };
            links.push(match part {
                Expr::Property(property, position) if !is_index => {
                    Link::Property(&property.2, *position)
                }
                Expr::MethodCall(call, position) if !is_index => Link::Method(call, *position),
                index => Link::Index(index, node.position()),
            });
        }
        Self {
            root,
            links,
            is_optional,
        }
    }

    /// What happens to the value at a link, when the whole chain is accessed as `whole`.
    pub fn access(&self, link: usize, whole: Access) -> Access {
        let later = &self.links[link + 1..];
        if later.is_empty() {
            return whole;
        }
        let method = later.iter().find_map(|link| match link {
            Link::Method(call, _) => Some(call.name.as_str()),
            _ => None,
        });
        match method {
            Some(name) if !READING_METHODS.contains(&name) => Access::Mutate,
            None if whole != Access::Read => Access::Mutate,
            _ => Access::Read,
        }
    }
}
