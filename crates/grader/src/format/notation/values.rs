//! Gives terms their meaning: looks up names, and works out numbers, ranges and counts.

use super::fault::{Built, Fault};
use super::names;
use super::shorthand::{is_known, is_position, positions};
use super::terms::{Extent, Form, Term, number_value};
use crate::format::expression::{Bounds, Expression, Operator, Total};
use crate::format::structure::{Count, FieldId, Format, Kind, ListId};
use crate::model::did_you_mean;

/// An `i64` has room for no more.
const MAX_DECIMALS: u32 = 18;

/// The place at which a term stands.
#[derive(Clone, Copy)]
pub struct Context<'f> {
    pub format: &'f Format,
    /// The list from which `i` and `row` are found.
    pub list: ListId,
    /// The scope of the comparison that the term is in. Only a comparison can have totals.
    pub totals_in: Option<ListId>,
}

impl<'f> Context<'f> {
    pub fn new(format: &'f Format, list: ListId) -> Self {
        Self {
            format,
            list,
            totals_in: None,
        }
    }

    pub fn count<'a>(self, extent: &Extent<'a>) -> Built<'a, Count> {
        let bounds = self.bounds(extent)?;
        if let Expression::Number(..0) = bounds.low {
            let message = "a count cannot be negative";
            return Err(Fault::new(extent.text, message, "start from 0 or 1"));
        }
        Ok(match extent.high {
            Some(_) => Count::Free(bounds),
            None => Count::Exact(bounds.low),
        })
    }

    /// A range of integers, or of reals if an end has decimals.
    pub fn numbers<'a>(self, extent: &Extent<'a>) -> Built<'a, Kind> {
        let ends = [&extent.low, extent.high.as_ref().unwrap_or(&extent.low)];
        let [low, high] = ends.map(|end| literal(end).map_or(0, |(_, decimals)| decimals));
        let decimals = low.max(high);
        if decimals == 0 {
            return self.bounds(extent).map(Kind::Integer);
        }
        if decimals > MAX_DECIMALS {
            let help = format!("use at most {MAX_DECIMALS}");
            return Err(Fault::new(extent.text, "this has too many decimals", help));
        }
        let (low, high) = (scaled(ends[0], decimals)?, scaled(ends[1], decimals)?);
        check_order(extent, low, high)?;
        Ok(Kind::Real {
            low,
            high,
            decimals,
        })
    }

    pub fn bounds<'a>(self, extent: &Extent<'a>) -> Built<'a, Bounds> {
        let low = self.known(&extent.low)?;
        let high = self.known(extent.high.as_ref().unwrap_or(&extent.low))?;
        if let (Expression::Number(low), Expression::Number(high)) = (&low, &high) {
            check_order(extent, *low, *high)?;
        }
        Ok(Bounds { low, high })
    }

    /// An expression that has one value at this place.
    pub fn known<'a>(self, term: &Term<'a>) -> Built<'a, Expression> {
        let expression = self.expression(term)?;
        if is_known(self.format, &expression, self.list) {
            return Ok(expression);
        }
        let message = format!("`{}` does not have one value here", term.text);
        let help = "a value that repeats can only be used inside its own repetition";
        Err(Fault::new(term.text, message, help))
    }

    pub fn expression<'a>(self, term: &Term<'a>) -> Built<'a, Expression> {
        let (left, operator, right) = match &term.form {
            Form::Number => return scaled(term, 0).map(Expression::Number),
            Form::Quoted(_) => return Err(not_integer(term.text)),
            Form::Name(name, arguments) => return self.named(term, name, arguments),
            Form::Length(name) => return self.word(name).map(Expression::Length),
            Form::Negated(inner) => (Expression::Number(0), Operator::Subtract, inner),
            Form::Binary(left, operator, right) => (self.expression(left)?, *operator, right),
        };
        combined(term.text, left, operator, self.expression(right)?)
    }

    fn named<'a>(
        self,
        term: &Term<'a>,
        name: &'a str,
        arguments: &[Extent<'a>],
    ) -> Built<'a, Expression> {
        let (total, field) = match (name, arguments) {
            (_, []) if is_position(name) => return self.position(name, self.list),
            (_, [field]) if is_position(name) => {
                return self.position(name, self.format.token_list(self.field(field)?));
            }
            (_, []) => return self.integer(name, self.find(name)?).map(Expression::Field),
            ("min" | "max", [first, others @ ..]) if !others.is_empty() => {
                let operator = if name == "min" {
                    Operator::Min
                } else {
                    Operator::Max
                };
                let value = |argument| self.expression(single(argument)?);
                return others.iter().try_fold(value(first)?, |left, right| {
                    combined(term.text, left, operator, value(right)?)
                });
            }
            ("sum", [field]) => (Total::Sum, field),
            ("min", [field]) => (Total::Min, field),
            ("max", [field]) => (Total::Max, field),
            ("count", [field, value]) => {
                let value = self.constant(self.field(field)?, single(value)?)?;
                (Total::Count(value), field)
            }
            _ => return Err(unknown_function(term.text, name)),
        };
        let Some(scope) = self.totals_in else {
            let message = format!("`{name}` can only be used in a comparison");
            let help = "add a rule such as `k<=sum(a)`";
            return Err(Fault::new(term.text, message, help));
        };
        let (total, id) = match (total, &single(field)?.form) {
            (Total::Sum, Form::Length(word)) => (Total::Letters, self.word(word)?),
            (Total::Min | Total::Max, Form::Length(word)) => {
                let message = format!("`{name}` cannot be taken of lengths");
                let help = format!("a rule such as `len({word})<=10` holds for each word");
                return Err(Fault::new(term.text, message, help));
            }
            _ => (total, self.field(field)?),
        };
        self.check_repeats(field.text, self.format[id].list, scope)?;
        if !matches!(total, Total::Count(_) | Total::Letters) {
            self.integer(field.text, id)?;
        }
        Ok(Expression::Total(total, id))
    }

    fn position(self, name: &str, list: ListId) -> Built<'_, Expression> {
        let mut positions = positions(self.format, list).into_iter();
        let found = positions.find(|(known, _)| known == name).ok_or_else(|| {
            let message = format!("there is no repetition here for `{name}` to count");
            let help = "`i` is the position in a repetition, and `row` that in a group";
            Fault::new(name, message, help)
        })?;
        Ok(Expression::Index(found.1))
    }

    /// Fails unless `list` lies inside `scope`.
    pub fn check_repeats(self, at: &str, list: ListId, scope: ListId) -> Built<'_, ()> {
        if list != scope && self.format.is_within(list, scope) {
            return Ok(());
        }
        let message = "this is not about a value that repeats here";
        let help = "write the rule after the repetition, as in `(x:1..9)*n distinct(x)`";
        Err(Fault::new(at, message, help))
    }

    pub fn integer(self, at: &str, field: FieldId) -> Built<'_, FieldId> {
        match self.format[field].kind {
            Kind::Integer(_) => Ok(field),
            _ => Err(not_integer(at)),
        }
    }

    /// The field of letters that has this name.
    fn word(self, name: &str) -> Built<'_, FieldId> {
        let field = self.find(name)?;
        if let Kind::Letter(_) = self.format[field].kind {
            return Ok(field);
        }
        let help = "only a word such as `s:[a-z]{1..10}` has a length";
        Err(Fault::new(
            name,
            format!("`{name}` is not a word of letters"),
            help,
        ))
    }

    /// An argument that must be the name of a field.
    pub fn field<'a>(self, argument: &Extent<'a>) -> Built<'a, FieldId> {
        match &single(argument)?.form {
            Form::Name(name, arguments) if arguments.is_empty() => self.find(name),
            _ => {
                let message = "expected the name of a value";
                Err(Fault::new(argument.text, message, "give only the name"))
            }
        }
    }

    fn find(self, name: &str) -> Built<'_, FieldId> {
        let format = self.format;
        names::latest(format, name).ok_or_else(|| {
            let help = did_you_mean(name, format.fields().map(|field| &format[field].name));
            let help = help.unwrap_or_else(|| {
                format!("give it earlier, as in `{name}:1..10`, or quote it if it is a word")
            });
            Fault::new(
                name,
                format!("no value before this is named `{name}`"),
                help,
            )
        })
    }

    /// How `field` stores the number or the word in `term`.
    pub fn constant<'a>(self, field: FieldId, term: &Term<'a>) -> Built<'a, i64> {
        let (name, kind) = (&self.format[field].name, &self.format[field].kind);
        let token = match &term.form {
            Form::Quoted(word) => word,
            _ => term.text,
        };
        let value = match kind {
            Kind::Integer(_) => self.expression(term)?.evaluate(&|_| None),
            Kind::Real { decimals, .. } => Some(scaled(term, *decimals)?),
            Kind::Letter(letters) if !letters.iter().any(|&letter| token.starts_with(letter)) => {
                None
            }
            Kind::Word(_) | Kind::Letter(_) => kind.parse(token),
        };
        let help = "give a number, or one of its words or letters in quotes";
        value.ok_or_else(|| Fault::new(term.text, format!("this is not a value of `{name}`"), help))
    }
}

