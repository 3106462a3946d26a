//! One version of an object.

use std::ops::Range;

use bytes::Bytes;
use futures_util::future::BoxFuture;
use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryFutureExt, TryStreamExt};
use object_store::{GetOptions, GetResult, ObjectMeta};

use super::{Bucket, Key};
use crate::remote::client::download::{FIRST_RANGE, RangeReader, Version};
use crate::remote::client::is_a_directory;
use crate::remote::not_found;
use crate::{ErrorKind, Result};

struct OpenObject {
    bucket: Bucket,
    object: ObjectMeta,
}

/// One request brings the length, the version and the first bytes.
pub(super) async fn open(bucket: &Bucket, key: Key) -> Result<RangeReader> {
    if key.is_root() {
        return Err(is_a_directory());
    }
    let options = GetOptions::new().with_range(Some(0..FIRST_RANGE));
    let (object, first) = match bucket.client.get_opts(&key, options).await {
        // If the body breaks off, the reader fetches it like any other range.
        Ok(answer) => (
            answer.meta.clone(),
            answer.bytes().await.unwrap_or_default(),
        ),
        // An empty object has no range to give.
        Err(error) if is_absent(&error) => match bucket.look_up(&key).await? {
            Some(found) if found.is_dir() => return Err(is_a_directory()),
            Some(_) => (
                bucket.head(&key).await?.ok_or_else(not_found)?,
                Bytes::new(),
            ),
            None => return Err(not_found()),
        },
        Err(error) => return Err(bucket.explain(error)),
    };
    let (bucket, len) = (bucket.clone(), object.size);
    let version = OpenObject { bucket, object };
    Ok(RangeReader::new(version, len, first.into()))
}

/// Whether the store had no such object or range. `object_store` has no variant for the second.
fn is_absent(error: &object_store::Error) -> bool {
    let text = error.to_string();
    matches!(error, object_store::Error::NotFound { .. })
        || text.contains("416 Range Not Satisfiable")
        || text.contains("non-partial response")
}

impl OpenObject {
    fn check(&self, now: Option<&ObjectMeta>) -> Result<()> {
        let then = &self.object;
        let is_same = now.is_some_and(|now| {
            (now.size, &now.e_tag) == (then.size, &then.e_tag)
                && (now.e_tag.is_some() || now.last_modified == then.last_modified)
        });
        is_same
            .then_some(())
            .ok_or_else(|| ErrorKind::Changed.into())
    }

    async fn request(&self, range: Range<u64>) -> Result<GetResult> {
        let options = GetOptions::new().with_range(Some(range));
        let options = options.with_if_match(self.object.e_tag.clone());
        let answer = (self.bucket.client).get_opts(&self.object.location, options);
        let answer = answer.await.map_err(|error| self.bucket.explain(error))?;
        // Some stores ignore the condition.
        self.check(Some(&answer.meta))?;
        Ok(answer)
    }
}

impl Version for OpenObject {
    fn get(&self, range: Range<u64>) -> BoxStream<'_, Result<Bytes>> {
        let body = |answer: GetResult| (answer.into_stream()).map_err(|e| self.bucket.explain(e));
        (self.request(range).map_ok(body).try_flatten_stream()).boxed()
    }

    fn recover(&self) -> BoxFuture<'_, Result<()>> {
        Box::pin(async { self.check(self.bucket.head(&self.object.location).await?.as_ref()) })
    }
}
