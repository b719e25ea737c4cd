//! NumPy arrays in MessagePack, as openpi packs them.

use rmpv::Value;

/// The keys are bytes. With text for keys, a server would take it for a plain map and say nothing.
pub(super) fn pack(kind: &str, shape: &[u32], data: Vec<u8>) -> Value {
    let fields = [
        ("__ndarray__", true.into()),
        ("data", Value::Binary(data)),
        ("dtype", kind.into()),
        ("shape", shape.iter().map(|own| Value::from(*own)).collect()),
    ];
    Value::Map(fields.map(|(key, value)| (Value::Binary(key.into()), value)).into())
}

pub(super) fn field<'a>(map: &'a Value, name: &str) -> Option<&'a Value> {
    let entry = map.as_map()?.iter().find(|(key, _)| key.as_slice() == Some(name.as_bytes()));
    entry.map(|(_, value)| value)
}

/// The shape and the numbers of an array, or of lists of numbers.
pub(super) fn unpack(value: &Value) -> Result<(Vec<usize>, Vec<f32>), String> {
    let unfit = || "the reply's actions are not an array of numbers".to_owned();
    if let Some(number) = value.as_f64() {
        return Ok((Vec::new(), vec![number as f32]));
    }
    if let Some(items) = value.as_array() {
        let items = items.iter().map(unpack).collect::<Result<Vec<_>, _>>()?;
        let inner = items.first().map(|own| own.0.clone()).unwrap_or_default();
        if items.iter().any(|own| own.0 != inner) {
            return Err(unfit());
        }
        return Ok((
            [vec![items.len()], inner].concat(),
            items.into_iter().flat_map(|own| own.1).collect(),
        ));
    }
    let shape = field(value, "shape").and_then(Value::as_array).ok_or_else(unfit)?;
    let shape: Option<Vec<_>> =
        shape.iter().map(|own| usize::try_from(own.as_u64()?).ok()).collect();
    let data = field(value, "data").and_then(Value::as_slice).ok_or_else(unfit)?;
    let numbers = match field(value, "dtype").and_then(Value::as_str).ok_or_else(unfit)? {
        "<f4" => data.as_chunks().0.iter().map(|own| f32::from_le_bytes(*own)).collect(),
        "<f8" => data.as_chunks().0.iter().map(|own| f64::from_le_bytes(*own) as f32).collect(),
        other => {
            return Err(format!(
                "the reply's actions are of type `{other:.20}`, not float32 or float64"
            ));
        }
    };
    Ok((shape.ok_or_else(unfit)?, numbers))
}

pub(super) fn text(value: &Value) -> String {
    value
        .as_slice()
        .map_or_else(|| value.to_string(), |bytes| String::from_utf8_lossy(bytes).into())
}

/// For the record, in which what JSON cannot hold is text.
pub(super) fn to_json(value: &Value) -> serde_json::Value {
    match value {
        Value::Nil => serde_json::Value::Null,
        Value::Boolean(own) => (*own).into(),
        Value::Integer(own) => own.as_i64().into(),
        Value::F32(_) | Value::F64(_) => value.as_f64().into(),
        Value::Array(items) => items.iter().map(to_json).collect(),
        Value::Map(entries) => match unpack(value) {
            Ok((_, numbers)) => numbers.into(),
            Err(_) => entries.iter().map(|(key, value)| (text(key), to_json(value))).collect(),
        },
        _ => text(value).into(),
    }
}
