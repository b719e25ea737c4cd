//! Jobs on a Dask cluster, whose workers each have labwright.

use std::time::Duration;

use serde_json::json;

use super::Interpreter;
use super::child::Child;

/// Has `labwright work` do jobs `0..total`, and gives `keep` what each printed, as it comes.
///
/// A job is made only when the cluster is ready for it, so memory stays flat.
pub fn spread<E>(
    (python, address): (&Interpreter, &str),
    total: usize,
    job: impl Fn(usize) -> Vec<u8>,
    mut keep: impl FnMut(usize, Vec<u8>) -> Result<(), E>,
    failed: impl Fn(String) -> E,
) -> Result<(), E> {
    let mut child = Child::start(python, "cluster", "the Dask client").map_err(&failed)?;
    child.send(json!({ "address": address, "total": total }), &[]);
    loop {
        let (header, bytes) = child.receive(Duration::MAX).map_err(&failed)?;
        match ["wanted", "done"].map(|key| header[key].as_u64().map(|own| own as usize)) {
            [Some(index), _] => child.send(json!({}), &[&job(index)]),
            [_, Some(index)] => keep(index, bytes)?,
            _ => return Ok(()),
        }
    }
}
