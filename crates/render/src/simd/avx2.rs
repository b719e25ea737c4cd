//! Lanes in one AVX2 register.
//!
//! All the crate's unsafe code is here. It rests on one fact: [`Avx2`] is private, and reaches a
//! kernel only through [`Support::run`], so its methods run only where AVX2, FMA and
//! the bit instructions of the same generation were detected, and AVX-512 too if it is `ROOMY`.

use std::arch::x86_64::*;
use std::ops::{Add, Mul, Sub};

use super::{Kernel, Lanes, Row, isolated, scalar_operators};

/// Proof that this processor has the instructions.
pub(super) struct Support {
    is_roomy: bool,
}

impl Support {
    pub fn detect(may_be_roomy: bool) -> Option<Self> {
        use std::arch::is_x86_feature_detected as has;
        let is_roomy = may_be_roomy
            && has!("avx512f")
            && has!("avx512vl")
            && has!("avx512dq")
            && has!("avx512bw");
        (has!("avx2") && has!("fma") && has!("bmi1") && has!("bmi2") && has!("popcnt"))
            .then_some(Self { is_roomy })
    }

    pub fn run(self, kernel: impl Kernel) {
        if self.is_roomy {
            isolated!(Avx2<true>, kernel.run::<Avx2<true>>());
        } else {
            isolated!(Avx2<false>, kernel.run::<Avx2<false>>());
        }
    }
}

/// If `ROOMY`, the same arithmetic is compiled for AVX-512, which has twice as many registers.
#[derive(Clone, Copy)]
struct Avx2<const ROOMY: bool>(__m256);

/// Calls intrinsics that touch no memory.
macro_rules! registers {
    ($intrinsics:expr) => {
        // SAFETY: they need only AVX2 and FMA, which every user of `Avx2` has (see the module's
        // head).
        unsafe { $intrinsics }
    };
}

macro_rules! operators {
    ($($operator:ident $method:ident $intrinsic:ident),*) => {$(
        impl<const ROOMY: bool> std::ops::$operator for Avx2<ROOMY> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(registers!($intrinsic(self.0, other.0)))
            }
        }
    )*};
}
operators!(Add add _mm256_add_ps, Sub sub _mm256_sub_ps, Mul mul _mm256_mul_ps, Div div _mm256_div_ps);
operators!(BitAnd bitand _mm256_and_ps, BitOr bitor _mm256_or_ps);
scalar_operators!(Avx2<false>);
scalar_operators!(Avx2<true>);

impl<const ROOMY: bool> Avx2<ROOMY> {
    #[inline(always)]
    fn ints(self) -> __m256i {
        registers!(_mm256_castps_si256(self.0))
    }

    #[inline(always)]
    fn from_ints(ints: __m256i) -> Self {
        Self(registers!(_mm256_castsi256_ps(ints)))
    }

