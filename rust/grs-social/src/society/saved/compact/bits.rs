//! Writes and reads numbers of any width, lowest bit first.
//!
//! A town has hundreds of thousands of feelings, so the writer is inlined, and has no branch that
//! depends on an ordinary value.

/// The most bits that can be written or read at once.
const WIDEST: u32 = 56;
/// A small number has at most this many binary digits. As many zeros announce a larger one.
const SMALL_DIGITS: u32 = WIDEST / 2;
/// The width of a large number's count of binary digits.
const DIGITS_WIDTH: u32 = 7;
const CHUNK: usize = 4096;

pub(super) type Read<T> = Result<T, &'static str>;

const CUT_SHORT: &str = "it ends too soon";
pub(super) const TOO_LARGE: &str = "a number is too large";

/// Returns how many bits it takes to write any number up to `largest`.
#[inline(always)]
pub(super) fn width_of(largest: u64) -> u32 {
    u64::BITS - largest.leading_zeros()
}

pub(super) struct BitWriter<'a> {
    bytes: &'a mut Vec<u8>,
    /// The latest bytes. The spare room lets each write store eight, however few it has filled.
    chunk: [u8; CHUNK + 8],
    filled: usize,
    /// The bits that do not yet fill a byte.
    pending: u64,
    pending_width: u32,
}

impl<'a> BitWriter<'a> {
    pub fn new(bytes: &'a mut Vec<u8>) -> Self {
        Self { bytes, chunk: [0; _], filled: 0, pending: 0, pending_width: 0 }
    }

    #[inline(always)]
    pub fn bits(&mut self, value: u64, width: u32) {
        debug_assert!(width <= WIDEST && value >> width == 0);
        let (bits, width) =
            (self.pending | value << self.pending_width, self.pending_width + width);
        let start = self.filled % CHUNK;
        if let Some(place) = self.chunk[start..].first_chunk_mut() {
            *place = bits.to_le_bytes();
        }
        (self.pending, self.pending_width) = (bits >> (width & !7), width % 8);
        self.filled = start + width as usize / 8;
        if self.filled >= CHUNK {
            self.flush();
        }
    }

    #[cold]
    #[inline(never)]
    fn flush(&mut self) {
        self.bytes.extend_from_slice(&self.chunk[..std::mem::take(&mut self.filled)]);
    }

    /// Writes whether something holds, and returns that.
    pub fn flag(&mut self, holds: bool) -> bool {
        self.bits(holds.into(), 1);
        holds
    }

    /// Writes a number that is usually small, in Elias's gamma code. Zero takes one bit.
    #[inline(always)]
    pub fn small(&mut self, number: u64) {
        if number >= (1 << SMALL_DIGITS) - 1 {
            return self.not_small(number);
        }
        let zeros = (number + 1).ilog2();
        let digits = (number + 1) ^ (1 << zeros);
        self.bits((digits << 1 | 1) << zeros, 2 * zeros + 1);
    }

    #[cold]
    fn not_small(&mut self, number: u64) {
        self.bits(0, SMALL_DIGITS);
        self.large(number);
    }

    #[inline(never)]
    pub fn count(&mut self, count: usize) {
        self.small(count as u64);
    }

    #[inline(never)]
    pub fn large(&mut self, number: u64) {
        let digits = width_of(number);
        self.bits(digits.into(), DIGITS_WIDTH);
        self.bits(number & u64::from(u32::MAX), digits.min(32));
        self.bits(number >> 32, digits.saturating_sub(32));
    }

    pub fn text(&mut self, text: &str) {
        self.count(text.len());
        text.bytes().for_each(|byte| self.bits(byte.into(), 8));
    }

    pub fn finish(&mut self) {
        self.bits(0, 7);
        self.flush();
    }
}

pub(super) struct BitReader<'a> {
    bytes: &'a [u8],
    /// How many bits of the first byte have been read.
    used: u32,
}

impl<'a> BitReader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, used: 0 }
    }

    /// Returns at least the next [`WIDEST`] bits, with zeros for those past the end.
    #[inline(always)]
    pub fn peek(&self) -> u64 {
        let word = match self.bytes.first_chunk() {
            Some(&word) => u64::from_le_bytes(word),
            None => self.last_bytes(),
        };
        word >> self.used
    }

    #[cold]
    fn last_bytes(&self) -> u64 {
        self.bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte))
    }

    #[inline(always)]
    pub fn skip(&mut self, width: u32) -> Read<()> {
        let end = self.used + width;
        if end.div_ceil(8) as usize > self.bytes.len() {
            return Err(CUT_SHORT);
        }
        (self.bytes, self.used) = (&self.bytes[end as usize / 8..], end % 8);
        Ok(())
    }

    pub fn bits(&mut self, width: u32) -> Read<u64> {
        let value = self.peek() & ((1 << width) - 1);
        self.skip(width).map(|()| value)
    }

    pub fn flag(&mut self) -> Read<bool> {
        Ok(self.bits(1)? == 1)
    }

    pub fn small(&mut self) -> Read<u64> {
        let zeros = self.peek().trailing_zeros();
        if zeros >= SMALL_DIGITS {
            self.bits(SMALL_DIGITS)?;
            return self.large();
        }
        let digits = self.peek() >> (zeros + 1) & ((1 << zeros) - 1);
        self.skip(2 * zeros + 1).map(|()| (digits | 1 << zeros) - 1)
    }

    /// Reads the length of a list. It is refused if the rest could not hold a bit for each item.
    pub fn count(&mut self) -> Read<usize> {
        let count = usize::try_from(self.small()?).ok();
        count.filter(|count| count / 8 <= self.bytes.len()).ok_or(CUT_SHORT)
    }

    pub fn large(&mut self) -> Read<u64> {
        match self.bits(DIGITS_WIDTH)? as u32 {
            digits @ ..=u64::BITS => {
                Ok(self.bits(digits.min(32))? | self.bits(digits.saturating_sub(32))? << 32)
            }
            _ => Err(TOO_LARGE),
        }
    }

    pub fn text(&mut self) -> Read<String> {
        let mut bytes = Vec::new();
        for _ in 0..self.count()? {
            bytes.push(self.bits(8)? as u8);
        }
        String::from_utf8(bytes).map_err(|_| "a name is not UTF-8")
    }

    pub fn finish(&self) -> Read<()> {
        let is_at_end = self.bytes.len() == usize::from(self.used > 0);
        is_at_end.then_some(()).ok_or("it goes on after its end")
    }
}
