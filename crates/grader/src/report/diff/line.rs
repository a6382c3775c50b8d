//! One line of a diff: its tokens, which of them are marked as different, and the part that fits
//! on the screen.

use colored::{Color, Colorize};
use unicode_width::UnicodeWidthStr;

use crate::model::text::printable;
use crate::model::{Comparison, ExcerptLine, is_space};

/// Where a line is cut, the cut may move by this many characters to fall between tokens.
const MAX_CUT_SHIFT: usize = 20;

#[derive(Clone)]
pub struct Line {
    segments: Vec<Segment>,
    /// The byte offset of the first difference, if it is on this line.
    focus: Option<usize>,
    /// Whether whitespace is compared, and drawn with visible symbols.
    shows_whitespace: bool,
    cut_left: bool,
    cut_right: bool,
}

/// A token, or one byte of whitespace.
#[derive(Clone)]
struct Segment {
    start: usize,
    bytes: Vec<u8>,
    /// The bytes by which the segment is compared. `None` for whitespace that does not matter.
    key: Option<Vec<u8>>,
    marked: bool,
}

/// One character or escape on the screen.
struct Cell {
    text: String,
    start: usize,
    is_space: bool,
    marked: bool,
}

impl Line {
    pub fn new(clip: &ExcerptLine, focus: Option<usize>, shows_whitespace: bool) -> Self {
        let mut segments = Vec::new();
        let mut start = 0;
        for bytes in clip.bytes.chunk_by(|&a, &b| !is_space(a) && !is_space(b)) {
            let is_compared = shows_whitespace || !is_space(bytes[0]);
            let is_crlf = clip.bytes[start..].starts_with(b"\r\n");
            if !is_crlf && (is_compared || bytes != b"\n") {
                segments.push(Segment {
                    start,
                    bytes: bytes.to_vec(),
                    key: is_compared.then(|| bytes.to_vec()),
                    marked: false,
                });
            }
            start += bytes.len();
        }
        Self {
            segments,
            focus,
            shows_whitespace,
            cut_left: clip.cut_left,
            cut_right: clip.cut_right,
        }
    }

    pub fn has_focus(&self) -> bool {
        self.focus.is_some()
    }

    pub fn keys(&self) -> Vec<&[u8]> {
        keys_of(&self.segments)
    }

    pub fn keys_from_focus(&self) -> Vec<&[u8]> {
        keys_of(&self.segments[self.focus_index()..])
    }

    /// Makes each token that `rules` accept compare as equal to the expected token in its position.
    pub fn adopt_accepted(&mut self, expected: &Self, rules: &Comparison) {
        for (segment, wanted) in self.compared_from_focus().zip(expected.keys_from_focus()) {
            if rules.accepts(wanted, &segment.bytes) {
                segment.key = Some(wanted.to_vec());
            }
        }
    }

    /// `indices` are positions in `keys_from_focus`.
    pub fn mark(&mut self, indices: impl IntoIterator<Item = usize>) {
        let mut compared: Vec<&mut Segment> = self.compared_from_focus().collect();
        for index in indices {
            if let Some(segment) = compared.get_mut(index) {
                segment.marked = true;
            }
        }
    }

    /// The index of the first segment that ends after the focus.
    fn focus_index(&self) -> usize {
        let focus = self.focus.unwrap_or(0);
        let is_before = |segment: &Segment| segment.start + segment.bytes.len() <= focus;
        self.segments.partition_point(is_before)
    }

    fn compared_from_focus(&mut self) -> impl Iterator<Item = &mut Segment> {
        let first = self.focus_index();
        let segments = self.segments[first..].iter_mut();
        segments.filter(|segment| segment.key.is_some())
    }

    fn cells(&self) -> Vec<Cell> {
        let mut cells = Vec::new();
        for segment in &self.segments {
            // A focus inside a token means that the token is long, so only that character is marked.
            let inner_focus = self.focus.filter(|&focus| focus > segment.start);
            let mut start = segment.start;
            for chunk in segment.bytes.utf8_chunks() {
                let chars = chunk.valid().split_inclusive(|_| true).map(str::as_bytes);
                for bytes in chars.chain(chunk.invalid().chunks(1)) {
                    let is_here = |focus| (start..start + bytes.len()).contains(&focus);
                    cells.push(Cell {
                        text: match bytes {
                            b" " if self.shows_whitespace => "·".to_owned(),
                            b"\n" => "¶".to_owned(),
                            b"\t" if !self.shows_whitespace => " ".to_owned(),
                            _ => printable(bytes),
                        },
                        start,
                        is_space: is_space(bytes[0]),
                        marked: segment.marked && inner_focus.is_none_or(is_here),
                    });
                    start += bytes.len();
                }
            }
        }
        cells
    }

    /// Returns the text with its marked spans in `colour`, and a row of carets under those spans.
    pub fn draw(&self, room: usize, colour: Option<Color>) -> (String, String) {
        let (mut text, mut carets) = (String::new(), String::new());
        let paint = |text: &str| colour.map_or(text.normal(), |colour| text.color(colour).bold());
        for (span, is_marked) in self.spans(room) {
            if is_marked {
                text += &paint(&span).to_string();
                carets += &paint(&"^".repeat(span.width().max(1))).to_string();
            } else {
                carets += &" ".repeat(span.width());
                text += &span;
            }
        }
        (text, carets.trim_end().to_owned())
    }

    /// The text around the first difference that fits in `room` columns, split into spans. Each
    /// span comes with whether it is marked.
    pub fn spans(&self, room: usize) -> Vec<(String, bool)> {
        let cells = self.cells();
        let centre = match self.focus {
            Some(focus) => cells.partition_point(|cell| cell.start < focus),
            None => cells.iter().position(|cell| cell.marked).unwrap_or(0),
        };
        let mut start = centre - count_fitting(cells[..centre].iter().rev(), room / 2);
        if !self.cut_left && count_fitting(cells.iter(), room) == cells.len() {
            start = 0;
        }
        let cut_left = start > 0 || self.cut_left;
        if cut_left {
            start += distance_to_space(cells[start..centre].iter());
        }
        let mut end = start + count_fitting(cells[start..].iter(), room - usize::from(cut_left));
        let cut_right = end < cells.len() || self.cut_right;
        if cut_right {
            end -= distance_to_space(cells[centre.min(end)..end].iter().rev());
        }

        let dots = |is_cut: bool| is_cut.then(|| ("…".to_owned(), false));
        let mut spans = Vec::from_iter(dots(cut_left));
        for span in cells[start..end].chunk_by(|a, b| a.marked == b.marked) {
            let text = span.iter().map(|cell| cell.text.as_str()).collect();
            spans.push((text, span[0].marked));
        }
        spans.extend(dots(cut_right));
        spans
    }
}

fn keys_of(segments: &[Segment]) -> Vec<&[u8]> {
    Vec::from_iter(segments.iter().filter_map(|segment| segment.key.as_deref()))
}

/// How many of `cells` fit in `room` columns.
fn count_fitting<'a>(cells: impl Iterator<Item = &'a Cell>, room: usize) -> usize {
    let mut used = 0;
    let fitting = cells.take_while(|cell| {
        used += cell.text.width();
        used <= room
    });
    fitting.count()
}

/// How many of `cells` come before the first space, or 0 if no space is near.
fn distance_to_space<'a>(cells: impl Iterator<Item = &'a Cell>) -> usize {
    let mut near = cells.take(MAX_CUT_SHIFT);
    near.position(|cell| cell.is_space).unwrap_or(0)
}
