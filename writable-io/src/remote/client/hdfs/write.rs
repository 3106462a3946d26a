//! Output on HDFS, which is written under a hidden name and then renamed.

use std::fs::File;
use std::io::{self, Write};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::Path;
use std::{fmt, mem};

use hdfs_native::WriteOptions;
use hdfs_native::client::FileStatus;
use hdfs_native::file::FileWriter;

use super::{Cluster, ask, explain};
use crate::remote::Upload;
use crate::remote::budget::Uploading;
use crate::remote::client::parts::upload_each;
use crate::remote::client::runtime::wait;
use crate::remote::client::undo::{Undo, in_one_step};
use crate::{Error, Result};

/// How much is handed to the client at a time.
const BATCH: usize = 1 << 20;

pub(super) struct StagedFile {
    stream: BlockStream,
    hidden: Hidden,
    overwrite: bool,
}

impl UnwindSafe for StagedFile {}
impl RefUnwindSafe for StagedFile {}

pub(super) fn create(cluster: &Cluster, target: String, overwrite: bool) -> Result<StagedFile> {
    in_one_step(async {
        let hidden = Hidden::beside(cluster, target).await?;
        let old = cluster.status(&hidden.target).await?;
        Ok(StagedFile {
            stream: BlockStream::create(cluster, &hidden.path, old.as_ref()).await?,
            hidden,
            overwrite,
        })
    })
}

impl Write for StagedFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Upload for StagedFile {
    fn commit(mut self: Box<Self>) -> Result<()> {
        self.stream.close()?;
        in_one_step(self.hidden.rename(self.overwrite))
    }
}

impl fmt::Debug for StagedFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("StagedFile")
            .field(&self.hidden.path)
            .finish()
    }
}

pub(super) fn publish(
    cluster: &Cluster,
    target: String,
    staged: &Path,
    parts: &[String],
    replace: bool,
) -> Result<()> {
    let client = &cluster.client;
    let (hidden, is_replacing, old_entries) = in_one_step(async {
        let hidden = Hidden::beside(cluster, target).await?;
        let old = cluster.status(&hidden.target).await?.filter(|_| replace);
        make_directory(cluster, &hidden.path, old.as_ref()).await?;
        let old_entries = match old {
            Some(_) => ask(client.list_status(&hidden.target, true)).await?,
            None => Vec::new(),
        };
        Ok((hidden, old.is_some(), old_entries))
    })?;
    // The old entry of the same name or, for a part that is new, the last one of its kind.
    let model = |name: &str, is_dir: bool| {
        let path = format!("{}/{name}", hidden.target);
        let alike = old_entries.iter().filter(|entry| entry.isdir == is_dir);
        alike.max_by_key(|entry| (entry.path == path, &entry.path))
    };
    upload_each(staged, parts, |name| {
        let mut stream = in_one_step(async {
            if let Some((directory, _)) = name.rsplit_once('/') {
                let path = format!("{}/{directory}", hidden.path);
                make_directory(cluster, &path, model(directory, true)).await?;
            }
            let path = format!("{}/{name}", hidden.path);
            BlockStream::create(cluster, &path, model(name, false)).await
        })?;
        io::copy(&mut File::open(staged.join(name))?, &mut stream)?;
        stream.close()
    })?;
    in_one_step(async {
        if !is_replacing {
            return hidden.rename(false).await;
        }
        // HDFS cannot swap two names, so for a moment the old directory has only a hidden one.
        let aside = hidden_name(&hidden.target)?;
        ask(client.rename(&hidden.target, &aside, false)).await?;
        let renamed = hidden.rename(false).await;
        if renamed.is_ok() {
            let _ = ask(client.delete(&aside, true)).await;
        } else if let Err(error) = ask(client.rename(&aside, &hidden.target, false)).await {
            return Err(Error::refused(format_args!(
                "{error}; what was to be replaced is now at {aside}"
            )));
        }
        renamed
    })
}

/// The name that an output has until it is whole. Dropping it removes what is there.
struct Hidden {
    cluster: Cluster,
    path: String,
    target: String,
    undo: Undo,
}

impl Hidden {
    async fn beside(cluster: &Cluster, target: String) -> Result<Self> {
        // As Hadoop does for every file that it creates.
        make_directory(cluster, parent(&target), None).await?;
        let path = hidden_name(&target)?;
        let (client, doomed) = (cluster.client.clone(), path.clone());
        Ok(Self {
            undo: Undo::new(async move { drop(client.delete(&doomed, true).await) })?,
            cluster: cluster.clone(),
            path,
            target,
        })
    }

    async fn rename(&self, overwrite: bool) -> Result<()> {
        let client = &self.cluster.client;
        ask(client.rename(&self.path, &self.target, overwrite)).await?;
        self.undo.dismiss();
        Ok(())
    }
}

fn parent(path: &str) -> &str {
    &path[..path.rfind('/').unwrap_or(0).max(1)]
}

fn hidden_name(target: &str) -> io::Result<String> {
    let random = getrandom::u64()?;
    Ok(format!(
        "{}/.writable-{random:016x}.tmp",
        parent(target).trim_end_matches('/')
    ))
}

async fn make_directory(cluster: &Cluster, path: &str, old: Option<&FileStatus>) -> Result<()> {
    ask(cluster.client.mkdirs(path, 0o777 & !cluster.umask, true)).await?;
    inherit_access(cluster, path, old).await
}

/// Gives `path` the permissions and group of what it replaces.
async fn inherit_access(cluster: &Cluster, path: &str, old: Option<&FileStatus>) -> Result<()> {
    let Some(old) = old else { return Ok(()) };
    // A failure is ignored, since only a group's member may set that group.
    let _ = ask(cluster.client.set_owner(path, None, Some(&old.group))).await;
    ask(cluster.client.set_permission(path, old.permission.into())).await
}

/// The bytes of a new file, on their way to the DataNodes.
struct BlockStream {
    /// The mutex is never locked. It makes the writer `Sync`.
    writer: tokio::sync::Mutex<FileWriter>,
    batch: Vec<u8>,
    _uploading: Uploading,
}

impl BlockStream {
    async fn create(cluster: &Cluster, path: &str, old: Option<&FileStatus>) -> Result<Self> {
        let options = WriteOptions::default().permission(0o666 & !cluster.umask);
        let writer = ask(cluster.client.create(path, options.create_parent(false))).await?;
        inherit_access(cluster, path, old).await?;
        Ok(Self {
            writer: writer.into(),
            batch: Vec::new(),
            _uploading: Uploading::start(),
        })
    }

    fn send(&mut self) -> Result<()> {
        let sending = (self.writer.get_mut()).write_bytes(mem::take(&mut self.batch).into());
        wait(async { sending.await.map(drop).map_err(explain) })
    }

    fn close(&mut self) -> Result<()> {
        self.send()?;
        wait(async { self.writer.get_mut().close().await.map_err(explain) })
    }
}

impl Write for BlockStream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.batch.len() == BATCH {
            self.send()?;
        }
        let len = bytes.len().min(BATCH - self.batch.len());
        self.batch.write(&bytes[..len])
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
