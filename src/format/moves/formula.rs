//! The syntax of formulas, parsed into trees whose names are already resolved.

use super::fault::Fault;
use super::value::Value;
use crate::format::text::excerpt;
use crate::rational::MINUS_SIGNS;

/// The deepest nesting of brackets and signs in one formula.
const MAX_NESTING: usize = 40;

/// A formula, or a part of one, and where it starts in the file.
#[derive(Clone, Debug)]
pub(super) struct Formula {
    pub(super) offset: usize,
    pub(super) term: Term,
}

#[derive(Clone, Debug)]
pub(super) enum Term {
    Constant(Value),
    /// The choice made under this move name.
    Move(usize),
    /// A formula of the `[let]` table.
    Named(usize),
    Call(Function, Vec<Formula>),
    /// Operators of one precedence, applied from the left.
    Chain(Box<Formula>, Vec<(Operator, Formula)>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Function {
    If,
    Played,
    Not,
    Negate,
    Power,
    Abs,
    Sign,
    Floor,
    Ceil,
    Even,
    Odd,
    Min,
    Max,
    Table(usize),
}

pub(super) const FUNCTIONS: [(&str, Function); 10] = [
    ("if", Function::If),
    ("played", Function::Played),
    ("abs", Function::Abs),
    ("sign", Function::Sign),
    ("floor", Function::Floor),
    ("ceil", Function::Ceil),
    ("even", Function::Even),
    ("odd", Function::Odd),
    ("min", Function::Min),
    ("max", Function::Max),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Or,
    And,
    Equal,
    Unequal,
    Less,
    AtMost,
    More,
    AtLeast,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

/// From the loosest binding to the tightest; within each, longer spellings first.
const LEVELS: [&[(&str, Operator)]; 5] = {
    use Operator::*;
    [
        &[("or", Or), ("||", Or)],
        &[("and", And), ("&&", And)],
        &[
            ("==", Equal),
            ("=", Equal),
            ("!=", Unequal),
            ("≠", Unequal),
            ("<=", AtMost),
            ("≤", AtMost),
            ("<", Less),
            (">=", AtLeast),
            ("≥", AtLeast),
            (">", More),
        ],
        &[("+", Add), ("-", Subtract)],
        &[
            ("*", Multiply),
            ("×", Multiply),
            ("·", Multiply),
            ("/", Divide),
            ("%", Remainder),
            ("mod", Remainder),
        ],
    ]
};
/// The level of the comparisons, which `not` applies to as a whole.
const COMPARISONS: usize = 2;

/// The operators that are spelt as words, and so cannot be names.
pub(super) const OPERATOR_WORDS: [&str; 4] = ["and", "or", "not", "mod"];

/// What the names in a formula mean. An error is the message for an unknown name.
pub(super) trait Names {
    fn value(&self, name: &str) -> Result<Term, String>;
    fn function(&self, name: &str) -> Result<Function, String>;
}

pub(super) fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '_') && text.chars().all(is_name_part)
}

fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Parses `text`, which starts at byte `start` of its file.
pub(super) fn parse(text: &str, start: usize, names: &dyn Names) -> Result<Formula, Fault> {
    let mut parser = Parser { rest: text.trim_start(), end: start + text.len(), nesting: 0, names };
    let formula = parser.level(0)?;
    if parser.rest.is_empty() {
        Ok(formula)
    } else {
        Err(parser.expected("an operator such as + or *"))
    }
}

struct Parser<'a> {
    /// Starts with a token.
    rest: &'a str,
    /// Where the formula ends in the file.
    end: usize,
    nesting: usize,
    names: &'a dyn Names,
}

impl<'a> Parser<'a> {
    fn offset(&self) -> usize {
        self.end - self.rest.len()
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let (token, rest) = self.rest.split_at(bytes);
        self.rest = rest.trim_start();
        token
    }

    fn name_length(&self) -> usize {
        self.rest.find(|c| !is_name_part(c)).unwrap_or(self.rest.len())
    }

    fn skip(&mut self, token: &str) -> bool {
        let rest = match token {
            "-" => self.rest.strip_prefix(MINUS_SIGNS),
            _ if is_name(token) => {
                let (word, rest) = self.rest.split_at(self.name_length());
                word.eq_ignore_ascii_case(token).then_some(rest)
            }
            _ => self.rest.strip_prefix(token),
        };
        self.rest = rest.map_or(self.rest, str::trim_start);
        rest.is_some()
    }

    fn expected(&self, what: &str) -> Fault {
        let found = match self.rest {
            "" => "the formula ends".to_owned(),
            rest => format!("found `{}`", excerpt(rest)),
        };
        Fault::new(self.offset(), format!("expected {what}, but {found}"))
    }

