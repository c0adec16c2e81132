//! Calls of functions that have a frame, and their memos.

use foldhash::HashMap;
use itertools::{Either, Itertools};

use crate::diagnostic::{Diagnostic, Fallible, Fault};
use crate::engine::Machine;
use crate::ir::{Expr, Function, FunctionId, describe_call, is_shown};
use crate::limits;
use crate::value::Value;

/// A function's values by its arguments that are not steady. One that is being worked out is `None`.
type Table = HashMap<Vec<Value>, Option<Value>>;

#[derive(Default)]
pub struct Memo {
    /// By the steady arguments.
    tables: indexmap::IndexMap<Vec<Value>, Table, foldhash::fast::RandomState>,
    latest: usize,
}

impl Memo {
    /// Comparing with the latest arguments saves hashing a grid at each call.
    fn table_for(&mut self, steady: Vec<Value>) -> usize {
        if self.tables.get_index(self.latest).is_none_or(|(own, _)| *own != steady) {
            let entry = self.tables.entry(steady);
            self.latest = entry.index();
            entry.or_default();
        }
        self.latest
    }
}

pub fn needs_own_value(name: &str, args: &[Value]) -> Fault {
    Diagnostic::run(format!(
        "`{}` needs its own value",
        describe_call(name, args.iter().cloned().map(Some))
    ))
    .help("a `memo fn` cannot need its own value; for paths that have cycles, write a `search`")
}

pub fn too_deep(name: &str) -> Fault {
    Diagnostic::limit(format!(
        "the calls of `{name}` go more than {} deep, which is the limit",
        limits::CALL_DEPTH
    ))
    .help("check that the recursion has an end; if it has, fill a table in a `for` loop instead")
}

impl Machine<'_> {
    /// `call` is the expression.
    pub(super) fn call_function(
        &mut self,
        call: &Expr,
        id: FunctionId,
        args: &[&Value],
    ) -> Fallible<Value> {
        let function = &self.program.functions[id];
        let value = match &function.memo {
            Some(steady) => self.remembered(id, steady, args),
            None => self.invoke(function, args),
        };
        value.map_err(|fault| {
            let types = call.children().into_iter().map(|arg| &arg.ty).take(function.arity);
            let shown = types
                .zip(args)
                .enumerate()
                .map(|(index, (ty, arg))| is_shown(index, ty).then(|| Value::clone(arg)));
            let fault = fault
                .or_at(call.place())
                .called(call.place(), || describe_call(&function.name, shown));
            self.with_inlined_calls(fault, call)
        })
    }

    fn remembered(&mut self, id: FunctionId, steady: &[bool], args: &[&Value]) -> Fallible<Value> {
        let function = &self.program.functions[id];
        let side = |(arg, is_steady): (&&Value, &bool)| {
            if *is_steady {
                Either::Left(Value::clone(arg))
            } else {
                Either::Right(Value::clone(arg))
            }
        };
        let (steady, key): (Vec<Value>, Vec<Value>) = args.iter().zip(steady).partition_map(side);
        let table = self.memos[id].table_for(steady);
        match self.memos[id].tables[table].get(&key) {
            Some(Some(value)) => return Ok(value.clone()),
            Some(None) => {
                return Err(needs_own_value(
                    &function.name,
                    &args[..function.arity].iter().copied().cloned().collect_vec(),
                ));
            }
            None => self.memos[id].tables[table].insert(key.clone(), None),
        };
        let value = self.invoke(function, args);
        match &value {
            Ok(value) => self.memos[id].tables[table].insert(key, Some(value.clone())),
            Err(_) => self.memos[id].tables[table].remove(&key),
        };
        value
    }

    fn invoke(&mut self, function: &Function, args: &[&Value]) -> Fallible<Value> {
        self.watch.check()?;
        if function.is_recursive && self.depth == limits::CALL_DEPTH {
            return Err(too_deep(&function.name));
        }
        self.depth += usize::from(function.is_recursive);
        let saved: Vec<Value> =
            function.locals.iter().map(|slot| std::mem::take(&mut self.slots[*slot])).collect();
        function
            .parameters
            .iter()
            .zip(args)
            .for_each(|(slot, arg)| self.slots[*slot] = Value::clone(arg));
        // The function's slots are its own, so a caller has nothing to undo or to show in them.
        let outer = (std::mem::take(&mut self.journal), self.witness.take());
        let done = stacker::maybe_grow(1 << 20, 16 << 20, || self.perform(&function.body));
        (self.journal, self.witness) = outer;
        let value = std::mem::take(&mut self.slots[function.result]);
        function.locals.iter().zip(saved).for_each(|(slot, old)| self.slots[*slot] = old);
        self.depth -= usize::from(function.is_recursive);
        done.map(|_| value)
    }

    /// Adds the calls that the expression was inlined by.
    #[cold]
    pub(in crate::engine) fn with_inlined_calls(&self, fault: Fault, expr: &Expr) -> Fault {
        fn value(machine: &Machine, arg: &Expr) -> Option<Value> {
            match &arg.kind {
                crate::ir::ExprKind::Op(crate::ir::Op::Field(index), args) => {
                    Some(value(machine, &args[0])?.field(*index))
                }
                _ => arg
                    .as_constant()
                    .or(arg.as_load().map(|slot| &machine.slots[slot]))
                    .filter(|value| **value != Value::Unset)
                    .cloned(),
            }
        }
        expr.inlined_calls().fold(fault, |fault, call| {
            fault.called(call.site, || {
                describe_call(&call.name, call.args.iter().map(|arg| value(self, arg.as_ref()?)))
            })
        })
    }
}
