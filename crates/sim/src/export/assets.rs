//! Meshes as OBJ, textures as PNG, and materials as near as MuJoCo's come.

use std::collections::BTreeMap;
use std::sync::Arc;

use labwright_render::{Item, Material, Mesh, Surface, Texture, to_srgb};

#[derive(Default)]
pub(super) struct Assets {
    pub files: Vec<(String, Vec<u8>)>,
    xml: String,
    parts_of_body: BTreeMap<String, u32>,
    /// Each with its name. Several parts may share one.
    textures: Vec<(Arc<Texture>, String)>,
}

impl Assets {
    /// Returns the attributes by which a geom refers to them.
    pub fn add(&mut self, body: &str, item: &Item) -> String {
        let count = self.parts_of_body.entry(body.to_owned()).or_default();
        let name = format!("{body}_part{count}");
        *count += 1;

        let path = format!("meshes/{name}.obj");
        // As a shell, a mesh need not enclose a volume.
        self.xml += &format!("<mesh name=\"{name}\" file=\"{path}\" inertia=\"shell\"/>\n");
        self.files.push((path, obj(&item.mesh, item.material.texture.is_some()).into_bytes()));

        let layer = item.material.texture.as_ref().map_or_else(String::new, |texture| {
            // MuJoCo's own renderer reads only this role, and takes alpha from it too.
            format!("<layer texture=\"{}\" role=\"rgb\"/>", self.texture(texture, &name))
        });
        let look = attributes(&item.material);
        self.xml += &format!("<material name=\"{name}\" {look}>{layer}</material>\n");
        format!("mesh=\"{name}\" material=\"{name}\"")
    }

    pub fn section(&self) -> String {
        format!("<asset>\n{}</asset>\n", self.xml)
    }

    fn texture(&mut self, texture: &Arc<Texture>, name: &str) -> String {
        if let Some((_, known)) = self.textures.iter().find(|(own, _)| Arc::ptr_eq(own, texture)) {
            return known.clone();
        }
        let path = format!("textures/{name}.png");
        let channels = if has_alpha(texture) { 4 } else { 3 };
        self.xml += &format!(
            "<texture name=\"{name}\" type=\"2d\" file=\"{path}\" nchannel=\"{channels}\"/>\n"
        );
        self.files.push((path, png(texture).expect("a texture is a valid image")));
        self.textures.push((texture.clone(), name.to_owned()));
        name.to_owned()
    }
}

fn has_alpha(texture: &Texture) -> bool {
    texture.texels().iter().any(|texel| texel[3] < u8::MAX)
}

fn attributes(material: &Material) -> String {
    // MuJoCo only blends, so what tints or glints in our pictures must cover a little more.
    let alpha = match material.surface {
        Surface::Glass { opacity } => 0.2 + 0.8 * opacity,
        Surface::Liquid { opacity } => opacity.sqrt(),
        // Just short of opaque, so that it is drawn after what shows through it.
        Surface::Decal => 0.99,
        Surface::Opaque | Surface::Unlit => 1.0,
    };
    // It also lights what glows, so emission need only make up the rest.
    let [red, green, blue] = to_srgb(material.color).map(|byte| f32::from(byte) / 255.0);
    format!(
        "rgba=\"{red:.3} {green:.3} {blue:.3} {alpha:.3}\" specular=\"{}\" shininess=\"{}\" emission=\"{}\"",
        material.specular,
        material.gloss,
        if material.surface == Surface::Unlit { 0.3 } else { 0.0 },
    )
}

fn obj(mesh: &Mesh, textured: bool) -> String {
    let uvs = mesh.uvs().filter(|_| textured);
    let positions = mesh.positions().iter().map(|p| format!("v {} {} {}\n", p.x, p.y, p.z));
    let normals = mesh.normals().iter().map(|n| format!("vn {:.4} {:.4} {:.4}\n", n.x, n.y, n.z));
    // OBJ counts v from the bottom of the image.
    let texels = uvs.into_iter().flatten().map(|uv| format!("vt {} {}\n", uv.x, 1.0 - uv.y));
    let corner = |index: u32| match (index + 1, uvs) {
        (number, Some(_)) => format!("{number}/{number}/{number}"),
        (number, None) => format!("{number}//{number}"),
    };
    let faces = mesh.triangles().iter().map(|t| format!("f {}\n", t.map(corner).join(" ")));
    positions.chain(normals).chain(texels).chain(faces).collect()
}

fn png(texture: &Texture) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, texture.width(), texture.height());
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(texture.texels().as_flattened())?;
    writer.finish()?;
    Ok(bytes)
}
