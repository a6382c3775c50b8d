//! Formats for property tests. A random one is well formed, but its rules may allow no input.

use fastrand::Rng;

use super::{
    Bounds, Count, Expression, FieldId, Format, GraphShape, Item, Kind, Layout, ListId, Operator,
    Order, Position, Relation, Rule, RuleKind, Total,
};

/// Formats that contests often have.
pub const USUAL: &[&str] = &[
    "a:-1e18..1e18 b:1..1e18 x:-1.50..0.25 op:add|del",
    "n:1..1e5 k:1..n / a:1..1e9*n",
    "k:1..1e9 n:1..1e9 k<=n / a:1..9*n",
    "n:1..1e5 / a:1..1e9*n distinct sorted",
    "n:1..1e5 / a:1..n*n distinct",
    "n:1..1e5 / a:1..5*n distinct descending",
    "t:1..1e4 / (n:2..1e5 / p:1..n*n permutation p!=i)*t sum(n)<=2e5",
    "t:1..100 / (n:1..1e5 / a:0..1*n)*t sum(n)<=30",
    "n:1..1e5 m:1..1e9 / a:1..1e9*n sum(a)==m",
    "n:1..50 / a:1..100*n sum(a)==100",
    "n:1..1e5 / a:1..1e9*n max(a)==77 min(a)<=50",
    "n:1..1e5 m:1..1e5 / (k:1..1e5 a:1..9*k)*n sum(k)==m",
    "n:2..1e5 q:1..1e5 / (l:1..n r:1..n)*q l<r",
    "n:1..1e5 / (l:1..1e9 r:l..1e9)*n sorted(l)",
    "n:1..1e5 / (x:1..9 y:1..9)*n distinct(x,y)",
    "n:1..1e5 / (u:1..n v:1..n w:1..9)*n-1 tree",
    "n:2..1e5 / (u:0..n-1 v:0..n-1)*n-1 tree u<v",
    "n:2..1e5 / p:1..n*n-1 tree(i+1,p,1..n)",
    "n:1..1e5 m:0..2e5 / (u:1..n v:1..n)*m simple connected",
    "n:1..1e5 m:1..2e5 / (u:1..n v:1..n)*m acyclic simple",
    "n:1..1e5 / (k:0..n a:1..n*k distinct)*n mutual(row,a) connected(row,a) a!=i(k)",
    "n:1..1e5 / (k:0..n a:1..n*k sorted)*n mutual(row,a) tree(row,a)",
    "n:1..9 q:1..1e5 / (1 x:1..n y:1..9 | 2 l:1..n r:l..n | \"pop\")*q",
    "h:3..1000 w:4..1000 / (s:[#.ST]{w})*h border(s,\"#\") count(s,\"S\")==1 count(s,\"T\")==1",
    "n:1..500 / (a:0..9*n)*n symmetric",
    "n:1..1e5 / s:[()]{2n} count(s,\"(\")==n first(s,\"(\")",
    "n:1..1000 / (s:[a-z]{1..10})*n distinct sorted",
    "n:1..1e5 x:25..1e18 n%2==1 x%25==0 / a:-99..99*n a%3==2",
    "n:2..1e5 m:0..1e5 / (s:[a-z]{1..9})*n distinct / (t:[a-z]{1..9} u:[a-z]{1..9} disjoint(t,u))*m among(t,s) among(u,s)",
    "n:1..9 m:1..1e5 / s:[a-z]{1..9}*n distinct / (w:ann|bo|cy)*m among(w,s)",
    "n:1..1e5 q:1..1e5 / a:1..1e9*n / b:1..1e9*q among(b,a)",
    "n:1..99 m:1..99 / (x:0..99 y:0..99)*n distinct / (p:0..99 q:0..99)*m distinct disjoint(x,y,p,q)",
    "(a:0..9 b:0..9)*1..1e5 / 0 0",
    "n:1..1e5 m:0..min(1e5,n*(n-1)/2) / (u,v:1..n)*m simple",
    "n,q:2..1e5 / (u,v:1..n)*n-1 tree / (1 v:1..n x:1..9 | 2 v:1..n)*q",
    "t:1..10 / (s:[a-z]{1..1e5} / k:1..len(s))*t sum(len(s))<=30",
    "s,t:[ab]{1..1e5} |s|==|t| count(s,'a')>=1",
];

const WORDS: [&str; 10] = [
    "0", "1", "-1", "add", "e5", "+", "a|b", "\"", "#\\", "é\u{7}",
];
const LETTERS: &str = "\u{1b}\"#-.01[\\]^abcdeyzñ";

