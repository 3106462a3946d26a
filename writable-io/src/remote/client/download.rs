//! Reads a remote file in ranges, which grow and are fetched concurrently while reading is
//! sequential.

use std::collections::VecDeque;
use std::fmt;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use bytes::Bytes;
use futures_util::TryStreamExt;
use futures_util::future::BoxFuture;
use futures_util::stream::BoxStream;

use super::runtime::{Task, wait};
use crate::remote::Download;
use crate::{Error, Result};

/// What is fetched on opening and after a jump: enough for a header or a look-up.
pub(super) const FIRST_RANGE: u64 = 64 << 10;
const SMALLEST_RANGE_AHEAD: u64 = 1 << 20;
const LARGEST_RANGE: u64 = 4 << 20;
const RANGES_AT_ONCE: u64 = 8;
/// How much is fetched ahead for each byte that was read without a jump.
const GROWTH: u64 = 4;
/// What all the open files of the process together may have ahead.
const TOTAL_AHEAD: u64 = 32 << 20;
/// How long attempts go on while they bring no byte.
const PATIENCE: Duration = Duration::from_secs(30);
const FIRST_PAUSE: Duration = Duration::from_millis(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);

/// The files that share [`TOTAL_AHEAD`].
static SCANS: AtomicU64 = AtomicU64::new(0);

/// A file as it was when it was opened.
pub(super) trait Version: Send + Sync + 'static {
    /// Whether the client checks the bytes against checksums that the store keeps.
    fn has_checksums(&self) -> bool {
        false
    }
    /// Ends in an error if the bytes may be those of another version.
    fn get(&self, range: Range<u64>) -> BoxStream<'_, Result<Bytes>>;
    /// Prepares for another attempt after a failure. Fails if the file has changed or gone.
    fn recover(&self) -> BoxFuture<'_, Result<()>>;
}

pub(super) struct RangeReader {
    version: Arc<dyn Version>,
    len: u64,
    position: u64,
    /// The bytes at hand, from offset `start`.
    bytes: Vec<u8>,
    start: u64,
    /// The ranges on their way, which follow `bytes` and each other without a gap.
    ahead: VecDeque<(Range<u64>, Task<Vec<u8>>)>,
    /// Where the last jump landed.
    run_start: u64,
    /// What the caller has said that it will read.
    expected: Range<u64>,
    scan: Option<Scan>,
}

// A panic leaves at worst a range to be fetched again.
impl UnwindSafe for RangeReader {}
impl RefUnwindSafe for RangeReader {}

impl RangeReader {
    /// `first` holds any bytes of the file's start that are here already.
    pub fn new(version: impl Version, len: u64, first: Vec<u8>) -> Self {
        Self {
            version: Arc::new(version),
            len,
            position: 0,
            bytes: first,
            start: 0,
            ahead: VecDeque::new(),
            run_start: 0,
            expected: 0..0,
            scan: None,
        }
    }

    fn at_hand(&self) -> Range<u64> {
        self.start..self.start + self.bytes.len() as u64
    }

    fn requested_end(&self) -> u64 {
        (self.ahead.back()).map_or(self.at_hand().end, |(range, _)| range.end)
    }

    /// Brings the range that holds `position`.
    fn advance(&mut self) -> Result<()> {
        if !(self.at_hand().end..=self.requested_end()).contains(&self.position) {
            self.ahead.clear();
            (self.run_start, self.scan) = (self.position, None);
        }
        self.ahead.retain(|(range, _)| range.end > self.position);
        self.bytes = Vec::new();
        self.start = (self.ahead.front()).map_or(self.position, |(range, _)| range.start);
        let horizon = self.horizon();
        self.request_until(horizon)?;
        if let Some((_, task)) = self.ahead.pop_front() {
            self.bytes = wait(task).inspect_err(|_| self.ahead.clear())?;
        }
        Ok(())
    }

    /// How far to fetch. That is at least a little past `position`.
    fn horizon(&mut self) -> u64 {
        let (position, expected) = (self.position, self.expected.clone());
        let is_expected = expected.contains(&position);
        let mut window = match is_expected {
            true => expected.end - position,
            false if position < expected.end => 0,
            false => (position - self.run_start.max(expected.end)).saturating_mul(GROWTH),
        };
        if window > FIRST_RANGE {
            window = window.min(self.scan.get_or_insert_with(Scan::join).share());
        }
        position + window.max(FIRST_RANGE)
    }

    /// Requests whole ranges up to `horizon`, and a shorter one only at the end of what is wanted.
    fn request_until(&mut self, horizon: u64) -> Result<()> {
        let window = horizon - self.position;
        let range_len = (window / RANGES_AT_ONCE).clamp(SMALLEST_RANGE_AHEAD, LARGEST_RANGE);
        let end = match self.expected.contains(&self.position) {
            true => self.len.min(self.expected.end),
            false => self.len,
        };
        loop {
            let start = self.requested_end();
            let range = start..end.min(start + range_len.min(window));
            if range.is_empty() || range.end > horizon {
                return Ok(());
            }
            self.request(range)?;
        }
    }

    fn request(&mut self, range: Range<u64>) -> Result<()> {
        let task = Task::start(fetch(self.version.clone(), range.clone()))?;
        self.ahead.push_back((range, task));
        Ok(())
    }
}

