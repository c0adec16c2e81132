//! Lowers the top level: declarations hold everywhere, and the rest is done in order for each case.

use super::scope::{Binding, Home, Scope};
use super::{Checked, Checker, Reported, Setting};
use crate::diagnostic::{Cause, Diagnostic, Span, closest};
use crate::ir::{Action, ActionKind, Expr, InputFormat, Program, Type};
use crate::syntax::ast::{self, Name, Statement, StatementKind as Kind};

impl<'a> Checker<'a> {
    pub(super) fn scenario(&mut self, tree: &'a ast::Block, settings: &'a [Setting]) -> Program {
        self.settings = settings;
        self.top.is_hidden = true;
        let (mut title, mut input, mut actions) = (None, None, Vec::new());
        for statement in tree {
            let repeated = match &statement.kind {
                Kind::Title(text) => title.replace(text.clone()).map(|_| "a title"),
                Kind::Input(format) => {
                    input.replace((format, statement.span)).map(|_| "an `input`")
                }
                Kind::Edges(edges) => self.edges.replace(edges).map(|_| "`edges`"),
                _ => {
                    actions.extend(self.declare(statement));
                    None
                }
            };
            if let Some(what) = repeated {
                _ = self.refuse::<()>(statement.span, format!("the scenario already has {what}"));
            }
        }
        let case = self.slot("case", &Type::Int);
        self.case_fixed.insert(case);
        let input =
            input.map_or(Ok(InputFormat::default()), |(format, span)| self.input(format, span));
        self.evidence.grid_is_broken = input.is_err();
        self.globals.entry("case").or_insert(Binding::Value(Expr::load(
            case,
            Type::Int,
            Span::default(),
        )));

        self.top.statements = actions.iter().map(|statement| statement.span).collect();
        self.top.is_hidden = false;
        let mut main =
            [self.copy_input_grid(), self.sequence(&actions).unwrap_or_default()].concat();
        self.top.is_hidden = true;
        self.hoist_top(&mut main, false);
        self.check_top_level(&main, actions.is_empty());
        self.scope = Scope::default();
        let input = input.unwrap_or_default();
        let authoring = self.authoring(tree, &input);
        tree.iter().for_each(|statement| self.check_unused(statement));
        self.check_settings(tree);
        if self.faults.iter().all(|fault| fault.cause == Cause::Warning) {
            self.check_forgotten_wall();
        }
        Program {
            title,
            looks: self.looks(tree),
            authoring,
            input,
            slots: std::mem::take(&mut self.slots),
            runs: std::mem::take(&mut self.runs),
            functions: std::mem::take(&mut self.functions.lowered),
            main,
            case,
            uses_never: self.known.uses_never,
        }
    }

