//! Lowers calls of the scenario's functions.
//!
//! A function that is only a value is inlined. Any other is lowered once for each kind of call, and
//! is then closed by lambda lifting: what it reads from around it becomes more parameters. Functions
//! that call each other are closed together, as Tarjan's method finds them.

use std::sync::Arc;

use super::jumps::Construct;
use super::runs::Zone;
use super::scope::{Binding, Home};
use super::{Checked, Checker, Reported};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{
    Action, ActionKind, Block, Expr, ExprKind, Function, FunctionId, InlinedCall, Lets, Slot,
    SlotSet, Type, Usage, after, is_shown,
};
use crate::limits;
use crate::syntax::ast::{self, Statement, StatementKind as Kind};

/// A recursive function's type is guessed from its other values. A guess is corrected this often.
const MOST_REVISIONS: usize = 3;

#[derive(Default)]
pub struct Functions {
    pub lowered: Vec<Function>,
    instances: Vec<Instance>,
    /// Those that are not closed yet, in the order that they were begun.
    unclosed: Vec<FunctionId>,
    /// The earliest of them that the function being lowered has led to.
    lowest: Option<FunctionId>,
    /// A run or a `const` cannot call those before this one that are not closed.
    pub first_visible: FunctionId,
}

struct Instance {
    key: Key,
    ty: Checked<Type>,
    /// The slots that a call passes after the written arguments.
    captured: Vec<Slot>,
}

/// All that the meaning of a function's body depends on.
#[derive(PartialEq)]
struct Key {
    /// The function's name, and the name of each function that it is given.
    definitions: Vec<Option<Span>>,
    types: Vec<Type>,
    /// The slots of the run's clock and of the generator's seed.
    owners: [Option<Slot>; 2],
    zone: Zone,
    agent: Option<(Expr, Type)>,
    here: Option<Expr>,
    top_level: Option<usize>,
}

fn values<'b>(args: &'b [Binding]) -> impl Iterator<Item = &'b Expr> {
    args.iter().filter_map(|arg| if let Binding::Value(value) = arg { Some(value) } else { None })
}

fn calls_any(expr: &Expr, group: &[FunctionId]) -> bool {
    expr.contains(&|part| matches!(part.kind, ExprKind::Call(id, _) if group.contains(&id)))
}