/// Gets a whole range, going on from where a connection broke.
async fn fetch(version: Arc<dyn Version>, range: Range<u64>) -> Result<Vec<u8>> {
    let len = (range.end - range.start) as usize;
    let mut bytes = Vec::with_capacity(len);
    let (mut last_progress, mut pause) = (Instant::now(), FIRST_PAUSE);
    loop {
        let before = bytes.len();
        let rest = version.get(range.start + before as u64..range.end);
        let arrival = rest.try_for_each(|piece| {
            bytes.extend_from_slice(&piece);
            std::future::ready(Ok(()))
        });
        let error = match arrival.await {
            Ok(()) if bytes.len() == len => return Ok(bytes),
            Ok(()) => io::Error::other("the store sent a range of the wrong length").into(),
            Err(error) => error,
        };
        version.recover().await?;
        // An attempt that failed after its last byte did not confirm the file's version, so its
        // bytes cannot be trusted.
        if bytes.len() >= len {
            bytes.truncate(before);
        }
        if bytes.len() > before {
            (last_progress, pause) = (Instant::now(), FIRST_PAUSE);
        } else if pause == FIRST_PAUSE {
            // The attempt may have waited long, and at least one more is due.
            last_progress = Instant::now();
        } else if last_progress.elapsed() > PATIENCE {
            return Err(error);
        }
        tokio::time::sleep(pause).await;
        pause = (pause * 2).min(LONGEST_PAUSE);
    }
}

impl Read for RangeReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.position >= self.len || buffer.is_empty() {
            return Ok(0);
        }
        if !self.at_hand().contains(&self.position) {
            self.advance()?;
        }
        let len = (&self.bytes[(self.position - self.start) as usize..]).read(buffer)?;
        self.position += len as u64;
        Ok(len)
    }
}

impl Seek for RangeReader {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let position = match target {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::Current(distance) => self.position.checked_add_signed(distance),
            SeekFrom::End(distance) => self.len.checked_add_signed(distance),
        };
        self.position = position.ok_or_else(|| Error::refused("a seek outside the file"))?;
        Ok(self.position)
    }
}

impl Download for RangeReader {
    fn has_checksums(&self) -> bool {
        self.version.has_checksums()
    }

    fn expect(&mut self, range: Range<u64>) {
        self.expected = range;
    }

    fn fetch_start(&mut self, len: u64) -> Result<()> {
        let rest = self.requested_end()..len.max(FIRST_RANGE).min(self.len);
        if rest.is_empty() {
            Ok(())
        } else {
            self.request(rest)
        }
    }
}

impl fmt::Debug for RangeReader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("RangeReader").field("len", &self.len))
            .field("position", &self.position)
            .finish_non_exhaustive()
    }
}

/// Whether any file is being read straight on.
#[cfg(feature = "_cloud")]
pub(super) fn is_scanning() -> bool {
    SCANS.load(Ordering::Relaxed) > 0
}

/// A place among the files that are being read straight on.
struct Scan;

impl Scan {
    fn join() -> Self {
        SCANS.fetch_add(1, Ordering::Relaxed);
        Self
    }

    fn share(&self) -> u64 {
        crate::remote::read_ahead(TOTAL_AHEAD) / SCANS.load(Ordering::Relaxed)
    }
}

impl Drop for Scan {
    fn drop(&mut self) {
        SCANS.fetch_sub(1, Ordering::Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use futures_util::{FutureExt, StreamExt, stream};

    use super::*;

    /// Breaks off every third answer halfway.
    struct Flaky(Bytes, AtomicU64);

    impl Version for Flaky {
        fn get(&self, range: Range<u64>) -> BoxStream<'_, Result<Bytes>> {
            let bytes = self.0.slice(range.start as usize..range.end as usize);
            if self.1.fetch_add(1, Ordering::Relaxed).is_multiple_of(3) {
                let half = bytes.slice(..bytes.len().div_ceil(2).min(100_000));
                let cut = (half.len() < bytes.len()).then(|| Err(Error::refused("cut")));
                return stream::iter([Ok(half)].into_iter().chain(cut)).boxed();
            }
            stream::iter([Ok(bytes)]).boxed()
        }

        fn recover(&self) -> BoxFuture<'_, Result<()>> {
            async { Ok(()) }.boxed()
        }
    }

    #[test]
    fn any_seeks_and_reads_give_the_bytes_of_the_file() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut bytes = vec![0; 3 << 20];
        random.fill(&mut bytes);
        let (bytes, len) = (Bytes::from(bytes), 3 << 20);
        let version = Flaky(bytes.clone(), AtomicU64::new(0));
        let mut reader = RangeReader::new(version, len, bytes[..100].to_vec());
        let mut model = io::Cursor::new(bytes);
        for _ in 0..2000 {
            let target = match random.u8(..8) {
                0 => SeekFrom::Start(random.u64(..len + 10)),
                1 => SeekFrom::Current(random.i64(-70_000..700_000)),
                2 => SeekFrom::End(-random.i64(0..100_000)),
                _ => SeekFrom::Current(0),
            };
            assert_eq!(reader.seek(target).ok(), model.seek(target).ok());
            if random.u8(..20) == 0 {
                reader.expect(random.u64(..len)..random.u64(..2 * len));
            }
            let (wanted, mut ours, mut expected) = (random.u64(..200_000), vec![], vec![]);
            (&mut reader).take(wanted).read_to_end(&mut ours).unwrap();
            (&mut model)
                .take(wanted)
                .read_to_end(&mut expected)
                .unwrap();
            assert!(ours == expected);
        }
    }
}
