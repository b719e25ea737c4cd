//! What each column and camera is, and its statistics.

use labwright_harness::{ACTION_HZ, Dimension};
use serde_json::{Map, Value, json};

use crate::dataset::statistics::{EMPTY, NAMES, Spread, no_narrower, widen};
use crate::dataset::table::{Column, Values};
use crate::dataset::take::COUNTED_FRAME_GAP;
use crate::dataset::{Schema, Take};

const BINS: usize = 8192;
/// Learners divide the state by its spread. A number that the expert holds still wobbles by a
/// thousandth, and the first clumsy touch would then look like tens of deviations.
const LEAST_STATE_DEVIATION: f64 = 0.02;

/// For each column that holds numbers, its name and the range of each of its dimensions.
pub(super) type Ranges = Vec<(String, Vec<[f64; 2]>)>;

pub(super) struct Statistics(Vec<Feature>);

struct Feature {
    name: String,
    /// Of each figure.
    shape: Vec<usize>,
    spreads: Vec<Spread>,
    least_deviation: f64,
    frames: usize,
}

pub(super) fn camera_key(camera: &str) -> String {
    format!("observation.images.{camera}")
}

pub(super) fn describe(schema: &Schema, columns: &[Column]) -> Value {
    let names = |all: &[Dimension]| json!(all.iter().map(|own| &own.name).collect::<Vec<_>>());
    let mut features = Map::new();
    for Column { name, shape, values } in columns {
        let kind = match values {
            Values::Integers(_) => "int64",
            Values::Floats(_) => "float32",
            Values::Doubles(_) => "float64",
            Values::Texts(_) => "string",
        };
        let names = match name.as_str() {
            "action" => names(&schema.action),
            "observation.state" => names(&schema.state),
            _ => Value::Null,
        };
        let shape = [shape.iter().product::<usize>()];
        features.insert(name.clone(), json!({ "dtype": kind, "shape": shape, "names": names }));
    }
    let [width, height] = schema.eyes.size;
    let video = json!({
        "dtype": "video",
        "shape": [height, width, 3],
        "names": ["height", "width", "channels"],
        "info": {
            "video.height": height,
            "video.width": width,
            "video.codec": "h264",
            "video.pix_fmt": "yuv420p",
            "video.is_depth_map": false,
            "video.fps": ACTION_HZ as u32,
            "video.channels": 3,
            "has_audio": false,
        },
    });
    features.extend(schema.eyes.cameras.iter().map(|own| (camera_key(own), video.clone())));
    features.into()
}

fn numeric(columns: &[Column]) -> impl Iterator<Item = &Column> {
    columns.iter().filter(|own| !matches!(own.values, Values::Texts(_)))
}

pub(super) fn widen_all(ranges: &mut Ranges, columns: &[Column]) {
    if ranges.is_empty() {
        ranges.extend(
            numeric(columns).map(|own| (own.name.clone(), vec![EMPTY; own.shape.iter().product()])),
        );
    }
    for ((_, ranges), column) in ranges.iter_mut().zip(numeric(columns)) {
        for row in column.values.numbers().chunks(ranges.len()) {
            ranges.iter_mut().zip(row).for_each(|(range, value)| *range = widen(*range, *value));
        }
    }
}

impl Statistics {
    pub fn within(ranges: &Ranges, schema: &Schema) -> Self {
        let columns = ranges.iter().map(|(name, ranges)| Feature {
            name: name.clone(),
            shape: vec![ranges.len()],
            spreads: ranges.iter().map(|range| Spread::new(*range, BINS)).collect(),
            least_deviation: 0.0,
            frames: 0,
        });
        let cameras = schema.eyes.cameras.iter().map(|camera| Feature {
            name: camera_key(camera),
            shape: vec![3, 1, 1],
            spreads: (0..3).map(|_| Spread::new([0.0, 1.0], 256)).collect(),
            least_deviation: 0.0,
            frames: 0,
        });
        Self(columns.chain(cameras).collect())
    }

    pub fn of_one(schema: &Schema, columns: &[Column], take: &Take) -> Self {
        let mut ranges = Vec::new();
        widen_all(&mut ranges, columns);
        let mut own = Self::within(&ranges, schema);
        own.add(columns, take);
        own
    }

    pub fn add(&mut self, columns: &[Column], take: &Take) {
        let mut features = self.0.iter_mut();
        for (column, feature) in numeric(columns).zip(&mut features) {
            for row in column.values.numbers().chunks(feature.spreads.len()) {
                feature
                    .spreads
                    .iter_mut()
                    .zip(row)
                    .for_each(|(spread, value)| spread.add(*value, 1));
            }
            feature.frames += take.steps.len();
        }
        for (channels, feature) in take.levels.iter().zip(features) {
            for (spread, counts) in feature.spreads.iter_mut().zip(channels) {
                (0..)
                    .zip(counts)
                    .for_each(|(level, count)| spread.add(f64::from(level) / 255.0, *count));
            }
            feature.frames += take.steps.len().div_ceil(COUNTED_FRAME_GAP);
        }
    }

    /// With no number of the state said to be narrower than learners can bear.
    pub fn for_normalising(mut self) -> Self {
        let states = self.0.iter_mut().filter(|own| own.name == "observation.state");
        states.for_each(|own| own.least_deviation = LEAST_STATE_DEVIATION);
        self
    }

    pub fn to_json(&self) -> Value {
        let feature = |own: &Feature| {
            let nested =
                |value: f64| if own.shape.len() == 1 { json!(value) } else { json!([[value]]) };
            let figures = own
                .figures()
                .map(|(name, values)| (name, values.into_iter().map(nested).collect()));
            (own.name.clone(), figures.chain([("count", json!([own.frames]))]).collect::<Value>())
        };
        self.0.iter().map(feature).collect()
    }

    /// One row of the table of episodes.
    pub fn to_columns(&self) -> Vec<Column> {
        let mut columns = Vec::new();
        for own in &self.0 {
            let name = |figure: &str| format!("stats/{}/{figure}", own.name);
            columns.extend(own.figures().map(|(figure, values)| {
                Column::new(name(figure), &own.shape, Values::Doubles(values))
            }));
            columns.push(Column::new(name("count"), &[1], Values::integers([own.frames])));
        }
        columns
    }
}

impl Feature {
    fn figures(&self) -> impl Iterator<Item = (&'static str, Vec<f64>)> {
        let all: Vec<_> = self
            .spreads
            .iter()
            .map(|own| no_narrower(own.figures(), self.least_deviation))
            .collect();
        NAMES
            .into_iter()
            .enumerate()
            .map(move |(at, name)| (name, all.iter().map(|own| own[at]).collect()))
    }
}
