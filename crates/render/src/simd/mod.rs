//! Eight lanes at a time, on AVX2 or on any processor, from one source.
//!
//! A [`Kernel`] is compiled once for each kind of [`Lanes`]. Only code that is inlined into it gets
//! AVX2's instructions, so every function that is generic over `Lanes` is `#[inline(always)]` and
//! keeps lane arithmetic out of closures, other than those for [`Lanes::isolated`].

#[cfg(target_arch = "x86_64")]
mod avx2;
mod portable;
mod vector;

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Sub};

pub(crate) use vector::V3;

/// Which instructions a renderer draws with.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Instructions {
    /// The best that the processor has. AVX-512 gives the same pictures as AVX2, to the bit.
    #[default]
    Fastest,
    /// AVX2 and FMA where the processor has them, else the portable ones.
    Avx2,
    /// Those that every processor has.
    Portable,
}

impl Instructions {
    pub(crate) fn run(self, kernel: impl Kernel) {
        #[cfg(target_arch = "x86_64")]
        if self != Self::Portable
            && let Some(support) = avx2::Support::detect(self == Self::Fastest)
        {
            return support.run(kernel);
        }
        kernel.run::<portable::Portable>();
    }
}

/// Work that can be done with any kind of lanes.
pub(crate) trait Kernel {
    fn run<F: Lanes>(self);
}

/// Eight lanes in memory.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[repr(C, align(32))]
pub(crate) struct Row(pub [f32; 8]);

impl Row {
    pub const ZERO: Self = Self([0.0; 8]);

    /// One lane, read as an integer.
    #[inline(always)]
    pub fn int(&self, lane: usize) -> u32 {
        self.0[lane].to_bits()
    }

    #[inline(always)]
    pub fn ints(&self) -> [u32; 8] {
        self.0.map(f32::to_bits)
    }
}