pub fn format(seed: u64) -> Format {
    let (format, random) = (Format::default(), Rng::with_seed(seed));
    let mut maker = Maker {
        format,
        random,
        last: None,
    };
    maker.lines(ListId::ROOT, 0);
    if maker.random.u8(..5) == 0 {
        maker.uncounted_lines();
    }
    for _ in 0..maker.random.u8(..5) {
        let rule = maker.rule();
        maker.format.rules.extend(rule);
    }
    maker.format
}

struct Maker {
    format: Format,
    random: Rng,
    /// A rule uses no field that comes after this one.
    last: Option<FieldId>,
}

impl Maker {
    fn pick<T>(&mut self, options: impl IntoIterator<Item = T>) -> Option<T> {
        self.random.choice(Vec::from_iter(options))
    }

    fn lines(&mut self, list: ListId, depth: usize) {
        for _ in 0..self.random.usize(1..=3 - depth.min(2)) {
            let follows_choice = matches!(self.format[list].items.last(), Some(Item::Choice(_)));
            match self.random.u8(..12) {
                0..=3 if depth < 3 => {
                    let count = Count::Exact(self.expression(list, 1));
                    let group = self.format.add_list(list, Layout::Lines, count);
                    self.lines(group, depth + 1);
                }
                4 if depth < 3 && !follows_choice => self.choice(list, depth),
                5 => self.format.end_line(list),
                _ => self.line(list),
            }
        }
    }

    fn choice(&mut self, list: ListId, depth: usize) {
        let count = self.random.usize(1..=3);
        for word in self.random.choose_multiple(WORDS, count) {
            let branch = self.format.add_branch(list);
            self.fixed_word(branch, word);
            self.line(branch);
            if self.random.u8(..4) == 0 {
                self.lines(branch, depth + 1);
            }
        }
    }

    fn uncounted_lines(&mut self) {
        let count = Count::Free(Bounds::of(self.random.i64(0..=1), 5));
        let group = self.format.add_list(ListId::ROOT, Layout::Lines, count);
        self.line(group);
        if self.random.bool() {
            self.fixed_word(ListId::ROOT, "end");
            self.format.end_line(ListId::ROOT);
        }
    }

    fn fixed_word(&mut self, list: ListId, word: &str) {
        (self.format).add_field(list, String::new(), Kind::Word(vec![word.to_owned()]));
    }

    fn line(&mut self, list: ListId) {
        for left in (0..self.random.u8(1..=3)).rev() {
            let holder = if self.random.u8(..3) == 0 {
                let count = self.count(list, left == 0);
                self.format.add_list(list, Layout::Words, count)
            } else {
                list
            };
            self.value(holder);
        }
        self.format.end_line(list);
    }

    fn count(&mut self, list: ListId, may_be_free: bool) -> Count {
        if may_be_free && self.random.u8(..3) == 0 {
            return Count::Free(Bounds::of(1, self.random.i64(1..8)));
        }
        Count::Exact(self.expression(list, 1))
    }

    fn value(&mut self, mut list: ListId) {
        let kind = match self.random.u8(..12) {
            0 => {
                let word = self.pick(WORDS).unwrap();
                return self.fixed_word(list, word);
            }
            1 => Kind::Real {
                low: self.random.i64(-500..=0),
                high: self.random.i64(0..500),
                decimals: self.random.u32(1..5),
            },
            2 => {
                let words = self.random.choose_multiple(WORDS, 3);
                Kind::Word(words.into_iter().map(str::to_owned).collect())
            }
            3 | 4 => {
                let count = self.count(list, true);
                list = self.format.add_list(list, Layout::Letters, count);
                let letters = LETTERS.chars().filter(|&c| c == 'a' || self.random.bool());
                Kind::Letter(letters.collect())
            }
            _ => Kind::Integer(self.bounds(list)),
        };
        let stem = self.pick(["a", "e", "n_"]).unwrap();
        let name = format!("{stem}{}", self.format.fields().count());
        self.format.add_field(list, name, kind);
    }

    fn bounds(&mut self, list: ListId) -> Bounds {
        let low = Expression::Number(self.random.i64(0..=1));
        let high = self.expression(list, 2);
        Bounds { low, high }
    }

    fn is_integer(&self, field: FieldId) -> bool {
        matches!(self.format[field].kind, Kind::Integer(_))
    }

