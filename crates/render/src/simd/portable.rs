//! Lanes in whatever registers every processor of the target has: SSE2's, NEON's, or none.

use std::array::from_fn;

use wide::{f32x8, u32x8};

use super::{Lanes, Row, scalar_operators};

#[derive(Clone, Copy)]
pub(super) struct Portable(f32x8);

impl Portable {
    #[inline]
    fn ints(self) -> u32x8 {
        self.0.to_bits()
    }

    #[inline]
    fn from_ints(ints: u32x8) -> Self {
        Self(f32x8::from_bits(ints))
    }

    #[inline]
    fn runs<const N: usize>(self, data: &[u32]) -> [Self; N] {
        let mut words = [[0; 8]; N];
        for (lane, start) in self.ints().to_array().into_iter().enumerate() {
            let run = &data[(start as usize).min(data.len() - N)..][..N];
            for (word, &bits) in words.iter_mut().zip(run) {
                word[lane] = bits;
            }
        }
        words.map(|word| Self::from_ints(u32x8::from_array(word)))
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl std::ops::$operator for Portable {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul, Div div, BitAnd bitand, BitOr bitor);
scalar_operators!(Portable);

impl Lanes for Portable {
    #[inline]
    fn isolated<R>(work: impl FnOnce() -> R) -> R {
        #[inline(never)]
        fn call<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        call(work)
    }

    #[inline]
    fn splat(value: f32) -> Self {
        Self(f32x8::splat(value))
    }

    #[inline]
    fn load(row: &Row) -> Self {
        Self(f32x8::from_array(row.0))
    }

    #[inline]
    fn row(self) -> Row {
        Row(self.0.to_array())
    }

    #[inline]
    fn mul_add(self, factor: Self, term: Self) -> Self {
        Self(self.0.mul_add(factor.0, term.0))
    }

    #[inline]
    fn min(self, other: Self) -> Self {
        self.lt(other).select(self, other)
    }

    #[inline]
    fn max(self, other: Self) -> Self {
        other.lt(self).select(self, other)
    }

    #[inline]
    fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }

    #[inline]
    fn floor(self) -> Self {
        // The oldest x86-64 has no instruction for it.
        let truncated = self.to_int().to_float();
        truncated - (self.lt(truncated) & Self::one())
    }

    #[inline]
    fn lt(self, other: Self) -> Self {
        Self(self.0.simd_lt(other.0))
    }

    #[inline]
    fn le(self, other: Self) -> Self {
        Self(self.0.simd_le(other.0))
    }

    #[inline]
    fn int_eq(self, other: Self) -> Self {
        Self::from_ints(self.ints().simd_eq(other.ints()))
    }

    #[inline]
    fn unless(self, mask: Self) -> Self {
        Self::from_ints(self.ints() & !mask.ints())
    }

    #[inline]
    fn select(self, yes: Self, no: Self) -> Self {
        Self(self.0.bitselect(yes.0, no.0))
    }

    #[inline]
    fn bitmask(self) -> u32 {
        self.0.to_bitmask()
    }

    #[inline]
    fn to_int(self) -> Self {
        Self::from_ints(self.0.fast_trunc_int().cast_unsigned())
    }

    #[inline]
    fn to_float(self) -> Self {
        Self(f32x8::from_i32x8(self.ints().cast_signed()))
    }

    #[inline]
    fn int_add(self, other: Self) -> Self {
        Self::from_ints(self.ints() + other.ints())
    }

    #[inline]
    fn int_mul(self, other: Self) -> Self {
        Self::from_ints(self.ints() * other.ints())
    }

    #[inline]
    fn shift_left(self, bits: u32) -> Self {
        Self::from_ints(self.ints() << bits)
    }

    #[inline]
    fn shift_right(self, bits: u32) -> Self {
        Self::from_ints(self.ints() >> bits)
    }

    #[inline]
    fn look_up(self, table: &Row) -> Self {
        Self::load(&Row(self.ints().to_array().map(|entry| table.0[entry as usize % 8])))
    }

    #[inline]
    fn transpose(rows: [Self; 8]) -> [Self; 8] {
        f32x8::transpose(rows.map(|row| row.0)).map(Self)
    }

    #[inline]
    fn pairs(data: &[u32], at: Self) -> [Self; 2] {
        at.runs(data)
    }

    #[inline]
    fn quads(data: &[u32], at: Self) -> [Self; 4] {
        at.runs(data)
    }

    #[inline]
    fn first_two_fields(records: [&Row; 8]) -> [Self; 2] {
        [0, 1].map(|field| Self::load(&Row(records.map(|record| record.0[field]))))
    }

    #[inline]
    fn low_bytes(self) -> [[u8; 12]; 2] {
        let lanes = self.ints().to_array();
        from_fn(|half| from_fn(|byte| lanes[4 * half + byte / 3].to_le_bytes()[byte % 3]))
    }
}
