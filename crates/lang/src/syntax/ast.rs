//! The syntax tree: what was written, with names not yet resolved.

use fairground_base::Span;

use crate::program::Op;
use crate::{Type, Value};

#[derive(Default)]
pub struct File {
    pub params: Vec<Definition>,
    pub settings: Vec<Definition>,
    pub players: Vec<Name>,
    pub enums: Vec<Enum>,
    pub functions: Vec<Function>,
    pub rules: Vec<Statement>,
    pub reports: Vec<Definition>,
    pub claims: Vec<Claim>,
    pub strategies: Vec<Strategy>,
    pub free_players: Vec<Name>,
    pub queries: Vec<Query>,
}

pub struct Strategy {
    pub player: Option<Name>,
    pub function: Name,
}

pub struct Query {
    pub variables: Vec<(Name, Type)>,
    pub value: Expr,
}

#[derive(Clone)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

pub struct Definition {
    pub name: Name,
    pub value: Expr,
}

pub struct Enum {
    pub name: Name,
    pub members: Vec<Name>,
}

pub struct Function {
    pub name: Name,
    pub parameters: Vec<Parameter>,
    pub body: Vec<Statement>,
    pub mentions: Mentions,
    pub is_from_library: bool,
}

/// What the parser met in a function's body, which decides the effects of calling it.
#[derive(Default)]
pub struct Mentions {
    pub calls: Vec<String>,
    pub dice: bool,
    pub stop: bool,
    /// `pay`, `show` or `given`.
    pub action: bool,
    pub returns_value: bool,
}

pub struct Parameter {
    pub name: Name,
    /// Written `var deck`: changes reach the caller's variable.
    pub shared: bool,
}

pub struct Claim {
    pub condition: Expr,
    pub within: Option<Expr>,
    pub span: Span,
}

pub enum Pattern {
    Name(Name),
    Parts(Vec<Pattern>, Span),
}

pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

pub enum StatementKind {
    Let {
        pattern: Pattern,
        changeable: bool,
        value: Expr,
    },
    Assign {
        target: Expr,
        op: Option<Op>,
        value: Expr,
    },
    If {
        condition: Expr,
        then: Vec<Statement>,
        otherwise: Vec<Statement>,
    },
    Loop {
        condition: Option<Expr>,
        body: Vec<Statement>,
    },
    For {
        pattern: Pattern,
        list: Expr,
        body: Vec<Statement>,
    },
    Break,
    Continue,
    Return(Option<Expr>),
    /// A side that is left out is the bank.
    Pay {
        amount: Expr,
        from: Option<Expr>,
        to: Option<Expr>,
    },
    Stop,
    Win(Expr),
    Given(Expr),
    Show {
        value: Expr,
        to: Option<Vec<Expr>>,
    },
    Call(Expr),
}

pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

pub enum ExprKind {
    Literal(Value),
    Dice {
        count: Value,
        sides: Value,
    },
    Name(String),
    AllPlayers,
    /// An operator, a list, a tuple, an index or a slice.
    Apply(Op, Vec<Expr>),
    And(Box<[Expr; 2]>),
    Or(Box<[Expr; 2]>),
    If(Box<[Expr; 3]>),
    Comprehension {
        item: Box<Expr>,
        clauses: Vec<Clause>,
    },
    Call {
        function: Name,
        args: Vec<Expr>,
    },
    Seen {
        value: Box<Expr>,
        by: Vec<Expr>,
    },
}

pub enum Clause {
    For(Pattern, Expr),
    If(Expr),
}
