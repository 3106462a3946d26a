//! Joining two sorted sources by key.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use writable_core::{KeyOrder, RawComparator, RawOrder, ReadableOwned};

use super::sorted::failed_earlier;
use super::{Group, Groups};
use crate::Result;
use crate::order::Order;
use crate::records::RecordSource;
use crate::sequence_file::until_error;

/// Brings together the records of two sorted sources that have the same key, in one pass over each.
///
/// [`inner`](Self::inner), [`left_outer`](Self::left_outer) and [`outer`](Self::outer) give every
/// pair of values, and hold the right side's values for one key in memory.
/// [`next_key`](Self::next_key) gives the two groups of each key, and holds nothing.
///
/// A key that is less than the one before it in its source is an
/// [`OutOfOrder`](crate::ErrorKind::OutOfOrder) error. The results before that error may be
/// incomplete.
///
/// ```
/// use writable_io::sort::{Join, Sorter};
///
/// let (mut orders, mut names) = (Sorter::new::<i32>(), Sorter::new::<i32>());
/// orders.push(&7, &9.5)?;
/// orders.push(&8, &2.0)?;
/// names.push(&7, "Ada")?;
///
/// let join = Join::new::<i32>(orders.finish()?, names.finish()?);
/// let rows = join.left_outer::<i32, f64, String>().collect::<Result<Vec<_>, _>>()?;
/// assert_eq!(rows, [(7, 9.5, Some("Ada".into())), (8, 2.0, None)]);
/// # Ok::<(), writable_io::Error>(())
/// ```
#[must_use = "nothing is joined unless it is read"]
pub struct Join<L, R> {
    left: Side<L>,
    right: Side<R>,
    order: Order,
    /// The message of the step that failed, after which the sides may be out of step.
    failure: Option<String>,
}

/// The records of both sources for one key, from [`Join::next_key`]. At least one side has some.
#[derive(Debug)]
pub struct JoinedGroups<'a, L, R> {
    /// Those of the first source.
    pub left: Option<Group<'a, L>>,
    /// Those of the second.
    pub right: Option<Group<'a, R>>,
}

struct Side<S> {
    groups: Groups<S>,
    /// Its current group has not been handed out, because the other side's key is less.
    is_waiting: bool,
}

impl<S: RecordSource> Side<S> {
    fn new(source: S, order: impl KeyOrder + Send + Sync + 'static) -> Self {
        Self {
            groups: Groups::ascending(source, order),
            is_waiting: false,
        }
    }

    /// The key of the next group to hand out.
    fn peek(&mut self) -> Result<Option<&[u8]>> {
        self.is_waiting = self.is_waiting || self.groups.start_group()?;
        Ok(self.is_waiting.then(|| self.groups.source().key()))
    }

    fn take_if(&mut self, wanted: bool) -> Option<Group<'_, S>> {
        self.is_waiting &= !wanted;
        wanted.then(|| self.groups.current_group())
    }
}

