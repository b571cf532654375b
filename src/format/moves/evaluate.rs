//! Works out formulas, exactly, for the choices made so far.

use std::fmt::Display;

use super::fault::Fault;
use super::formula::{Formula, Function, Operator, Term};
use super::scope::Scope;
use super::value::Value;
use crate::format::text::excerpt;
use crate::rational::{MAX_BITS, too_many_bits};
use crate::{Error, Rational};

/// The most steps spent on one file's formulas. A step on long numbers counts as many.
const MAX_STEPS: usize = 300_000_000;

pub(super) struct Evaluator<'a> {
    scope: &'a Scope,
    /// The choice made under each move name on the current path.
    choices: Vec<Option<Value>>,
    /// Each named formula's latest value, and the `changes` at which it held.
    remembered: Vec<Option<(u64, Value)>>,
    changes: u64,
    /// The player whose payoff is being worked out.
    payee: Option<usize>,
    steps: usize,
}

impl<'a> Evaluator<'a> {
    pub(super) fn new(scope: &'a Scope) -> Self {
        let (choices, remembered) =
            (vec![None; scope.move_names.len()], vec![None; scope.named.len()]);
        Self { scope, choices, remembered, changes: 0, payee: None, steps: 0 }
    }

    pub(super) fn choice(&self, name: usize) -> Option<&Value> {
        self.choices[name].as_ref()
    }

    pub(super) fn choose(&mut self, name: usize, choice: Option<Value>) {
        self.choices[name] = choice;
        self.changes += 1;
    }

    /// Says whose number to take from a table's cell that lists one for each player.
    pub(super) fn pay(&mut self, player: Option<usize>) {
        self.payee = player;
        self.changes += u64::from(self.scope.has_payoff_lists);
    }

    /// A mistake that shows on the current path, which the message names.
    pub(super) fn fault(&self, offset: usize, message: impl Display) -> Fault {
        let made = self.scope.move_names.iter().zip(&self.choices);
        let made: Vec<String> = made
            .filter_map(|(name, choice)| Some(format!("{name}={}", choice.as_ref()?)))
            .collect();
        match &made[..] {
            [] => Fault::new(offset, message),
            _ => Fault::new(offset, format!("after {}: {message}", excerpt(&made.join(", ")))),
        }
    }

    pub(super) fn spend(&mut self, steps: usize) -> Result<(), Fault> {
        self.steps += steps;
        if self.steps <= MAX_STEPS {
            return Ok(());
        }
        let message =
            format!("the formulas take over {MAX_STEPS} steps, the limit; shrink the game");
        Err(Error::TooLarge(message).into())
    }

    pub(super) fn number(&mut self, formula: &Formula) -> Result<Rational, Fault> {
        let value = self.value(formula)?;
        self.numeric(value, formula.offset)
    }

    pub(super) fn whole(&mut self, formula: &Formula, what: &str) -> Result<i64, Fault> {
        let number = self.number(formula)?;
        number.to_i64().ok_or_else(|| {
            let rule = if number.is_integer() { "a smaller number" } else { "a whole number" };
            let number = excerpt(&number.to_string());
            self.fault(formula.offset, format!("{what} must be {rule}, not {number}"))
        })
    }

    pub(super) fn holds(&mut self, condition: &Formula) -> Result<bool, Fault> {
        Ok(!self.number(condition)?.is_zero())
    }

    fn numeric(&self, value: Value, offset: usize) -> Result<Rational, Fault> {
        match value {
            Value::Number(number) => Ok(number),
            Value::Word(word) => Err(self.fault(
                offset,
                format!("this is the word `{word}`, but a number is needed; compare words with =="),
            )),
        }
    }

    pub(super) fn value(&mut self, formula: &Formula) -> Result<Value, Fault> {
        self.spend(1)?;
        match &formula.term {
            Term::Constant(value) => Ok(value.clone()),
            &Term::Move(name) => self.choices[name].clone().ok_or_else(|| {
                let name = &self.scope.move_names[name];
                let message =
                    format!("`{name}` has not been played; test for that with played({name})");
                self.fault(formula.offset, message)
            }),
            &Term::Named(index) => match &self.remembered[index] {
                Some((changes, value)) if *changes == self.changes => Ok(value.clone()),
                _ => {
                    let value = self.value(&self.scope.named[index])?;
                    self.remembered[index] = Some((self.changes, value.clone()));
                    Ok(value)
                }
            },
            Term::Call(Function::If, arguments) => {
                for [condition, then] in arguments.as_chunks().0 {
                    if self.holds(condition)? {
                        return self.value(then);
                    }
                }
                self.value(&arguments[arguments.len() - 1])
            }
            Term::Call(function, arguments) => {
                self.call(*function, arguments, formula.offset).map(Value::Number)
            }
            Term::Chain(first, rest) => self.chain(first, rest).map(Value::Number),
        }
    }

