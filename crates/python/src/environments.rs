//! Environments, which step without the GIL. Each array is given as bytes of its own.

use std::sync::Mutex;

use labwright::{Error, Moment, Picture};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use super::{Asked, options, raised, refused, source};

type Bytes<'py> = Bound<'py, PyByteArray>;
/// Colours, depths if they are wanted, intrinsics, and the pose's rotation by column, then its position.
type Seen<'py> = (Bytes<'py>, Option<Bytes<'py>>, [f64; 4], [[f64; 3]; 4]);
/// State, pictures, reward, terminated, truncated, and the standing as JSON.
type Given<'py> = (Vec<f32>, Vec<Seen<'py>>, f64, bool, bool, String);

#[pyclass(frozen)]
pub struct Environments(Mutex<labwright::Environments>);

#[pymethods]
impl Environments {
    #[new]
    fn new(python: Python<'_>, given: Asked, asked: &str) -> PyResult<Self> {
        let (source, options) = (source(given)?, options(asked)?);
        let made = python.detach(|| labwright::Environments::new(&source, &options));
        Ok(Self(Mutex::new(made.map_err(raised)?)))
    }

    fn describe(&self, python: Python<'_>) -> PyResult<String> {
        self.work(python, |own| Ok(own.describe().to_string()))
    }

    fn advance<'py>(
        &self,
        python: Python<'py>,
        orders: Vec<(Option<u64>, Option<Vec<f32>>)>,
    ) -> PyResult<Vec<Option<Given<'py>>>> {
        let given = |Moment { state, pictures, reward, terminated, truncated, standing }| {
            let pictures = pictures.iter().map(|own| seen(python, own)).collect();
            Ok((
                state,
                pictures,
                reward,
                terminated,
                truncated,
                serde_json::to_string(&standing).map_err(refused)?,
            ))
        };
        let moments = self.work(python, |own| own.advance(&orders))?;
        moments.into_iter().map(|own| own.map(given).transpose()).collect()
    }

    fn look<'py>(&self, python: Python<'py>, size: [u32; 2]) -> PyResult<Vec<Bytes<'py>>> {
        let pictures = self.work(python, |own| own.look(size))?;
        Ok(pictures.iter().map(|own| PyByteArray::new(python, &own.rgb)).collect())
    }

    fn close(&self, python: Python<'_>) -> PyResult<()> {
        self.work(python, |own| {
            own.close();
            Ok(())
        })
    }
}

impl Environments {
    fn work<T: Send>(
        &self,
        python: Python<'_>,
        work: impl FnOnce(&mut labwright::Environments) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let broken =
            || Error::Outside("the environment stopped on a fault of its own; make another".into());
        python.detach(|| work(&mut *self.0.lock().map_err(|_| broken())?)).map_err(raised)
    }
}

fn seen<'py>(python: Python<'py>, picture: &Picture) -> Seen<'py> {
    let depths = (!picture.depth.is_empty()).then(|| {
        let finite = picture.depth.iter().map(|own| if own.is_finite() { *own } else { 0.0 });
        PyByteArray::new(python, &finite.flat_map(f32::to_ne_bytes).collect::<Vec<_>>())
    });
    let pose = &picture.base_from_camera;
    let [x, y, z] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]
        .map(|axis| pose.rotation.mul_vec3(axis.into()).into());
    (
        PyByteArray::new(python, &picture.rgb),
        depths,
        picture.intrinsics,
        [x, y, z, pose.translation.into()],
    )
}
