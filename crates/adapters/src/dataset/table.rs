//! Parquet files whose columns are numbers, text, or lists of those of one shape.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;

use parquet::basic::{Compression, LogicalType, Repetition, Type as Physical};
use parquet::column::reader::ColumnReader;
use parquet::data_type::{ByteArray, ByteArrayType, DoubleType, FloatType, Int64Type};
use parquet::errors::Result;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::WriterProperties;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::Type;

pub(super) struct Column {
    pub name: String,
    /// Of one row's value; empty for a bare one.
    pub shape: Vec<usize>,
    pub values: Values,
}

/// Row after row, with each row's lists flattened.
pub(super) enum Values {
    Integers(Vec<i64>),
    Floats(Vec<f32>),
    Doubles(Vec<f64>),
    Texts(Vec<ByteArray>),
}

impl Values {
    pub fn integers(all: impl IntoIterator<Item = usize>) -> Self {
        Self::Integers(all.into_iter().map(|own| own as i64).collect())
    }

    pub fn texts<'a>(all: impl IntoIterator<Item = &'a str>) -> Self {
        Self::Texts(all.into_iter().map(ByteArray::from).collect())
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Integers(all) => all.len(),
            Self::Floats(all) => all.len(),
            Self::Doubles(all) => all.len(),
            Self::Texts(all) => all.len(),
        }
    }

    /// Empty for text.
    pub fn numbers(&self) -> Vec<f64> {
        match self {
            Self::Integers(all) => all.iter().map(|own| *own as f64).collect(),
            Self::Floats(all) => all.iter().map(|own| f64::from(*own)).collect(),
            Self::Doubles(all) => all.clone(),
            Self::Texts(_) => Vec::new(),
        }
    }
}

impl Column {
    pub fn new(name: impl Into<String>, shape: &[usize], values: Values) -> Self {
        Self { name: name.into(), shape: shape.to_vec(), values }
    }

    /// Adds the rows of a column of the same kind.
    pub fn append(&mut self, more: Self) {
        match (&mut self.values, more.values) {
            (Values::Integers(all), Values::Integers(more)) => all.extend(more),
            (Values::Floats(all), Values::Floats(more)) => all.extend(more),
            (Values::Doubles(all), Values::Doubles(more)) => all.extend(more),
            (Values::Texts(all), Values::Texts(more)) => all.extend(more),
            _ => unreachable!("{} holds one kind of value", self.name),
        }
    }

    /// Every level may be null, as Arrow writes it, though none is.
    fn field(&self, name: &str, depth: usize) -> Result<Arc<Type>> {
        if depth < self.shape.len() {
            let items = Type::group_type_builder("list")
                .with_repetition(Repetition::REPEATED)
                .with_fields(vec![self.field("element", depth + 1)?]);
            let list = Type::group_type_builder(name)
                .with_repetition(Repetition::OPTIONAL)
                .with_logical_type(Some(LogicalType::List))
                .with_fields(vec![Arc::new(items.build()?)]);
            return list.build().map(Arc::new);
        }
        let (physical, logical) = match self.values {
            Values::Integers(_) => (Physical::INT64, None),
            Values::Floats(_) => (Physical::FLOAT, None),
            Values::Doubles(_) => (Physical::DOUBLE, None),
            Values::Texts(_) => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
        };
        let leaf = Type::primitive_type_builder(name, physical).with_logical_type(logical);
        leaf.with_repetition(Repetition::OPTIONAL).build().map(Arc::new)
    }

    /// For each value, the depth of the outermost list that it continues.
    fn repetitions(&self) -> Vec<i16> {
        let size = |depth: usize| self.shape[depth..].iter().product::<usize>();
        let level = |at: usize| {
            (0..self.shape.len()).take_while(|depth| !at.is_multiple_of(size(*depth))).count()
        };
        (0..self.values.len()).map(|at| level(at) as i16).collect()
    }
}

/// Writes one row group. `metadata` goes with the schema.
pub(super) fn write(
    path: &Path,
    columns: &[Column],
    metadata: &[(&str, String)],
) -> io::Result<()> {
    let fields = columns.iter().map(|own| own.field(&own.name, 0)).collect::<Result<_>>()?;
    let schema = Type::group_type_builder("schema").with_fields(fields).build()?;
    let metadata =
        metadata.iter().map(|(key, value)| KeyValue::new(key.to_string(), value.clone()));
    let properties = WriterProperties::builder()
        .set_compression(Compression::SNAPPY)
        .set_key_value_metadata(Some(metadata.collect()));
    let mut file =
        SerializedFileWriter::new(File::create(path)?, schema.into(), properties.build().into())?;
    let mut group = file.next_row_group()?;
    for column in columns {
        let mut writer = group.next_column()?.expect("the schema has a leaf for each column");
        let present = vec![2 * column.shape.len() as i16 + 1; column.values.len()];
        let repetitions = column.repetitions();
        let (present, repetitions) = (Some(&present[..]), Some(&repetitions[..]));
        match &column.values {
            Values::Integers(all) => {
                writer.typed::<Int64Type>().write_batch(all, present, repetitions)
            }
            Values::Floats(all) => {
                writer.typed::<FloatType>().write_batch(all, present, repetitions)
            }
            Values::Doubles(all) => {
                writer.typed::<DoubleType>().write_batch(all, present, repetitions)
            }
            Values::Texts(all) => {
                writer.typed::<ByteArrayType>().write_batch(all, present, repetitions)
            }
        }?;
        writer.close()?;
    }
    group.close()?;
    file.close()?;
    Ok(())
}

/// All the values of a column of single-precision numbers.
pub(super) fn floats(path: &Path, name: &str) -> io::Result<Vec<f32>> {
    let lacking = || io::Error::other(format!("it has no column `{name}` of float32"));
    let file = SerializedFileReader::new(File::open(path)?)?;
    let leaves = file.metadata().file_metadata().schema_descr().columns();
    let leaf = leaves.iter().position(|own| own.path().parts()[0] == name).ok_or_else(lacking)?;
    let mut values = Vec::new();
    for index in 0..file.num_row_groups() {
        let group = file.get_row_group(index)?;
        let ColumnReader::FloatColumnReader(mut reader) = group.get_column_reader(leaf)? else {
            return Err(lacking());
        };
        let rows = group.metadata().num_rows() as usize;
        reader.read_records(rows, Some(&mut Vec::new()), Some(&mut Vec::new()), &mut values)?;
    }
    Ok(values)
}
