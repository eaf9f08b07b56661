//! Turning syntax into conditions and terms over known variables.

use super::number::{Function, Number, Operator, Relation};
use super::syntax::{Kind, Mistake, Syntax, hint};
use super::{MOST_NESTING, Scope};

#[derive(Clone, Debug)]
pub enum Condition<V> {
    Compare(Term<V>, Relation, Term<V>),
    /// Two or more comparisons, each of which starts with the term that ended the one before.
    Chain(Vec<Self>),
    SameText(V, V),
    IsText(V, String),
    Not(Box<Self>),
    And(Vec<Self>),
    Or(Vec<Self>),
}

#[derive(Clone, Debug)]
pub enum Term<V> {
    Constant(Number),
    Variable(V),
    Unary(Function, Box<Self>),
    /// A column that the user has added, with its variables. It does not apply where it is undefined, as 1/0 is.
    BlankIfUndefined(Box<Self>, Vec<V>),
    Binary(Box<Self>, Operator, Box<Self>),
    /// The first where the condition is true, and the second where it is false.
    If(Box<Condition<V>>, Box<[Self; 2]>),
}

const UNARY: [(&str, Function); 5] = [
    ("abs", Function::Abs),
    ("floor", Function::Floor),
    ("ceil", Function::Ceil),
    ("sqrt", Function::Sqrt),
    ("log", Function::Log),
];

const FOLDS: [(&str, Operator); 4] = [
    ("min", Operator::Min),
    ("max", Operator::Max),
    ("gcd", Operator::Gcd),
    ("xor", Operator::Xor),
];

const IF: &str = "if";
/// A chain of comparisons has each inner term twice, so each `if` inside the condition of another can double
/// the work. It counts as so many levels.
const DEPTH_OF_A_CONDITION: usize = 25;

pub struct Compiler<'a, S: Scope> {
    pub scope: &'a S,
    pub variables: Vec<S::Variable>,
}

