//! The command that trains on a dataset.

use std::path::Path;

use labwright_adapters::dataset::{Format, Schema};

pub(super) fn training(folder: &Path, schema: &Schema) -> String {
    let root = std::path::absolute(folder).unwrap_or_else(|_| folder.into());
    let name = root.file_name().unwrap_or_default().to_string_lossy();
    let name = name.replace(|own: char| !own.is_ascii_alphanumeric() && own != '_', "-");
    let quoted =
        |path: &Path| shlex::try_quote(&path.to_string_lossy()).unwrap_or_default().into_owned();
    // LeRobot uploads the model and its logs unless it is told not to. Only releases that read v3.0 track.
    let untracked = match schema.format {
        Format::LeRobot3 => " --trackio.enable=false",
        Format::LeRobot21 => "",
        Format::Hdf5 => {
            let file = quoted(&root.join("demos.hdf5"));
            return format!(
                "python -m robomimic.scripts.train --algo bc --config CONFIG.json --dataset {file}"
            );
        }
    };
    format!(
        "lerobot-train --dataset.repo_id=local/{name} --dataset.root={} --dataset.video_backend=pyav \
         --policy.type=act --policy.push_to_hub=false{untracked} --output_dir=outputs/act-{name}",
        quoted(&root)
    )
}
