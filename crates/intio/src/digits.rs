//! Decimal text, eight digits at a time, in the bytes of one `u64`.
//!
//! Words are little-endian, so the first digit of the text is the lowest byte.

const E8: u64 = 100_000_000;
const E16: u64 = E8 * E8;
const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

/// The digits of every number from 0000 to 9999.
static FOUR_DIGITS: [u32; 10_000] = {
    let mut table = [0; 10_000];
    let mut value = 0;
    while value < table.len() {
        let [a, b, c, d] = [value / 1000, value / 100 % 10, value / 10 % 10, value % 10];
        table[value] = u32::from_le_bytes([a as u8, b as u8, c as u8, d as u8]) | ZEROS as u32;
        value += 1;
    }
    table
};

/// One bit for each byte of `block`, set where it is not a digit.
#[inline]
pub fn non_digits(block: &[u8; 64]) -> u64 {
    let flags = block.map(|byte| u8::from(!byte.is_ascii_digit()));
    // The product moves the low bit of each byte to its own place in the top byte.
    let pack = |word| u64::from_le_bytes(word).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let words = flags.as_chunks().0.iter().rev();
    words.fold(0, |bits, &word| (bits << 8) | pack(word))
}

/// The value of the first `length` bytes of `text`, which are one or more digits.
/// Returns `None` if the value does not fit in 64 bits, if there are more than 24
/// digits, or if `text` is shorter than 24 bytes.
#[inline]
pub fn parse(text: &[u8], length: usize) -> Option<u64> {
    let text: &[u8; 24] = text.first_chunk()?;
    let word = |start: usize| text[start..].first_chunk().copied().map(u64::from_le_bytes);
    let head = |count: usize| Some(join(word(0)? << (64 - 8 * count)));
    let eight = |start: usize| word(start).map(join);
    match length {
        1..=8 => head(length),
        9..=16 => Some(head(length - 8)? * E8 + eight(length - 8)?),
        17..=24 => {
            let tail = eight(length - 16)? * E8 + eight(length - 8)?;
            head(length - 16)?.checked_mul(E16)?.checked_add(tail)
        }
        _ => None,
    }
}

/// The value of eight digits, where a null byte counts as 0.
#[inline]
fn join(text: u64) -> u64 {
    // Each step joins neighbouring groups: digits, then pairs, then fours.
    let ones = text & !ZEROS;
    let pairs = (ones.wrapping_mul(1 + (10 << 8)) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(1 + (100 << 16)) >> 16) & 0x0000_ffff_0000_ffff;
    fours.wrapping_mul(1 + (10_000 << 32)) >> 32
}

/// Turns numbers into text. It remembers the latest long number, so that a run of equal
/// numbers is converted only once.
#[derive(Default)]
pub struct Formatter {
    latest: u64,
    /// The one to eight digits that `latest` starts with, and their count.
    head: (u64, usize),
    /// The eight or sixteen digits that follow, and their count.
    tail: ([u64; 2], usize),
}

impl Formatter {
    /// How many bytes [`Self::put`] may touch.
    pub const ROOM: usize = 24;

    /// Puts the digits of `value` at the start of `room`, and returns their count.
    #[inline(always)]
    pub fn put(&mut self, value: u64, room: &mut [u8]) -> usize {
        if value < E8 {
            let (text, length) = trimmed(value);
            room[..8].copy_from_slice(&text.to_le_bytes());
            return length;
        }
        if value != self.latest {
            self.latest = value;
            let last = padded(value % E8);
            (self.head, self.tail) = if value < E16 {
                (trimmed(value / E8), ([last, 0], 8))
            } else {
                (trimmed(value / E16), ([padded(value / E8 % E8), last], 16))
            };
        }
        let ((head, head_length), (tail, tail_length)) = (self.head, self.tail);
        room[..8].copy_from_slice(&head.to_le_bytes());
        room[head_length..][..16].copy_from_slice(tail.map(u64::to_le_bytes).as_flattened());
        head_length + tail_length
    }
}

/// The eight digits of a `value` below 10⁸, with leading zeros.
#[inline]
fn padded(value: u64) -> u64 {
    let text = |four: u32| u64::from(FOUR_DIGITS[four as usize]);
    text(value as u32 / 10_000) | (text(value as u32 % 10_000) << 32)
}

/// The digits of a `value` below 10⁸, without leading zeros, and their count.
#[inline]
fn trimmed(value: u64) -> (u64, usize) {
    let text = padded(value);
    let last_digit = 1 << 56;
    let zeros = ((text ^ ZEROS) | last_digit).trailing_zeros() as usize / 8;
    (text >> (8 * zeros), 8 - zeros)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_group_of_four_converts_in_both_halves() {
        for value in (0..10_000).flat_map(|four| [four, four * 10_000, four * 10_001]) {
            assert_eq!(join(padded(value)), value);
            let mut text = [0; Formatter::ROOM];
            let length = Formatter::default().put(value, &mut text);
            assert_eq!(&text[..length], value.to_string().as_bytes());
        }
    }

    #[test]
    fn every_other_byte_is_found_in_every_place() {
        for byte in 0..=u8::MAX {
            for place in 0..64 {
                let mut block = [b'9'; 64];
                block[place] = byte;
                let expected = u64::from(!byte.is_ascii_digit()) << place;
                assert_eq!(non_digits(&block), expected, "{byte} at {place}");
            }
        }
    }

    #[test]
    fn parses_every_length_that_fits() {
        for text in [
            "184467440737095516150000",
            "184467440737095516160000",
            "000001234567890123456789",
        ] {
            for length in 1..=text.len() {
                assert_eq!(parse(text.as_bytes(), length), text[..length].parse().ok());
            }
        }
    }
}