impl<'a> Checker<'a> {
    /// The function that the argument names, if it is only such a name.
    pub(super) fn named_function(&self, arg: &ast::Expr) -> Option<Binding<'a>> {
        self.lookup(arg.as_name()?).filter(|binding| matches!(binding, Binding::Function(..)))
    }

    pub(super) fn call_function(
        &mut self,
        function: &'a ast::Function,
        home: Home,
        args: &'a [ast::Expr],
        span: Span,
    ) -> Checked<Expr> {
        let argument =
            |arg| self.named_function(arg).map_or_else(|| self.expr(arg).map(Binding::Value), Ok);
        let args = super::all(args.iter().map(argument))?;
        self.check_arity(&function.name, function.parameters.len(), args.len(), span)?;
        let is_framed = function.is_memo || self.known.recursive.contains(&function.name.span);
        match function.body.split_last() {
            Some((Statement { kind: Kind::Return(value), .. }, constants))
                if !is_framed
                    && constants.iter().all(|own| matches!(own.kind, Kind::Const(..))) =>
            {
                self.inline_function(function, home, args, (constants, value), span)
            }
            _ => self.call_framed(function, home, args, span),
        }
    }

    fn inline_function(
        &mut self,
        function: &'a ast::Function,
        home: Home,
        args: Vec<Binding<'a>>,
        (constants, value): (&'a [Statement], &'a ast::Expr),
        site: Span,
    ) -> Checked<Expr> {
        if self.is_open(function.name.span) {
            self.learnt.recursive.insert(function.name.span);
            return Err(Reported);
        }
        let (arity, outer) = (args.len(), self.scope.inlining.clone());
        let lower = |this: &mut Self| {
            let (mut lets, mut shown) = (Lets::new(), Vec::new());
            for (name, mut arg) in function.parameters.iter().zip(args) {
                if let Binding::Value(value) = &mut arg {
                    *value = this.share_briefly(value.clone(), &name.text, &mut lets);
                    shown.push(is_shown(shown.len(), &value.ty).then(|| value.clone()));
                }
                this.scope.locals.push((&name.text, arg));
            }
            let name = function.name.text.clone();
            this.scope.inlining =
                Some(Arc::new(InlinedCall { name, site, value: value.span, args: shown, outer }));
            for statement in constants {
                let Kind::Const(pattern, value) = &statement.kind else { continue };
                let value = this.expr(value).map(|value| this.share_briefly(value, "", &mut lets));
                this.bind(pattern, value);
            }
            Ok(after(lets, this.expr(value)?))
        };
        self.linked(arity + constants.len(), site, |this| {
            this.inline_call(&function.name, arity, home, site, lower)
        })
    }

    fn call_framed(
        &mut self,
        function: &'a ast::Function,
        home: Home,
        args: Vec<Binding<'a>>,
        site: Span,
    ) -> Checked<Expr> {
        let named = |arg: &Binding| {
            if let Binding::Function(own, _) = arg { Some(own.name.span) } else { None }
        };
        let key = Key {
            definitions: [Some(function.name.span)]
                .into_iter()
                .chain(args.iter().map(named))
                .collect(),
            types: values(&args).map(|value| value.ty.clone()).collect(),
            owners: [
                self.run.as_ref().map(|run| run.time),
                self.scope.generator.as_ref().map(|own| own.seed),
            ],
            zone: self.zone(),
            agent: self.scope.agent.clone().map(|agent| (agent.clone(), agent.ty)),
            here: self.scope.here.clone(),
            top_level: self.top.version(),
        };
        let id = match self.known_instance(key) {
            Ok(id) => id,
            Err(key) => self.instantiate_function(function, home, &args, *key, site)?,
        };
        if self.functions.unclosed.contains(&id) {
            self.functions.lowest = self.functions.lowest.into_iter().chain([id]).min();
        }
        let Instance { ty, captured, .. } = &self.functions.instances[id];
        let args = values(&args).cloned().chain(captured.iter().map(|slot| self.load(*slot, site)));
        Ok(Expr::new(ExprKind::Call(id, args.collect()), ty.clone()?, site))
    }

    /// Gives the key back if it is new.
    fn known_instance(&mut self, mut key: Key) -> Result<FunctionId, Box<Key>> {
        let types = std::mem::take(&mut key.types);
        for id in 0..self.functions.instances.len() {
            let Functions { instances, unclosed, first_visible, .. } = &mut self.functions;
            key.types.clone_from(&instances[id].key.types);
            if instances[id].key != key || id < *first_visible && unclosed.contains(&id) {
                continue;
            }
            let mut agree = |(own, given): (&Type, &Type)| {
                own == given || (own.has_holes() || given.has_holes()) && self.unify(own, given)
            };
            if key.types.iter().zip(&types).all(&mut agree) {
                return Ok(id);
            }
        }
        Err(Box::new(Key { types, ..key }))
    }

    fn instantiate_function(
        &mut self,
        function: &'a ast::Function,
        home: Home,
        args: &[Binding<'a>],
        key: Key,
        site: Span,
    ) -> Checked<FunctionId> {
        let (id, name) = (self.functions.lowered.len(), &function.name);
        if id == limits::FUNCTIONS {
            return self.outgrown(site, format!("has more than {id} functions"));
        }
        let chain = self.chain_to(site);
        let guess = match self.known.result_types.get(&chain) {
            Some((ty, _)) => ty.clone(),
            None => self.hole(Span { start: site.end, ..site }),
        };
        let (mut parameters, mut locals) = (Vec::new(), Vec::new());
        for (name, mut arg) in function.parameters.iter().zip(args.iter().cloned()) {
            if let Binding::Value(value) = &mut arg {
                let slot = self.slot(&name.text, &value.ty);
                parameters.push(slot);
                *value = self.load(slot, name.span);
            }
            locals.push((name.text.as_str(), arg));
        }
        let result = self.new_variable("", &guess);
        self.functions.lowered.push(Function {
            name: name.text.clone(),
            arity: parameters.len(),
            parameters,
            result,
            blank: Expr::blank(&guess, site),
            body: Block::new(),
            locals: Vec::new(),
            is_recursive: false,
            memo: function.is_memo.then(Vec::new),
        });
        self.functions.instances.push(Instance {
            key,
            ty: Ok(guess.clone()),
            captured: Vec::new(),
        });
        self.functions.unclosed.push(id);
        let outer = self.functions.lowest.take();
        let body = self.showing_call(args.len(), name.span, site, |this| {
            this.enter(name.span, home, site, |this| {
                this.scope.locals = locals;
                this.scope.in_comprehension = true;
                // Other calls share this body, so it must not read the arguments of what inlined this one.
                this.scope.inlining = None;
                this.function_body(function, result)
            })
        });
        let lowest = std::mem::replace(&mut self.functions.lowest, outer);
        let ty = body.and_then(|(body, ty)| {
            self.slots[result].ty = ty.clone();
            let lowered = &mut self.functions.lowered[id];
            (lowered.body, lowered.blank) = (body, Expr::blank(&ty, site));
            if lowest.is_some() && !self.unify(&guess, &ty) {
                self.revise(chain, &ty, name)?;
            }
            Ok(ty)
        });
        self.functions.instances[id].ty = ty;
        match lowest {
            Some(earlier) if earlier < id => {
                self.functions.lowest = outer.into_iter().chain([earlier]).min()
            }
            _ => self.close_group(id, lowest.is_some())?,
        }
        Ok(id)
    }

    /// Has the next pass assume this type for the function's calls of itself.
    fn revise(&mut self, chain: Vec<Span>, ty: &Type, name: &ast::Name) -> Checked<()> {
        let revisions = self.known.result_types.get(&chain).map_or(0, |(_, revisions)| *revisions);
        let ty = self.resolve(ty);
        if revisions < MOST_REVISIONS && !ty.has_holes() {
            self.learnt.result_types.insert(chain, (ty, revisions + 1));
        }
        self.refuse(
            name.span,
            format!(
                "the values of `{}` and of its calls of itself have different types",
                name.text
            ),
        )
    }

    /// The body, and the type of all that it returns.
    fn function_body(
        &mut self,
        function: &'a ast::Function,
        result: Slot,
    ) -> Checked<(Block, Type)> {
        let name = &function.name;
        let mut body = self.returning(Construct::Function(result), name.span, |this| {
            let mut body = this.block(&function.body)?;
            let Some(has_no_value) = this.has_not_jumped(&body, name.span) else {
                let help = "end it with a value, or write `rule` for an action";
                return this.advise(name.span, format!("`{}` has no value", name.text), help);
            };
            if !matches!(function.body.last(), Some(Statement { kind: Kind::Return(_), .. })) {
                let message = vec![Expr::text(
                    format!("`{}` has ended without a value", name.text),
                    name.span,
                )];
                let failure =
                    Expr::fail(message, "write a value on its last line", Type::Int, name.span);
                let failure = ActionKind::Let(this.slot("", &Type::Int), failure).at(name.span);
                body.extend(Action::branch(has_no_value, vec![failure], Vec::new(), name.span));
            }
            Ok(body)
        })?;
        self.check_purity(&body, result)?;
        let mut returned = Vec::new();
        Action::visit(&body, &mut |action| {
            if action.changes() == Some(result) {
                returned.extend(
                    action
                        .parts()
                        .0
                        .into_iter()
                        .map(|value| Expr { ty: self.resolve(&value.ty), ..value.clone() }),
                );
            }
        });
        let returned = self.reconcile(returned, true, "every value of a function")?;
        let ty = returned.first().map_or(Type::Int, |first| self.resolve(&first.ty));
        let mut returned = returned.into_iter();
        Action::visit_mut(&mut body, &mut |action| {
            if action.changes() == Some(result)
                && let Some(value) = returned.next()
            {
                *action = Action::assign(result, value, action.span);
            }
        });
        Ok((body, ty))
    }

    fn check_purity(&mut self, body: &Block, result: Slot) -> Checked<()> {
        let outside = Usage::of(body).writes();
        let mut offence = None;
        Action::visit(body, &mut |action| {
            let found = match (&action.kind, action.changes()) {
                (ActionKind::Print(_), _) => ("print".to_owned(), "`debug x` shows a value"),
                (ActionKind::Choose(..) | ActionKind::Either(_), _) => {
                    ("branch".to_owned(), "write `rule` for an action")
                }
                (_, Some(slot)) if slot != result && outside.contains(&slot) => {
                    match self.slots[slot].name.as_str() {
                        "" => ("change its run".to_owned(), "write `rule` for an action"),
                        name => (
                            format!("change `{name}`"),
                            "change a copy in a `var` and return that, or write `rule` for an action",
                        ),
                    }
                }
                _ => return,
            };
            offence.get_or_insert((action.span, found));
        });
        let failing = body.iter().find(|action| Action::may_fail(std::slice::from_ref(action)));
        let failing = failing.map(|action| {
            (action.span, ("fail".to_owned(), "test with `if`, and `return` a value"))
        });
        match offence.or(failing) {
            Some((span, (what, help))) => self.advise(span, format!("a `fn` cannot {what}"), help),
            None => Ok(()),
        }
    }

    /// Closes the function and all that were begun after it.
    fn close_group(&mut self, first: FunctionId, is_recursive: bool) -> Checked<()> {
        let unclosed = &mut self.functions.unclosed;
        let group = unclosed.split_off(unclosed.partition_point(|id| *id < first));
        let mut captured = SlotSet::new();
        for function in group.iter().map(|id| &self.functions.lowered[*id]) {
            let is_own =
                |slot: &Slot| function.parameters.contains(slot) || *slot == function.result;
            let read = Usage::of(&function.body).with_shown(Action::exprs(&function.body)).reads();
            captured.extend(
                read.into_iter().filter(|slot| !is_own(slot) && !self.case_fixed.contains(slot)),
            );
        }
        let passed: Vec<Expr> =
            captured.iter().map(|slot| self.load(*slot, Span::default())).collect();
        let seed = self.scope.generator.as_ref().map(|generator| generator.seed);
        for id in group.iter().copied() {
            let mut function = self.functions.lowered[id].clone();
            let mut steady = vec![is_recursive && group.len() == 1; function.arity];
            Action::edit_exprs(&mut function.body, &mut |expr| {
                expr.visit_mut(&mut |part| {
                    if let ExprKind::Call(callee, args) = &mut part.kind
                        && group.contains(callee)
                    {
                        for ((is_steady, arg), own) in
                            steady.iter_mut().zip(&*args).zip(&function.parameters)
                        {
                            *is_steady &= arg.as_load() == Some(*own);
                        }
                        args.extend(passed.iter().cloned());
                    }
                })
            });
            function.parameters.extend(&captured);
            steady.resize(function.parameters.len(), true);
            function.memo = function.memo.map(|_| steady);
            function.is_recursive = is_recursive;
            let bound =
                Usage::of(&function.body).bound.into_iter().filter(|slot| Some(*slot) != seed);
            function.locals =
                function.parameters.iter().copied().chain([function.result]).chain(bound).collect();
            self.check_undoing(&function.body, &group)?;
            if seed.is_none() {
                self.hoist_top(&mut function.body, true);
            }
            self.functions.lowered[id] = function;
            self.functions.instances[id].captured = captured.iter().copied().collect();
        }
        Ok(())
    }

    /// What is noted for undoing a slot's changes has room for one call only.
    fn check_undoing(&mut self, body: &Block, group: &[FunctionId]) -> Checked<()> {
        let mut found = None;
        Action::visit(body, &mut |action| {
            if let ActionKind::Repeat(undone, _) | ActionKind::Else(undone, _) = &action.kind {
                found =
                    found.or(Action::exprs(undone).into_iter().find(|expr| calls_any(expr, group)));
            }
        });
        found.map_or(Ok(()), |call| {
            let fault =
                Diagnostic::scenario("a function cannot call itself where that could be undone");
            Err(self.report(
                fault
                    .at(call.span)
                    .help("write `while` for `repeat`, and `if` for `require … else`"),
            ))
        })
    }
}
