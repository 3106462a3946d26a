//! Conditions as decision diagrams over ranges of integers.
//!
//! Equal conditions are the same [`Guard`], so the two sides of an `if` join into the condition that
//! they started from, whatever the compiler made of `&&`, `switch` or an early `return`.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::RandomState;
use foldhash::{HashMap, HashSet};
use hashbrown::HashTable;

use super::Value;

/// The work that one analysis may do: an instruction, a step in a diagram or a copied slot is one.
const MAX_WORK: usize = 3_000_000;
/// The most nodes, terms and remembered results, which bounds memory.
const MAX_NODES: usize = 400_000;
/// The most variables on a path through a diagram, which bounds recursion.
const MAX_HEIGHT: u32 = 2000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Guard(u32);

impl Guard {
    pub const NEVER: Self = Self(0);
    pub const ALWAYS: Self = Self(1);

    pub fn of(holds: bool) -> Self {
        Self(holds.into())
    }
}

/// A value that is tested. The rank keeps related variables together, and so diagrams small.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Variable {
    pub rank: u32,
    pub value: Value,
}

/// The least and the greatest of some numbers.
pub(crate) type Span = (i64, i64);

/// What holds for a range of a variable, by the range's upper bound.
type Edge = (i64, Guard);

#[derive(Clone)]
struct Node {
    variable: Variable,
    /// Its place in [`Guards::edges`].
    edges: Range<u32>,
    height: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Connective {
    And,
    Or,
    AndNot,
}

#[derive(Default)]
pub(crate) struct Guards {
    nodes: Vec<Node>,
    /// Those of all nodes. Nodes are small and many, so none has an allocation of its own.
    edges: Vec<Edge>,
    /// Those of the nodes that are being made, outermost first.
    drafts: Vec<Edge>,
    /// Each node's guard, with the hash of its variable and edges.
    known: HashTable<(Guard, u32)>,
    hasher: RandomState,
    results: HashMap<(Connective, Guard, Guard), Guard>,
    work: usize,
}

impl Guards {
    pub fn spend(&mut self, work: usize) {
        self.work = self.work.saturating_add(work);
    }

    /// Once this is true, every result is meaningless and must be dropped.
    pub fn is_exhausted(&self) -> bool {
        self.work > MAX_WORK
    }

    /// Ends the analysis if something has grown to `count` entries, and that is too many.
    pub fn limit(&mut self, count: usize) {
        self.spend(if count > MAX_NODES { usize::MAX } else { 1 });
    }

    fn node(&self, guard: Guard) -> Option<&Node> {
        self.nodes.get((guard.0 as usize).checked_sub(2)?)
    }

    fn edges(&self, node: &Node) -> &[Edge] {
        &self.edges[node.edges.start as usize..node.edges.end as usize]
    }

    /// Adds an edge to the node whose drafts begin at `start`.
    fn draft(&mut self, start: usize, edge: Edge) {
        self.spend(1);
        match self.drafts[start..].last_mut() {
            Some(last) if last.1 == edge.1 => *last = edge,
            _ => self.drafts.push(edge),
        }
    }

    /// Takes the drafts from `start` on, as the edges of a node.
    fn make(&mut self, variable: Variable, start: usize) -> Guard {
        let guard = match self.drafts[start..] {
            [(_, only)] => only,
            _ => self.find_or_add(variable, start),
        };
        self.drafts.truncate(start);
        guard
    }

    fn find_or_add(&mut self, variable: Variable, start: usize) -> Guard {
        let spread = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let edges = &self.drafts[start..];
        let hash = self.hasher.hash_one((variable, edges)) as u32;
        let is_it = |node: &Node| node.variable == variable && self.edges(node) == edges;
        let is_it = |x: &(Guard, u32)| x.1 == hash && self.node(x.0).is_some_and(is_it);
        if let Some(&(guard, _)) = self.known.find(spread(hash), is_it) {
            return guard;
        }
        let heights = edges.iter().filter_map(|x| Some(self.node(x.1)?.height));
        let height = heights.max().unwrap_or(0) + 1;
        let (guard, first) = (Guard(self.nodes.len() as u32 + 2), self.edges.len() as u32);
        self.edges.extend_from_slice(edges);
        self.nodes.push(Node {
            variable,
            edges: first..self.edges.len() as u32,
            height,
        });
        (self.known).insert_unique(spread(hash), (guard, hash), |x| spread(x.1));
        self.limit(match height {
            ..=MAX_HEIGHT => self.nodes.len(),
            _ => usize::MAX,
        });
        guard
    }

    pub fn at_most(&mut self, variable: Variable, bound: i64) -> Guard {
        if bound == i64::MAX {
            return Guard::ALWAYS;
        }
        let start = self.drafts.len();
        self.draft(start, (bound, Guard::ALWAYS));
        self.draft(start, (i64::MAX, Guard::NEVER));
        self.make(variable, start)
    }

    /// The first variable that `guard` tests, and what is left to test in each of its ranges.
    pub fn split(&self, guard: Guard) -> Option<(Variable, Vec<(Span, Guard)>)> {
        let node = self.node(guard)?;
        let edges = self.edges(node).iter();
        let starts = std::iter::once(i64::MIN).chain(edges.clone().map(|x| x.0.saturating_add(1)));
        let spans = edges.zip(starts).map(|(x, start)| ((start, x.0), x.1));
        Some((node.variable, spans.collect()))
    }

