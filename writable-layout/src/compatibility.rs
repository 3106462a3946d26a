//! Whether two layouts describe the same bytes.
//!
//! Nesting and order leave no trace in the bytes, so they do not count. Nor do names, with one
//! exception: a field may be renamed, but a name that both layouts use must be in the same place.
//!
//! ```
//! use writable_layout::{RuntimeLayout, compatibility::can_read};
//!
//! let layout = |text: &str| text.parse::<RuntimeLayout>().unwrap().layout().clone();
//! let stored = layout("version<1,lat:double,lon:double>");
//! assert!(can_read(&layout("version<1..2,y:double,x:double,name:utf since 2>"), &stored));
//! assert!(!can_read(&layout("version<1,lon:double,lat:double>"), &stored));
//! ```

use std::collections::{BTreeSet, HashMap};

use writable_core::Layout;
use writable_core::layout::{Condition, Count, Field, Integer, Tag, Variant, Versions};

/// Whether values that were written by `stored` can be read by `reader`. A variant, version or
/// number that `reader` lacks does not count here: decoding reports it if it occurs.
pub fn can_read(reader: &Layout, stored: &Layout) -> bool {
    Matcher::run(Goal::Read, reader, stored).is_some()
}

/// Whether the leading fields of `whole` can be read by `prefix`.
pub fn starts_with(whole: &Layout, prefix: &Layout) -> bool {
    Matcher::run(Goal::ReadPrefix, prefix, whole).is_some()
}

/// Whether every value of `narrow` is also a value of `wide`, so that `wide` describes a file that
/// holds records of both. A later version of a class covers the earlier ones that it reads.
pub fn covers(wide: &Layout, narrow: &Layout) -> Option<Likeness> {
    Matcher::run(Goal::Cover, wide, narrow)
}

/// What else is the same in two layouts, one of which [`covers`] the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Likeness {
    /// Every part that both layouts name has the same name in both.
    pub names: bool,
    /// The parts that both layouts have are compared in the same way.
    pub order: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Goal {
    Read,
    ReadPrefix,
    Cover,
}

/// A part of a layout, with what is known around it.
#[derive(Clone)]
struct Item<'a> {
    layout: &'a Layout,
    version: Option<(Versions, i64)>,
    /// The names of the fields that start here.
    names: Vec<&'a str>,
    order: Order,
}

#[derive(Clone, Default, PartialEq, Eq)]
struct Order {
    is_descending: bool,
    is_uncompared: bool,
    ranks: Vec<u32>,
}

impl<'a> Item<'a> {
    fn root(layout: &'a Layout) -> Self {
        Self {
            layout,
            version: None,
            names: Vec::new(),
            order: Order::default(),
        }
    }

    fn inside(&self, layout: &'a Layout) -> Self {
        let version = self.version;
        Self {
            version,
            ..Self::root(layout)
        }
    }

    fn fields(&self, fields: &'a [Field]) -> Vec<Self> {
        let field = |field: &'a Field| Self {
            names: field.name.as_deref().into_iter().collect(),
            order: self.order.clone(),
            ..self.inside(&field.layout)
        };
        fields.iter().map(field).collect()
    }

    /// Whether a condition holds, if the version settles it.
    fn settles(&self, condition: &Condition) -> Option<bool> {
        let (versions, version) = self.version?;
        let [since, until] = versions.since_and_until();
        let any_is = |parts: &[Condition], decisive: bool| {
            let settled: Vec<_> = parts.iter().map(|part| self.settles(part)).collect();
            match settled.contains(&Some(decisive)) {
                true => Some(decisive),
                false => settled.iter().all(Option::is_some).then_some(!decisive),
            }
        };
        match condition {
            Condition::Since(first) => Some(since.holds(version, *first)),
            Condition::Until(last) => Some(until.holds(version, *last)),
            Condition::All(parts) => any_is(parts, false),
            Condition::Any(parts) => any_is(parts, true),
            Condition::Compare(..) | Condition::More => None,
        }
    }
}

