//! The classes that have been looked up.

use std::collections::HashMap;
use std::sync::{OnceLock, RwLock};

use writable_std::Class;

use super::{Origin, Result};

/// Class names come from the input, so the number of unknown ones that are kept must be bounded.
const MOST_UNKNOWN: usize = 4096;

pub(super) type Loaded = Result<Option<(Class, Origin)>>;

#[derive(Default)]
pub(super) struct Cache {
    all: RwLock<HashMap<String, Loaded>>,
    /// The first classes that maps, tuples and objects have named. Threads ask for one with each
    /// record, so these are lent without a lock or a reference count.
    members: [OnceLock<Class>; 16],
}

impl Cache {
    pub fn get_or_load(&self, name: &str, load: impl FnOnce() -> Loaded) -> Loaded {
        if let Some(loaded) = (self.all.read().ok()).and_then(|all| all.get(name).cloned()) {
            return loaded;
        }
        let loaded = load();
        if let Ok(mut all) = self.all.write()
            && (all.len() < MOST_UNKNOWN || matches!(loaded, Ok(Some(_))))
        {
            all.insert(name.into(), loaded.clone());
        }
        loaded
    }

    pub fn member(&self, name: &str) -> Option<&Class> {
        let mut members = self.members.iter().map_while(OnceLock::get);
        members.find(|class| class.name() == name)
    }

    /// Keeps `class` for [`member`](Self::member), if there is room.
    pub fn add_member(&self, class: &Class) {
        let mut members = (self.members.iter()).map(|place| place.get_or_init(|| class.clone()));
        members.any(|member| member.name() == class.name());
    }
}
