//! The grammar of claims. No rule reads anything twice, so parsing takes linear time.

use super::number::{Number, Operator, Relation};

/// A byte offset in the claim, and what is wrong there.
pub type Mistake = (usize, String);

#[derive(Debug)]
pub struct Syntax {
    pub at: usize,
    pub kind: Kind,
}

#[derive(Debug)]
pub enum Kind {
    /// `None` if it has too many digits.
    Number(Option<Number>),
    Name(String),
    Quoted(String),
    Call(String, Vec<Syntax>),
    Negate(Box<Syntax>),
    Arithmetic(Box<Syntax>, Operator, Box<Syntax>),
    Chain(Box<Syntax>, Vec<(Relation, Syntax)>),
    Not(Box<Syntax>),
    And(Vec<Syntax>),
    Or(Vec<Syntax>),
}

impl Syntax {
    /// Those of its variables and words, but not of its functions.
    pub fn add_names(&self, names: &mut Vec<String>) {
        let mut pending = vec![self];
        while let Some(syntax) = pending.pop() {
            match &syntax.kind {
                Kind::Name(name) => names.push(name.clone()),
                Kind::Number(_) | Kind::Quoted(_) => {}
                Kind::Negate(inner) | Kind::Not(inner) => pending.push(inner),
                Kind::Arithmetic(left, _, right) => pending.extend([&**right, left]),
                Kind::Chain(first, rest) => {
                    pending.extend(rest.iter().rev().map(|link| &link.1));
                    pending.push(first);
                }
                Kind::Call(_, parts) | Kind::And(parts) | Kind::Or(parts) => {
                    pending.extend(parts.iter().rev());
                }
            }
        }
    }
}

const KEYWORDS: [&str; 5] = ["and", "or", "not", "implies", "mod"];

pub fn parse(text: &str, variables: &[String]) -> Result<Syntax, Mistake> {
    grammar::claim(text).map_err(|error| {
        let at = error.location.offset;
        let rest = &text[error.location.offset..];
        let word = rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or("");
        let message = match rest.chars().next() {
            None => "the expression ends too early".into(),
            Some(_) if variables.iter().any(|variable| variable == word) => {
                format!("an operator is missing before `{word}`; write * for a product")
            }
            Some(first) if first.is_alphabetic() && !KEYWORDS.contains(&word) => {
                format!("unexpected `{word}`; {}", hint(word, &KEYWORDS))
            }
            Some('|') => "unexpected `|`; write abs(x) for |x|, and `or` for ||".into(),
            Some(first) if word.is_empty() => format!("unexpected `{}`", first.escape_debug()),
            Some(_) => format!("unexpected `{word}`"),
        };
        (at, message)
    })
}

/// The nearest of `names`. If none is near, to follow it would change the meaning, so they are
/// listed instead.
pub fn hint(typed: &str, names: &[impl AsRef<str>]) -> String {
    let names = names.iter().map(AsRef::as_ref).filter(|name| !name.is_empty());
    let distance = |name: &str| strsim::damerau_levenshtein(typed, name);
    match names.clone().min_by_key(|name| distance(name)) {
        Some(name) if 3 * distance(name) <= name.len().max(typed.len()) => {
            format!("did you mean `{name}`?")
        }
        _ => format!("the choices include {}", itertools::join(names.take(20), ", ")),
    }
}

fn wrap(at: usize, kind: impl FnOnce(Box<Syntax>) -> Kind, inner: Syntax) -> Syntax {
    Syntax { at, kind: kind(Box::new(inner)) }
}

fn join(mut parts: Vec<Syntax>, kind: impl FnOnce(Vec<Syntax>) -> Kind) -> Syntax {
    if parts.len() == 1 { parts.remove(0) } else { Syntax { at: parts[0].at, kind: kind(parts) } }
}

fn from_left(first: Syntax, rest: Vec<(Operator, Syntax)>) -> Syntax {
    rest.into_iter().fold(first, |left, (operator, right)| {
        wrap(left.at, |left| Kind::Arithmetic(left, operator, Box::new(right)), left)
    })
}

