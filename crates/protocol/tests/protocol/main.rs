mod amounts;
mod assist;
mod bench;
mod cases;
mod cautions;
mod dexterity;
mod files;
mod properties;
mod scale;
mod sizes;
mod validator;

fn compile(text: &str) -> labwright_protocol::Compiled {
    static CATALOGUE: std::sync::LazyLock<labwright_world::Catalogue> =
        std::sync::LazyLock::new(bench::catalogue);
    labwright_protocol::compile(text, &CATALOGUE)
}