fn is_among(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// Long sums nest too, so this is well above the limit on brackets.
fn deeper(syntax: &Syntax, depth: usize) -> Result<usize, Mistake> {
    let most = 3 * MOST_NESTING;
    let mistake = || (syntax.at, format!("operations are nested over {most} deep"));
    (depth < most).then_some(depth + 1).ok_or_else(mistake)
}

impl<V: Copy, S: Scope<Variable = V>> Compiler<'_, S> {
    pub fn condition(&mut self, syntax: &Syntax, depth: usize) -> Result<Condition<V>, Mistake> {
        let depth = deeper(syntax, depth)?;
        let mut each = |parts: &[Syntax]| {
            parts.iter().map(|part| self.condition(part, depth)).collect::<Result<_, _>>()
        };
        Ok(match &syntax.kind {
            Kind::And(parts) => Condition::And(each(parts)?),
            Kind::Or(parts) => Condition::Or(each(parts)?),
            Kind::Not(inner) => Condition::Not(Box::new(self.condition(inner, depth)?)),
            Kind::Chain(first, rest) => {
                if let [(relation @ (Relation::Equal | Relation::Unequal), second)] = &rest[..]
                    && let Some(same) = self.same_text(first, second)?
                {
                    let is_equal = matches!(relation, Relation::Equal);
                    return Ok(if is_equal { same } else { Condition::Not(Box::new(same)) });
                }
                let mut left = self.term(first, depth)?;
                let mut links = Vec::new();
                for (relation, right) in rest {
                    let right = self.term(right, depth)?;
                    links.push(Condition::Compare(left, *relation, right.clone()));
                    left = right;
                }
                if links.len() == 1 { links.remove(0) } else { Condition::Chain(links) }
            }
            _ => {
                self.term(syntax, depth)?;
                return Err((syntax.at, "this is a number; compare it with something".into()));
            }
        })
    }

    /// The variable that `syntax` names and its words, if it is text.
    fn text(&self, syntax: &Syntax) -> Option<(V, &'static [&'static str])> {
        let Kind::Name(name) = &syntax.kind else { return None };
        let variable = self.scope.find(name)?;
        Some((variable, self.scope.words(variable)?))
    }

    /// `None` unless one side is a variable of text.
    fn same_text(&mut self, a: &Syntax, b: &Syntax) -> Result<Option<Condition<V>>, Mistake> {
        let ((variable, words), other) = match (self.text(a), self.text(b)) {
            (Some((a, _)), Some((b, _))) => {
                self.variables.extend([a, b]);
                return Ok(Some(Condition::SameText(a, b)));
            }
            (Some(text), None) => (text, b),
            (None, Some(text)) => (text, a),
            (None, None) => return Ok(None),
        };
        self.variables.push(variable);
        match &other.kind {
            Kind::Quoted(text) if words.is_empty() => Ok(text),
            Kind::Quoted(text) | Kind::Name(text) if is_among(text, words) => Ok(text),
            _ if words.is_empty() => Err((other.at, "put this text in quotation marks".into())),
            _ => Err((other.at, format!("this must be {}", words.join(" or ")))),
        }
        .map(|text| Some(Condition::IsText(variable, text.clone())))
    }

    pub fn term(&mut self, syntax: &Syntax, depth: usize) -> Result<Term<V>, Mistake> {
        let depth = deeper(syntax, depth)?;
        let at = syntax.at;
        let unknown = |what, name: &str, known: &[String]| {
            (at, format!("unknown {what} `{name}`; {}", hint(name, known)))
        };
        let term = match &syntax.kind {
            Kind::Number(number) => Term::Constant(number.ok_or((at, "too many digits".into()))?),
            Kind::Quoted(_) => return Err((at, "this is text, and a number is needed".into())),
            Kind::Name(name) if let Some(formula) = self.scope.definition(name) => {
                self.variables.extend(&formula.variables);
                Term::BlankIfUndefined(formula.term.clone().into(), formula.variables.clone())
            }
            Kind::Name(name) if self.text(syntax).is_some() => {
                return Err((
                    at,
                    format!("`{name}` is text and not a number; compare it with = or !="),
                ));
            }
            Kind::Name(name)
                if is_among(name, &["p", "n"])
                    && self.scope.find(name).is_none()
                    && self.scope.find("outcome").is_some() =>
            {
                return Err((
                    at,
                    format!("`{name}` is an outcome and not a number; use it as in `outcome = P`"),
                ));
            }
            Kind::Name(name) => {
                let found = self.scope.find(name);
                let variable = found.ok_or_else(|| unknown("name", name, &self.scope.names()))?;
                self.variables.push(variable);
                Term::Variable(variable)
            }
            Kind::Negate(inner) => {
                Term::Unary(Function::Negate, Box::new(self.term(inner, depth)?))
            }
            Kind::Arithmetic(left, operator, right) => {
                let left = self.term(left, depth)?;
                let right = self.term(right, depth)?;
                Term::Binary(Box::new(left), *operator, Box::new(right))
            }
            Kind::Call(name, arguments) if name == IF => {
                let [condition, a, b] = &arguments[..] else {
                    return Err((at, "`if` takes a condition and two numbers".into()));
                };
                let condition = self.condition(condition, depth + DEPTH_OF_A_CONDITION)?;
                Term::If(
                    Box::new(condition),
                    Box::new([self.term(a, depth)?, self.term(b, depth)?]),
                )
            }
            Kind::Call(name, arguments) => {
                let depth = depth + arguments.len().saturating_sub(1);
                if let Some(&(_, operator)) = FOLDS.iter().find(|fold| fold.0 == name) {
                    let first =
                        arguments.first().ok_or((at, format!("`{name}` needs an argument")))?;
                    let mut folded = self.term(first, depth)?;
                    for next in &arguments[1..] {
                        let next = self.term(next, depth)?;
                        folded = Term::Binary(Box::new(folded), operator, Box::new(next));
                    }
                    folded
                } else if let Some(&(_, function)) = UNARY.iter().find(|unary| unary.0 == name) {
                    let [argument] = &arguments[..] else {
                        return Err((at, format!("`{name}` takes one argument")));
                    };
                    Term::Unary(function, Box::new(self.term(argument, depth)?))
                } else if self.scope.find(name).is_some() {
                    return Err((at, format!("`{name}` is not a function; write * for a product")));
                } else {
                    let names = UNARY.iter().map(|x| x.0).chain(FOLDS.iter().map(|x| x.0));
                    let names: Vec<_> = names.chain([IF]).map(String::from).collect();
                    return Err(unknown("function", name, &names));
                }
            }
            _ => return Err((at, "this is true or false, and a number is needed".into())),
        };
        Ok(term)
    }
}

impl<V: Copy> Condition<V> {
    /// The quantity that a comparison bounds: its one term that is not constant, or else its left
    /// side less its right. An implication has that of its conclusion.
    pub fn quantity(&self) -> Option<Term<V>> {
        if let Self::Or(parts) = self {
            let (conclusion, premises) = parts.split_last()?;
            let is_implication = premises.iter().all(|x| matches!(x, Self::Not(_)));
            return conclusion.quantity().filter(|_| is_implication);
        }
        let mut varying = self.compared_terms();
        varying.retain(|term| !term.is_constant());
        match (&varying[..], self) {
            (&[only], _) => Some(only.clone()),
            (&[a, b], Self::Compare(..)) => {
                Some(Term::Binary(a.clone().into(), Operator::Subtract, b.clone().into()))
            }
            _ => None,
        }
    }

    fn compared_terms(&self) -> Vec<&Term<V>> {
        match self {
            Self::Compare(left, _, right) => vec![left, right],
            Self::Chain(links) => {
                let first = links[0].compared_terms()[0];
                let others = links.iter().map(|link| link.compared_terms()[1]);
                std::iter::once(first).chain(others).collect()
            }
            _ => Vec::new(),
        }
    }
}

impl<V: Copy> Term<V> {
    fn is_constant(&self) -> bool {
        match self {
            Self::Constant(_) => true,
            Self::Variable(_) | Self::If(..) => false,
            Self::Unary(_, inner) | Self::BlankIfUndefined(inner, _) => inner.is_constant(),
            Self::Binary(left, _, right) => left.is_constant() && right.is_constant(),
        }
    }
}
