//! Finding what a call does: by a model, by following its code, or by assuming the worst.

use std::rc::Rc;

use super::{Machine, Path, Reach, Result, Stop};
use crate::bytecode::{Invocation, Member, Method, Name, dotted, signature, size};
use crate::logic::{Guard, Term, Value};
use crate::models::{self, Call};

/// The instructions allowed to a call that cannot read. Past them, its effects count as unknown.
const SIDE_CALL_FUEL: usize = 5000;
/// The same, for a call that is not given the instance itself.
const GLANCE_FUEL: usize = 400;

impl Machine<'_> {
    /// Calls `member`. The receiver, if there is one, is the first argument.
    pub fn invoke(
        &mut self,
        path: &mut Path,
        invocation: Invocation,
        member: &Member,
        arguments: &[Value],
    ) -> Result<Value> {
        self.passed.extend(arguments);
        self.deeper(|machine| match arguments.first() {
            Some(&receiver) if invocation != Invocation::Static => {
                let is_sole = machine.logic.arms(receiver, path.guard).len() == 1;
                machine.for_each_arm(path, receiver, |machine, path, receiver| {
                    let arguments = [&[receiver], &arguments[1..]].concat();
                    if *machine.logic.term(receiver) != Term::Null {
                        return machine.dispatch(path, invocation, member, &arguments);
                    }
                    if machine.reaches_input(&path.heap, &arguments) {
                        if is_sole {
                            return Err(format!(
                                "in a new instance it calls {} on null",
                                member.name
                            )
                            .into());
                        }
                        machine.fail(path, Guard::ALWAYS);
                    }
                    Ok(machine.logic.unknown(&[]))
                })
            }
            _ => machine.dispatch(path, invocation, member, arguments),
        })
    }

    /// Calls a method of `arguments[0]`, whatever its class.
    pub fn send(
        &mut self,
        path: &mut Path,
        name: &str,
        descriptor: &str,
        arguments: &[Value],
    ) -> Result<Value> {
        let member = Member::new("java/lang/Object", name, descriptor);
        self.invoke(path, Invocation::Virtual, &member, arguments)
    }

    fn dispatch(
        &mut self,
        path: &mut Path,
        invocation: Invocation,
        member: &Member,
        arguments: &[Value],
    ) -> Result<Value> {
        let receiver = arguments
            .first()
            .filter(|_| invocation == Invocation::Virtual);
        let call = |class| Call::new(class, invocation, member, arguments);
        let class = match receiver.map(|&x| self.class_of(x)) {
            None => member.class.clone(),
            Some(Some(class)) => class,
            Some(None) => {
                if let Some(result) = models::of_value(self, path, call(&member.class))? {
                    return Ok(result);
                }
                let (class, name) = (dotted(&member.class), &member.name);
                let reason = match *self.logic.term(arguments[0]) {
                    Term::Input(_) => format!("{class}.{name} has no layout"),
                    _ => format!("it calls {class}.{name} on an object whose class is not known"),
                };
                return self.pass_over(path, &member.class, arguments, reason.into());
            }
        };
        if receiver.is_some()
            && call(&class).is_read_fields()
            && self.read_nested(path, &class, arguments)?
        {
            return Ok(self.logic.null());
        }
        if let Some(result) = receiver.and_then(|_| self.ask_nested(path, call(&class))) {
            return Ok(result);
        }
        let ancestors = self.program.ancestors(&class);
        let mut unknown = None;
        for ancestor in &*ancestors {
            if let Some(result) = models::of_class(self, path, call(ancestor))? {
                return Ok(result);
            }
            let loaded = match models::hides_code(ancestor) {
                true => Err(format!(
                    "{}.{} is not understood",
                    dotted(ancestor),
                    member.name
                )),
                false => self.program.class(ancestor),
            };
            self.logic
                .guards
                .spend(loaded.as_ref().map_or(0, |x| x.methods.len() / 128));
            match loaded.map(|x| (x.find(&member.name, &member.descriptor), x)) {
                Ok((None, _)) => {}
                Ok((Some(position), class)) => {
                    return match self.program.method(&class, position) {
                        Ok(method) => self.follow(path, &method, call(ancestor)),
                        Err(reason) => self.pass_over(path, "", arguments, reason.into()),
                    };
                }
                // An interface's default method comes after all the superclasses.
                Err(_) if &**ancestor == "java/lang/Object" => {}
                Err(_) if !self.program.lineage(&class).contains(ancestor) => {}
                Err(reason) => {
                    unknown = Some((&**ancestor, reason));
                    break;
                }
            }
        }
        let absent = || {
            (
                "",
                format!("{} has no method {}", dotted(&class), member.name),
            )
        };
        let (owner, reason) = unknown.unwrap_or_else(absent);
        // A missing superclass's constructor is given nothing, and knows nothing of its subclass.
        if (&*member.name, arguments.len()) == ("<init>", 1) {
            return Ok(self.logic.null());
        }
        self.pass_over(path, owner, arguments, reason.into())
    }

    fn follow(&mut self, path: &mut Path, method: &Rc<Method>, call: Call<'_>) -> Result<Value> {
        let receiver = (call.invocation != Invocation::Static).then_some(b'L');
        let kinds = receiver.into_iter().chain(signature(call.descriptor).0);
        let slots = kinds
            .zip(call.arguments)
            .flat_map(|(kind, &x)| std::iter::repeat_n(x, size(kind)));
        let slots: Vec<_> = slots.collect();
        if let (Invocation::Static, &[input]) = (call.invocation, call.arguments)
            && matches!(*self.logic.term(input), Term::Input(_))
        {
            return self.run_reader(path, method, input);
        }
        if self.reaches_input(&path.heap, call.arguments) {
            return self.run(path, method, &slots);
        }
        let (mark, fuel) = (self.mark(), self.fuel);
        let before = Path {
            guard: path.guard,
            heap: self.copy(&path.heap),
        };
        let is_wanted = self.is_comparing || self.calls == 0 || self.initializing.is_some();
        let is_glancing = !is_wanted && !call.arguments.iter().any(|&x| self.root == Some(x));
        let allowed = match (is_wanted, is_glancing) {
            (true, _) => fuel,
            (_, true) => fuel.min(GLANCE_FUEL),
            _ => fuel.min(SIDE_CALL_FUEL),
        };
        let was_glancing = std::mem::replace(&mut self.is_glancing, is_glancing);
        self.fuel = allowed;
        let result = self.run(path, method, &slots);
        (self.fuel, self.is_glancing) = (fuel - (allowed - self.fuel), was_glancing);
        result.or_else(|stop| {
            if self.is_comparing {
                return Err(stop);
            }
            self.rewind(mark);
            *path = before;
            self.pass_over(path, "", call.arguments, stop)
        })
    }

    /// Goes on without following a method of `owner`, unless it could read.
    fn pass_over(
        &mut self,
        path: &mut Path,
        owner: &str,
        arguments: &[Value],
        stop: Stop,
    ) -> Result<Value> {
        if self.is_comparing {
            self.obstacle
                .get_or_insert_with(|| stop.clone().at(self.site.as_ref()));
        }
        let calls_back = arguments
            .iter()
            .any(|&x| matches!(*self.logic.term(x), Term::Closure(..)));
        let reach = match models::leaves_fields_alone(owner) && !calls_back {
            true => Reach::Libraries,
            false => Reach::All,
        };
        self.give_away(path, arguments, reach).map_err(|_| stop)
    }

    /// Where `value instanceof class` holds.
    pub fn is_instance(&mut self, value: Value, class: &Name, guard: Guard) -> Guard {
        let mut all = Guard::NEVER;
        for (guard, value) in self.logic.arms(value, guard) {
            let holds = match &*self.logic.term(value) {
                Term::Null => Guard::NEVER,
                Term::Object(_, own) => self.is_subclass(own, class),
                _ => self.logic.perhaps(),
            };
            let holds = self.logic.guards.and(guard, holds);
            all = self.logic.guards.or(all, holds);
        }
        all
    }

    fn is_subclass(&mut self, class: &Name, of: &Name) -> Guard {
        let ancestors = self.program.ancestors(class);
        if ancestors.contains(of) {
            return Guard::ALWAYS;
        }
        // Java's and Hadoop's own types extend nothing of the application's.
        let is_theirs =
            |name: &str| name.starts_with("java/") || name.starts_with("org/apache/hadoop/io/");
        let mut is_open = |name: &Name| {
            let is_apart = &**name == "java/lang/Object" || is_theirs(name) && !is_theirs(of);
            !is_apart && self.program.class(name).is_err()
        };
        match ancestors.iter().any(&mut is_open) {
            true => self.logic.perhaps(),
            false => Guard::NEVER,
        }
    }
}
