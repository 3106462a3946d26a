//! Partitioning by `hashCode`.

use writable_core::PartitionKey;

use super::PartitionError;
use super::count::Count;

/// Hadoop's `HashPartitioner`, the default in a job: it clears the hash's sign bit.
///
/// ```
/// use writable_std::{HashPartitioner, LongWritable};
///
/// let reducers = HashPartitioner::new(10)?;
/// assert_eq!(reducers.partition("hadoop"), 8);
/// assert_eq!(reducers.partition(&LongWritable(-1)), 7);
/// # Ok::<(), writable_std::PartitionError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HashPartitioner(Count);

impl HashPartitioner {
    /// A partitioner into 1 to `i32::MAX` partitions.
    pub fn new(partitions: usize) -> Result<Self, PartitionError> {
        Count::new(partitions).map(Self)
    }

    /// How many partitions there are.
    #[inline]
    pub fn partitions(&self) -> usize {
        self.0.get()
    }

    /// The partition of the Writable that has the bytes of `key`.
    #[inline]
    pub fn partition<K: PartitionKey + ?Sized>(&self, key: &K) -> usize {
        self.partition_of_hash(key.hash_code())
    }

    /// The partition of any Java key with this `hashCode`.
    #[inline]
    pub fn partition_of_hash(&self, hash_code: i32) -> usize {
        self.0.masked(hash_code)
    }
}

/// Spark's `HashPartitioner`: it takes the hash's non-negative remainder.
///
/// A Rust string stands for a `Text`. An RDD that is keyed by Java's `String` or `Long` has
/// different hashes:
///
/// ```
/// use writable_core::{WritableComparable, hash};
/// use writable_std::{LongWritable, SparkHashPartitioner};
///
/// let parts = SparkHashPartitioner::new(10)?;
/// assert_eq!(parts.partition(&LongWritable(-1)), 9);
/// assert_eq!(parts.partition_of_hash((-1_i64).hash_code()), 0);
/// assert_eq!(parts.partition_of_hash(hash::string("hello")), 2);
/// # Ok::<(), writable_std::PartitionError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SparkHashPartitioner(Count);

impl SparkHashPartitioner {
    /// A partitioner into 1 to `i32::MAX` partitions.
    pub fn new(partitions: usize) -> Result<Self, PartitionError> {
        Count::new(partitions).map(Self)
    }

    /// How many partitions there are.
    #[inline]
    pub fn partitions(&self) -> usize {
        self.0.get()
    }

    /// The partition of the Writable that has the bytes of `key`.
    #[inline]
    pub fn partition<K: PartitionKey + ?Sized>(&self, key: &K) -> usize {
        self.partition_of_hash(key.hash_code())
    }

    /// The partition of any Java key with this `hashCode`.
    #[inline]
    pub fn partition_of_hash(&self, hash_code: i32) -> usize {
        self.0.euclidean(hash_code)
    }
}