impl<L: RecordSource, R: RecordSource> Join<L, R> {
    /// Joins on the keys' leading fields, which are those of `Prefix`. That may be the whole key.
    /// The prefix is checked against each side's keys, as for [`Groups::new`].
    pub fn new<Prefix: RawComparator + ?Sized + 'static>(left: L, right: R) -> Self {
        Self::by(left, right, RawOrder::<Prefix>::new())
    }

    /// Joins the records whose keys are equal in `order`, by which both sources are sorted.
    pub fn by(left: L, right: R, order: impl KeyOrder + Send + Sync + 'static) -> Self {
        let order = Arc::new(order);
        Self {
            order: Order::new(order.clone(), left.decoding_options()),
            left: Side::new(left, order.clone()),
            right: Side::new(right, order),
            failure: None,
        }
    }

    /// The groups of the next key that either side has, or `None` at the end. What was not read of
    /// the last ones is passed over.
    pub fn next_key(&mut self) -> Result<Option<JoinedGroups<'_, L, R>>> {
        Ok(self.step()?.map(|order| JoinedGroups {
            left: self.left.take_if(order.is_le()),
            right: self.right.take_if(order.is_ge()),
        }))
    }

    /// How the left side's next key compares with the right's. A side that has ended is greater.
    fn step(&mut self) -> Result<Option<Ordering>> {
        if let Some(why) = &self.failure {
            return Err(failed_earlier(why));
        }
        let mut compare = || match (self.left.peek()?, self.right.peek()?) {
            (Some(left), Some(right)) => self.order.compare(left, right).map(Some),
            (Some(_), None) => Ok(Some(Ordering::Less)),
            (None, Some(_)) => Ok(Some(Ordering::Greater)),
            (None, None) => Ok(None),
        };
        compare().inspect_err(|error| self.failure = Some(error.to_string()))
    }

    /// Each left record with each right value of its key. The iterator ends after its first error.
    pub fn inner<K, A, B>(self) -> impl Iterator<Item = Result<(K, A, B)>>
    where
        K: ReadableOwned + Clone,
        A: ReadableOwned + Clone,
        B: ReadableOwned + Clone,
    {
        self.pairs([false, false])
            .filter_map(|pair| pair.map(|(key, a, b)| Some((key, a?, b?))).transpose())
    }

    /// Like [`inner`](Self::inner), and also each left record whose key the right side lacks.
    pub fn left_outer<K, A, B>(self) -> impl Iterator<Item = Result<(K, A, Option<B>)>>
    where
        K: ReadableOwned + Clone,
        A: ReadableOwned + Clone,
        B: ReadableOwned + Clone,
    {
        self.pairs([true, false])
            .filter_map(|pair| pair.map(|(key, a, b)| Some((key, a?, b))).transpose())
    }

    /// Like [`inner`](Self::inner), and also each record whose key the other side lacks.
    pub fn outer<K, A, B>(self) -> impl Iterator<Item = Result<Pair<K, A, B>>>
    where
        K: ReadableOwned + Clone,
        A: ReadableOwned + Clone,
        B: ReadableOwned + Clone,
    {
        self.pairs([true, true])
    }

    /// `keep` says, for each side, whether its records without a partner are wanted.
    fn pairs<K, A, B>(mut self, keep: [bool; 2]) -> impl Iterator<Item = Result<Pair<K, A, B>>>
    where
        K: ReadableOwned + Clone,
        A: ReadableOwned + Clone,
        B: ReadableOwned + Clone,
    {
        let mut sides = None::<Ordering>;
        let mut right_values = Vec::<B>::new();
        // The left record that is being paired, and the place of its next partner.
        let mut pairing = None::<(K, A, usize)>;
        until_error(move || {
            loop {
                if let Some((key, left, next)) = pairing.take() {
                    if next + 1 < right_values.len() {
                        pairing = Some((key.clone(), left.clone(), next + 1));
                    }
                    return Ok(Some((key, Some(left), right_values.get(next).cloned())));
                }
                match sides {
                    Some(Ordering::Greater) if keep[1] => {
                        if let Some((key, right)) = self.right.groups.current_group().read()? {
                            return Ok(Some((key, None, Some(right))));
                        }
                    }
                    Some(order) if order.is_eq() || order.is_lt() && keep[0] => {
                        if let Some((key, left)) = self.left.groups.current_group().read()? {
                            pairing = Some((key, left, 0));
                            continue;
                        }
                    }
                    _ => {}
                }
                right_values.clear();
                sides = Some(match self.next_key()? {
                    None => return Ok(None),
                    Some(JoinedGroups { right: None, .. }) => Ordering::Less,
                    Some(JoinedGroups { left: None, .. }) => Ordering::Greater,
                    Some(JoinedGroups {
                        right: Some(mut right),
                        ..
                    }) => {
                        while let Some((_, value)) = right.read::<K, B>()? {
                            right_values.push(value);
                        }
                        Ordering::Equal
                    }
                });
            }
        })
    }
}

/// A key, with a value from one side or from both.
type Pair<K, A, B> = (K, Option<A>, Option<B>);

impl<L, R> fmt::Debug for Join<L, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Join").finish_non_exhaustive()
    }
}
