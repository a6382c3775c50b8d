//! Describes an input format in JSON, for `programs/input_format.py`.

use serde_json::{Map, Value, json};

use crate::format::{
    Bounds, Count, Expression, FieldId, Format, GraphShape, Item, Kind, Layout, ListId, Operator,
    Order, Position, Rule, RuleKind, Total,
};

pub fn of(format: &Format) -> Value {
    let writer = Writer(format);
    json!({
        "lists": Vec::from_iter(format.lists().map(|id| writer.list(id))),
        "fields": Vec::from_iter(format.fields().map(|id| writer.field(id))),
        "rules": Vec::from_iter(format.rules.iter().map(|rule| writer.rule(rule))),
    })
}

struct Writer<'a>(&'a Format);

impl Writer<'_> {
    fn list_number(&self, id: ListId) -> usize {
        self.0.lists().take_while(|other| *other != id).count()
    }

    fn field_number(&self, id: FieldId) -> usize {
        self.0.fields().take_while(|other| *other != id).count()
    }

    fn field_numbers(&self, ids: &[FieldId]) -> Vec<usize> {
        ids.iter().map(|id| self.field_number(*id)).collect()
    }

    fn list(&self, id: ListId) -> Value {
        let (format, list) = (self.0, &self.0[id]);
        let siblings = list.parent.map_or(&[][..], |parent| &format[parent].items);
        let after = siblings.split(|item| *item == Item::List(id)).nth(1);
        json!({
            "parent": list.parent.map(|parent| self.list_number(parent)),
            "layout": match list.layout {
                Layout::Lines | Layout::Branch => "lines",
                Layout::Words => "words",
                Layout::Letters => "letters",
            },
            "is_counted": matches!(list.count, Count::Exact(_)),
            "bounds": match &list.count {
                Count::Exact(count) => json!([self.expression(count), self.expression(count)]),
                Count::Free(bounds) => self.bounds(bounds),
            },
            "terminator": after.and_then(|items| format.terminator(items)),
            "items": Vec::from_iter(list.items.iter().map(|item| self.item(item))),
        })
    }

    fn item(&self, item: &Item) -> Value {
        match item {
            Item::Field(id) => json!(["field", self.field_number(*id)]),
            Item::List(id) => json!(["list", self.list_number(*id)]),
            Item::EndOfLine => json!(["end of line", null]),
            Item::Choice(branches) => {
                let by_word = branches.iter().filter_map(|&branch| {
                    let word = self.0.fixed_word(self.0[branch].items.first()?)?;
                    Some((word.to_owned(), json!(self.list_number(branch))))
                });
                json!(["choice", Map::from_iter(by_word)])
            }
        }
    }

    fn field(&self, id: FieldId) -> Value {
        let field = &self.0[id];
        let mut value = match &field.kind {
            Kind::Integer(bounds) => json!({"decimals": 0, "bounds": self.bounds(bounds)}),
            Kind::Real {
                low,
                high,
                decimals,
            } => json!({"decimals": decimals, "bounds": [low, high]}),
            Kind::Word(words) => json!({"words": words}),
            Kind::Letter(letters) => json!({"letters": String::from_iter(letters)}),
        };
        value["name"] = json!(field.name);
        value["list"] = json!(self.list_number(field.list));
        value["token_list"] = json!(self.list_number(self.0.token_list(id)));
        value
    }

    fn bounds(&self, Bounds { low, high }: &Bounds) -> Value {
        json!([self.expression(low), self.expression(high)])
    }

    fn expression(&self, expression: &Expression) -> Value {
        match expression {
            Expression::Number(number) => json!(number),
            Expression::Field(id) => json!(["field", self.field_number(*id)]),
            Expression::Index(id) => json!(["index", self.list_number(*id)]),
            Expression::Length(id) => json!(["length", self.field_number(*id)]),
            Expression::Total(total, id) => {
                let total = match total {
                    Total::Sum => json!("sum"),
                    Total::Min => json!("min"),
                    Total::Max => json!("max"),
                    Total::Letters => json!("letters"),
                    Total::Count(value) => json!(value),
                };
                json!(["total", self.field_number(*id), total])
            }
            Expression::Binary(left, operator, right) => {
                let operator = match operator {
                    Operator::Add => "+",
                    Operator::Subtract => "-",
                    Operator::Multiply => "*",
                    Operator::Divide => "/",
                    Operator::Remainder => "%",
                    Operator::Min => "min",
                    Operator::Max => "max",
                };
                json!([operator, self.expression(left), self.expression(right)])
            }
        }
    }

    fn rule(&self, Rule { scope, kind }: &Rule) -> Value {
        let rows = |[first, second]: [&Expression; 2]| {
            self.list_number(second.innermost(self.0, first.innermost(self.0, *scope)))
        };
        let on_field = |kind, id: &FieldId| json!({"kind": kind, "field": self.field_number(*id)});
        let on_sets = |kind, sets: [&[FieldId]; 2]| json!({"kind": kind, "sides": sets.map(|set| self.field_numbers(set))});
        let mut value = match kind {
            RuleKind::Compare(left, relation, right) => json!({
                "kind": "comparison",
                "sides": [self.expression(left), self.expression(right)],
                "relation": relation.symbol(),
                "rows": rows([left, right]),
            }),
            RuleKind::Graph {
                shape,
                ends,
                vertices,
            } => json!({
                "kind": "graph",
                "shape": shape_name(*shape),
                "ends": ends.each_ref().map(|end| self.expression(end)),
                "vertices": self.bounds(vertices),
                "rows": rows(ends.each_ref()),
            }),
            RuleKind::Distinct(ids) => {
                json!({"kind": "distinct", "fields": self.field_numbers(ids)})
            }
            RuleKind::Sorted(id, Order::Ascending) => on_field("sorted", id),
            RuleKind::Sorted(id, Order::Descending) => on_field("descending", id),
            RuleKind::Permutation(id) => on_field("permutation", id),
            RuleKind::Symmetric(id) => on_field("symmetric", id),
            RuleKind::Fixed(position, id, wanted) => {
                let kind = match position {
                    Position::First => "first",
                    Position::Last => "last",
                    Position::Border => "border",
                };
                let mut value = on_field(kind, id);
                value["value"] = self.expression(wanted);
                value
            }
            RuleKind::Among { member, pool } => on_sets("among", [&[*member], &[*pool]]),
            RuleKind::Disjoint(first, second) => on_sets("disjoint", [first, second]),
        };
        value["scope"] = json!(self.list_number(*scope));
        value
    }
}

