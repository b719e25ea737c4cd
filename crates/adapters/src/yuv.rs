//! RGB as the planes of limited-range YUV 4:2:0. The encoder's own conversion rounds down, which
//! darkens the picture.

/// Its rows, in 65536ths.
pub(crate) type Matrix = [[i32; 3]; 3];
pub(crate) const BT709: Matrix =
    [[11966, 40254, 4064], [-6596, -22188, 28784], [28784, -26145, -2639]];
pub(crate) const BT601: Matrix =
    [[16829, 33039, 6416], [-9714, -19070, 28784], [28784, -24103, -4681]];

/// The picture's sides are even.
pub(crate) fn convert(rgb: &[u8], width: usize, matrix: Matrix, planes: &mut [Vec<u8>; 3]) {
    #[cfg(target_arch = "x86_64")]
    if std::arch::is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2(rgb: &[u8], width: usize, matrix: Matrix, planes: &mut [Vec<u8>; 3]) {
            fill(rgb, width, matrix, planes);
        }
        // SAFETY: the processor has just been found to have AVX2.
        return unsafe { with_avx2(rgb, width, matrix, planes) };
    }
    fill(rgb, width, matrix, planes);
}

/// Plain loops, which the compiler does many pixels at a time.
#[inline(always)]
fn fill(rgb: &[u8], width: usize, [luma, blue, red]: Matrix, [y, u, v]: &mut [Vec<u8>; 3]) {
    let pixels = rgb.as_chunks::<3>().0;
    y.resize(pixels.len(), 0);
    for (y, [r, g, b]) in y.iter_mut().zip(pixels) {
        *y = level(luma, [(*r).into(), (*g).into(), (*b).into()], 16, 16);
    }
    u.resize(pixels.len() / 4, 0);
    v.resize(pixels.len() / 4, 0);
    let mut columns = vec![0_u16; 3 * width];
    let rows = u.chunks_exact_mut(width / 2).zip(v.chunks_exact_mut(width / 2));
    for (pair, (u, v)) in rgb.chunks_exact(6 * width).zip(rows) {
        let (upper, lower) = pair.split_at(3 * width);
        for (sum, (upper, lower)) in columns.iter_mut().zip(upper.iter().zip(lower)) {
            *sum = u16::from(*upper) + u16::from(*lower);
        }
        for (two, (u, v)) in columns.as_chunks::<6>().0.iter().zip(u.iter_mut().zip(v)) {
            let sums =
                [(two[0] + two[3]).into(), (two[1] + two[4]).into(), (two[2] + two[5]).into()];
            (*u, *v) = (level(blue, sums, 18, 128), level(red, sums, 18, 128));
        }
    }
}

#[inline(always)]
fn level(row: [i32; 3], [r, g, b]: [i32; 3], shift: u32, offset: i32) -> u8 {
    (((row[0] * r + row[1] * g + row[2] * b + (1 << (shift - 1))) >> shift) + offset) as u8
}