    fn nested(
        &mut self,
        parse: impl FnOnce(&mut Self) -> Result<Formula, Fault>,
    ) -> Result<Formula, Fault> {
        self.nesting += 1;
        if self.nesting > MAX_NESTING {
            let message =
                format!("nested over {MAX_NESTING} deep, the limit; name a part in [let]");
            return Err(Fault::new(self.offset(), message));
        }
        let formula = parse(self);
        self.nesting -= 1;
        formula
    }

    fn level(&mut self, level: usize) -> Result<Formula, Fault> {
        let offset = self.offset();
        let Some(operators) = LEVELS.get(level) else { return self.signed() };
        if level == COMPARISONS && (self.skip("not") || self.skip("!")) {
            let operand = self.nested(|parser| parser.level(level))?;
            return Ok(Formula { offset, term: Term::Call(Function::Not, vec![operand]) });
        }
        let first = self.level(level + 1)?;
        let mut others = Vec::new();
        while let Some(&(_, operator)) = operators.iter().find(|(token, _)| self.skip(token)) {
            others.push((operator, self.level(level + 1)?));
        }
        Ok(if others.is_empty() {
            first
        } else {
            Formula { offset, term: Term::Chain(Box::new(first), others) }
        })
    }

    fn signed(&mut self) -> Result<Formula, Fault> {
        let offset = self.offset();
        if self.skip("-") {
            let term = Term::Call(Function::Negate, vec![self.nested(Self::signed)?]);
            return Ok(Formula { offset, term });
        }
        self.skip("+");
        let base = self.atom()?;
        if !(self.skip("^") || self.skip("**")) {
            return Ok(base);
        }
        let term = Term::Call(Function::Power, vec![base, self.nested(Self::signed)?]);
        Ok(Formula { offset, term })
    }

    fn atom(&mut self) -> Result<Formula, Fault> {
        let offset = self.offset();
        let term = match self.rest.chars().next() {
            Some('(') => {
                self.take(1);
                let inside = self.nested(|parser| parser.level(0))?;
                return if self.skip(")") { Ok(inside) } else { Err(self.expected("`)`")) };
            }
            Some(quote @ ('\'' | '"')) => self.quoted(quote, quote)?,
            Some('‘') => self.quoted('‘', '’')?,
            Some('“') => self.quoted('“', '”')?,
            Some('0'..='9' | '.') => {
                let number = self.take(self.number_length()).parse();
                Term::Constant(Value::Number(number.map_err(|error| Fault::new(offset, error))?))
            }
            Some(first) if is_name_part(first) => self.name_or_call()?,
            _ => return Err(self.expected("a number, a name or `(`")),
        };
        Ok(Formula { offset, term })
    }

    fn quoted(&mut self, open: char, close: char) -> Result<Term, Fault> {
        let offset = self.offset();
        let inside = self.rest[open.len_utf8()..].split_once(close);
        let (word, rest) =
            inside.ok_or_else(|| Fault::new(offset, "this quote is never closed"))?;
        self.rest = rest.trim_start();
        Value::of(word, offset).map(Term::Constant)
    }

    fn number_length(&self) -> usize {
        let is_digit = |c: char| c.is_ascii_digit();
        let rest = self.rest.trim_start_matches(|c| is_digit(c) || c == '.');
        let exponent =
            rest.strip_prefix(['e', 'E']).map(|e| e.strip_prefix(['+', '-']).unwrap_or(e));
        let exponent = exponent.filter(|digits| digits.starts_with(is_digit));
        self.rest.len() - exponent.map_or(rest, |digits| digits.trim_start_matches(is_digit)).len()
    }

    fn name_or_call(&mut self) -> Result<Term, Fault> {
        let offset = self.offset();
        let name = self.take(self.name_length());
        if !self.skip("(") {
            return self.names.value(name).map_err(|message| Fault::new(offset, message));
        }
        let function = self.names.function(name).map_err(|message| Fault::new(offset, message))?;
        let mut arguments = vec![self.nested(|parser| parser.level(0))?];
        while self.skip(",") {
            arguments.push(self.nested(|parser| parser.level(0))?);
        }
        if !self.skip(")") {
            return Err(self.expected("`,` or `)`"));
        }
        let usage = match (function, &arguments[..]) {
            (Function::If, all) if all.len() < 3 || all.len() % 2 == 0 => {
                "a condition and two values, as in if(x == y, 1, -1)"
            }
            (Function::Played, [Formula { term: Term::Move(_), .. }]) => "",
            (Function::Played, _) => "the name of one move",
            (Function::If | Function::Min | Function::Max | Function::Table(_), _) | (_, [_]) => "",
            _ => "one value",
        };
        match usage {
            "" => Ok(Term::Call(function, arguments)),
            _ => Err(Fault::new(offset, format!("`{name}` takes {usage}"))),
        }
    }
}