/// An argument that must not be a range.
pub fn single<'e, 'a>(extent: &'e Extent<'a>) -> Built<'a, &'e Term<'a>> {
    if extent.high.is_some() {
        let message = "a range cannot be used here";
        return Err(Fault::new(extent.text, message, "give one value"));
    }
    Ok(&extent.low)
}

/// An operation on two numbers is worked out.
fn combined(
    at: &str,
    left: Expression,
    operator: Operator,
    right: Expression,
) -> Built<'_, Expression> {
    match (left, right) {
        (_, Expression::Number(0))
            if matches!(operator, Operator::Divide | Operator::Remainder) =>
        {
            Err(Fault::new(at, "this divides by zero", "change the divisor"))
        }
        (Expression::Number(left), Expression::Number(right)) => {
            let value = operator.apply(left, right).map(Expression::Number);
            value.ok_or_else(|| too_large(at))
        }
        (left, right) => Ok(left.with(operator, right)),
    }
}

fn unknown_function<'a>(at: &'a str, name: &str) -> Fault<'a> {
    let help = if name.starts_with("perm") {
        "write a permutation as in `p:1..n*n permutation`"
    } else {
        "there are `min(x,y)`, `max(x,y)` and `len(s)`, and in a comparison also `sum(a)`, \
         `min(a)`, `max(a)` and `count(a,0)`"
    };
    Fault::new(at, "there is no such function", help)
}

