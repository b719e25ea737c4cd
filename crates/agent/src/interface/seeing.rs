//! Captures, and the points that their pixels show.

use glamx::{DPose3, DVec3};
use labwright_robot::{CameraMount, Exposure, TICK_HZ, Venue};
use serde_json::{Map, Value, json};

use super::{Interface, Seen, Station, pictures, wall_time_ns};
use crate::commands::arguments::{Deproject, Frames};
use crate::reply::{Answer, Code, Refusal, joined, point, pose, rounded};

const ALIASES: [(&str, &str); 3] = [("side", "top"), ("top_brio", "top"), ("wrist_d405", "wrist")];

pub(super) type Capture = Vec<Shot>;

#[derive(Debug, Clone)]
pub(super) struct Shot {
    camera: String,
    size: [u32; 2],
    intrinsics: [f64; 4],
    world_from_camera: DPose3,
    depth_file: Option<String>,
}

impl Station {
    fn camera(&self, name: &str) -> Result<(String, CameraMount), Refusal> {
        let name = ALIASES.iter().find(|own| own.0 == name).map_or(name, |own| own.1);
        self.cameras.iter().find(|own| own.0 == name).cloned().ok_or_else(|| {
            let known: Vec<_> = self.cameras.iter().map(|own| own.0.as_str()).collect();
            let (arm, known) = (&self.arm.name, known.join(", "));
            Code::UnknownCamera
                .because(format!("the {arm} arm has no camera `{name:.40}`; it has: {known}"))
        })
    }

    pub(super) fn chosen_cameras(
        &self,
        names: Option<&[String]>,
    ) -> Result<Vec<(String, CameraMount)>, Refusal> {
        let Some(names) = names else {
            let fixed = || self.cameras.iter().find(|own| own.0 != "wrist").cloned();
            let overview = self.camera("top").ok().or_else(fixed);
            return Ok(self.camera("wrist").into_iter().chain(overview).collect());
        };
        let mut chosen: Vec<(String, CameraMount)> = Vec::new();
        for name in names {
            let camera = self.camera(name)?;
            if chosen.iter().all(|own| own.0 != camera.0) {
                chosen.push(camera);
            }
        }
        if chosen.is_empty() {
            return Err(Code::InvalidArgument.because("cams: name at least one camera"));
        }
        Ok(chosen)
    }
}

impl Interface<'_> {
    pub(super) fn frames(&mut self, arm: usize, asked: &Frames) -> Answer {
        let station = &self.stations[arm];
        let cameras = station.chosen_cameras(asked.cams.as_deref())?;
        let number = self.captures[arm].len() + 1;
        let stem = format!("frames{}/{number:04}", station.suffix());
        let now = self.robot.state();
        let sequence = (now.seconds * TICK_HZ).round() as u64;
        let (mut capture, mut files, mut calibration) = (Capture::new(), Map::new(), Map::new());
        let depth = asked.depth != Some(false);
        let exposures = cameras.iter().map(|own| Exposure { depth, ..Exposure::whole(&own.1) });
        let pictures = self.robot.expose(&exposures.collect::<Vec<_>>())?;
        // All are counted even if one cannot be saved, as the robot has given them.
        for (name, _) in &cameras {
            self.seen.push(Seen { number: self.seen.len(), file: format!("{stem}_{name}.png") });
        }
        for ((name, camera), picture) in cameras.into_iter().zip(pictures) {
            let rgb = format!("{stem}_{name}.png");
            self.workspace.write(&rgb, &pictures::png(&picture)?)?;
            let mut own = json!({ "rgb": self.workspace.path().join(rgb) });
            let has_depth = camera.has_depth && depth;
            let depth_file = has_depth.then(|| format!("{stem}_{name}_depth.npy"));
            if let Some(file) = &depth_file {
                self.workspace.write(file, &pictures::npy(&picture))?;
                own["depth_npy"] = json!(self.workspace.path().join(file));
            }
            if let Some(masks) = &picture.masks {
                let file = format!("{stem}_{name}_masks.npy");
                self.workspace.write(&file, &pictures::masks_npy(&picture, masks))?;
                own["masks_npy"] = json!(self.workspace.path().join(file));
                own["mask_names"] = json!(masks.names);
            }
            let shot = Shot {
                camera: name.clone(),
                size: camera.size,
                intrinsics: picture.intrinsics,
                world_from_camera: station.world_from_base * picture.base_from_camera,
                depth_file,
            };
            calibration.insert(name.clone(), shot.calibration(station, sequence));
            files.insert(name, own);
            capture.push(shot);
        }
        let moment = json!({
            "wall_time_ns": wall_time_ns(),
            "sequence": sequence,
            "capture_time": chrono::Local::now().format("%Y-%m-%d %H:%M:%S").to_string(),
        });
        let meta = joined(joined(moment, station.posture(&now.arms[arm])), station.place());
        calibration.insert("_meta".into(), meta);
        let file = format!("{stem}_calib.json");
        self.workspace.write(&file, format!("{:#}", Value::Object(calibration)).as_bytes())?;
        self.captures[arm].push(capture);
        Ok(json!({
            "capture": number,
            "files": files,
            "calibration_file": self.workspace.path().join(file),
            "note": "Depth is in metres along the optical axis, and 0 where there is none.",
        }))
    }

    pub(super) fn deproject(&self, arm: usize, asked: &Deproject) -> Answer {
        let (number, captures) = (asked.capture.trunc(), &self.captures[arm]);
        let capture = (number as usize).checked_sub(1).and_then(|at| captures.get(at));
        let capture = capture.ok_or_else(|| {
            let message = format!("there is no capture {number}; {} were made", captures.len());
            Code::UnknownCapture.because(message)
        })?;
        let (name, _) = self.stations[arm].camera(asked.cam.as_deref().unwrap_or("wrist"))?;
        let shot = capture.iter().find(|own| own.camera == name).ok_or_else(|| {
            Code::UnknownCamera.because(format!("capture {number} has no picture from `{name}`"))
        })?;
        let (pixel, [width, height]) = ([asked.u.trunc(), asked.v.trunc()], shot.size);
        if !pixel.iter().zip(shot.size).all(|(own, side)| (0.0..f64::from(side)).contains(own)) {
            let message = format!("the pixel {pixel:?} is outside {width} by {height}");
            return Err(Code::InvalidArgument.because(message));
        }
        match asked.plane_z {
            Some(height) => shot.on_plane(pixel, height),
            None => {
                let saved = shot.depth_file.as_ref().and_then(|own| self.workspace.read(own).ok());
                let none = || Code::NoDepth.because("that picture has no depth; give plane_z");
                shot.by_depth(pixel, &saved.ok_or_else(none)?)
            }
        }
    }
}