/// Eight 32-bit lanes. Each holds a float, an integer or a mask (all ones or all zeros).
pub(crate) trait Lanes:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + Add<f32, Output = Self>
    + Sub<f32, Output = Self>
    + Mul<f32, Output = Self>
{
    /// Runs an `#[inline(always)]` closure as a function of its own that keeps these instructions.
    /// One huge function would take minutes to compile, and hide its stages from a profiler.
    fn isolated<R>(work: impl FnOnce() -> R) -> R;

    fn splat(value: f32) -> Self;
    fn load(row: &Row) -> Self;
    fn row(self) -> Row;

    /// `self * factor + term`, rounded once or twice.
    fn mul_add(self, factor: Self, term: Self) -> Self;
    /// `other` where either is not a number.
    fn min(self, other: Self) -> Self;
    /// `other` where either is not a number.
    fn max(self, other: Self) -> Self;
    fn sqrt(self) -> Self;
    /// For magnitudes below 2³¹.
    fn floor(self) -> Self;

    fn lt(self, other: Self) -> Self;
    fn le(self, other: Self) -> Self;
    fn int_eq(self, other: Self) -> Self;
    /// `self & !mask`.
    fn unless(self, mask: Self) -> Self;
    /// `yes` where this mask is set, else `no`.
    fn select(self, yes: Self, no: Self) -> Self;
    /// One bit for each lane of a mask, lane 0 lowest.
    fn bitmask(self) -> u32;

    /// Rounds towards zero.
    fn to_int(self) -> Self;
    fn to_float(self) -> Self;
    fn int_add(self, other: Self) -> Self;
    fn int_mul(self, other: Self) -> Self;
    fn shift_left(self, bits: u32) -> Self;
    fn shift_right(self, bits: u32) -> Self;

    /// The entry of `table` that the three low bits of each lane name.
    fn look_up(self, table: &Row) -> Self;
    fn transpose(rows: [Self; 8]) -> [Self; 8];
    /// `data[at]` and the word after it, in each lane. A run that would end outside `data` is its
    /// last.
    fn pairs(data: &[u32], at: Self) -> [Self; 2];
    /// Like [`Lanes::pairs`], for runs of four.
    fn quads(data: &[u32], at: Self) -> [Self; 4];
    /// The first two fields of eight records, one record in each lane.
    fn first_two_fields(records: [&Row; 8]) -> [Self; 2];
    /// The three low bytes of each lane, for each half of the lanes.
    fn low_bytes(self) -> [[u8; 12]; 2];

    #[inline(always)]
    fn zero() -> Self {
        Self::splat(0.0)
    }

    #[inline(always)]
    fn one() -> Self {
        Self::splat(1.0)
    }

    #[inline(always)]
    fn int(value: u32) -> Self {
        Self::splat(f32::from_bits(value))
    }

    #[inline(always)]
    fn mask(set: bool) -> Self {
        Self::int(if set { u32::MAX } else { 0 })
    }

    #[inline(always)]
    fn any(self) -> bool {
        self.bitmask() != 0
    }

    #[inline(always)]
    fn all(self) -> bool {
        self.bitmask() == 0xff
    }

    /// No bit is set in any lane.
    #[inline(always)]
    fn is_blank(self) -> bool {
        self.int_eq(Self::zero()).all()
    }

    /// Of all lanes, if each is a number.
    #[inline(always)]
    fn least(self) -> f32 {
        let lesser = |a: f32, b: f32| if a < b { a } else { b };
        let [a, b, c, d, e, f, g, h] = self.row().0;
        lesser(lesser(lesser(a, e), lesser(c, g)), lesser(lesser(b, f), lesser(d, h)))
    }

    /// Of all lanes, if each is a number.
    #[inline(always)]
    fn greatest(self) -> f32 {
        -(Self::zero() - self).least()
    }

    #[inline(always)]
    fn abs(self) -> Self {
        self.unless(Self::splat(-0.0))
    }

    #[inline(always)]
    fn recip(self) -> Self {
        Self::one() / self
    }

    #[inline(always)]
    fn squared(self) -> Self {
        self * self
    }

    /// `1 - self`.
    #[inline(always)]
    fn complement(self) -> Self {
        Self::one() - self
    }

    /// `self * factor + term`.
    #[inline(always)]
    fn affine(self, factor: f32, term: f32) -> Self {
        self.mul_add(Self::splat(factor), Self::splat(term))
    }

    /// `low` where `self` is not a number.
    #[inline(always)]
    fn clamp(self, low: f32, high: f32) -> Self {
        self.max(Self::splat(low)).min(Self::splat(high))
    }

    /// Stores `new` where this mask is set.
    #[inline(always)]
    fn overwrite(self, row: &mut Row, new: Self) {
        *row = self.select(new, Self::load(row)).row();
    }

    /// A hint that this word will soon be read.
    #[inline(always)]
    fn prefetch(_data: &[u32], _at: u32) {}

    /// Byte `index` of each lane, as a float.
    #[inline(always)]
    fn byte(self, index: u32) -> Self {
        (self.shift_right(8 * index) & Self::int(0xff)).to_float()
    }

    /// Each field of one record, in all lanes.
    #[inline(always)]
    fn splat_fields(record: &Row) -> [Self; 8] {
        let mut fields = [Self::zero(); 8];
        for (field, &value) in fields.iter_mut().zip(&record.0) {
            *field = Self::splat(value);
        }
        fields
    }

    /// Each field of eight records, one record in each lane.
    #[inline(always)]
    fn gather_fields(records: &[Row], indices: &Row) -> [Self; 8] {
        let mut rows = [Self::zero(); 8];
        for (lane, row) in rows.iter_mut().enumerate() {
            *row = Self::load(&records[indices.int(lane) as usize]);
        }
        Self::transpose(rows)
    }

    /// The record of each lane.
    #[inline(always)]
    fn records(fields: [Self; 8]) -> [Row; 8] {
        let mut records = [Row::ZERO; 8];
        for (record, lanes) in records.iter_mut().zip(&Self::transpose(fields)) {
            *record = lanes.row();
        }
        records
    }
}

/// The positions of the bits that are set, lowest first.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        position
    })
}

/// Calls [`Lanes::isolated`] on an expression.
macro_rules! isolated {
    ($lanes:ty, $work:expr) => {
        <$lanes>::isolated(
            #[inline(always)]
            || $work,
        )
    };
}
pub(crate) use isolated;

/// Lets a plain number stand on the right of `+`, `-` and `*`.
macro_rules! scalar_operators {
    ($lanes:ty) => {
        $crate::simd::scalar_operators!($lanes: Add add, Sub sub, Mul mul);
    };
    ($lanes:ty: $($operator:ident $method:ident),*) => {$(
        impl std::ops::$operator<f32> for $lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                std::ops::$operator::$method(self, Self::splat(other))
            }
        }
    )*};
}
use scalar_operators;
