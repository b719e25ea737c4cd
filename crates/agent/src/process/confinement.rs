//! Landlock: an agent writes in its workspace, reads what it needs to run, and signals only its own.

use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::{fs, io};

use landlock::{
    ABI, Access, AccessFs, BitFlags, PathBeneath, PathFd, Ruleset, RulesetAttr, RulesetCreatedAttr,
    Scope,
};
use serde::{Deserialize, Serialize};

/// The latest whose rights are all dealt with here.
const KNOWN: ABI = ABI::V9;
const DEVICES: [&str; 5] = ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];
const TERMINALS: [&str; 3] = ["/dev/tty", "/dev/ptmx", "/dev/pts"];
/// What a kernel leaves open if its Landlock is older than the given version.
const GAPS: [(i64, &str); 3] = [
    (3, "truncating files"),
    (6, "signalling other processes"),
    (9, "other programs' Unix sockets"),
];

/// What really kept an agent in.
#[derive(Debug, Clone, PartialEq, Eq, Default, Serialize, Deserialize)]
pub struct Isolation {
    pub confined: bool,
    /// Landlock's version, or why there was none.
    pub detail: String,
}

impl Isolation {
    pub(super) fn here(is_wanted: bool) -> Self {
        const ASK_VERSION: u32 = 1;
        // SAFETY: with this flag the call reads nothing, and gives a number.
        let version =
            unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0, 0, ASK_VERSION) };
        let detail = if !is_wanted {
            "not confined: it was turned off".into()
        } else if version < 1 {
            format!("not confined: this system has no Landlock ({})", io::Error::last_os_error())
        } else {
            let gaps = GAPS.iter().filter(|own| version < own.0);
            let gaps: String = gaps.map(|own| format!("; it does not stop {}", own.1)).collect();
            format!("Landlock {version}{gaps}")
        };
        Self { confined: is_wanted && version >= 1, detail }
    }
}

/// Made by the host, and entered by the child.
pub(super) struct Confinement(Option<OwnedFd>);

impl Confinement {
    pub const NONE: Self = Self(None);

    /// Nothing in `hidden` can be read, even inside what is `readable`.
    pub fn new(workspace: &Path, readable: &[PathBuf], hidden: &[PathBuf]) -> io::Result<Self> {
        let real = |all: &[PathBuf]| -> Vec<_> {
            all.iter().filter_map(|own| own.canonicalize().ok()).collect()
        };
        let (mut rules, hidden) = (Vec::new(), real(hidden));
        real(readable).into_iter().for_each(|own| read_around(own, &hidden, &mut rules));
        let using = AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::IoctlDev;
        rules.extend(DEVICES.iter().chain(&TERMINALS).map(|own| (own.into(), using)));
        let devices = AccessFs::MakeBlock | AccessFs::MakeChar;
        rules.push((workspace.into(), AccessFs::from_all(KNOWN) & !devices));
        let build = || {
            let ruleset = Ruleset::default().handle_access(AccessFs::from_all(KNOWN))?;
            let mut ruleset = ruleset.scope(Scope::from_all(KNOWN))?.create()?;
            for (path, rights) in rules {
                let Ok(place) = PathFd::new(&path) else { continue };
                let rights =
                    if path.is_dir() { rights } else { rights & AccessFs::from_file(KNOWN) };
                ruleset = ruleset.add_rule(PathBeneath::new(place, rights))?;
            }
            Ok::<_, landlock::RulesetError>(ruleset)
        };
        let ruleset: Option<OwnedFd> = build().map_err(io::Error::other)?.into();
        Ok(Self(Some(ruleset.ok_or_else(|| io::Error::other("Landlock made no rule set"))?)))
    }

    /// Between fork and exec, so it makes only system calls.
    pub fn enter(&self) -> io::Result<()> {
        #[repr(C, packed)]
        struct Beneath(u64, i32);
        const RULE_BENEATH: i32 = 1;
        const CAPABILITIES_V3: u32 = 0x2008_0522;
        let Some(ruleset) = self.0.as_ref().map(AsRawFd::as_raw_fd) else { return Ok(()) };
        let reading = (AccessFs::ReadFile | AccessFs::ReadDir).bits();
        // SAFETY: each pointer is to a local with the layout that the kernel expects.
        let failed = unsafe {
            // The rest of /proc would show the host's command line, and with it the seeds.
            let own = libc::open(c"/proc/self".as_ptr(), libc::O_PATH | libc::O_CLOEXEC);
            let rule = Beneath(reading, own);
            libc::syscall(libc::SYS_landlock_add_rule, ruleset, RULE_BENEATH, &raw const rule, 0);
            // Root's powers would be a way round.
            let (mut header, none) = ([CAPABILITIES_V3, 0], [0_u32; 6]);
            libc::syscall(libc::SYS_capset, header.as_mut_ptr(), none.as_ptr()) != 0
                || libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0
                || libc::syscall(libc::SYS_landlock_restrict_self, ruleset, 0) != 0
        };
        if failed { Err(io::Error::last_os_error()) } else { Ok(()) }
    }
}

/// Landlock can only allow, so a folder with something hidden in it is allowed entry by entry.
fn read_around(path: PathBuf, hidden: &[PathBuf], rules: &mut Vec<(PathBuf, BitFlags<AccessFs>)>) {
    if hidden.iter().any(|own| path.starts_with(own)) {
        return;
    }
    if !hidden.iter().any(|own| own.starts_with(&path)) {
        return rules.push((path, AccessFs::from_read(KNOWN)));
    }
    for entry in fs::read_dir(&path).into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|own| !own.is_symlink()) {
            read_around(entry.path(), hidden, rules);
        }
    }
    // Python lists a folder before it imports from it.
    rules.push((path, AccessFs::ReadDir.into()));
}
