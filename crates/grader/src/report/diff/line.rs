//! One line of a diff: its pieces, which of them are marked, and the part that fits.

use colored::{Color, Colorize};
use unicode_width::UnicodeWidthStr;

use crate::model::text::printable;
use crate::model::{Comparison, ExcerptLine, is_space};

/// A cut moves by up to this many letters to fall between tokens.
const SNAP: usize = 20;

#[derive(Clone)]
pub struct Line {
    pieces: Vec<Piece>,
    /// The byte of the first difference, if it is on this line.
    focus: Option<usize>,
    /// Whitespace is compared, and drawn visibly.
    layout: bool,
    cut_left: bool,
    cut_right: bool,
}

/// A token, or one byte of whitespace.
#[derive(Clone)]
struct Piece {
    start: usize,
    bytes: Vec<u8>,
    /// What it is compared as; `None` for whitespace that does not matter.
    key: Option<Vec<u8>>,
    marked: bool,
}

/// One letter or escape on the screen.
struct Cell {
    text: String,
    start: usize,
    is_gap: bool,
    marked: bool,
}

impl Line {
    pub fn new(clip: &ExcerptLine, focus: Option<usize>, layout: bool) -> Self {
        let mut pieces = Vec::new();
        let mut start = 0;
        for bytes in clip.bytes.chunk_by(|&a, &b| !is_space(a) && !is_space(b)) {
            let matters = layout || !is_space(bytes[0]);
            let hidden = clip.bytes[start..].starts_with(b"\r\n") || bytes == b"\n" && !layout;
            if !hidden {
                let key = matters.then(|| bytes.to_vec());
                pieces.push(Piece {
                    start,
                    bytes: bytes.to_vec(),
                    key,
                    marked: false,
                });
            }
            start += bytes.len();
        }
        Self {
            pieces,
            focus,
            layout,
            cut_left: clip.cut_left,
            cut_right: clip.cut_right,
        }
    }

    pub fn has_focus(&self) -> bool {
        self.focus.is_some()
    }

    pub fn keys(&self) -> Vec<Vec<u8>> {
        self.pieces
            .iter()
            .filter_map(|piece| piece.key.clone())
            .collect()
    }

    pub fn keys_from_focus(&self) -> Vec<&[u8]> {
        self.pieces[self.first_compared()..]
            .iter()
            .filter_map(|piece| piece.key.as_deref())
            .collect()
    }

    /// Lets each token that `rules` accept in its place compare as the expected one.
    pub fn adopt_accepted(&mut self, expected: &Self, rules: &Comparison) {
        for (piece, wanted) in self.compared().zip(expected.keys_from_focus()) {
            if rules.accepts(wanted, &piece.bytes) {
                piece.key = Some(wanted.to_vec());
            }
        }
    }

    /// `indices` are into `keys_from_focus`.
    pub fn mark(&mut self, indices: impl Iterator<Item = usize>) {
        let mut compared: Vec<&mut Piece> = self.compared().collect();
        for index in indices {
            if let Some(piece) = compared.get_mut(index) {
                piece.marked = true;
            }
        }
    }

    fn first_compared(&self) -> usize {
        let focus = self.focus.unwrap_or(0);
        let reaches = |piece: &Piece| piece.start + piece.bytes.len() > focus;
        self.pieces
            .iter()
            .position(reaches)
            .unwrap_or(self.pieces.len())
    }

    fn compared(&mut self) -> impl Iterator<Item = &mut Piece> {
        let first = self.first_compared();
        self.pieces[first..]
            .iter_mut()
            .filter(|piece| piece.key.is_some())
    }

    fn cells(&self) -> Vec<Cell> {
        let mut cells = Vec::new();
        for piece in &self.pieces {
            let mut start = piece.start;
            for chunk in piece.bytes.utf8_chunks() {
                let letters = chunk.valid().split_inclusive(|_| true).map(str::as_bytes);
                for letter in letters.chain(chunk.invalid().chunks(1)) {
                    let text = match letter {
                        b" " if self.layout => "·".to_owned(),
                        b"\n" => "¶".to_owned(),
                        b"\t" if !self.layout => " ".to_owned(),
                        _ => printable(letter),
                    };
                    // A focus inside a token means a long one: mark that letter alone.
                    let inside = self.focus.filter(|&focus| focus > piece.start);
                    let is_there = |focus| (start..start + letter.len()).contains(&focus);
                    let marked = piece.marked && inside.is_none_or(is_there);
                    cells.push(Cell {
                        text,
                        start,
                        is_gap: is_space(letter[0]),
                        marked,
                    });
                    start += letter.len();
                }
            }
        }
        cells
    }

    /// Its `runs`, and a row of carets under the marks. `colour` is that of the marks.
    pub fn draw(&self, room: usize, colour: Option<Color>) -> (String, String) {
        let (mut text, mut carets) = (String::new(), String::new());
        let paint = |text: &str| colour.map_or(text.normal(), |colour| text.color(colour).bold());
        for (part, is_marked) in self.runs(room) {
            if is_marked {
                text += &paint(&part).to_string();
                carets += &paint(&"^".repeat(part.width().max(1))).to_string();
            } else {
                carets += &" ".repeat(part.width());
                text += &part;
            }
        }
        (text, carets.trim_end().to_owned())
    }

    /// The part around the first difference that fits `room`, in runs that are marked or not.
    pub fn runs(&self, room: usize) -> Vec<(String, bool)> {
        let cells = self.cells();
        let centre = match self.focus {
            Some(focus) => cells.partition_point(|cell| cell.start < focus),
            None => cells.iter().position(|cell| cell.marked).unwrap_or(0),
        };
        let mut start = centre - fitting(cells[..centre].iter().rev(), room / 2);
        if !self.cut_left && fitting(cells.iter(), room) == cells.len() {
            start = 0;
        }
        let cut_left = start > 0 || self.cut_left;
        if cut_left {
            start += cells[start..centre]
                .iter()
                .take(SNAP)
                .position(|cell| cell.is_gap)
                .unwrap_or(0);
        }
        let mut end = start + fitting(cells[start..].iter(), room - usize::from(cut_left));
        let cut_right = end < cells.len() || self.cut_right;
        if cut_right {
            let tail = &cells[centre.min(end)..end];
            end -= tail
                .iter()
                .rev()
                .take(SNAP)
                .position(|cell| cell.is_gap)
                .unwrap_or(0);
        }

        let dots = |is_cut: bool| is_cut.then(|| ("…".to_owned(), false));
        let runs = cells[start..end].chunk_by(|a, b| a.marked == b.marked);
        let runs = runs.map(|run| {
            (
                run.iter().map(|cell| cell.text.as_str()).collect(),
                run[0].marked,
            )
        });
        dots(cut_left)
            .into_iter()
            .chain(runs)
            .chain(dots(cut_right))
            .collect()
    }
}

/// How many of `cells` fit in `room` columns.
fn fitting<'a>(cells: impl Iterator<Item = &'a Cell>, room: usize) -> usize {
    let mut used = 0;
    cells
        .take_while(|cell| {
            used += cell.text.width();
            used <= room
        })
        .count()
}
