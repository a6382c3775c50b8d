//! Parses YAML into a tree whose nodes know their places, with limits on its size, depth and aliases.

use std::collections::HashMap;

use saphyr_parser::{Event, Parser, ScalarStyle};

const MAX_NODES: usize = 100_000;
const MAX_DEPTH: usize = 32;
/// A long text counts as one more node for each so many bytes, since every alias of it is a copy.
const BYTES_PER_NODE: usize = 64;

#[derive(Clone, Default)]
pub struct Node {
    pub value: Value,
    /// Counted in chars from the start of the file.
    pub offset: usize,
    pub is_quoted: bool,
}

#[derive(Clone, Default)]
pub enum Value {
    #[default]
    Null,
    Text(String),
    List(Vec<Node>),
    /// Keys and values, alternating.
    Map(Vec<Node>),
}

/// A node that has been started, with the counts at its start.
struct Started {
    node: Node,
    /// 0 if the node has no anchor.
    anchor: usize,
    nodes_before: usize,
    aliases_before: usize,
}

/// Parses the first document. An error is the offset of the fault, and a message.
pub fn parse(source: &str) -> Result<Node, (usize, String)> {
    let mut parser = Parser::new_from_str(source);
    let mut open: Vec<Started> = Vec::new();
    // The value and the size of each anchored node that holds no alias itself.
    let mut anchors: HashMap<usize, (Value, usize)> = HashMap::new();
    let (mut nodes, mut aliases) = (0, 0);
    while let Some(event) = parser.next_event() {
        let (event, span) = event.map_err(|cause| {
            let message = format!("invalid YAML: {}", cause.info());
            (cause.marker().index(), message)
        })?;
        let (offset, nodes_before, aliases_before) = (span.start.index(), nodes, aliases);
        let is_quoted = matches!(event, Event::Scalar(_, style, ..) if style != ScalarStyle::Plain);
        let start = |value, anchor| Started {
            node: Node {
                value,
                offset,
                is_quoted,
            },
            anchor,
            nodes_before,
            aliases_before,
        };
        nodes += 1;
        let mut finished = None;
        match event {
            Event::SequenceStart(anchor, _) => open.push(start(Value::List(Vec::new()), anchor)),
            Event::MappingStart(anchor, _) => open.push(start(Value::Map(Vec::new()), anchor)),
            Event::SequenceEnd | Event::MappingEnd => finished = open.pop(),
            Event::Scalar(text, style, anchor, _) => {
                nodes += text.len() / BYTES_PER_NODE;
                finished = Some(start(scalar(text.into_owned(), style), anchor));
            }
            Event::Alias(anchor) => {
                let why = "nested aliases are refused, since they can grow without bound; write the value out";
                let (value, size) = anchors.get(&anchor).ok_or((offset, why.to_owned()))?;
                nodes += size;
                aliases += 1;
                finished = Some(start(value.clone(), 0));
            }
            _ => {}
        }
        if nodes > MAX_NODES || open.len() > MAX_DEPTH {
            let why = format!(
                "the YAML has more than {MAX_NODES} values, or is nested more than {MAX_DEPTH} deep"
            );
            return Err((offset, why));
        }
        let Some(finished) = finished else { continue };
        if finished.anchor > 0 && aliases == finished.aliases_before {
            let size = nodes - finished.nodes_before;
            anchors.insert(finished.anchor, (finished.node.value.clone(), size));
        }
        match open.last_mut().map(|outer| &mut outer.node.value) {
            Some(Value::List(items) | Value::Map(items)) => items.push(finished.node),
            _ => return Ok(finished.node),
        }
    }
    Ok(Node::default())
}

fn scalar(text: String, style: ScalarStyle) -> Value {
    if style == ScalarStyle::Plain && ["", "~", "null"].contains(&text.as_str()) {
        Value::Null
    } else {
        Value::Text(text)
    }
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn aliases_depth_and_size_are_bounded() {
        let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
        let copies = |count| format!("- &a {}\n{}", "x".repeat(64_000), "- *a\n".repeat(count));
        for (source, error) in [
            ("a: &a [1]\nb: *a".to_owned(), None),
            (
                "a: &a 1\nb: &b [*a]\nc: *b".to_owned(),
                Some("nested aliases"),
            ),
            ("a: &a [*a]".to_owned(), Some("nested aliases")),
            (nested(32), None),
            (nested(33), Some("more than 32 deep")),
            (copies(90), None),
            (copies(110), Some("more than 100000 values")),
            ("a: [".to_owned(), Some("invalid YAML")),
        ] {
            match (parse(&source), error) {
                (Ok(_), None) => {}
                (Err((_, message)), Some(part)) => assert!(message.contains(part), "{message}"),
                _ => panic!("{source:.40} should give {error:?}"),
            }
        }
    }
}
