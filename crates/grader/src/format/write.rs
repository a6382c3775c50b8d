//! Turns `Data` into an input, with one space between tokens and a line feed after each line.

use std::fmt::Write;

use super::data::{Data, Row};
use super::structure::{Format, Item, Kind, Layout, ListId};

impl Format {
    pub fn write(&self, data: &Data) -> String {
        let mut text = String::new();
        self.write_row(data, Row::ROOT, &mut text, &mut |_, _| {});
        text
    }

    /// How many tokens `write` gives, if no word is empty.
    pub fn token_count(&self, data: &Data) -> usize {
        let tokens = self
            .fields()
            .map(|field| data.row_count(self.token_list(field)));
        tokens.sum()
    }

    /// Calls `visit` with each row, except those of letters, and with the line on which it starts.
    /// Lines are counted from 1.
    pub fn visit_lines(&self, data: &Data, mut visit: impl FnMut(Row, usize)) {
        let (mut line, mut counted) = (1, 0);
        self.write_row(data, Row::ROOT, &mut String::new(), &mut |row, text| {
            line += text[counted..].matches('\n').count();
            counted = text.len();
            visit(row, line);
        });
    }

    /// `on_row` gets each row, with the text that comes before it.
    fn write_row(
        &self,
        data: &Data,
        row: Row,
        text: &mut String,
        on_row: &mut dyn FnMut(Row, &str),
    ) {
        on_row(row, text);
        for item in &self[row.list].items {
            let lists: &[ListId] = match item {
                Item::Field(field) => {
                    start_token(text);
                    self[*field].kind.write(data[*field][row.number], text);
                    &[]
                }
                Item::EndOfLine => {
                    text.push('\n');
                    &[]
                }
                Item::List(list) if self[*list].layout == Layout::Letters => {
                    self.write_word(data, row, *list, text);
                    &[]
                }
                Item::List(list) => std::slice::from_ref(list),
                Item::Choice(branches) => branches,
            };
            for inner in lists.iter().flat_map(|&list| data.rows_in(self, row, list)) {
                self.write_row(data, inner, text, on_row);
            }
        }
    }

    fn write_word(&self, data: &Data, row: Row, letters: ListId, text: &mut String) {
        for field in self.fields_of(letters) {
            let word = data.values_in(self, row, field);
            if !word.is_empty() {
                start_token(text);
            }
            for &letter in word {
                self[field].kind.write(letter, text);
            }
        }
    }
}

fn start_token(text: &mut String) {
    if !text.is_empty() && !text.ends_with('\n') {
        text.push(' ');
    }
}

impl Kind {
    pub fn show(&self, value: i64) -> String {
        let mut text = String::new();
        self.write(value, &mut text);
        text
    }

    fn write(&self, value: i64, text: &mut String) {
        match self {
            Self::Integer(_) | Self::Real { decimals: 0, .. } => _ = write!(text, "{value}"),
            Self::Real { decimals, .. } => {
                let (sign, decimals) = (if value < 0 { "-" } else { "" }, *decimals as usize);
                let digits = format!("{:01$}", value.unsigned_abs(), decimals + 1);
                let (whole, fraction) = digits.split_at(digits.len() - decimals);
                _ = write!(text, "{sign}{whole}.{fraction}");
            }
            Self::Word(words) => text.push_str(&words[value as usize]),
            Self::Letter(_) => text.extend(char::from_u32(value as u32)),
        }
    }
}