fn shape_name(shape: GraphShape) -> &'static str {
    match shape {
        GraphShape::Tree => "tree",
        GraphShape::Connected => "connected",
        GraphShape::Simple => "simple",
        GraphShape::Acyclic => "acyclic",
        GraphShape::Mutual => "mutual",
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::process::Command;

    use super::*;
    use crate::format::random;

    /// Prints `1` or `0` for each input in a file that has a format and its inputs on each line.
    const DRIVER: &str = "
for line in open(sys.argv[1], encoding='utf-8'):
    description, inputs = json.loads(line)
    for text in inputs:
        try:
            validate(description, text)
            print(1)
        except Invalid:
            print(0)
";

    /// A valid input, and copies of it in which one token is changed.
    fn inputs(format: &Format, seed: u64) -> Vec<String> {
        let Some(data) = format.generate(seed, 2 + seed as usize % 4) else {
            return Vec::new();
        };
        let (valid, mut rng) = (format.write(&data), fastrand::Rng::with_seed(seed));
        let tokens = Vec::from_iter(valid.split_inclusive([' ', '\n']));
        let mut inputs = vec![valid.clone(), valid.replace('\n', " \r\n")];
        for _ in 0..tokens.len().min(8) {
            let (mut changed, at) = (tokens.clone(), rng.usize(..tokens.len()));
            let (old, other) = (tokens[at].trim_end(), tokens[rng.usize(..tokens.len())]);
            let (next, padded) = (
                old.parse::<i128>().map_or(0, |it| it + 1),
                format!("0{old}"),
            );
            let reversed = String::from_iter(old.chars().rev());
            let choices =
                [other.trim_end(), &next.to_string(), &reversed, &padded, ""].map(str::to_owned);
            let new = rng.choice(choices).unwrap() + &tokens[at][old.len()..];
            changed[at] = &new;
            inputs.push(changed.concat());
        }
        inputs
    }

    #[test]
    #[cfg_attr(windows, ignore = "needs python3")]
    fn the_exported_validator_agrees_with_the_format() {
        let usual = random::USUAL.iter().map(|it| Format::parse(it).unwrap());
        let formats = Vec::from_iter(usual.chain((0..100).map(random::format)));
        let (mut batch, mut cases) = (String::new(), Vec::new());
        for format in &formats {
            let inputs = Vec::from_iter((0..4).flat_map(|seed| inputs(format, seed)));
            batch += &format!("{}\n", json!([of(format), inputs]));
            cases.extend(inputs.into_iter().map(|input| (format, input)));
        }
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, batch).unwrap();
        let program = include_str!("programs/input_format.py");
        let script = format!("__name__ = 'test'\nexec({})\n{DRIVER}", json!(program));
        let mut python = Command::new("python3");
        let ran = python
            .args(["-c", &script])
            .arg(file.path())
            .output()
            .unwrap();
        assert!(
            ran.status.success(),
            "{}",
            String::from_utf8_lossy(&ran.stderr)
        );

        let verdicts = Vec::from_iter(str::from_utf8(&ran.stdout).unwrap().lines());
        assert_eq!(verdicts.len(), cases.len());
        for ((format, input), verdict) in cases.iter().zip(&verdicts) {
            let fault = format.rejection(input.as_bytes());
            assert_eq!(
                *verdict == "1",
                fault.is_none(),
                "{format:#}\n{input}\n{fault:?}"
            );
        }
        for verdict in ["0", "1"] {
            assert!(verdicts.iter().filter(|it| **it == verdict).count() > 500);
        }
    }
}
