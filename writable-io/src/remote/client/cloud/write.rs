//! Output in an object store, where an upload is invisible until it is completed.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, Write};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::Path;
use std::{fmt, mem};

use bytes::Bytes;
use futures_util::{StreamExt, TryFutureExt, TryStreamExt, stream};
use object_store::multipart::{MultipartStore, PartId};
use object_store::{ObjectStoreExt, PutMode};

use super::{Bucket, Key, parse_key};
use crate::remote::budget::Uploading;
use crate::remote::client::download::is_scanning;
use crate::remote::client::parts::upload_each;
use crate::remote::client::runtime::{Task, wait};
use crate::remote::client::undo::{Undo, in_one_step};
use crate::remote::{Upload, commit_rank};
use crate::{Error, ErrorKind, Result};

/// The smallest that S3 takes.
const FIRST_PART: usize = 5 << 20;
/// S3 takes 10,000 parts. Doubling their size this often comes close to its largest object within that.
const PARTS_OF_ONE_SIZE: usize = 1000;
/// How many parts are sent while the next is filled.
const PARTS_UNDER_WAY: usize = 5;
/// The same once the process has been seen to download too, which needs memory of its own.
const PARTS_BESIDE_DOWNLOADS: usize = 2;
/// How many objects of a directory are shown or removed at once.
const AT_ONCE: usize = 16;

pub(super) struct NewObject {
    bucket: Bucket,
    key: Key,
    overwrite: bool,
    /// The next part.
    buffer: Vec<u8>,
    /// `None` for as long as one request could carry the whole object.
    multipart: Option<Multipart>,
    _uploading: Uploading,
}

impl UnwindSafe for NewObject {}
impl RefUnwindSafe for NewObject {}

struct Multipart {
    id: String,
    /// Of all the parts.
    digest: Digest,
    sent: Vec<PartId>,
    under_way: VecDeque<Task<PartId>>,
    most_under_way: usize,
    /// Last, so that the parts are stopped before the upload is aborted.
    undo: Undo,
}

impl Multipart {
    async fn start(bucket: &Bucket, key: &Key) -> Result<Self> {
        let (client, key) = (bucket.client.clone(), key.clone());
        let id = (client.create_multipart(&key).await).map_err(|error| bucket.explain(error))?;
        Ok(Self {
            id: id.clone(),
            digest: Digest::default(),
            sent: Vec::new(),
            under_way: VecDeque::new(),
            most_under_way: PARTS_UNDER_WAY,
            undo: Undo::new(async move { drop(client.abort_multipart(&key, &id).await) })?,
        })
    }

    fn parts(&self) -> usize {
        self.sent.len() + self.under_way.len()
    }

    fn wait_until_under_way(&mut self, most: usize) -> Result<()> {
        let surplus = self.under_way.len().saturating_sub(most);
        for task in self.under_way.drain(..surplus) {
            self.sent.push(wait(task)?);
        }
        Ok(())
    }

    async fn complete(&self, bucket: &Bucket, key: &Key, overwrite: bool) -> Result<()> {
        let client: &dyn MultipartStore = match &bucket.creator {
            Some(creator) if !overwrite => {
                (creator.as_deref()).map_err(|error| bucket.secrets.explain(error))?
            }
            _ => &*bucket.client,
        };
        match client
            .complete_multipart(key, &self.id, self.sent.clone())
            .await
        {
            Ok(_) => {}
            Err(object_store::Error::Precondition { .. })
                if self.digest.matches(bucket, key).await => {}
            Err(object_store::Error::Precondition { .. }) => {
                return Err(ErrorKind::AlreadyExists.into());
            }
            Err(error) => return Err(bucket.explain(error)),
        }
        self.undo.dismiss();
        Ok(())
    }
}

impl NewObject {
    pub fn new(bucket: &Bucket, key: Key, overwrite: bool) -> Self {
        Self {
            bucket: bucket.clone(),
            key,
            overwrite,
            buffer: Vec::new(),
            multipart: None,
            _uploading: Uploading::start(),
        }
    }

    fn part_len(&self) -> usize {
        let parts = self.multipart.as_ref().map_or(0, Multipart::parts);
        FIRST_PART << (parts / PARTS_OF_ONE_SIZE).min(9)
    }

    fn send_part(&mut self) -> Result<()> {
        let multipart = match &mut self.multipart {
            Some(multipart) => multipart,
            none => none.insert(in_one_step(Multipart::start(&self.bucket, &self.key))?),
        };
        let (bucket, key, id) = (self.bucket.clone(), self.key.clone(), multipart.id.clone());
        let (index, bytes) = (multipart.parts(), mem::take(&mut self.buffer));
        multipart.digest = mem::take(&mut multipart.digest).with(&bytes);
        multipart.under_way.push_back(Task::start(async move {
            let sent = bucket.client.put_part(&key, &id, index, bytes.into()).await;
            sent.map_err(|error| bucket.explain(error))
        })?);
        if is_scanning() {
            multipart.most_under_way = PARTS_BESIDE_DOWNLOADS;
        }
        multipart.wait_until_under_way(multipart.most_under_way)
    }

    /// Sends all that is left as parts, without showing the object.
    fn send_rest(&mut self) -> Result<()> {
        if !self.buffer.is_empty() {
            self.send_part()?;
        }
        (self.multipart.as_mut()).map_or(Ok(()), |parts| parts.wait_until_under_way(0))
    }