    /// It has one value in each row of `list`. If it is a number, that is positive.
    fn expression(&mut self, list: ListId, height: u8) -> Expression {
        let format = &self.format;
        let fields = (format.fields())
            .take_while(|&field| self.last.is_none_or(|last| field <= last))
            .filter(|&field| self.is_integer(field) && format.is_within(list, format[field].list));
        let indices = format.ancestors(list).filter(|&list| {
            list != ListId::ROOT && matches!(format[list].layout, Layout::Lines | Layout::Words)
        });
        let leaves = (fields.map(Expression::Field)).chain(indices.map(Expression::Index));
        let words = (format.fields())
            .take_while(|&field| self.last.is_none_or(|last| field <= last))
            .filter(|&field| matches!(format[field].kind, Kind::Letter(_)))
            .filter(|&field| format.is_within(list, format.token_list(field)));
        let leaves = Vec::from_iter(leaves.chain(words.map(Expression::Length)));
        let number = Expression::Number(self.random.i64(1..9));
        let Some(leaf) = self.pick(leaves).filter(|_| self.random.u8(..4) > 0) else {
            return number;
        };
        if height == 0 || self.random.bool() {
            return leaf;
        }
        use Operator::{Add, Divide, Max, Min, Multiply, Remainder, Subtract};
        let operator = self
            .pick([Add, Subtract, Multiply, Divide, Remainder, Min, Max])
            .unwrap();
        let other = self.expression(list, height - 1);
        if self.random.bool() {
            return leaf.with(operator, other);
        }
        other.with(operator, leaf)
    }

    fn rule(&mut self) -> Option<Rule> {
        let named = self.format.fields();
        let named = Vec::from_iter(named.filter(|&field| !self.format[field].name.is_empty()));
        let field = self.pick(named)?;
        self.last = Some(field);
        let (list, tokens) = (self.format[field].list, self.format.token_list(field));
        let outer = Vec::from_iter(self.format.ancestors(list).skip(1));
        let scope = self.pick(outer.clone())?;
        let (repeats, is_table) = (scope != tokens, outer.get(1) == Some(&scope));
        let is_integer = self.is_integer(field);
        let stored = match &self.format[field].kind {
            Kind::Letter(letters) => u32::from(letters[0]).into(),
            Kind::Integer(_) => 1,
            Kind::Real { .. } | Kind::Word(_) => 0,
        };
        let kind = match self.random.u8(..11) {
            0 if repeats => {
                let format = &self.format;
                let is_partner = |&other: &FieldId| {
                    other >= field
                        && format.token_list(other) == tokens
                        && !format[other].name.is_empty()
                };
                let partners = format.fields().filter(is_partner);
                RuleKind::Distinct(partners.take(self.random.usize(1..=2)).collect())
            }
            1 if repeats => {
                RuleKind::Sorted(field, self.pick([Order::Ascending, Order::Descending])?)
            }
            2 if is_integer => RuleKind::Permutation(field),
            3 | 4 if is_integer => self.graph(field, scope)?,
            5 if is_integer => {
                let right = self.expression(list, 1);
                RuleKind::Compare(Expression::Field(field), self.relation()?, right)
            }
            6 => {
                let total = self.total(field, stored)?;
                let right = self.expression(scope, 1);
                RuleKind::Compare(Expression::Total(total, field), self.relation()?, right)
            }
            8 | 9 => self.lookup(field, scope)?,
            7 if is_table => RuleKind::Symmetric(field),
            _ => {
                let positions = [Position::First, Position::Last, Position::Border];
                let position = self.pick(positions.into_iter().take(2 + usize::from(is_table)))?;
                RuleKind::Fixed(position, field, Expression::Number(stored))
            }
        };
        Some(Rule { scope, kind })
    }

    /// `stored` is a value of `field`.
    fn total(&mut self, field: FieldId, stored: i64) -> Option<Total> {
        let count = Total::Count(stored);
        match self.format[field].kind {
            Kind::Integer(_) => self.pick([count, Total::Sum, Total::Min, Total::Max]),
            Kind::Letter(_) => self.pick([count, Total::Letters]),
            Kind::Real { .. } | Kind::Word(_) => Some(count),
        }
    }

    fn lookup(&mut self, field: FieldId, scope: ListId) -> Option<RuleKind> {
        let format = &self.format;
        let earlier = format.fields().filter(|&other| {
            other < field
                && !format[other].name.is_empty()
                && format[other].kind.is_like(&format[field].kind)
                && [other, field]
                    .iter()
                    .all(|&it| format.is_within(format.token_list(it), scope))
        });
        let (member, pool) = (field, self.pick(Vec::from_iter(earlier))?);
        if self.random.bool() {
            return Some(RuleKind::Among { member, pool });
        }
        Some(RuleKind::Disjoint(vec![pool], vec![member]))
    }

    fn relation(&mut self) -> Option<Relation> {
        use Relation::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
        self.pick([Less, LessOrEqual, Equal, NotEqual, GreaterOrEqual, Greater])
    }

    fn graph(&mut self, field: FieldId, scope: ListId) -> Option<RuleKind> {
        use GraphShape::{Acyclic, Connected, Mutual, Simple, Tree};
        Some(RuleKind::Graph {
            shape: self.pick([Tree, Connected, Simple, Acyclic, Mutual])?,
            ends: [
                self.expression(self.format[field].list, 1),
                Expression::Field(field),
            ],
            vertices: self.bounds(scope),
        })
    }
}
