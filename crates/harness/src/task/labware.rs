//! What a task may be built from: the built-in catalogue, and what a user's file adds to it.

use std::sync::{Arc, LazyLock};

use labwright_world::Catalogue;

static BUILT_IN: LazyLock<Arc<Catalogue>> = LazyLock::new(|| labwright_sim::catalogue().into());

#[derive(Debug, Clone)]
pub struct Labware {
    /// The user's file, as it was written.
    additions: Option<Arc<str>>,
    catalogue: Arc<Catalogue>,
}

impl Labware {
    /// What a user's file is called, in a task's folder or beside a protocol.
    pub const FILE: &str = "labware.toml";

    /// Fails with one sentence for each thing that is wrong with the text.
    pub fn with(additions: &str) -> Result<Self, Vec<String>> {
        let catalogue = Catalogue::clone(&BUILT_IN).with_additions(additions)?;
        Ok(Self { additions: Some(additions.into()), catalogue: catalogue.into() })
    }

    pub fn additions(&self) -> Option<&str> {
        self.additions.as_deref()
    }

    pub fn catalogue(&self) -> &Catalogue {
        &self.catalogue
    }
}

impl Default for Labware {
    fn default() -> Self {
        Self { additions: None, catalogue: BUILT_IN.clone() }
    }
}

impl PartialEq for Labware {
    fn eq(&self, other: &Self) -> bool {
        self.additions == other.additions
    }
}