    async fn show(&mut self) -> Result<()> {
        let (bucket, key) = (&self.bucket, &self.key);
        if let Some(multipart) = &self.multipart {
            return multipart.complete(bucket, key, self.overwrite).await;
        }
        let bytes = Bytes::from(mem::take(&mut self.buffer));
        let mode = if self.overwrite {
            PutMode::Overwrite
        } else {
            PutMode::Create
        };
        let shown = match bucket
            .client
            .put_opts(key, bytes.clone().into(), mode.into())
            .await
        {
            // The user has said that this store takes no conditions.
            Err(object_store::Error::NotImplemented { .. }) => {
                bucket.client.put(key, bytes.into()).await
            }
            Err(object_store::Error::AlreadyExists { .. })
                if Digest::default().with(&bytes).matches(bucket, key).await =>
            {
                return Ok(());
            }
            shown => shown,
        };
        shown.map(drop).map_err(|error| bucket.explain(error))
    }
}

/// The length and checksum of some bytes.
#[derive(Default)]
struct Digest(u64, crc32fast::Hasher);

impl Digest {
    fn with(mut self, bytes: &[u8]) -> Self {
        self.0 += bytes.len() as u64;
        self.1.update(bytes);
        self
    }

    /// Whether the object has these bytes. If it does, an attempt whose answer was lost is what the
    /// next one ran into.
    async fn matches(&self, bucket: &Bucket, key: &Key) -> bool {
        let object = bucket.client.get(key).await.ok();
        let Some(object) = object.filter(|object| object.meta.size == self.0) else {
            return false;
        };
        let add = async |digest: Self, bytes: Bytes| Ok(digest.with(&bytes));
        let stored = object.into_stream().try_fold(Self::default(), add).await;
        stored.is_ok_and(|stored| stored.1.finalize() == self.1.clone().finalize())
    }
}

impl Write for NewObject {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.buffer.len() == self.part_len() {
            self.send_part()?;
            self.buffer.reserve_exact(self.part_len());
        }
        let len = bytes.len().min(self.part_len() - self.buffer.len());
        self.buffer.write(&bytes[..len])
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Upload for NewObject {
    fn commit(mut self: Box<Self>) -> Result<()> {
        if self.multipart.is_some() {
            self.send_rest()?;
        }
        in_one_step(async {
            // This is all that guards the name in a store that takes no condition.
            if !self.overwrite && self.bucket.head(&self.key).await?.is_some() {
                return Err(ErrorKind::AlreadyExists.into());
            }
            self.show().await
        })
    }
}

impl fmt::Debug for NewObject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("NewObject").field(&self.key).finish()
    }
}

/// Uploads every part before it makes any visible, or removes anything old.
pub(super) fn publish(
    bucket: &Bucket,
    key: &Key,
    staged: &Path,
    parts: &[String],
    replace: bool,
) -> Result<()> {
    let mut objects = upload_each(staged, parts, |name| {
        let mut object = NewObject::new(bucket, parse_key(&format!("{key}/{name}"))?, replace);
        io::copy(&mut File::open(staged.join(name))?, &mut object)?;
        object.send_rest().map(|()| object)
    })?;
    in_one_step(async {
        let old = bucket
            .client
            .list(Some(key))
            .map_ok(|object| object.location);
        let mut old: Vec<Key> = (old.try_collect().await).map_err(|error| bucket.explain(error))?;
        old.retain(|name| name != key);
        if !replace && !old.is_empty() {
            return Err(ErrorKind::AlreadyExists.into());
        }
        let is_replacing = !old.is_empty();
        // Remove the old parts first, because a mixture of old and new would look like a complete
        // output.
        let swap = remove(bucket, old).and_then(|()| show_all(bucket, &mut objects));
        (swap.await).map_err(|error| {
            if is_replacing {
                keep(staged, error)
            } else {
                error
            }
        })
    })
}

/// Makes all of `objects` visible. On a failure it tries to leave none visible.
async fn show_all(bucket: &Bucket, objects: &mut [NewObject]) -> Result<()> {
    let mut shown = Vec::new();
    for rank in objects.chunk_by_mut(|a, b| rank_of(&a.key) == rank_of(&b.key)) {
        let show = async |object: &mut NewObject| object.show().await.map(|()| object.key.clone());
        let outcomes: Vec<_> = stream::iter(rank)
            .map(show)
            .buffered(AT_ONCE)
            .collect()
            .await;
        shown.extend(outcomes.iter().flatten().cloned());
        if let Some(error) = outcomes.into_iter().find_map(Result::err) {
            let _ = remove(bucket, shown).await;
            return Err(error);
        }
    }
    Ok(())
}

/// Saves the local copy, which may now be the only one of records that were rewritten in place.
fn keep(staged: &Path, error: Error) -> Error {
    let kept = staged.with_extension("kept");
    match fs::rename(staged, &kept) {
        Ok(()) => Error::refused(format_args!(
            "{error}; the old directory may be partly removed, and the new one is kept in {}",
            kept.display()
        )),
        Err(_) => error,
    }
}

fn rank_of(key: &Key) -> u8 {
    commit_rank(key.as_ref())
}

async fn remove(bucket: &Bucket, mut keys: Vec<Key>) -> Result<()> {
    keys.sort_by_key(|key| Reverse(rank_of(key)));
    for rank in keys.chunk_by(|a, b| rank_of(a) == rank_of(b)) {
        let removal = async |key| match bucket.client.delete(key).await {
            Ok(()) | Err(object_store::Error::NotFound { .. }) => Ok(()),
            Err(error) => Err(bucket.explain(error)),
        };
        let removals = stream::iter(rank).map(removal).buffer_unordered(AT_ONCE);
        removals.try_collect::<()>().await?;
    }
    Ok(())
}
