//! The values that rules work with, and their types.

use std::cmp::Ordering;
use std::sync::Arc;

use dashu::rational::RBig;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Number,
    Bool,
    /// A name of the enum with this index.
    Name(u32),
    Player,
    List(Box<Type>),
    Tuple(Vec<Type>),
}

/// Equal values have equal forms: a number that fits `Int` is never `Big`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Int(i64),
    Bool(bool),
    Name { of: u32, position: u32 },
    Player(u32),
    Big(Arc<RBig>),
    List(Arc<Vec<Value>>),
    Tuple(Arc<Vec<Value>>),
}

impl Value {
    pub const ZERO: Value = Value::Int(0);

    pub fn list(items: Vec<Value>) -> Value {
        Value::List(Arc::new(items))
    }

    /// The elements of a list or tuple. Other values have none.
    pub fn items(&self) -> &[Value] {
        match self {
            Value::List(items) | Value::Tuple(items) => items,
            _ => &[],
        }
    }

    pub fn is_true(&self) -> bool {
        matches!(self, Value::Bool(true))
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Value::Int(_) | Value::Big(_))
    }

    /// A number as it is, a boolean as 0 or 1, a name or player by its position, a list by its
    /// length.
    pub fn to_ratio(&self) -> RBig {
        match self {
            Value::Int(number) => RBig::from(*number),
            Value::Big(number) => RBig::clone(number),
            Value::Bool(truth) => RBig::from(u8::from(*truth)),
            Value::Name { position, .. } | Value::Player(position) => RBig::from(*position),
            Value::List(items) | Value::Tuple(items) => RBig::from(items.len()),
        }
    }

    /// The float nearest to [`Value::to_ratio`].
    pub fn to_f64(&self) -> f64 {
        match self {
            Value::Int(number) => *number as f64,
            other => other.to_ratio().to_f64().value(),
        }
    }

    /// How many plain values this holds, through nested lists; an empty list counts as one.
    pub fn elements(&self) -> usize {
        match self.items() {
            items @ [Value::List(_) | Value::Tuple(_), ..] => {
                items.iter().map(Value::elements).sum()
            }
            items => items.len().max(1),
        }
    }

    /// A stand-in of the given type, for a result that nothing will read.
    pub(crate) fn placeholder(of: &Type) -> Value {
        match of {
            Type::Number => Value::ZERO,
            Type::Bool => Value::Bool(false),
            Type::Name(of) => Value::Name { of: *of, position: 0 },
            Type::Player => Value::Player(0),
            Type::List(_) => Value::list(vec![]),
            Type::Tuple(parts) => {
                Value::Tuple(Arc::new(parts.iter().map(Value::placeholder).collect()))
            }
        }
    }
}

impl From<RBig> for Value {
    fn from(number: RBig) -> Self {
        match i64::try_from(number.numerator()) {
            Ok(whole) if number.is_int() => Value::Int(whole),
            _ => Value::Big(Arc::new(number)),
        }
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Value::Int(count as i64)
    }
}

/// The order of the language. It is meant for values of one type.
impl Ord for Value {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Value::Int(a), Value::Int(b)) => a.cmp(b),
            (Value::Bool(a), Value::Bool(b)) => a.cmp(b),
            (Value::Name { position: a, .. }, Value::Name { position: b, .. })
            | (Value::Player(a), Value::Player(b)) => a.cmp(b),
            (Value::Big(a), Value::Big(b)) => a.cmp(b),
            (Value::List(a), Value::List(b)) | (Value::Tuple(a), Value::Tuple(b)) => a.cmp(b),
            _ => self.to_ratio().cmp(&other.to_ratio()),
        }
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
