//! The labware, and a balance like the simulator's.

use labwright_world::catalogue::{Button, Seat};
use labwright_world::{Catalogue, Model};

pub fn catalogue() -> Catalogue {
    let top = Default::default();
    Catalogue::labware().with([Model {
        id: "balance".into(),
        kind: "balance".into(),
        fixed: true,
        seats: vec![Seat::Surface { centre: top, radius: 0.07 }],
        buttons: vec![Button { name: "tare".into(), top, radius: 0.013, travel: 0.003 }],
        weighs_up_to_g: Some(3200.0),
        ..Model::default()
    }])
}
