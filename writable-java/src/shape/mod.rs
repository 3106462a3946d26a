//! From the record of what a class reads to its layout, order and hash.

mod condition;
mod emit;
mod fold;
mod hash;
mod names;
mod order;

use writable_core::Layout;

pub(crate) use hash::hash;
pub(crate) use order::{Key, order};

use crate::bytecode::{Site, is_version};
use crate::logic::{Function, Guard, Logic, Order, Value};
use crate::machine::{Action, Heap, Machine, Repeat, Result, Step, Stop, Trace};

/// Fields in turn.
#[derive(Clone)]
pub(crate) struct Block {
    /// Holds in every record that gets here and is read with no exception.
    context: Guard,
    items: Vec<Item>,
}

#[derive(Clone)]
struct Item {
    guard: Guard,
    shape: Shape,
    name: String,
    site: Option<Site>,
}

#[derive(Clone)]
enum Shape {
    Value(Value),
    Instance {
        read: Value,
        name: Value,
    },
    Counted {
        read: Value,
        size: Size,
        content: Content,
    },
    /// The block is there if the flag has the value `present`.
    Optional {
        flag: Value,
        present: bool,
        block: Block,
    },
    Union {
        tag: Value,
        is_prefix: bool,
        variants: Vec<(i64, Block)>,
    },
    /// One field with several forms, no two of which are in one record.
    Either(Vec<Item>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Size {
    Prefix(Value),
    Nullable(Value),
    /// An earlier field, or a value that has not been shown to be one.
    Field(Value),
    Fixed(usize),
    WhileTrue,
    Rest,
}

#[derive(Clone)]
enum Content {
    Bytes,
    List(Block),
    Map(Block),
    Compressed(Block),
}

/// The fields of a class.
pub(crate) struct Fields {
    block: Block,
    /// The read that is the version, and the oldest and the newest that are read.
    version: Option<(Value, i64, i64)>,
    /// Whether the only field stands for the whole class, as in a subclass of `Text`.
    is_bare: bool,
}

/// Builds the shape of one record.
struct Builder<'m, 'a> {
    machine: &'m mut Machine<'a>,
    names: names::Names,
}

impl Fields {
    /// `heap` is as `readFields` left it, and `object` is the instance that it filled.
    pub fn of(
        machine: &mut Machine<'_>,
        trace: &Trace,
        heap: &Heap,
        object: Value,
    ) -> Result<Self> {
        let names = names::Names::new(machine, heap, object);
        let mut builder = Builder { machine, names };
        let mut context = builder.machine.logic.guards.not(trace.failed);
        let version = builder.version(trace, &mut context);
        let mut block = builder.block(&trace.steps[version.iter().len()..], context, None)?;
        builder.fold(&mut block);
        builder.name(&mut block, "", &[]);
        let is_bare = matches!(&block.items[..], [only] if builder.is_whole(only));
        Ok(Self {
            block,
            version,
            is_bare,
        })
    }
}

impl Builder<'_, '_> {
    fn logic(&mut self) -> &mut Logic {
        &mut self.machine.logic
    }

    /// The first read, if the code calls it a version and accepts only a range of them.
    fn version(&mut self, trace: &Trace, context: &mut Guard) -> Option<(Value, i64, i64)> {
        let step = trace
            .steps
            .first()
            .filter(|x| matches!(x.action, Action::Value))?;
        let read = step.read;
        let is_named = self
            .machine
            .notes
            .iter()
            .any(|x| x.value == read && is_version(&x.name));
        let logic = self.logic();
        let is_count = |x: &&Step| matches!(x.action, Action::Bytes(n) | Action::Loop { repeat: Repeat::Times(n), .. } if n == read);
        let is_candidate = (is_named || trace.mentions_version)
            && matches!(logic.layout(read), Some(Layout::Integer(_)))
            && logic.guards.implies(*context, step.guard)
            && !trace.flattened().iter().any(is_count);
        let [(least, newest)] = logic.spans(*context, read)[..] else {
            return None;
        };
        // Code that only refuses later versions has never written a negative one.
        let oldest = if least == logic.range(read).0 {
            0
        } else {
            least
        };
        let is_masked = logic
            .guards
            .variables(*context)
            .iter()
            .any(|x| x.value != read && logic.operand(x.value).0 == read);
        (is_candidate
            && !is_masked
            && newest < logic.range(read).1
            && (0..=newest).contains(&oldest)
            || is_candidate && least == newest)
            .then(|| {
                let oldest = oldest.min(newest);
                let is_read = logic.within(read, (oldest, newest));
                *context = logic.guards.and(*context, is_read);
                (read, oldest, newest)
            })
    }

    /// An item for each step. `within` is the bytes that they are decompressed from.
    fn block(
        &mut self,
        steps: &[Step],
        mut context: Guard,
        within: Option<Value>,
    ) -> Result<Block> {
        for (index, step) in steps.iter().enumerate() {
            context = self.close_names(step, &steps[index + 1..], context);
        }
        let mut items: Vec<Item> = Vec::new();
        let mut rest = steps;
        while let Some((step, later)) = rest.split_first() {
            let stop = |reason: &str| Stop::from(reason).at(step.site.as_ref());
            if step.within != within {
                return Err(stop("it decompresses bytes apart from where it reads them"));
            }
            let inner = later
                .iter()
                .take_while(|x| x.within == Some(step.read))
                .count();
            let (inner, later) = later.split_at(inner);
            rest = later;
            let reached = self.logic().guards.and(context, step.guard);
            let item = |guard, shape| Item {
                guard,
                shape,
                name: String::new(),
                site: step.site.clone(),
            };
            let read = step.read;
            let (repeat, content) = match &step.action {
                _ if reached == Guard::NEVER => continue,
                Action::Value => {
                    items.push(item(step.guard, Shape::Value(read)));
                    continue;
                }
                Action::Unexplained => {
                    return Err(stop(
                        "it reads a varint, but what it makes of it is not known",
                    ));
                }
                &Action::Instance(name) => {
                    let is_name = |x: &Item| matches!(x.shape, Shape::Value(x) if x == name);
                    let named = items.pop().filter(|x| {
                        is_name(x) && self.logic().guards.agree(x.guard, step.guard, context)
                    });
                    let named = named
                        .ok_or_else(|| stop("a value does not follow the name of its class"))?;
                    items.push(item(named.guard, Shape::Instance { read, name }));
                    continue;
                }
                &Action::Bytes(count) if inner.is_empty() => (Repeat::Times(count), Content::Bytes),
                &Action::Bytes(count) => {
                    if !self.logic().guards.implies(reached, inner[0].guard) {
                        return Err(stop("it only sometimes decompresses what it reads"));
                    }
                    (
                        Repeat::Times(count),
                        Content::Compressed(self.block(inner, reached, Some(read))?),
                    )
                }
                Action::Loop {
                    repeat,
                    inside,
                    body,
                } => {
                    let inside = self.logic().guards.and(reached, *inside);
                    let inside = self.logic().guards.and_not(inside, body.failed);
                    if inside == Guard::NEVER {
                        return Err(stop("every turn of a loop throws"));
                    }
                    (
                        *repeat,
                        Content::List(self.block(&body.steps, inside, within)?),
                    )
                }
            };
            let Repeat::Times(count) = repeat else {
                items.push(item(
                    step.guard,
                    Shape::Counted {
                        read,
                        size: match repeat {
                            Repeat::WhileMore => Size::Rest,
                            _ => Size::WhileTrue,
                        },
                        content,
                    },
                ));
                continue;
            };
            for (guard, count) in self.counts(count, reached) {
                let size = match self.logic().constant(count).map(usize::try_from) {
                    Some(Ok(0) | Err(_)) => continue,
                    Some(Ok(count)) => Size::Fixed(count),
                    None => Size::Field(count),
                };
                items.push(item(
                    guard,
                    Shape::Counted {
                        read,
                        size,
                        content: content.clone(),
                    },
                ));
                self.logic().guards.spend(100);
                self.machine.check_limits()?;
            }
        }
        Ok(Block { context, items })
    }

    /// The values that a count can be. A buffer that is kept if it has the right length has one.
    fn counts(&mut self, count: Value, guard: Guard) -> Vec<(Guard, Value)> {
        let logic = self.logic();
        let arms = logic.arms(count, guard);
        let latest = arms
            .iter()
            .map(|x| x.1)
            .filter(|&x| logic.read(x).is_some())
            .max();
        let is_always = |&latest: &Value| {
            arms.iter().all(|&(guard, value)| {
                let relation = logic.relate(Order::Signed, value, latest);
                logic.guards.excludes(guard, relation.less)
                    && logic.guards.excludes(guard, relation.greater)
            })
        };
        latest.filter(is_always).map_or(arms, |x| vec![(guard, x)])
    }

    /// A string that is not kept, and only chooses among several things to read, is one of the
    /// names that it is compared with. Any other is then an error, and is not misread.
    fn close_names(&mut self, step: &Step, later: &[Step], context: Guard) -> Guard {
        let is_kept = self.names.is_kept(step.read);
        let logic = self.logic();
        let count = logic
            .read(step.read)
            .filter(|x| x.as_enum().is_some())
            .map_or(0, |x| x.names.len());
        if count < 2 || is_kept {
            return context;
        }
        let (position, listed) = (
            logic.apply(Function::Position, step.read),
            logic.is_listed(step.read),
        );
        if !later
            .iter()
            .any(|x| logic.depends(x.guard, context, position))
        {
            return context;
        }
        let unlisted = logic.guards.and_not(step.guard, listed);
        logic.guards.and_not(context, unlisted)
    }
}

impl Shape {
    fn blocks(&self) -> Vec<&Block> {
        match self {
            Self::Counted {
                content: Content::List(block) | Content::Map(block) | Content::Compressed(block),
                ..
            }
            | Self::Optional { block, .. } => vec![block],
            Self::Union { variants, .. } => variants.iter().map(|x| &x.1).collect(),
            Self::Either(forms) => forms.iter().flat_map(|x| x.shape.blocks()).collect(),
            Self::Value(_) | Self::Instance { .. } | Self::Counted { .. } => Vec::new(),
        }
    }

    fn blocks_mut(&mut self) -> Vec<&mut Block> {
        match self {
            Self::Counted {
                content: Content::List(block) | Content::Map(block) | Content::Compressed(block),
                ..
            }
            | Self::Optional { block, .. } => vec![block],
            Self::Union { variants, .. } => variants.iter_mut().map(|x| &mut x.1).collect(),
            Self::Either(forms) => forms
                .iter_mut()
                .flat_map(|x| x.shape.blocks_mut())
                .collect(),
            Self::Value(_) | Self::Instance { .. } | Self::Counted { .. } => Vec::new(),
        }
    }

    /// The reads that give its value, as opposed to its size or its presence.
    fn reads(&self) -> Vec<Value> {
        let mut reads = match self {
            Self::Value(read) | Self::Counted { read, .. } => vec![*read],
            Self::Instance { read, name } => vec![*read, *name],
            Self::Either(forms) => return forms.iter().flat_map(|x| x.shape.reads()).collect(),
            Self::Optional { .. } | Self::Union { .. } => Vec::new(),
        };
        reads.extend(
            self.blocks()
                .iter()
                .flat_map(|x| &x.items)
                .flat_map(|x| x.shape.reads()),
        );
        reads
    }
}
