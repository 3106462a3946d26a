//! Hadoop's files without Hadoop: [SequenceFile](sequence_file) with every kind of compression,
//! [MapFile](map_file), an external [sort], records as [text] and JSON, and tasks for Hadoop
//! [Streaming](streaming).

mod codec;
mod error;
mod escape;
pub mod fs;
pub mod job_folder;
pub mod map_file;
mod order;
pub mod partition_file;
mod read_buffer;
pub mod records;
mod remote;
pub mod scan;
pub mod sequence_file;
pub mod sort;
pub mod streaming;
pub mod text;
pub mod verify;
mod workers;

pub use codec::Codec;
pub use error::{Error, ErrorKind, Result};
pub use escape::Escaped;

#[cfg(doctest)]
#[doc = include_str!("../../docs/folders.md")]
struct FoldersPage;

#[cfg(doctest)]
#[doc = include_str!("../../docs/sequence-files.md")]
struct SequenceFilesPage;

#[cfg(doctest)]
#[doc = include_str!("../../docs/damaged-files.md")]
struct DamagedFilesPage;

#[cfg(doctest)]
#[doc = include_str!("../../docs/writing-files.md")]
struct WritingFilesPage;

#[cfg(doctest)]
#[doc = include_str!("../../docs/codecs.md")]
struct CodecsPage;

#[cfg(doctest)]
#[doc = include_str!("../../docs/job-folders.md")]
struct JobFoldersPage;

#[cfg(doctest)]
#[doc = include_str!("../../docs/map-files.md")]
struct MapFilesPage;

#[cfg(doctest)]
#[doc = include_str!("../../docs/sorting.md")]
struct SortingPage;

#[cfg(doctest)]
#[doc = include_str!("../../docs/joining.md")]
struct JoiningPage;

#[cfg(doctest)]
#[doc = include_str!("../../docs/streaming.md")]
struct StreamingPage;

#[cfg(doctest)]
#[doc = include_str!("../../docs/partitioning.md")]
struct PartitioningPage;

#[cfg(doctest)]
#[doc = include_str!("../../docs/remote-files.md")]
struct RemoteFilesPage;
