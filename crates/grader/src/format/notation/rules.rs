//! Builds a rule from its notation, and refuses one that does not fit the values that it names.

use super::fault::{Built, Fault};
use super::names;
use super::shorthand::{KEYWORDS, Keyword, implied_fields, implied_vertices, is_known};
use super::terms::{Extent, Form, Term};
use super::values::{Context, single};
use crate::format::expression::Expression;
use crate::format::rule::{GraphShape, Position, Relation, RuleKind};
use crate::format::structure::{FieldId, Format, Kind, ListId};
use crate::model::did_you_mean;

/// One rule as it is written.
pub struct RuleSite<'f, 'a> {
    pub format: &'f Format,
    pub scope: ListId,
    /// The repetition that comes just before it.
    pub subject: Option<ListId>,
    pub text: &'a str,
}

impl<'a> RuleSite<'_, 'a> {
    fn context(&self) -> Context<'_> {
        Context::new(self.format, self.scope)
    }

    pub fn compare(&self, sides: [&Term<'a>; 2], relation: Relation) -> Built<'a, RuleKind> {
        let [left, right] = self.pair(sides, Some(self.scope))?;
        Ok(RuleKind::Compare(left, relation, right))
    }

    pub fn named(&self, term: &Term<'a>) -> Built<'a, RuleKind> {
        let (name, arguments) = match &term.form {
            Form::Name(name, arguments) => (*name, &arguments[..]),
            _ => (term.text, &[][..]),
        };
        let Some(&(_, keyword)) = KEYWORDS.iter().find(|(known, _)| *known == name) else {
            return Err(unknown(self.format, name, arguments));
        };
        let misused = || {
            let message = match arguments {
                [] => format!("it is not clear which values `{name}` is about"),
                _ => format!("`{name}` has the wrong number of arguments"),
            };
            Fault::new(self.text, message, usage(name, keyword))
        };
        let context = self.context();
        let fields: Vec<FieldId> = match (keyword, arguments) {
            (_, []) => (self.subject)
                .and_then(|subject| implied_fields(self.format, keyword, subject))
                .ok_or_else(misused)?,
            (Keyword::Graph(shape), [from, to, vertices @ ..]) if vertices.len() < 2 => {
                let ends = self.pair([single(from)?, single(to)?], None)?;
                return self.graph(shape, ends, vertices.first());
            }
            (Keyword::Fixed(position), [field, value]) => {
                return self.fixed(position, context.field(field)?, single(value)?);
            }
            (Keyword::Distinct | Keyword::Among | Keyword::Disjoint, _) | (_, [_]) => {
                let fields = arguments.iter().map(|field| context.field(field));
                fields.collect::<Built<_>>()?
            }
            _ => return Err(misused()),
        };
        match (keyword, &fields[..]) {
            (Keyword::Graph(shape), &[from, to]) => {
                self.graph(shape, [from, to].map(Expression::Field), None)
            }
            (Keyword::Distinct, _) => self.tokens(&fields).map(|()| RuleKind::Distinct(fields)),
            (Keyword::Sorted(order), &[field]) => self
                .tokens(&fields)
                .map(|()| RuleKind::Sorted(field, order)),
            (Keyword::Permutation, &[field]) => {
                self.tokens(&fields)?;
                context.integer(self.text, field).map(RuleKind::Permutation)
            }
            (Keyword::Symmetric, &[field]) => self.table(field).map(RuleKind::Symmetric),
            (Keyword::Among, &[member, pool]) => self.among(member, pool),
            (Keyword::Disjoint, _) if fields.len().is_multiple_of(2) => {
                let (first, second) = fields.split_at(fields.len() / 2);
                self.check_sets(first, second)?;
                Ok(RuleKind::Disjoint(first.to_vec(), second.to_vec()))
            }
            _ => Err(misused()),
        }
    }

    /// Two expressions that are worked out together, in each row of the innermost list of both.
    fn pair(&self, terms: [&Term<'a>; 2], totals_in: Option<ListId>) -> Built<'a, [Expression; 2]> {
        let format = self.format;
        let named = terms.map(|term| innermost_named(format, term));
        let list = named.into_iter().fold(self.scope, ListId::max);
        let context = Context {
            format,
            list,
            totals_in,
        };
        let pair = [context.expression(terms[0])?, context.expression(terms[1])?];
        let list = pair[1].innermost(format, pair[0].innermost(format, self.scope));
        if format.is_within(list, self.scope)
            && pair.iter().all(|side| is_known(format, side, list))
        {
            return Ok(pair);
        }
        let message = "this rule joins values of separate repetitions";
        let help = "name values of one repetition or of those around it, or use `min` or `max`";
        Err(Fault::new(self.text, message, help))
    }

    fn graph(
        &self,
        shape: GraphShape,
        ends: [Expression; 2],
        vertices: Option<&Extent<'a>>,
    ) -> Built<'a, RuleKind> {
        let (format, scope) = (self.format, self.scope);
        let edges = ends[1].innermost(format, ends[0].innermost(format, scope));
        self.context().check_repeats(self.text, edges, scope)?;
        let vertices = match vertices {
            Some(range) if range.high.is_some() => Some(self.context().bounds(range)?),
            Some(_) => None,
            None => implied_vertices(format, scope, &ends),
        };
        let Some(vertices) = vertices else {
            let message = "the range of this graph's vertices is not clear";
            let help = "give it as a third argument, as in `tree(i+1,p,1..n)`";
            return Err(Fault::new(self.text, message, help));
        };
        Ok(RuleKind::Graph {
            shape,
            ends,
            vertices,
        })
    }

    fn fixed(&self, position: Position, field: FieldId, value: &Term<'a>) -> Built<'a, RuleKind> {
        let context = self.context();
        context.check_repeats(self.text, self.format[field].list, self.scope)?;
        if position == Position::Border {
            self.table(field)?;
        }
        let value = match self.format[field].kind {
            Kind::Integer(_) => context.known(value)?,
            _ => Expression::Number(context.constant(field, value)?),
        };
        Ok(RuleKind::Fixed(position, field, value))
    }

    fn among(&self, member: FieldId, pool: FieldId) -> Built<'a, RuleKind> {
        if pool >= member {
            let message = "the values to choose from must come first in the format";
            let help = "name the later value first, as in `a:1..9*n / b:1..9*m among(b,a)`";
            return Err(Fault::new(self.text, message, help));
        }
        self.check_sets(&[member], &[pool])?;
        Ok(RuleKind::Among { member, pool })
    }

    /// Checks that the rows of two lists can be compared by these fields.
    fn check_sets(&self, first: &[FieldId], second: &[FieldId]) -> Built<'a, ()> {
        let format = self.format;
        for fields in [first, second] {
            if !format.is_within(self.token_list(fields)?, self.scope) {
                let message = "this rule names a value from outside its group";
                return Err(Fault::new(self.text, message, "write it after the group"));
            }
        }
        let mut pairs = first
            .iter()
            .zip(second)
            .map(|(&a, &b)| (&format[a], &format[b]));
        let Some((a, b)) = pairs.find(|(a, b)| !a.kind.is_like(&b.kind)) else {
            return Ok(());
        };
        let message = format!("`{}` and `{}` are different kinds of value", a.name, b.name);
        let help = "name two integers, two words, or two reals with equally many decimals";
        Err(Fault::new(self.text, message, help))
    }

    /// Checks that the tokens of `fields` repeat together.
    fn tokens(&self, fields: &[FieldId]) -> Built<'a, ()> {
        (self.context()).check_repeats(self.text, self.token_list(fields)?, self.scope)
    }

    /// The list that has the tokens of all of `fields`.
    fn token_list(&self, fields: &[FieldId]) -> Built<'a, ListId> {
        let lists = fields.iter().map(|&field| self.format.token_list(field));
        let lists: Vec<ListId> = lists.collect();
        if lists.iter().any(|&list| list != lists[0]) {
            let message = "these values do not repeat together";
            return Err(Fault::new(self.text, message, "write a rule for each"));
        }
        Ok(lists[0])
    }

    fn table(&self, field: FieldId) -> Built<'a, FieldId> {
        if self.format.ancestors(self.format[field].list).nth(2) == Some(self.scope) {
            return Ok(field);
        }
        let message = format!("`{}` is not a table here", self.format[field].name);
        let help = "write the rule after a table, such as `(a:0..1*n)*n` or `(s:[.#]{w})*h`";
        Err(Fault::new(self.text, message, help))
    }
}

