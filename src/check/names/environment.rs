//! All the names that are declared at some moment of the walk.

use foldhash::HashMap;

use super::agents::Agents;
use super::binding::{Binding, Entry, Home, latest};
use super::scope::Scope;
use super::top::TopLevel;
use crate::check::faults::Faults;
use crate::diagnostic::{Mistake, Span};
use crate::syntax::ast::Name;

#[derive(Default)]
pub struct Environment<'a> {
    pub scope: Scope<'a>,
    /// The names of the run that is being lowered.
    run: Option<Vec<Entry<'a>>>,
    /// The top level's names that hold everywhere.
    globals: HashMap<&'a str, Entry<'a>>,
    pub top: TopLevel<'a>,
}

impl<'a> Environment<'a> {
    /// The scenario's own meaning for a name, if it has one. The agents are those of the run.
    pub fn find(&self, name: &str, agents: &Agents<'a>) -> Option<Entry<'a>> {
        let global = || self.global(name).cloned();
        let in_run = || {
            let acting = self.scope.agent.as_ref().filter(|_| !matches!(name, "pos" | "heading"));
            let own_field = acting.and_then(|agent| agents.field(agent, name));
            own_field.or_else(|| latest(self.run.as_ref()?, name).cloned())
        };
        let in_order = || self.top.find(name, self.run.is_some());
        latest(&self.scope.locals, name).cloned().or_else(|| match self.scope.home {
            Home::Top => global().or_else(in_run).or_else(in_order),
            Home::Run => in_run().or_else(global).or_else(in_order),
            Home::Library => None,
        })
    }

    pub fn global(&self, name: &str) -> Option<&Entry<'a>> {
        self.globals.get(name)
    }

    /// The locals, the run's names and the globals.
    pub fn declared(&self) -> impl Iterator<Item = &'a str> {
        let entries = self.scope.locals.iter().chain(self.run.iter().flatten());
        entries.chain(self.globals.values()).map(|entry| entry.name)
    }

    pub fn declare_local(&mut self, name: &'a Name, binding: Binding<'a>) {
        self.scope.locals.push(Entry::new(name, binding));
    }

    pub fn declare_global(&mut self, faults: &mut Faults, name: &'a Name, binding: Binding<'a>) {
        if self.globals.insert(&name.text, Entry::new(name, binding)).is_some() && name.text != "_"
        {
            _ = faults.refuse::<()>(
                Mistake::Repeated,
                name.span,
                format!("`{}` is defined twice", name.text),
            );
        }
    }

    /// Gives a global its meaning, whatever it had before.
    pub fn set_global(&mut self, entry: Entry<'a>) {
        self.globals.insert(entry.name, entry);
    }

    pub fn declare_in_run(&mut self, faults: &mut Faults, name: &'a Name, binding: Binding<'a>) {
        if self.run.iter().flatten().any(|entry| entry.name == name.text) && name.text != "_" {
            let message = format!("`{}` is already a name in this run", name.text);
            _ = faults.refuse::<()>(Mistake::Repeated, name.span, message);
        }
        self.set_in_run(Entry::new(name, binding));
    }

    /// Gives a name of the run its meaning, whatever it had before.
    pub fn set_in_run(&mut self, entry: Entry<'a>) {
        self.run.as_mut().expect("a run is being lowered").push(entry);
    }

    /// Gives back the names of the run that was being lowered.
    pub fn replace_run(&mut self, names: Option<Vec<Entry<'a>>>) -> Option<Vec<Entry<'a>>> {
        std::mem::replace(&mut self.run, names)
    }

    /// The locals from `first` on have just been declared by this statement, outside any call.
    pub fn share_with_definitions(&mut self, statement: Span, first: usize) {
        if self.top.statements.contains(&statement) {
            self.scope.locals[first..].iter().for_each(|entry| self.top.declare(entry.clone()));
        }
    }
}