    /// Gives the statement back if it is not a declaration.
    fn declare(&mut self, statement: &'a Statement) -> Option<&'a Statement> {
        match &statement.kind {
            Kind::Wall(wall) => self.walls.push(wall),
            Kind::Const(pattern, value)
                if !self.known.ordered_constants.contains(&statement.span) =>
            {
                pattern
                    .names()
                    .into_iter()
                    .for_each(|name| self.declare_global(name, Binding::Pending(statement, value)))
            }
            Kind::Param(name, value) => {
                self.declare_global(name, Binding::Pending(statement, value))
            }
            Kind::Function(function) => {
                self.declare_global(&function.name, Binding::Function(function, Home::Top))
            }
            Kind::Rule(rule) => self.declare_global(&rule.name, Binding::Rule(rule, Home::Top)),
            Kind::Run(run @ ast::Run { name: Some(name), .. }) => {
                self.declare_global(name, Binding::Run(run))
            }
            Kind::Use(_)
            | Kind::Sample(_)
            | Kind::Look(_)
            | Kind::Subtask(_)
            | Kind::Generator(..) => {}
            Kind::Var(ast::Variable { pattern, .. }) | Kind::Const(pattern, _) => {
                self.top
                    .declared
                    .extend(pattern.names().into_iter().map(|name| name.text.as_str()));
                return Some(statement);
            }
            _ => return Some(statement),
        }
        None
    }

    pub(super) fn declare_global(&mut self, name: &'a Name, binding: Binding<'a>) {
        if self.globals.insert(&name.text, binding).is_some() && name.text != "_" {
            _ = self.refuse::<()>(name.span, format!("`{}` is defined twice", name.text));
        }
    }

    /// Lowers a top-level `const` or `param`, which is computed on first use in each case.
    pub(super) fn define_global(
        &mut self,
        statement: &'a Statement,
        value: &'a ast::Expr,
        site: Span,
    ) -> Checked<()> {
        let (run, scope) = (self.run.take(), std::mem::take(&mut self.scope));
        let open = self.top.constants.len();
        self.top
            .constants
            .extend(matches!(statement.kind, Kind::Const(..)).then_some(statement.span));
        let mut lowered = self.apart(true, |this| {
            this.inline(statement.span, Home::Top, site, |this| this.expr(value))
        });
        self.top.constants.truncate(open);
        let names = match &statement.kind {
            Kind::Param(name, _) => {
                lowered = lowered.and_then(|default| self.param(name, default));
                vec![(name.text.as_str(), lowered.clone().map_or(Binding::Broken, Binding::Value))]
            }
            Kind::Const(pattern, _) => {
                lowered.iter().for_each(|value| self.note_constant(statement.span, value));
                let value = lowered.clone().map(|value| self.once_per_case(value));
                self.destructure(pattern, value)
            }
            _ => unreachable!("nothing else is pending"),
        };
        self.globals.extend(names);
        (self.run, self.scope) = (run, scope);
        lowered.map(|_| ())
    }

    /// The setting for this `param`, or its default.
    fn param(&mut self, name: &Name, default: Expr) -> Checked<Expr> {
        if default.as_constant().is_none() {
            return self.advise(
                default.span,
                "a `param` must be known before the input is read",
                "write `const` for a computed value",
            );
        }
        let Some((_, setting)) = self.settings.iter().rev().find(|(own, _)| *own == name.text)
        else {
            return Ok(default);
        };
        // A setting's spans may be in another text, so its mistakes give way to one at the `param`.
        let faults = self.faults.len();
        let value = match setting.as_name() {
            Some(word) if default.ty == Type::Text => Some(Expr::text(word, name.span)),
            _ => self.expr(setting).ok().and_then(|value| self.convert(&value, &default.ty)),
        };
        self.faults.truncate(faults);
        match value.filter(|value| value.as_constant().is_some()) {
            Some(value) => Ok(value.at(name.span)),
            None => self.refuse(
                name.span,
                format!("the value given for `{}` must be {}, written out", name.text, default.ty),
            ),
        }
    }

    fn check_settings(&mut self, tree: &ast::Block) {
        let params: Vec<&str> = tree
            .iter()
            .filter_map(|statement| {
                if let Kind::Param(name, _) = &statement.kind {
                    Some(name.text.as_str())
                } else {
                    None
                }
            })
            .collect();
        for (name, _) in self.settings.iter().filter(|(name, _)| !params.contains(&name.as_str())) {
            let help = match closest(name, params.iter().copied()) {
                Some(param) => format!("did you mean `{param}`?"),
                None if params.is_empty() => "it has none".to_owned(),
                None => format!("it has {}", params.join(", ")),
            };
            self.report(
                Diagnostic::scenario(format!("the scenario has no `param {name}`")).help(help),
            );
        }
    }

    fn check_top_level(&mut self, main: &[Action], is_empty: bool) {
        if is_empty {
            self.report(
                Diagnostic::scenario("the scenario prints nothing")
                    .help("add a `print`, or a run with no name; a named run is only a function"),
            );
        }
        if let Some(action) =
            main.iter().find(|action| Action::may_fail(std::slice::from_ref(action)))
        {
            let help = if matches!(action.kind, ActionKind::Require(..)) {
                "a condition on the input goes inside `input { … }`"
            } else {
                "put it under `repeat`, or add an `else`"
            };
            _ = self.advise::<()>(
                action.span,
                "this can fail, and outside a run nothing would be left to print",
                help,
            );
        }
    }

    /// Checks what nothing has used, as far as that can be done without arguments.
    fn check_unused(&mut self, statement: &'a Statement) {
        let unknown = |parameters: &[Name]| vec![Err(Reported); parameters.len()];
        let is_used = |name: &Name| self.used.contains(&name.span);
        let name = match &statement.kind {
            _ if !statement.span.is_in_scenario()
                || self.known.ordered_constants.contains(&statement.span) =>
            {
                return;
            }
            Kind::Const(_, value) | Kind::Param(_, value)
                if !self.used.contains(&statement.span) =>
            {
                _ = self.define_global(statement, value, statement.span);
                return;
            }
            Kind::Function(function) if !is_used(&function.name) => &function.name,
            Kind::Rule(rule) if !is_used(&rule.name) => &rule.name,
            Kind::Run(run @ ast::Run { name: Some(name), .. }) if !is_used(name) => {
                let runs = self.runs.len();
                if self.instantiate(run, unknown(&run.parameters), name.span).is_ok()
                    && self.runs.len() == runs + 1
                {
                    self.runs.pop();
                }
                name
            }
            _ => return,
        };
        if self.faults.iter().all(|fault| fault.cause == Cause::Warning) {
            self.report(
                Diagnostic::warning(format!(
                    "`{}` is never used, so it is not fully checked",
                    name.text
                ))
                .at(name.span),
            );
        }
    }
}
