use crate::format::{
    Bounds, Count, Expression, Format, GraphShape, Kind, Layout, ListId, Rule, RuleKind,
};

#[test]
fn trees_are_built() {
    let (mut format, root) = (Format::default(), ListId::ROOT);
    let n = format.add_field(root, "n".into(), Kind::Integer(Bounds::of(2, 100_000)));
    format.end_line(root);
    let edges = format.add_list(
        root,
        Layout::Lines,
        Count::Exact(Expression::Field(n).plus(-1)),
    );
    let vertices = Bounds {
        low: Expression::Number(1),
        high: Expression::Field(n),
    };
    let end = |name: &str| {
        Expression::Field(format.add_field(edges, name.into(), Kind::Integer(vertices.clone())))
    };
    let ends = ["u", "v"].map(end);
    format.end_line(edges);
    let kind = RuleKind::Graph {
        shape: GraphShape::Tree,
        ends,
        vertices,
    };
    format.rules.push(Rule { scope: root, kind });
    for seed in 1..200 {
        let data = format.generate(seed, seed as usize).unwrap();
        assert_eq!(format.validate(&format.write(&data)), Ok(data));
    }
}