    fn call(
        &mut self,
        function: Function,
        arguments: &[Formula],
        offset: usize,
    ) -> Result<Rational, Fault> {
        let first = &arguments[0];
        Ok(match function {
            Function::If => unreachable!("`value` handles the one function that can give a word"),
            Function::Played => {
                truth(matches!(first.term, Term::Move(name) if self.choice(name).is_some()))
            }
            Function::Not => truth(!self.holds(first)?),
            Function::Negate => -self.number(first)?,
            Function::Power => self.power(first, &arguments[1])?,
            Function::Abs => self.number(first)?.abs(),
            Function::Sign => Rational(self.number(first)?.0.signum()),
            Function::Floor => floor(&self.number(first)?),
            Function::Ceil => -floor(&-self.number(first)?),
            Function::Even => truth(self.whole(first, "what is tested")? % 2 == 0),
            Function::Odd => truth(self.whole(first, "what is tested")? % 2 != 0),
            Function::Min | Function::Max => {
                let pick = if function == Function::Min { Ord::min } else { Ord::max };
                let start = self.number(first)?;
                arguments[1..]
                    .iter()
                    .try_fold(start, |best, next| self.number(next).map(|n| pick(best, n)))?
            }
            Function::Table(index) => self.look_up(index, arguments, offset)?,
        })
    }

    fn look_up(
        &mut self,
        table: usize,
        arguments: &[Formula],
        offset: usize,
    ) -> Result<Rational, Fault> {
        let table = &self.scope.tables[table];
        let choices: Vec<Value> =
            arguments.iter().map(|a| self.value(a)).collect::<Result<_, _>>()?;
        let has_lists = table.has_lists_at(choices.len());
        let found = match self.payee {
            Some(player) if has_lists && self.scope.has_payoff_lists => {
                table.share(&choices, player)
            }
            _ => table.cell(&choices),
        };
        found.cloned().ok_or_else(|| {
            let is_list = table.share(&choices, 0).is_some();
            let choices: Vec<String> = choices.iter().map(Value::to_string).collect();
            let cell = format!("{}({}", table.name, excerpt(&choices.join(", ")));
            let message = match is_list {
                true => format!("{cell}) is a list; pick one of its numbers, as in {cell}, 1)"),
                false => format!("the table has no cell {cell}); lists in it count from 1"),
            };
            self.fault(offset, message)
        })
    }

    fn power(&mut self, base: &Formula, exponent: &Formula) -> Result<Rational, Fault> {
        let (number, power) = (self.number(base)?, self.whole(exponent, "an exponent")?);
        if number.is_zero() && power < 0 {
            return Err(self.fault(base.offset, "0 to a negative power divides by zero"));
        }
        // The powers of 0, 1 and -1 never grow, and repeat from the first.
        let power =
            if number.bits() <= 2 { power.signum().abs() * (2 - (power & 1)) } else { power };
        let size = (number.bits().saturating_sub(2) as u64).saturating_mul(power.unsigned_abs());
        if size > MAX_BITS as u64 {
            return Err(self.fault(exponent.offset, too_many_bits()));
        }
        let result = Rational(number.0.pow(power.unsigned_abs() as isize));
        self.checked(if power < 0 { Rational::ONE / result } else { result }, exponent.offset)
    }

    fn checked(&mut self, number: Rational, offset: usize) -> Result<Rational, Fault> {
        number.check_size().map_err(|error| self.fault(offset, error))?;
        let words = number.bits() / 64;
        self.spend(words * (2 + words / 16))?;
        Ok(number)
    }

    fn chain(&mut self, first: &Formula, rest: &[(Operator, Formula)]) -> Result<Rational, Fault> {
        match rest[0].0 {
            operator @ (Operator::Or | Operator::And) => {
                let decisive = operator == Operator::Or;
                for part in [first].into_iter().chain(rest.iter().map(|(_, part)| part)) {
                    if self.holds(part)? == decisive {
                        return Ok(truth(decisive));
                    }
                }
                Ok(truth(!decisive))
            }
            Operator::Add
            | Operator::Subtract
            | Operator::Multiply
            | Operator::Divide
            | Operator::Remainder => {
                let start = self.number(first)?;
                rest.iter()
                    .try_fold(start, |left, (operator, right)| self.apply(left, *operator, right))
            }
            _ => self.compare(first, rest).map(truth),
        }
    }

    fn apply(
        &mut self,
        left: Rational,
        operator: Operator,
        operand: &Formula,
    ) -> Result<Rational, Fault> {
        let right = self.number(operand)?;
        let result = match operator {
            Operator::Add => left + right,
            Operator::Subtract => left - right,
            Operator::Multiply => left * right,
            _ if right.is_zero() => return Err(self.fault(operand.offset, "this divides by zero")),
            Operator::Divide => left / right,
            _ => &left - floor(&(&left / &right)) * right,
        };
        self.checked(result, operand.offset)
    }

    /// As in mathematics, `a < b < c` compares each with the next.
    fn compare(&mut self, first: &Formula, rest: &[(Operator, Formula)]) -> Result<bool, Fault> {
        let (mut left, mut offset) = (self.value(first)?, first.offset);
        for (operator, operand) in rest {
            let right = self.value(operand)?;
            let order = || {
                Ok::<_, Fault>(
                    self.numeric(left.clone(), offset)?
                        .cmp(&self.numeric(right.clone(), operand.offset)?),
                )
            };
            let holds = match operator {
                Operator::Equal => left == right,
                Operator::Unequal => left != right,
                Operator::Less => order()?.is_lt(),
                Operator::AtMost => order()?.is_le(),
                Operator::More => order()?.is_gt(),
                _ => order()?.is_ge(),
            };
            if !holds {
                return Ok(false);
            }
            (left, offset) = (right, operand.offset);
        }
        Ok(true)
    }
}

fn truth(holds: bool) -> Rational {
    i64::from(holds).into()
}

fn floor(number: &Rational) -> Rational {
    Rational(number.0.floor().into())
}
