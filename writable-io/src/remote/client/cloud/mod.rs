//! S3, Google Cloud Storage and Azure Storage, through `object_store`.

mod message;
mod read;
pub(super) mod settings;
mod write;

use std::collections::HashSet;
use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::Path;
use std::sync::{Arc, LazyLock};

use futures_util::TryStreamExt;
use object_store::multipart::MultipartStore;
use object_store::path::Path as Key;
use object_store::{ObjectMeta, ObjectStore, ObjectStoreExt};

use super::runtime::wait;
use crate::fs::Metadata;
use crate::remote::{Download, Store, Upload};
use crate::{Error, Result};
use message::Secrets;

/// What EMR and Hadoop's older S3 clients add to the name of a folder to make its marker.
const FOLDER_MARKER: &str = "_$folder$";

trait Client: ObjectStore + MultipartStore {}

impl<T: ObjectStore + MultipartStore> Client for T {}

#[derive(Clone)]
pub(super) struct Bucket {
    client: Arc<dyn Client>,
    /// Completes a multipart upload only if its name is free, where the store can do that.
    creator: Option<Arc<LazyClient>>,
    secrets: Arc<Secrets>,
}

/// A client that is built on its first use, since that loads the certificates.
type LazyClient = LazyLock<Built, Box<dyn FnOnce() -> Built + Send>>;
type Built = object_store::Result<Box<dyn MultipartStore>>;

impl UnwindSafe for Bucket {}
impl RefUnwindSafe for Bucket {}

impl Bucket {
    fn explain(&self, error: object_store::Error) -> Error {
        self.secrets.explain(&error)
    }

    async fn head(&self, key: &Key) -> Result<Option<ObjectMeta>> {
        match self.client.head(key).await {
            Err(object_store::Error::NotFound { .. }) => Ok(None),
            object => object.map(Some).map_err(|error| self.explain(error)),
        }
    }

    /// A directory is a name that has objects below it, or only a marker.
    async fn look_up(&self, key: &Key) -> Result<Option<Metadata>> {
        if key.is_root() {
            return Ok(Some(Metadata::DIRECTORY));
        }
        let len = self.head(key).await?.map(|object| object.size);
        // Some stores show a directory as an empty object.
        if len.is_some_and(|len| len > 0) {
            return Ok(len.map(Metadata::file));
        }
        match self.client.list(Some(key)).try_next().await {
            Ok(Some(_)) => Ok(Some(Metadata::DIRECTORY)),
            // The right to read and write objects does not bring the right to list them.
            Ok(None) | Err(object_store::Error::PermissionDenied { .. }) => {
                Ok(len.map(Metadata::file))
            }
            Err(error) => Err(self.explain(error)),
        }
    }
}

impl Store for Bucket {
    fn metadata(&self, key: &str) -> Result<Option<Metadata>> {
        wait(self.look_up(&parse_key(key)?))
    }

    fn list(&self, key: &str) -> Result<Vec<(String, Metadata)>> {
        let key = parse_key(key)?;
        let listing = self.client.list_with_delimiter(Some(&key));
        let listing = wait(async { listing.await.map_err(|error| self.explain(error)) })?;
        let directories: HashSet<&Key> = listing.common_prefixes.iter().collect();
        let is_marker = |object: &ObjectMeta| {
            let name = &object.location;
            let stands_in = directories.contains(name) || name.as_ref().ends_with(FOLDER_MARKER);
            *name == key || object.size == 0 && stands_in
        };
        let files = (listing.objects.iter().filter(|object| !is_marker(object)))
            .map(|object| (&object.location, Metadata::file(object.size)));
        let directories = (directories.iter().filter(|name| ***name != key))
            .map(|name| (*name, Metadata::DIRECTORY));
        let entries = files.chain(directories);
        Ok(entries
            .filter_map(|(name, metadata)| Some((name.filename()?.to_owned(), metadata)))
            .collect())
    }

    fn open(&self, key: &str) -> Result<Box<dyn Download>> {
        Ok(Box::new(wait(read::open(self, parse_key(key)?))?))
    }

    fn create(&self, key: &str, overwrite: bool) -> Result<Box<dyn Upload>> {
        let object = write::NewObject::new(self, parse_key(key)?, overwrite);
        Ok(Box::new(object))
    }

    fn publish(&self, key: &str, staged: &Path, parts: &[String], replace: bool) -> Result<()> {
        write::publish(self, &parse_key(key)?, staged, parts, replace)
    }
}

/// Its client holds secrets.
impl fmt::Debug for Bucket {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bucket").finish_non_exhaustive()
    }
}

/// Not `Key::from`, which would escape `%` and the like, and so name another object.
fn parse_key(key: &str) -> Result<Key> {
    Key::parse(key).map_err(Error::refused)
}