struct Matcher<'a> {
    goal: Goal,
    /// The named classes of each side.
    classes: [HashMap<&'a str, &'a Layout>; 2],
    /// The pairs of classes that are being compared, or have been.
    assumed: BTreeSet<(&'a str, &'a str)>,
    /// For each side, the places where each name stands.
    places: [HashMap<&'a str, BTreeSet<usize>>; 2],
    place: usize,
    likeness: Likeness,
    /// Layouts come from files, so the work is bounded.
    fuel: usize,
    depth: usize,
}

impl<'a> Matcher<'a> {
    fn run(goal: Goal, wide: &'a Layout, narrow: &'a Layout) -> Option<Likeness> {
        fn find<'a>(layout: &'a Layout, classes: &mut HashMap<&'a str, &'a Layout>) {
            if let Layout::Named(name, body) = layout {
                classes.insert(name, body);
            }
            layout
                .parts()
                .into_iter()
                .for_each(|part| find(part, classes));
        }

        let mut matcher = Self {
            goal,
            classes: Default::default(),
            assumed: BTreeSet::new(),
            places: Default::default(),
            place: 0,
            likeness: Likeness {
                names: true,
                order: true,
            },
            fuel: 1 << 18,
            depth: 0,
        };
        if wide == narrow {
            return Some(matcher.likeness);
        }
        find(wide, &mut matcher.classes[0]);
        find(narrow, &mut matcher.classes[1]);
        matcher.sequences([vec![Item::root(wide)], vec![Item::root(narrow)]])?;
        let [ours, theirs] = &matcher.places;
        let has_moved = |(name, ours): (&&str, &BTreeSet<usize>)| {
            (theirs.get(name))
                .is_some_and(|theirs| !ours.is_subset(theirs) && !theirs.is_subset(ours))
        };
        (!ours.iter().any(has_moved)).then_some(matcher.likeness)
    }

    /// The next part that has bytes of its own. The outer `None` means that the fuel has run out.
    fn next(&mut self, stack: &mut Vec<Item<'a>>) -> Option<Option<Item<'a>>> {
        while let Some(mut item) = stack.pop() {
            self.fuel = self.fuel.checked_sub(1)?;
            item.layout = match item.layout {
                Layout::Null => continue,
                Layout::Struct(fields) => {
                    let mut fields = item.fields(fields);
                    fields
                        .iter_mut()
                        .take(1)
                        .for_each(|first| first.names.append(&mut item.names));
                    stack.extend(fields.into_iter().rev());
                    continue;
                }
                Layout::If(condition, then, otherwise) => {
                    match (item.settles(condition), otherwise) {
                        (None, _) => return Some(Some(item)),
                        (Some(true), _) => then,
                        (Some(false), Some(otherwise)) => otherwise,
                        (Some(false), None) => continue,
                    }
                }
                Layout::Descending(inner) => {
                    item.order.is_descending ^= true;
                    inner
                }
                Layout::Uncompared(inner) | Layout::Unordered(inner) => {
                    item.order.is_uncompared = true;
                    inner
                }
                Layout::Ranked(inner, rank) => {
                    item.order.ranks.push(*rank);
                    inner
                }
                Layout::Default(inner, _) | Layout::Bare(inner) => inner,
                _ => return Some(Some(item)),
            };
            stack.push(item);
        }
        Some(None)
    }

    fn sequences(&mut self, mut stacks: [Vec<Item<'a>>; 2]) -> Option<()> {
        self.depth = Some(self.depth + 1).filter(|&depth| depth <= 2 * crate::MAX_DEPTH)?;
        stacks.iter_mut().for_each(|stack| stack.reverse());
        loop {
            let pair = (self.next(&mut stacks[0])?, self.next(&mut stacks[1])?);
            match pair {
                (None, None) => break,
                (None, Some(_)) if self.goal == Goal::ReadPrefix && self.depth == 1 => break,
                (
                    Some(Item {
                        layout: Layout::If(Condition::More, _, None),
                        ..
                    }),
                    None,
                ) => {}
                (Some(wide), Some(narrow)) => self.heads([wide, narrow], &mut stacks)?,
                _ => return None,
            }
        }
        self.depth -= 1;
        Some(())
    }

    /// Matches the first parts of two sequences, or puts back what they are made of.
    fn heads(&mut self, mut items: [Item<'a>; 2], stacks: &mut [Vec<Item<'a>>; 2]) -> Option<()> {
        let class = |item: &Item<'a>| match item.layout {
            Layout::Named(name, _) | Layout::Class(name) => Some(&**name),
            _ => None,
        };
        if let (Some(ours), Some(theirs)) = (class(&items[0]), class(&items[1]))
            && !self.assumed.insert((ours, theirs))
        {
            self.note(&items);
            return Some(());
        }
        let is_versioned = items
            .each_ref()
            .map(|x| matches!(x.layout, Layout::Versioned(..)));
        let is_conditional = matches!(items[1].layout, Layout::If(..));
        let mut is_opened = false;
        for (side, item) in items.iter_mut().enumerate() {
            match item.layout {
                Layout::Named(name, _) | Layout::Class(name) => {
                    (item.layout, item.version) = (self.classes[side].get(&**name)?, None);
                }
                Layout::If(Condition::More, then, None) if side == 0 && !is_conditional => {
                    item.layout = then
                }
                // A plain byte reads a version that cannot vary, and the other way round.
                Layout::Versioned(versions, body)
                    if self.goal != Goal::Cover
                        && !is_versioned[1 - side]
                        && versions.oldest == versions.current
                        && versions.integer == Some(Integer::UnsignedByte) =>
                {
                    let (layout, version) = (&**body, Some((*versions, versions.current)));
                    stacks[side].push(Item {
                        layout,
                        version,
                        names: Vec::new(),
                        ..item.clone()
                    });
                    item.layout = &Layout::Byte;
                }
                _ => continue,
            }
            is_opened = true;
        }
        if is_opened {
            (stacks.iter_mut().zip(items)).for_each(|(stack, item)| stack.push(item));
            return Some(());
        }
        self.note(&items);
        self.constructs(&items[0], &items[1])
    }

    fn note(&mut self, items: &[Item<'a>; 2]) {
        let [ours, theirs] = items;
        self.note_names([&ours.names, &theirs.names]);
        self.likeness.order &= ours.order == theirs.order;
    }

    fn note_names(&mut self, names: [&[&'a str]; 2]) {
        self.place += 1;
        self.likeness.names &= names[0] == names[1] || names.iter().any(|names| names.is_empty());
        for (places, names) in self.places.iter_mut().zip(names) {
            for name in names {
                places.entry(name).or_default().insert(self.place);
            }
        }
    }

    fn constructs(&mut self, wide: &Item<'a>, narrow: &Item<'a>) -> Option<()> {
        let reads = self.goal != Goal::Cover;
        let require = |holds: bool| holds.then_some(());
        let inside =
            |ours: &'a Layout, theirs| [vec![wide.inside(ours)], vec![narrow.inside(theirs)]];
        match (wide.layout, narrow.layout) {
            (Layout::Versioned(ours, our_body), Layout::Versioned(theirs, their_body)) => {
                require(ours.integer.map(signed) == theirs.integer.map(signed))?;
                self.versions([(*ours, our_body), (*theirs, their_body)])
            }
            (Layout::Union(our_tag, ours), Layout::Union(their_tag, theirs)) => {
                require(match (our_tag, their_tag) {
                    (Tag::Prefix(a), Tag::Prefix(b)) => signed(*a) == signed(*b),
                    (Tag::Field(a), Tag::Field(b)) => a.mask == b.mask,
                    _ => false,
                })?;
                self.variants([(wide, ours), (narrow, theirs)])
            }
            (Layout::If(ours, our_then, our_else), Layout::If(theirs, their_then, their_else)) => {
                require(same_condition(ours, theirs))?;
                self.sequences(inside(our_then, their_then))?;
                let or_null =
                    |other: &'a Option<Box<Layout>>| other.as_deref().unwrap_or(&Layout::Null);
                self.sequences(inside(or_null(our_else), or_null(their_else)))
            }
            (Layout::Option(ours), Layout::Option(theirs))
            | (Layout::Nullable(ours), Layout::Nullable(theirs))
            | (Layout::TwoDArray(ours), Layout::TwoDArray(theirs))
            | (Layout::Instance(ours), Layout::Instance(theirs)) => {
                self.sequences(inside(ours, theirs))
            }
            (ours @ Layout::Meaning(..), theirs @ Layout::Meaning(..))
            | (ours @ Layout::Constant(..), theirs @ Layout::Constant(..)) => {
                require(ours == theirs)
            }
            (Layout::Constant(ours, _), theirs) if reads => self.sequences(inside(ours, theirs)),
            (ours, Layout::Constant(theirs, _)) => self.sequences(inside(ours, theirs)),
            (Layout::Range(_, least, most), theirs) if !reads => require(
                matches!(theirs, Layout::Range(_, low, high) if least <= low && high <= most)
                    && integer(wide.layout, reads) == integer(theirs, reads),
            ),
            (ours, theirs) => match (integer(ours, reads), ours.count().zip(theirs.count())) {
                (Some(ours), _) => require(Some(ours) == integer(theirs, reads)),
                (_, Some((a, b))) => {
                    require(same_count(&a, &b))?;
                    self.counted(wide, narrow)
                }
                _ => require(ours == theirs),
            },
        }
    }

    fn counted(&mut self, wide: &Item<'a>, narrow: &Item<'a>) -> Option<()> {
        let plain = |item: &Item<'a>| match item.layout {
            Layout::Counted(plain, _) => &**plain,
            plain => plain,
        };
        let elements = |item: &Item<'a>| match plain(item) {
            Layout::Bytes => Some(vec![item.inside(&Layout::Byte)]),
            list @ (Layout::Array(_) | Layout::Map(..)) => Some(
                list.parts()
                    .into_iter()
                    .map(|part| item.inside(part))
                    .collect(),
            ),
            _ => None,
        };
        let reads = self.goal != Goal::Cover;
        let is_text = |layout: &Layout| {
            matches!(layout, Layout::Text | Layout::TextString)
                || reads && matches!(layout, Layout::Enum(_))
        };
        match (plain(wide), plain(narrow)) {
            (Layout::Compressed(ours), Layout::Compressed(theirs))
            | (Layout::Sized(ours), Layout::Sized(theirs)) => {
                self.sequences([vec![wide.inside(ours)], vec![narrow.inside(theirs)]])
            }
            (ours, theirs) if ours == theirs && ours.parts().is_empty() => Some(()),
            (ours, theirs) if is_text(ours) && is_text(theirs) => Some(()),
            (Layout::Bytes, text) | (text, Layout::Bytes) if is_text(text) => Some(()),
            _ => self.sequences([elements(wide)?, elements(narrow)?]),
        }
    }

    fn versions(&mut self, sides: [(Versions, &'a Layout); 2]) -> Option<()> {
        fn bounds(layout: &Layout, found: &mut BTreeSet<i64>) {
            fn of(condition: &Condition, found: &mut BTreeSet<i64>) {
                match condition {
                    Condition::Since(at) | Condition::Until(at) => {
                        found.extend([at.saturating_sub(1), *at, at.saturating_add(1)]);
                    }
                    Condition::All(parts) | Condition::Any(parts) => {
                        parts.iter().for_each(|x| of(x, found))
                    }
                    Condition::Compare(..) | Condition::More => {}
                }
            }
            if let Layout::If(condition, ..) = layout {
                of(condition, found);
            }
            layout
                .parts()
                .into_iter()
                .for_each(|part| bounds(part, found));
        }

        let [(ours, _), (theirs, _)] = sides;
        let is_covered = ours.contains(theirs.oldest) && ours.contains(theirs.current);
        if self.goal == Goal::Cover && !is_covered {
            return None;
        }
        // Only the versions at which some condition changes need checking. Those in between have
        // the same fields.
        let mut telling =
            BTreeSet::from([ours.oldest, ours.current, theirs.oldest, theirs.current]);
        sides
            .iter()
            .for_each(|(_, body)| bounds(body, &mut telling));
        telling.retain(|&version| ours.contains(version) && theirs.contains(version));
        let mut pairs: Vec<[i64; 2]> = telling.into_iter().map(|version| [version; 2]).collect();
        if pairs.is_empty() {
            pairs.push([ours.current, theirs.current]);
        }
        pairs.into_iter().try_for_each(|pair| {
            self.sequences([0, 1].map(|side| {
                let version = Some((sides[side].0, pair[side]));
                vec![Item {
                    version,
                    ..Item::root(sides[side].1)
                }]
            }))
        })
    }

    fn variants(&mut self, sides: [(&Item<'a>, &'a [Variant]); 2]) -> Option<()> {
        let [(wide, ours), (narrow, theirs)] = sides;
        let indexes: BTreeSet<i64> = ours
            .iter()
            .chain(theirs)
            .map(|variant| variant.index)
            .collect();
        let by_index =
            [ours, theirs].map(|all| HashMap::<_, _>::from_iter(all.iter().map(|x| (x.index, x))));
        for index in indexes {
            self.fuel = self.fuel.checked_sub(1)?;
            let pair = by_index
                .each_ref()
                .map(|variants| variants.get(&index).copied());
            let names = pair.map(|variant| Vec::from_iter(variant.map(|variant| &*variant.name)));
            self.note_names([&names[0], &names[1]]);
            match pair {
                [Some(ours), Some(theirs)] => {
                    self.sequences([wide.fields(&ours.fields), narrow.fields(&theirs.fields)])?;
                }
                [None, Some(_)] if self.goal == Goal::Cover => return None,
                _ => {}
            }
        }
        Some(())
    }
}

/// The signed integer with the same bytes.
fn signed(integer: Integer) -> Integer {
    match integer {
        Integer::UnsignedByte => Integer::Byte,
        Integer::UnsignedShort | Integer::Char => Integer::Short,
        Integer::UnsignedInt => Integer::Int,
        Integer::UnsignedLong => Integer::Long,
        Integer::UnsignedVarInt => Integer::VarInt,
        Integer::UnsignedVarLong => Integer::VarLong,
        other => other,
    }
}

/// How a number is written. To a reader, a vint is a vlong that may turn out too large.
fn integer(layout: &Layout, reads: bool) -> Option<Integer> {
    match *layout {
        Layout::Integer(number) | Layout::Meaning(number, _) | Layout::Range(number, ..) => {
            Some(if reads && number == Integer::VInt {
                Integer::VLong
            } else {
                signed(number)
            })
        }
        _ => None,
    }
}

fn same_count(a: &Count, b: &Count) -> bool {
    match (a, b) {
        (Count::Field(_), Count::Field(_)) => true,
        (Count::Prefix(a), Count::Prefix(b)) => signed(*a) == signed(*b),
        _ => a == b,
    }
}

/// Whether two conditions are the same but for the names of fields.
fn same_condition(a: &Condition, b: &Condition) -> bool {
    match (a, b) {
        (
            Condition::Compare(a, a_operator, a_value),
            Condition::Compare(b, b_operator, b_value),
        ) => (a.mask, a_operator, a_value) == (b.mask, b_operator, b_value),
        (Condition::All(a), Condition::All(b)) | (Condition::Any(a), Condition::Any(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same_condition(a, b))
        }
        _ => a == b,
    }
}
