//! A fingerprint of a collection of lines that does not depend on their order.
//!
//! All arithmetic is modulo the prime 2⁶¹ − 1. A line is cut into words of 7 bytes, which are
//! the coefficients of a polynomial; its hash is that polynomial's value at a random `base`.
//! The fingerprint of several lines is the product of `shift + hash`, for a random `shift`.
//!
//! Different collections give different polynomials in `base` and `shift`, whose degree is at
//! most the number of words. By the Schwartz–Zippel lemma, they agree at a random point with a
//! chance of at most that degree over the prime: 2⁻³² for 1 GiB, however the lines were chosen.
//! Two independent sets of keys make it 2⁻⁶⁴.

use std::array;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read, Seek};
use std::ops::ControlFlow;

use super::normalise::Normaliser;

pub const BUCKETS: usize = 1024;

const PRIME: u64 = (1 << 61) - 1;
const WORD_BYTES: usize = 7;
const WORD_MASK: u64 = (1 << (8 * WORD_BYTES)) - 1;
/// A 1 in each byte of a word.
const ONES: u64 = WORD_MASK / 0xff;

/// One value for each set of keys.
pub type LineHash = [u64; 2];

pub struct Keys {
    base: [u64; 2],
    shift: [u64; 2],
}

impl Keys {
    /// The keys are drawn after the solution has ended, so no output can be made to suit them.
    pub fn random() -> Self {
        // The standard library seeds this from the system's source of randomness.
        let random = RandomState::new();
        let draw = |name: &str| array::from_fn(|set| random.hash_one((name, set)) % PRIME);
        Self {
            base: draw("base"),
            shift: draw("shift"),
        }
    }
}

/// The product modulo `PRIME`, not fully reduced: the result may be up to 7 above `PRIME`.
/// `a` must be below 2⁶³, and `b` below 2⁶¹ + 8.
#[inline(always)]
fn multiply(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    let folded = (product as u64 & PRIME) + (product >> 61) as u64;
    (folded & PRIME) + (folded >> 61)
}

/// A line that is not blank.
pub struct Line {
    pub number: u64,
    /// The bucket depends on the line's tokens alone, and not on the keys, so that the same output
    /// always gets the same message.
    pub bucket: usize,
    hash: LineHash,
}

impl Line {
    pub fn hash(&self) -> LineHash {
        self.hash.map(|value| value % PRIME)
    }
}

#[derive(Clone, Copy)]
pub struct Bucket {
    pub lines: u64,
    product: [u64; 2],
}

impl Bucket {
    pub const EMPTY: Self = Self {
        lines: 0,
        product: [1; 2],
    };

    #[inline(always)]
    pub fn add(&mut self, line: &Line, keys: &Keys) {
        self.lines += 1;
        self.product = [
            multiply(keys.shift[0] + line.hash[0], self.product[0]),
            multiply(keys.shift[1] + line.hash[1], self.product[1]),
        ];
    }
}

impl PartialEq for Bucket {
    fn eq(&self, other: &Self) -> bool {
        let reduced = |bucket: &Self| (bucket.lines, bucket.product.map(|value| value % PRIME));
        reduced(self) == reduced(other)
    }
}

/// The hashes of the part of a line that has been read.
#[derive(Clone, Copy)]
struct Partial {
    keyed: LineHash,
    /// Chooses the bucket.
    plain: u64,
}

impl Partial {
    /// 2⁶⁴ over the golden ratio, which spreads similar words evenly.
    const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;

    /// Adds `word` to the hashes of the `earlier` words. The bit that is set above the word keeps a
    /// word of zero bytes from counting as no word.
    #[inline(always)]
    fn extend(earlier: Option<Self>, word: u64, keys: &Keys) -> Self {
        let word = word | (WORD_MASK + 1);
        match earlier {
            None => Self {
                keyed: [word; 2],
                plain: word.wrapping_mul(Self::SPREAD),
            },
            Some(Self { keyed, plain }) => Self {
                keyed: [
                    multiply(keyed[0], keys.base[0]) + word,
                    multiply(keyed[1], keys.base[1]) + word,
                ],
                plain: (plain.rotate_left(32) ^ word).wrapping_mul(Self::SPREAD),
            },
        }
    }
}

/// Calls `visit` with each line of `text`, from the start, until `visit` breaks. No line is held in memory.
pub fn each_line<T>(
    text: &mut (impl Read + Seek),
    keys: &Keys,
    ignore_case: bool,
    mut visit: impl FnMut(Line) -> ControlFlow<T>,
) -> io::Result<Option<T>> {
    text.rewind()?;
    let mut normaliser = Normaliser::new(ignore_case);
    let (mut piece, mut normal) = (Vec::with_capacity(64 << 10), Vec::new());
    let (mut partial, mut number) = (None, 1);
    loop {
        piece.clear();
        let has_ended = text.take(64 << 10).read_to_end(&mut piece)? == 0;
        if has_ended {
            // These newlines end the last line, and push it past the 8 bytes that are read at once.
            piece.extend([b'\n'; 8]);
        }
        normaliser.push(&piece, &mut normal);
        let mut unread = &normal[..];
        while let Some(bytes) = unread.first_chunk() {
            let word = u64::from_le_bytes(*bytes) & WORD_MASK;
            // The lowest set bit of `newlines` is the top bit of the first newline.
            let others = word ^ (ONES * b'\n' as u64);
            let newlines = others.wrapping_sub(ONES) & !others & (ONES << 7);
            if newlines == 0 {
                partial = Some(Partial::extend(partial, word, keys));
                unread = &unread[WORD_BYTES..];
                continue;
            }
            let length = newlines.trailing_zeros() as usize / 8 + 1;
            if length > 1 || partial.is_some() {
                let through_newline = word & (newlines ^ (newlines - 1));
                let whole = Partial::extend(partial.take(), through_newline, keys);
                let line = Line {
                    number,
                    bucket: (whole.plain >> (u64::BITS - BUCKETS.ilog2())) as usize,
                    hash: whole.keyed,
                };
                if let ControlFlow::Break(found) = visit(line) {
                    return Ok(Some(found));
                }
            }
            number += 1;
            unread = &unread[length..];
        }
        if has_ended {
            return Ok(None);
        }
        let read = normal.len() - unread.len();
        normal.drain(..read);
    }
}
