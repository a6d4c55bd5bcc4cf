//! Writes and reads fractions exactly. Nearly all are whole millionths, and so need no 64 bits.

use std::hint::select_unpredictable;

use super::bits::{BitReader, BitWriter, Read};

const WIDTH: u32 = 28;
const MIDDLE: u32 = 1 << (WIDTH - 1);

/// A number from about -134 to 134, as millionths above the lowest, or else [`Amount::OTHER`].
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Amount(u32);

impl Amount {
    pub const ZERO: Self = Self(MIDDLE);
    pub const ONE: Self = Self(MIDDLE + 1_000_000);
    pub const HIGHEST: Self = Self(MIDDLE + 100_000_000);
    pub const LOWEST: Self = Self(MIDDLE - 100_000_000);
    /// Stands for any other number, whose own bits then follow.
    const OTHER: Self = Self((1 << WIDTH) - 1);

    #[inline(always)]
    pub fn of(number: f64) -> Self {
        // Adding 2 to the power of 52 rounds a number, and leaves it in the lowest bits.
        let rounded = number * 1e6 + ((1_u64 << 52) + u64::from(MIDDLE)) as f64;
        let amount = Self(rounded.to_bits() as u32 & Self::OTHER.0);
        select_unpredictable(amount.number().to_bits() == number.to_bits(), amount, Self::OTHER)
    }

    #[inline(always)]
    fn number(self) -> f64 {
        f64::from(self.0.wrapping_sub(MIDDLE).cast_signed()) / 1e6
    }

    #[inline(always)]
    pub fn distance_to(self, other: Self) -> Self {
        Self((MIDDLE + self.0.abs_diff(other.0)) & Self::OTHER.0)
    }
}

impl BitWriter<'_> {
    /// Writes which of the guesses is right, or else 3 and the number's `amount`.
    #[inline(always)]
    pub fn amount(&mut self, number: f64, amount: Amount, [first, second, third]: [Amount; 3]) {
        let hits = u32::from(amount == first)
            | u32::from(amount == second) << 1
            | u32::from(amount == third) << 2;
        let choice = (hits | 1 << 3).trailing_zeros();
        // Arithmetic stands in for a branch, which the processor would often mispredict.
        let missed = (choice + 1) / 4;
        self.bits(u64::from((amount.0 * missed) << 2 | choice), 2 + WIDTH * missed);
        if amount == Amount::OTHER {
            self.large(number.to_bits());
        }
    }
}

impl BitReader<'_> {
    pub fn amount(&mut self, [first, second, third]: [Amount; 3]) -> Read<(f64, Amount)> {
        let bits = self.peek() as u32;
        let (choice, written) = (bits % 4, Amount(bits >> 2 & Amount::OTHER.0));
        self.skip(2 + WIDTH * ((choice + 1) / 4))?;
        let amount = [first, second, third, written][choice as usize];
        let is_other = amount == Amount::OTHER;
        Ok((if is_other { f64::from_bits(self.large()?) } else { amount.number() }, amount))
    }
}