impl Shot {
    fn calibration(&self, station: &Station, sequence: u64) -> Value {
        let [fx, fy, cx, cy] = self.intrinsics;
        let kind = if matches!(station.venue, Venue::Real { .. }) { "real" } else { "simulated" };
        json!({
            "intrinsics": [[fx, 0.0, cx], [0.0, fy, cy], [0.0, 0.0, 1.0]],
            "pose": pose(&self.world_from_camera),
            "frame": if station.index == 0 { "robot_base" } else { "left_base" },
            "image_size": self.size,
            "distortion_model": "none",
            "distortion_coefficients": null,
            "rectified": true,
            "serial": format!("{kind}-{}-{}", station.arm.name, self.camera),
            "frame_sequence": sequence,
            "frame_wall_time_ns": wall_time_ns(),
            "age_s": 0.0,
        })
    }

    /// With a depth of 1.
    fn ray(&self, [u, v]: [f64; 2]) -> DVec3 {
        let [fx, fy, cx, cy] = self.intrinsics;
        self.world_from_camera.transform_vector(DVec3::new((u - cx) / fx, (v - cy) / fy, 1.0))
    }

    fn on_plane(&self, pixel: [f64; 2], height: f64) -> Answer {
        let (eye, ray) = (self.world_from_camera.translation, self.ray(pixel));
        let depth = (height - eye.z) / ray.z;
        if ray.z.abs() < 1e-9 || !(0.0..1e9).contains(&depth) {
            return Err(Code::NoIntersection.because("the plane is edge on, or behind the camera"));
        }
        Ok(json!({
            "mode": "plane",
            "plane_z": height,
            "point_base": point(eye + ray * depth, 4),
            "ray_length_m": rounded(ray.length() * depth, 4),
        }))
    }

    /// By the median of what was measured within two pixels.
    fn by_depth(&self, pixel: [f64; 2], npy: &[u8]) -> Answer {
        let [columns, rows] = [0, 1].map(|axis| {
            let at = pixel[axis] as usize;
            at.saturating_sub(2)..(at + 3).min(self.size[axis] as usize)
        });
        let width = self.size[0] as usize;
        let window = rows.flat_map(|row| columns.clone().map(move |column| row * width + column));
        let depths = window.filter_map(|at| pictures::depth_in(npy, at)).map(f64::from);
        let mut depths: Vec<_> = depths.filter(|own| *own > 0.0 && own.is_finite()).collect();
        if depths.is_empty() {
            return Err(Code::NoDepth.because("nothing was measured within two pixels of it"));
        }
        depths.sort_by(f64::total_cmp);
        let depth = (depths[(depths.len() - 1) / 2] + depths[depths.len() / 2]) / 2.0;
        Ok(json!({
            "mode": "depth",
            "point_base": point(self.world_from_camera.translation + self.ray(pixel) * depth, 4),
            "depth_m": rounded(depth, 4),
            "valid_in_window": depths.len(),
        }))
    }
}