    /// Transposes each half of four registers as a 4×4 matrix.
    #[inline(always)]
    fn transpose_halves([a, b, c, d]: [__m256; 4]) -> [Self; 4] {
        registers!({
            let (ab_low, ab_high) = (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
            let (cd_low, cd_high) = (_mm256_unpacklo_ps(c, d), _mm256_unpackhi_ps(c, d));
            [
                Self(_mm256_shuffle_ps::<0x44>(ab_low, cd_low)),
                Self(_mm256_shuffle_ps::<0xee>(ab_low, cd_low)),
                Self(_mm256_shuffle_ps::<0x44>(ab_high, cd_high)),
                Self(_mm256_shuffle_ps::<0xee>(ab_high, cd_high)),
            ]
        })
    }

    /// These indices, lowered so that `run` words from each lie within `data`.
    #[inline(always)]
    fn starts_within(self, data: &[u32], run: usize) -> Self {
        assert!(data.len() >= run);
        let last = registers!(_mm256_set1_epi32((data.len() - run) as i32));
        Self::from_ints(registers!(_mm256_min_epu32(self.ints(), last)))
    }
}

impl<const ROOMY: bool> Lanes for Avx2<ROOMY>
where
    Self: Add<f32, Output = Self> + Sub<f32, Output = Self> + Mul<f32, Output = Self>,
{
    #[inline(always)]
    fn isolated<R>(work: impl FnOnce() -> R) -> R {
        #[inline(never)]
        #[target_feature(enable = "avx2,fma,bmi1,bmi2,popcnt")]
        fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        #[inline(never)]
        #[target_feature(enable = "avx2,fma,bmi1,bmi2,popcnt,avx512f,avx512vl,avx512dq,avx512bw")]
        fn with_avx512<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: every user of `Avx2` has these features (see the module's head).
        unsafe { if ROOMY { with_avx512(work) } else { with_avx2(work) } }
    }

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(registers!(_mm256_set1_ps(value)))
    }

    #[inline(always)]
    fn load(row: &Row) -> Self {
        // SAFETY: both types are 32 bytes in which every pattern of bits is valid.
        Self(unsafe { std::mem::transmute::<Row, __m256>(*row) })
    }

    #[inline(always)]
    fn row(self) -> Row {
        // SAFETY: both types are 32 bytes in which every pattern of bits is valid.
        unsafe { std::mem::transmute::<__m256, Row>(self.0) }
    }

    #[inline(always)]
    fn mul_add(self, factor: Self, term: Self) -> Self {
        Self(registers!(_mm256_fmadd_ps(self.0, factor.0, term.0)))
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self(registers!(_mm256_min_ps(self.0, other.0)))
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self(registers!(_mm256_max_ps(self.0, other.0)))
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(registers!(_mm256_sqrt_ps(self.0)))
    }

    #[inline(always)]
    fn floor(self) -> Self {
        Self(registers!(_mm256_floor_ps(self.0)))
    }

    #[inline(always)]
    fn lt(self, other: Self) -> Self {
        Self(registers!(_mm256_cmp_ps::<_CMP_LT_OQ>(self.0, other.0)))
    }

    #[inline(always)]
    fn le(self, other: Self) -> Self {
        Self(registers!(_mm256_cmp_ps::<_CMP_LE_OQ>(self.0, other.0)))
    }

    #[inline(always)]
    fn int_eq(self, other: Self) -> Self {
        Self::from_ints(registers!(_mm256_cmpeq_epi32(self.ints(), other.ints())))
    }

    #[inline(always)]
    fn unless(self, mask: Self) -> Self {
        Self(registers!(_mm256_andnot_ps(mask.0, self.0)))
    }

    #[inline(always)]
    fn select(self, yes: Self, no: Self) -> Self {
        Self(registers!(_mm256_blendv_ps(no.0, yes.0, self.0)))
    }

    #[inline(always)]
    fn bitmask(self) -> u32 {
        registers!(_mm256_movemask_ps(self.0)) as u32
    }

    #[inline(always)]
    fn to_int(self) -> Self {
        Self::from_ints(registers!(_mm256_cvttps_epi32(self.0)))
    }

    #[inline(always)]
    fn to_float(self) -> Self {
        Self(registers!(_mm256_cvtepi32_ps(self.ints())))
    }

    #[inline(always)]
    fn int_add(self, other: Self) -> Self {
        Self::from_ints(registers!(_mm256_add_epi32(self.ints(), other.ints())))
    }

    #[inline(always)]
    fn int_mul(self, other: Self) -> Self {
        Self::from_ints(registers!(_mm256_mullo_epi32(self.ints(), other.ints())))
    }

    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        Self::from_ints(registers!(_mm256_sllv_epi32(self.ints(), Self::int(bits).ints())))
    }

    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        Self::from_ints(registers!(_mm256_srlv_epi32(self.ints(), Self::int(bits).ints())))
    }

    /// The compiler would make a masked store of it, which takes AMD's processors ten times as long.
    #[inline(always)]
    fn overwrite(self, row: &mut Row, new: Self) {
        let blended = self.select(new, Self::load(row));
        // SAFETY: a row has the size and the alignment of a register.
        unsafe { std::ptr::from_mut(row).cast::<__m256>().write_volatile(blended.0) }
    }

    #[inline(always)]
    fn prefetch(data: &[u32], at: u32) {
        registers!(_mm_prefetch::<_MM_HINT_T0>(data.as_ptr().wrapping_add(at as usize).cast()));
    }

    #[inline(always)]
    fn look_up(self, table: &Row) -> Self {
        Self(registers!(_mm256_permutevar8x32_ps(Self::load(table).0, self.ints())))
    }

    #[inline(always)]
    fn transpose(rows: [Self; 8]) -> [Self; 8] {
        let (mut low, mut high) = ([rows[0].0; 4], [rows[0].0; 4]);
        for index in 0..4 {
            low[index] =
                registers!(_mm256_permute2f128_ps::<0x20>(rows[index].0, rows[index + 4].0));
            high[index] =
                registers!(_mm256_permute2f128_ps::<0x31>(rows[index].0, rows[index + 4].0));
        }
        let ([a, b, c, d], [e, f, g, h]) =
            (Self::transpose_halves(low), Self::transpose_halves(high));
        [a, b, c, d, e, f, g, h]
    }

    #[inline(always)]
    fn pairs(data: &[u32], at: Self) -> [Self; 2] {
        let starts = at.starts_within(data, 2).row();
        let mut runs = [at.0; 8];
        for (lane, run) in runs.iter_mut().enumerate() {
            // SAFETY: two words from each start lie within `data`.
            *run = unsafe {
                let pair =
                    data.as_ptr().add(starts.int(lane) as usize).cast::<f64>().read_unaligned();
                _mm256_castpd_ps(_mm256_set1_pd(pair))
            };
        }
        let [a, b, c, d, e, f, g, h] = runs;
        registers!({
            let abef = _mm256_blend_ps::<0xf0>(
                _mm256_blend_ps::<0xcc>(a, b),
                _mm256_blend_ps::<0xcc>(e, f),
            );
            let cdgh = _mm256_blend_ps::<0xf0>(
                _mm256_blend_ps::<0xcc>(c, d),
                _mm256_blend_ps::<0xcc>(g, h),
            );
            [
                Self(_mm256_shuffle_ps::<0x88>(abef, cdgh)),
                Self(_mm256_shuffle_ps::<0xdd>(abef, cdgh)),
            ]
        })
    }

    #[inline(always)]
    fn quads(data: &[u32], at: Self) -> [Self; 4] {
        let starts = at.starts_within(data, 4).row();
        let mut runs = [at.0; 4];
        for (lane, run) in runs.iter_mut().enumerate() {
            let (low, high) = (starts.int(lane) as usize, starts.int(lane + 4) as usize);
            // SAFETY: four words from each start lie within `data`.
            *run = unsafe {
                _mm256_loadu2_m128(data.as_ptr().add(high).cast(), data.as_ptr().add(low).cast())
            };
        }
        Self::transpose_halves(runs)
    }

    #[inline(always)]
    fn first_two_fields(records: [&Row; 8]) -> [Self; 2] {
        let mut runs = [Self::zero().0; 4];
        for (lane, run) in runs.iter_mut().enumerate() {
            let (low, high) = (records[lane].0.as_ptr(), records[lane + 4].0.as_ptr());
            // SAFETY: it reads the first half of each row.
            *run = unsafe { _mm256_loadu2_m128(high, low) };
        }
        let [first, second, ..] = Self::transpose_halves(runs);
        [first, second]
    }

    #[inline(always)]
    fn low_bytes(self) -> [[u8; 12]; 2] {
        let packed = registers!({
            let order = _mm_setr_epi8(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0);
            _mm256_shuffle_epi8(self.ints(), _mm256_broadcastsi128_si256(order))
        });
        // SAFETY: both types are 32 bytes in which every pattern of bits is valid.
        let [[low @ .., _, _, _, _], [high @ .., _, _, _, _]] =
            unsafe { std::mem::transmute::<__m256i, [[u8; 16]; 2]>(packed) };
        [low, high]
    }
}