    /// The edge of `guard` at `position`. One that does not test `variable` has a single edge.
    fn edge(&self, guard: Guard, variable: Variable, position: usize) -> Edge {
        match self.node(guard) {
            Some(node) if node.variable == variable => self.edges(node)[position],
            _ => (i64::MAX, guard),
        }
    }

    fn combine(&mut self, connective: Connective, a: Guard, b: Guard) -> Guard {
        use Connective::{And, AndNot, Or};
        match (connective, a, b) {
            (And, Guard::NEVER, _) | (And, _, Guard::NEVER) => return Guard::NEVER,
            (AndNot, Guard::NEVER, _) | (AndNot, _, Guard::ALWAYS) => return Guard::NEVER,
            (Or, Guard::ALWAYS, _) | (Or, _, Guard::ALWAYS) => return Guard::ALWAYS,
            (And, Guard::ALWAYS, x) | (And, x, Guard::ALWAYS) => return x,
            (Or, Guard::NEVER, x) | (Or | AndNot, x, Guard::NEVER) => return x,
            (And | Or, ..) if a == b => return a,
            _ if a == b || self.is_exhausted() => return Guard::NEVER,
            _ => {}
        }
        if let Some(&result) = self.results.get(&(connective, a, b)) {
            return result;
        }
        let variables = [a, b].map(|x| self.node(x).map(|node| node.variable));
        let Some(variable) = variables.into_iter().flatten().min() else {
            return Guard::NEVER;
        };
        let (start, mut i, mut j) = (self.drafts.len(), 0, 0);
        loop {
            let (x, y) = (self.edge(a, variable, i), self.edge(b, variable, j));
            let edge = (x.0.min(y.0), self.combine(connective, x.1, y.1));
            self.draft(start, edge);
            if edge.0 == i64::MAX {
                break;
            }
            i += usize::from(x.0 <= y.0);
            j += usize::from(y.0 <= x.0);
        }
        let result = self.make(variable, start);
        if self.results.len() > MAX_NODES {
            self.results.clear();
        }
        self.results.insert((connective, a, b), result);
        result
    }

    pub fn and(&mut self, a: Guard, b: Guard) -> Guard {
        self.combine(Connective::And, a, b)
    }

    pub fn or(&mut self, a: Guard, b: Guard) -> Guard {
        self.combine(Connective::Or, a, b)
    }

    pub fn and_not(&mut self, a: Guard, b: Guard) -> Guard {
        self.combine(Connective::AndNot, a, b)
    }

    pub fn not(&mut self, guard: Guard) -> Guard {
        self.and_not(Guard::ALWAYS, guard)
    }

    pub fn any(&mut self, guards: impl IntoIterator<Item = Guard>) -> Guard {
        guards
            .into_iter()
            .fold(Guard::NEVER, |all, x| self.or(all, x))
    }

    pub fn implies(&mut self, a: Guard, b: Guard) -> bool {
        self.and_not(a, b) == Guard::NEVER
    }

    pub fn excludes(&mut self, a: Guard, b: Guard) -> bool {
        self.and(a, b) == Guard::NEVER
    }

    /// Whether `a` and `b` say the same wherever `context` holds.
    pub fn agree(&mut self, a: Guard, b: Guard, context: Guard) -> bool {
        self.and(a, context) == self.and(b, context)
    }

    pub fn variables(&mut self, guard: Guard) -> BTreeSet<Variable> {
        let (mut found, mut seen, mut pending) = (BTreeSet::new(), HashSet::default(), vec![guard]);
        while let Some(guard) = pending.pop() {
            if let Some(node) = self.node(guard).filter(|_| seen.insert(guard)) {
                found.insert(node.variable);
                pending.extend(self.edges(node).iter().map(|x| x.1));
            }
        }
        self.spend(seen.len() / 4);
        found
    }

    /// Where `guard` holds for some values of the variables that `is_free` picks.
    pub fn forget(&mut self, guard: Guard, is_free: impl Fn(Variable) -> bool) -> Guard {
        self.forget_with(guard, &is_free, &mut HashMap::default())
    }

    fn forget_with(
        &mut self,
        guard: Guard,
        is_free: &dyn Fn(Variable) -> bool,
        done: &mut HashMap<Guard, Guard>,
    ) -> Guard {
        let Some(node) = self.node(guard).filter(|_| !self.is_exhausted()).cloned() else {
            return guard;
        };
        if let Some(&result) = done.get(&guard) {
            return result;
        }
        self.spend(1);
        let (start, mut any) = (self.drafts.len(), Guard::NEVER);
        let is_forgotten = is_free(node.variable);
        for position in node.edges {
            let (bound, rest) = self.edges[position as usize];
            let rest = self.forget_with(rest, is_free, done);
            match is_forgotten {
                true => any = self.or(any, rest),
                false => self.draft(start, (bound, rest)),
            }
        }
        let result = match is_forgotten {
            true => any,
            false => self.make(node.variable, start),
        };
        done.insert(guard, result);
        result
    }

    /// The values of `variable` within `domain` for which `guard` can hold.
    pub fn spans(&mut self, guard: Guard, variable: Variable, domain: Span) -> Vec<Span> {
        let guard = self.forget(guard, |x| x != variable);
        let edges = self.split(guard).map_or(vec![(domain, guard)], |x| x.1);
        let held = edges.into_iter().filter(|x| x.1 != Guard::NEVER);
        let clipped = held.map(|((least, most), _)| (least.max(domain.0), most.min(domain.1)));
        clipped.filter(|x| x.0 <= x.1).collect()
    }
}
