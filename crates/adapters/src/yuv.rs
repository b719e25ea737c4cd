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

#[cfg(test)]
mod tests {
    use super::*;

    /// As ITU-R defines it, from the weights of red and of blue.
    fn exact([red, blue]: [f64; 2], rgb: [f64; 3]) -> [f64; 3] {
        let [r, g, b] = rgb.map(|own| own / 255.0);
        let y = red * r + (1.0 - red - blue) * g + blue * b;
        let chroma = |own: f64, weight: f64| 128.0 + 112.0 * (own - y) / (1.0 - weight);
        [16.0 + 219.0 * y, chroma(b, blue), chroma(r, red)]
    }

    #[test]
    fn every_level_is_the_nearest_to_the_standard() {
        const WIDTH: usize = 38;
        let mut rgb: Vec<_> = (0..3 * WIDTH * 6).map(|at| (at * at * 31 % 257) as u8).collect();
        rgb[..9].copy_from_slice(&[0, 0, 0, 255, 255, 255, 0, 0, 255]);
        let pixel = |at: usize| [0, 1, 2].map(|own| f64::from(rgb[3 * at + own]));
        let is_nearest = |level: u8, exact: f64| (f64::from(level) - exact).abs() < 0.51;
        for (matrix, weights) in [(BT709, [0.2126, 0.0722]), (BT601, [0.299, 0.114])] {
            let mut planes = Default::default();
            convert(&rgb, WIDTH, matrix, &mut planes);
            let [y, u, v] = planes;
            assert_eq!([y.len(), u.len(), v.len()], [228, 57, 57]);
            assert!((0..y.len()).all(|at| is_nearest(y[at], exact(weights, pixel(at))[0])));
            for at in 0..u.len() {
                let corner = 2 * (at / (WIDTH / 2) * WIDTH + at % (WIDTH / 2));
                let four = [0, 1, WIDTH, WIDTH + 1].map(|on| pixel(corner + on));
                let mean = [0, 1, 2].map(|own| four.iter().map(|rgb| rgb[own]).sum::<f64>() / 4.0);
                let [_, blue, red] = exact(weights, mean);
                assert!(is_nearest(u[at], blue) && is_nearest(v[at], red), "at {at}");
            }
        }
    }
}