/// The innermost list of the fields that `term` names, other than in a total or a position.
fn innermost_named(format: &Format, term: &Term) -> ListId {
    let list_of =
        |name| names::latest(format, name).map_or(ListId::ROOT, |field| format.token_list(field));
    match &term.form {
        Form::Name(name, arguments) if arguments.is_empty() => list_of(name),
        Form::Length(name) => list_of(name),
        Form::Name("min" | "max", arguments) if arguments.len() > 1 => (arguments.iter())
            .map(|argument| innermost_named(format, &argument.low))
            .fold(ListId::ROOT, ListId::max),
        Form::Negated(inner) => innermost_named(format, inner),
        Form::Binary(left, _, right) => {
            innermost_named(format, left).max(innermost_named(format, right))
        }
        _ => ListId::ROOT,
    }
}

fn unknown<'a>(format: &Format, name: &'a str, arguments: &[Extent]) -> Fault<'a> {
    let rule = did_you_mean(name, KEYWORDS.map(|(name, _)| name));
    if rule.is_none() && arguments.is_empty() && names::latest(format, name).is_none() {
        let help = format!(
            "each value needs a range, as in `{name}:1..10`; a fixed word is written `\"{name}\"`"
        );
        return Fault::new(name, format!("`{name}` has no range"), help);
    }
    let usual = "write a value as in `a:1..9*n`, or a rule as in `distinct(a)` or `sum(a)<=100`";
    let help = rule.unwrap_or_else(|| usual.to_owned());
    Fault::new(name, format!("`{name}` is not a rule"), help)
}

fn usage(name: &str, keyword: Keyword) -> String {
    match keyword {
        Keyword::Distinct => "name them, as in `distinct(a)` or `distinct(x,y)`".to_owned(),
        Keyword::Among => "name a value and an earlier list, as in `among(b,a)`".to_owned(),
        Keyword::Disjoint => {
            "name both sides, as in `disjoint(a,b)` or `disjoint(x,y,p,q)`".to_owned()
        }
        Keyword::Graph(_) => format!(
            "name the ends of an edge, as in `{name}(u,v)`, `{name}(row,a)` or `{name}(i+1,p,1..n)`"
        ),
        Keyword::Fixed(_) => format!("give a name and a value, as in `{name}(a,0)`"),
        _ => format!("name one value, as in `{name}(a)`"),
    }
}
