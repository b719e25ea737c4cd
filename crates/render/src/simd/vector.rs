//! Eight directions, points or colours at a time.

use std::ops::{Add, Mul, Sub};

use glamx::{Vec3, Vec4};

use super::{Lanes, Row};

#[derive(Clone, Copy)]
pub(crate) struct V3<F> {
    pub x: F,
    pub y: F,
    pub z: F,
}

impl<F: Lanes> V3<F> {
    #[inline(always)]
    pub fn new(x: F, y: F, z: F) -> Self {
        Self { x, y, z }
    }

    /// The same value in each component.
    #[inline(always)]
    pub fn grey(value: F) -> Self {
        Self::new(value, value, value)
    }

    #[inline(always)]
    pub fn splat(vector: Vec3) -> Self {
        Self::new(F::splat(vector.x), F::splat(vector.y), F::splat(vector.z))
    }

    #[inline(always)]
    pub fn load([x, y, z]: &[Row; 3]) -> Self {
        Self::new(F::load(x), F::load(y), F::load(z))
    }

    #[inline(always)]
    pub fn rows(self) -> [Row; 3] {
        [self.x.row(), self.y.row(), self.z.row()]
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> F {
        self.x.mul_add(other.x, self.y.mul_add(other.y, self.z * other.z))
    }

    /// The dot product with the same vector in every lane.
    #[inline(always)]
    pub fn along(self, axis: Vec3) -> F {
        self.dot(Self::splat(axis))
    }

    /// One row of an affine map, applied to these points.
    #[inline(always)]
    pub fn mapped(self, row: Vec4) -> F {
        self.x
            .mul_add(F::splat(row.x), self.y.mul_add(F::splat(row.y), self.z.affine(row.z, row.w)))
    }

    #[inline(always)]
    pub fn length(self) -> F {
        self.dot(self).max(F::splat(1e-20)).sqrt()
    }

    #[inline(always)]
    pub fn normalized(self) -> Self {
        self.scaled(self.length().recip())
    }

    #[inline(always)]
    pub fn scaled(self, factor: F) -> Self {
        self * Self::grey(factor)
    }

    /// `self * factor + term`, by component.
    #[inline(always)]
    pub fn mul_add(self, factor: Self, term: Self) -> Self {
        Self::new(
            self.x.mul_add(factor.x, term.x),
            self.y.mul_add(factor.y, term.y),
            self.z.mul_add(factor.z, term.z),
        )
    }

    /// `self + other * factor`.
    #[inline(always)]
    pub fn plus(self, other: Self, factor: F) -> Self {
        other.mul_add(Self::grey(factor), self)
    }

    #[inline(always)]
    pub fn lerp(self, other: Self, share: F) -> Self {
        self.plus(other - self, share)
    }

    #[inline(always)]
    pub fn clamp(self, low: f32, high: f32) -> Self {
        Self::new(self.x.clamp(low, high), self.y.clamp(low, high), self.z.clamp(low, high))
    }

    #[inline(always)]
    pub fn select(mask: F, yes: Self, no: Self) -> Self {
        Self::new(mask.select(yes.x, no.x), mask.select(yes.y, no.y), mask.select(yes.z, no.z))
    }

    /// Zero where the mask is not set.
    #[inline(always)]
    pub fn masked(self, mask: F) -> Self {
        Self::new(self.x & mask, self.y & mask, self.z & mask)
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl<F: Lanes> $operator for V3<F> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::new(self.x.$method(other.x), self.y.$method(other.y), self.z.$method(other.z))
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul);
