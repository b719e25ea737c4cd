//! Keys that an agent is given, and that nothing written may hold.

use std::borrow::Cow;
use std::io;
use std::os::unix::fs::FileExt;

use memchr::memmem;
use rustix::fs::{SeekFrom, seek};

use crate::Workspace;

const MASK: &[u8] = b"[redacted]";
/// Anything shorter would also be found in innocent text.
const SHORTEST: usize = 6;

#[derive(Clone, Default)]
pub(crate) struct Secrets(Vec<Vec<u8>>);

impl Secrets {
    /// Also as JSON writes it, and line by line, as logs are read that way.
    pub fn add(&mut self, value: &str) {
        let quoted = serde_json::json!(value).to_string();
        let forms = [value, &quoted[1..quoted.len() - 1]].into_iter().chain(value.lines());
        self.0.extend(forms.map(str::trim).filter(|own| own.len() >= SHORTEST).map(Vec::from));
        self.0.sort_by_key(|own| std::cmp::Reverse(own.len()));
        self.0.dedup();
    }

    pub fn hidden_in<'a>(&self, bytes: &'a [u8]) -> Cow<'a, [u8]> {
        let mut text = Cow::Borrowed(bytes);
        for secret in &self.0 {
            let (mut masked, mut done) = (Vec::new(), 0);
            for at in memmem::find_iter(&text, secret) {
                masked.extend([&text[done..at], MASK].concat());
                done = at + secret.len();
            }
            if done > 0 {
                masked.extend(&text[done..]);
                text = masked.into();
            }
        }
        text
    }

    /// Takes them out of every file that the agent left.
    pub fn scrub(&self, workspace: &Workspace) {
        if self.0.is_empty() {
            return;
        }
        for name in workspace.files_under(".") {
            let Ok(bytes) = workspace.read(&name) else {
                self.blot(workspace, &name).ok();
                continue;
            };
            if let Cow::Owned(masked) = self.hidden_in(&bytes) {
                workspace.write(&name, &masked).unwrap_or_else(|_| workspace.remove(&name));
            }
        }
    }

    /// Writes stars over them, in a file that is too large to hold.
    fn blot(&self, workspace: &Workspace, name: &str) -> io::Result<()> {
        const STRIDE: usize = 1 << 20;
        let file = workspace.open_to_change(name)?;
        let mut piece = vec![0; STRIDE + self.0[0].len()];
        let mut at = 0;
        // Holes are passed over, or a sparse file could keep the host busy for days.
        while let Ok(start) = seek(&file, SeekFrom::Data(at)) {
            let count = file.read_at(&mut piece, start)?;
            for secret in &self.0 {
                for found in memmem::find_iter(&piece[..count], secret) {
                    file.write_all_at(&vec![b'*'; secret.len()], start + found as u64)?;
                }
            }
            at = start + STRIDE as u64;
        }
        Ok(())
    }
}
