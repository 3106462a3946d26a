//! Making objects and classes ready, as the JVM and Hadoop do, and reading whole Writables.

use std::mem;

use foldhash::HashMap;
use writable_core::Layout;

use super::heap::Object;
use super::{Heap, Machine, Path, Reach, Result, Slot, Trace};
use crate::bytecode::{Invocation, Member, Name, dotted, kind};
use crate::logic::{Function, Guard, Order, Term, Value};
use crate::models::{self, Call, READ_FIELDS};

/// The instructions allowed to the initializer of a class, or to a constructor.
const SET_UP_FUEL: usize = 100_000;
/// How deep into two objects to look for a difference.
const LIKENESS_DEPTH: usize = 6;

/// An instance, and what its `readFields` read.
pub(crate) struct Record {
    pub object: Value,
    pub trace: Trace,
}

impl Machine<'_> {
    pub fn new_object(&mut self, heap: &mut Heap, class: &Name) -> Value {
        let mut slots = Object::new();
        for name in self
            .program
            .lineage(class)
            .iter()
            .take_while(|x| !models::hides_code(x))
        {
            for field in self.program.class(name).iter().flat_map(|x| &x.fields) {
                if !field.is_static {
                    let slot = Slot::Field(name.clone(), field.name.clone());
                    slots.insert(slot, self.zero(kind(&field.descriptor)));
                }
            }
        }
        self.logic.guards.spend(slots.len());
        self.allocate(heap, class, slots)
    }

    /// An object as the constructor with no parameters leaves it. Without one, its fields are unknown.
    pub fn instantiate(&mut self, path: &mut Path, class: &Name) -> Result<Value> {
        let object = self.new_object(&mut path.heap, class);
        if self
            .program
            .class(class)
            .is_ok_and(|x| x.find("<init>", "()V").is_none())
            && !models::hides_code(class)
        {
            for value in self
                .slots_mut(&mut path.heap, object)
                .into_iter()
                .flat_map(|x| x.values_mut())
            {
                *value = self.logic.unknown(&[]);
            }
        } else {
            self.invoke(
                path,
                Invocation::Special,
                &Member::new(class, "<init>", "()V"),
                &[object],
            )?;
        }
        Ok(object)
    }

    /// An instance as Hadoop makes one to read into.
    pub fn prepare(&mut self, path: &mut Path, class: &Name) -> Result<Value> {
        const SET_CONF: &str = "(Lorg/apache/hadoop/conf/Configuration;)V";
        let object = self.instantiate(path, class)?;
        let lineage = self.program.lineage(class);
        if lineage.iter().any(|x| {
            self.program
                .class(x)
                .is_ok_and(|x| x.find("setConf", SET_CONF).is_some())
        }) {
            let configuration = self.logic.unknown(&[]);
            self.send(path, "setConf", SET_CONF, &[object, configuration])?;
        }
        Ok(object)
    }

    /// Follows `object.readFields`. After an error, [`trace`](Self::trace) has what came before it.
    pub fn read_record(&mut self, path: &mut Path, object: Value) -> Result<Record> {
        self.trace = Trace::new();
        self.trace.failed = self.logic.guards.not(path.guard);
        self.is_rereading = self.root.replace(object) == Some(object);
        (self.logic.position, self.question) = (0, None);
        let input = self.logic.value(Term::Input(None));
        self.send(path, "readFields", READ_FIELDS, &[object, input])?;
        self.check_limits()?;
        if path.guard == Guard::NEVER {
            return Err("its readFields always throws".into());
        }
        let trace = mem::replace(&mut self.trace, Trace::new());
        Ok(Record { object, trace })
    }

    /// Reads a nested Writable as its class, if nothing sets it apart from a new instance.
    pub(super) fn read_nested(
        &mut self,
        path: &mut Path,
        class: &Name,
        arguments: &[Value],
    ) -> Result<bool> {
        let &[object, input] = arguments else {
            return Ok(false);
        };
        if self.follows_nested || self.root == Some(object) || models::hides_code(class) {
            return Ok(false);
        }
        let new = self.new_instance(class);
        let is_reused = self.is_rereading && self.nested.contains(&object);
        if !is_reused
            && !new.is_some_and(|new| self.is_like(path, object, [object, new], LIKENESS_DEPTH))
        {
            return Ok(false);
        }
        self.nested.insert(object);
        let read = self.read(path, input, Layout::Class(dotted(class)))?;
        self.give_away(path, &[object], Reach::All)?;
        let mut slots = Object::clone(&self.object(&path.heap, object).unwrap_or_default());
        slots.remove(&Slot::Rest);
        for value in slots.values_mut() {
            *value = self
                .logic
                .value(Term::Part(self.logic.fresh(), vec![read, object]));
        }
        path.heap.0.insert(object, slots.into());
        self.fill(path, object, read).map(|()| true)
    }

    /// `compareTo` or `hashCode` of a nested Writable that is as it was read.
    pub(super) fn ask_nested(&mut self, path: &Path, call: Call<'_>) -> Option<Value> {
        let mut read_of = |object| {
            let read = self.load(path, object, &Slot::Filled);
            (self.logic.layout(read) == Some(&Layout::Class(dotted(call.class)))).then_some(read)
        };
        match (call.name, call.arguments) {
            ("hashCode", &[object]) => {
                read_of(object).map(|x| self.logic.apply(Function::HashWritable, x))
            }
            ("compareTo", &[a, b]) => read_of(a)
                .zip(read_of(b))
                .map(|(a, b)| self.logic.compare(Order::Natural, a, b)),
            _ => None,
        }
    }

    /// Notes that `read` gave `object` all that it holds.
    pub fn fill(&mut self, path: &mut Path, object: Value, read: Value) -> Result<()> {
        if let Some(read) = self.logic.read_mut(read) {
            read.receiver = Some(object);
        }
        self.store(path, object, &Slot::Filled, read)
    }

    fn new_instance(&mut self, class: &Name) -> Option<Value> {
        if !self.new_instances.contains_key(class) {
            let has_constructor = self
                .program
                .class(class)
                .ok()
                .is_none_or(|x| x.find("<init>", "()V").is_some());
            let made = has_constructor
                .then(|| self.apart(|machine, path| machine.instantiate(path, class)));
            self.new_instances
                .insert(class.clone(), made.and_then(Result::ok));
        }
        self.new_instances[class]
    }

    /// Whether `value` is as `new` is, or as an earlier read into `owner` left it.
    fn is_like(
        &mut self,
        path: &Path,
        owner: Value,
        [value, new]: [Value; 2],
        depth: usize,
    ) -> bool {
        self.logic
            .arms(value, path.guard)
            .into_iter()
            .all(|(_, value)| {
                let objects = [value, new].map(|x| self.object(&path.heap, x));
                match (&*self.logic.term(value), objects) {
                    _ if value == new => true,
                    _ if self.logic.guards.is_exhausted() => false,
                    (Term::Part(_, from), _) if from.last() == Some(&owner) => true,
                    (_, [Some(slots), Some(fresh)])
                        if self.class_of(value) == self.class_of(new) =>
                    {
                        let mut slots = slots.iter().filter(|(slot, _)| match slot {
                            Slot::Field(_, name) => &**name != "conf",
                            Slot::Rest => fresh.contains_key(slot),
                            _ => **slot != Slot::Filled,
                        });
                        depth > 0
                            && slots.all(|(slot, &x)| {
                                fresh
                                    .get(slot)
                                    .is_some_and(|&y| self.is_like(path, value, [x, y], depth - 1))
                            })
                    }
                    // The layout of the class holds whatever this is.
                    _ => self.logic.is_opaque(new),
                }
            })
    }

    /// Does `work` on a path of its own, and shares the objects that it makes with every path.
    fn apart<T>(&mut self, work: impl FnOnce(&mut Self, &mut Path) -> Result<T>) -> Result<T> {
        let mark = self.mark();
        let fuel = mem::replace(&mut self.fuel, SET_UP_FUEL);
        let modes = (
            mem::take(&mut self.is_recovering),
            mem::take(&mut self.is_comparing),
        );
        let was_glancing = mem::take(&mut self.is_glancing);
        let mut path = Path::new();
        let result = work(self, &mut path);
        self.is_glancing = was_glancing;
        (self.fuel, (self.is_recovering, self.is_comparing)) = (fuel, modes);
        self.rewind(mark);
        if path.guard == Guard::NEVER {
            return Err("it cannot be set up".into());
        }
        self.shared
            .extend(path.heap.0.into_iter().filter(|_| result.is_ok()));
        result
    }

    pub(super) fn load_static(&mut self, field: &Member) -> Value {
        let Some((class, position)) = self.program.field(field) else {
            return models::static_field(self, field);
        };
        if let Some(constant) = &class.fields[position].constant {
            return self.constant(constant);
        }
        let is_settled = self.initializing.as_ref() == Some(&class.name)
            || &*field.name == "MODULE$"
            || self.program.is_fixed(&class.name, &field.name);
        if is_settled && !self.statics.contains_key(&class.name) {
            self.initialize(&class.name);
        }
        let known = self
            .statics
            .get(&class.name)
            .and_then(|x| x.get(&field.name));
        match known.filter(|_| is_settled) {
            Some(&value) => value,
            None => self.logic.unknown(&[]),
        }
    }

    fn initialize(&mut self, class: &Name) {
        self.statics.insert(class.clone(), HashMap::default());
        let outer = self.initializing.replace(class.clone());
        let outcome = self.apart(|machine, path| {
            let loaded = machine.program.class(class)?;
            let position = loaded.find("<clinit>", "()V").ok_or("it has no initializer")?;
            let method = machine.program.method(&loaded, position)?;
            machine.run(path, &method, &[])?;
            // Other code may have changed these objects since.
            for (object, slots) in path.heap.0.clone() {
                let changeable = slots.keys().filter(|_| !slots.contains_key(&Slot::ORDINAL));
                for slot in changeable {
                    if matches!(slot, Slot::Field(class, name) if !machine.program.is_fixed(class, name)) {
                        let unknown = machine.logic.unknown(&[]);
                        machine.store(path, object, slot, unknown)?;
                    }
                }
            }
            Ok(())
        });
        self.initializing = outer;
        if outcome.is_err() {
            self.statics.insert(class.clone(), HashMap::default());
        }
    }

    pub(super) fn store_static(
        &mut self,
        path: &mut Path,
        field: &Member,
        value: Value,
    ) -> Result<()> {
        let known = self.statics.get_mut(&field.class);
        let Some(known) = known.filter(|_| self.initializing.as_ref() == Some(&field.class)) else {
            return self.give_away(path, &[value], Reach::All).map(drop);
        };
        let earlier = known
            .get(&field.name)
            .copied()
            .unwrap_or_else(|| self.logic.unknown(&[]));
        known.insert(
            field.name.clone(),
            self.logic.either(path.guard, value, earlier),
        );
        Ok(())
    }
}
