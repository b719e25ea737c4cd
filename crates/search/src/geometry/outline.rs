//! The convex outline of points as seen from above, and the box and the circle round it.

use glamx::DVec2;

/// Anticlockwise.
pub(super) struct Outline(Vec<DVec2>);

pub(super) struct Rectangle {
    pub centre: DVec2,
    /// The direction of its length.
    pub along: DVec2,
    pub length: f64,
    pub width: f64,
}

impl Outline {
    /// There is at least one point.
    pub fn of(points: impl Iterator<Item = DVec2>) -> Self {
        const STRIP: f64 = 2e-4;
        // Only the two ends of each narrow strip can be on it, which spares sorting them all.
        let mut strips = rustc_hash::FxHashMap::<i64, [DVec2; 2]>::default();
        for point in points {
            let ends = strips.entry((point.x / STRIP).floor() as i64).or_insert([point; 2]);
            *ends = [
                if point.y < ends[0].y { point } else { ends[0] },
                if point.y > ends[1].y { point } else { ends[1] },
            ];
        }
        let mut sorted: Vec<_> = strips.into_values().flatten().collect();
        sorted.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
        let side = |points: &mut dyn Iterator<Item = &DVec2>| {
            let mut chain = Vec::<DVec2>::new();
            for point in points {
                while let [.., before, last] = chain[..]
                    && (last - before).perp_dot(*point - last) <= 0.0
                {
                    chain.pop();
                }
                chain.push(*point);
            }
            chain.truncate((chain.len() - 1).max(1));
            chain
        };
        Self([side(&mut sorted.iter()), side(&mut sorted.iter().rev())].concat())
    }

    pub fn area(&self) -> f64 {
        self.edges().map(|(from, to)| from.perp_dot(to) / 2.0).sum()
    }

    /// The smallest has a side along one of the edges.
    pub fn rectangle(&self) -> Rectangle {
        let round = |along: DVec2| {
            let turned = self.0.iter().map(|own| DVec2::new(own.dot(along), own.dot(along.perp())));
            let (low, high) = turned
                .fold((DVec2::INFINITY, DVec2::NEG_INFINITY), |(low, high), own| {
                    (low.min(own), high.max(own))
                });
            let (size, centre) = (high - low, along.rotate((low + high) / 2.0));
            Rectangle {
                centre,
                along: if size.x >= size.y { along } else { along.perp() },
                length: size.max_element(),
                width: size.min_element(),
            }
        };
        let all = self.edges().map(|(from, to)| round((to - from).normalize_or(DVec2::X)));
        all.min_by(|a, b| (a.length * a.width).total_cmp(&(b.length * b.width)))
            .expect("it has a point")
    }

    /// The centre and the radius of the smallest circle round it.
    pub fn circle(&self) -> (DVec2, f64) {
        let outside =
            |(centre, radius): (DVec2, f64), point: DVec2| point.distance(centre) > radius + 1e-9;
        // Out of order, as neighbours in turn are this method's worst case.
        let mut points = self.0.clone();
        points.sort_by_key(|own| own.x.to_bits().wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let mut circle = (points[0], 0.0);
        for (at, &one) in points.iter().enumerate() {
            if !outside(circle, one) {
                continue;
            }
            circle = (one, 0.0);
            for (at, &other) in points[..at].iter().enumerate() {
                if !outside(circle, other) {
                    continue;
                }
                circle = (one.midpoint(other), one.distance(other) / 2.0);
                for &third in &points[..at] {
                    if outside(circle, third) {
                        circle = through(one, other, third).unwrap_or(circle);
                    }
                }
            }
        }
        circle
    }

    fn edges(&self) -> impl Iterator<Item = (DVec2, DVec2)> {
        self.0.iter().copied().zip(self.0.iter().copied().cycle().skip(1))
    }
}

fn through(one: DVec2, other: DVec2, third: DVec2) -> Option<(DVec2, f64)> {
    let (a, b) = (other - one, third - one);
    let out =
        (a.perp() * b.length_squared() - b.perp() * a.length_squared()) / (2.0 * a.perp_dot(b));
    out.is_finite().then(|| (one + out, out.length()))
}