fn literal(term: &Term) -> Option<(i128, u32)> {
    matches!(term.form, Form::Number).then(|| number_value(term.text))?
}

/// The number in `term`, times ten to the power of `decimals`.
fn scaled<'a>(term: &Term<'a>, decimals: u32) -> Built<'a, i64> {
    if !matches!(term.form, Form::Number) {
        let message = "a real can only be given as a number";
        return Err(Fault::new(
            term.text,
            message,
            "write it as in `0.00..9.99`",
        ));
    }
    let (digits, written) = literal(term).ok_or_else(|| too_large(term.text))?;
    let missing = decimals.checked_sub(written).ok_or_else(|| {
        let help = format!("use at most {decimals} here");
        Fault::new(term.text, "this has too many decimals", help)
    })?;
    let value = digits.checked_mul(10i128.pow(missing));
    (value.and_then(|value| value.try_into().ok())).ok_or_else(|| too_large(term.text))
}

fn check_order<'a>(extent: &Extent<'a>, low: i64, high: i64) -> Built<'a, ()> {
    if low > high {
        let help = "put the lower bound first";
        return Err(Fault::new(extent.text, "this range is empty", help));
    }
    Ok(())
}

fn too_large(at: &str) -> Fault<'_> {
    let help = "a number and its decimals must fit in 64 bits; a longer one is `x:[0-9]{1..100}`";
    Fault::new(at, "this number is too large", help)
}

fn not_integer(at: &str) -> Fault<'_> {
    let help = "only integers, such as `n:1..10`, can be used here";
    Fault::new(at, format!("`{at}` is not an integer"), help)
}