/// Each sign applies to its base raised to all that follows: `-2^-3^2` is `-(2^(-(3^2)))`.
fn tower(mut floors: Vec<(Vec<usize>, Syntax)>) -> Option<Syntax> {
    let mut above = None;
    while let Some((minuses, base)) = floors.pop() {
        let power = from_left(base, above.map(|x| (Operator::Power, x)).into_iter().collect());
        above = Some(minuses.into_iter().rfold(power, |x, at| wrap(at, Kind::Negate, x)));
    }
    above
}

peg::parser! {
    grammar grammar() for str {
        pub rule claim() -> Syntax = _ x:implication() { x }

        // `a implies b implies c` is `not a or not b or c`.
        rule implication() -> Syntax = parts:disjunction() ++ (keyword("implies") / "=>" _ / "⇒" _) {
            let last = parts.len() - 1;
            let premise = |(n, x): (usize, Syntax)| if n < last { wrap(x.at, Kind::Not, x) } else { x };
            join(parts.into_iter().enumerate().map(premise).collect(), Kind::Or)
        }
        rule disjunction() -> Syntax = x:conjunction() ++ (keyword("or") / "||" _) { join(x, Kind::Or) }
        rule conjunction() -> Syntax = x:negation() ++ (keyword("and") / "&&" _) { join(x, Kind::And) }
        rule negation() -> Syntax = nots:(at:position!() keyword("not") { at })* x:chain() {
            nots.into_iter().rfold(x, |x, at| wrap(at, Kind::Not, x))
        }
        rule chain() -> Syntax = first:sum() rest:(r:relation() _ x:sum() { (r, x) })* {
            if rest.is_empty() { first } else { wrap(first.at, |x| Kind::Chain(x, rest), first) }
        }
        rule relation() -> Relation
            = ("<=" / "≤") { Relation::AtMost }
            / (">=" / "≥") { Relation::AtLeast }
            / ("!=" / "<>" / "≠") { Relation::Unequal }
            / ("==" / "=" !">") { Relation::Equal }
            / "<" { Relation::Less }
            / ">" { Relation::Greater }
        rule sum() -> Syntax = x:product() rest:(o:adding() y:product() { (o, y) })* { from_left(x, rest) }
        rule adding() -> Operator = "+" _ { Operator::Add } / minus() { Operator::Subtract }
        rule product() -> Syntax = x:power() rest:(o:times() y:power() { (o, y) })* { from_left(x, rest) }
        rule times() -> Operator
            = ['*' | '×' | '·'] _ { Operator::Multiply }
            / "/" _ { Operator::Divide }
            / ("%" _ / keyword("mod")) { Operator::Modulo }
        rule power() -> Syntax = floors:signed() ++ (("^" / "**") _) {? tower(floors).ok_or("a number") }
        rule signed() -> (Vec<usize>, Syntax)
            = ("+" _)? minuses:(at:position!() minus() { at })* x:atom() { (minuses, x) }
        rule atom() -> Syntax
            = "(" _ x:implication() ")" _ { x }
            / at:position!() text:$(decimal()) _ { Syntax { at, kind: Kind::Number(Number::parse(text)) } }
            / at:position!() quote() text:$((!quote() [_])*) quote() _ { Syntax { at, kind: Kind::Quoted(text.into()) } }
            / at:position!() name:name() arguments:("(" _ x:implication() ** ("," _) ")" _ { x })? {
                let kind = match arguments {
                    Some(arguments) => Kind::Call(name, arguments),
                    None => Kind::Name(name),
                };
                Syntax { at, kind }
            }

        rule decimal() = (digits() ("." digits())? / "." digits()) (['e' | 'E'] ['+' | '-']? digits())?
        rule digits() = quiet!{['0'..='9']+}
        rule quote() = ['"' | '\'']
        rule minus() = ['-' | '−'] _
        rule word() -> String = w:quiet!{$([c if c.is_alphabetic()] [c if c.is_alphanumeric() || c == '_']*)} { w.to_lowercase() }
        rule name() -> String = quiet!{w:word() _ {? if KEYWORDS.contains(&&*w) { Err("") } else { Ok(w) } }} / expected!("a name")
        rule keyword(k: &str) = quiet!{w:word() _ {? if w == k { Ok(()) } else { Err("") } }} / expected!("a keyword")
        rule _ = quiet!{[c if c.is_whitespace()]*}
    }
}
