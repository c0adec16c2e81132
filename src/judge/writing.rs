//! One try at a case: its text is written from a draft or by drawing, and then validated.

use super::compose::{Composer, ROOM};
use super::draft::Draft;
use super::generate::{Generator, Specimen, TRIES_A_SLACK};
use super::page::Page;
use super::size::Size;
use super::validate::Validator;
use crate::chance::Dice;
use crate::diagnostic::{Cause, Diagnostic, Fallible};
use crate::engine::Machine;
use crate::input::{Evaluator, Reader};
use crate::ir::Cases;

impl Generator<'_> {
    /// The valid case nearest to an edited draft, if one comes of it.
    pub(super) fn refit(&mut self, draft: &Draft, size: Size) -> Option<Specimen> {
        if !self.can_edit {
            return None;
        }
        let (draft, text) = self.rewrite(draft, size).ok()?;
        self.admit(draft, text).ok()
    }

    pub(super) fn rewrite(&mut self, draft: &Draft, size: Size) -> Fallible<(Draft, String)> {
        let length_dice = self.dice.fork();
        self.write(Some(draft), size, 0, length_dice)
    }

    /// A draft within the limits, which may break a requirement on more than its opening lines.
    pub(super) fn sketch(
        &mut self,
        old: Option<&Draft>,
        size: Size,
        slack: i64,
    ) -> Fallible<Option<Draft>> {
        let length_dice = self.dice.fork();
        match self.write(old, size, slack as usize * TRIES_A_SLACK, length_dice) {
            Err(fault) if fault.cause == Cause::Limit => Err(fault),
            written => Ok(written.ok().map(|(draft, _)| draft)),
        }
    }

    /// A case's draft and its text, which have yet to be validated.
    fn write(
        &mut self,
        old: Option<&Draft>,
        size: Size,
        tries: usize,
        length_dice: Dice,
    ) -> Fallible<(Draft, String)> {
        let slack = (tries / TRIES_A_SLACK) as i64;
        let Validator { watch, layout, machine, .. } = &mut self.validator;
        watch.check()?;
        machine.begin_case(1);
        let page = Page::new(layout);
        let dice = &mut self.dice;
        let measures = &self.measures;
        let mut composer = Composer {
            machine,
            page,
            dice,
            length_dice,
            size: size.grown(slack),
            slack,
            draws_evenly: tries % 2 == 1,
            measures,
            amounts: &self.amounts,
            requirements: &self.single.requirements,
            room: ROOM,
        };
        let draft = composer.items(&self.single.items, old);
        let text = composer.page.text;
        self.effort = (text.len(), composer.room < ROOM);
        Ok((draft?, text))
    }

    /// One try at a new case.
    pub(super) fn create(
        &mut self,
        old: Option<&Draft>,
        size: Size,
        tries: usize,
        length_dice: Dice,
    ) -> Fallible<Specimen> {
        let (draft, text) = self.write(old, size, tries, length_dice)?;
        match self.pick_script() {
            Some(script) => self.scripted(script, &draft, size),
            None => self.admit(draft, text),
        }
    }

    pub(super) fn admit(&mut self, draft: Draft, text: String) -> Fallible<Specimen> {
        let alone = self.opening() + &text;
        let Validator { scenario, watch, layout, solver, .. } = &mut self.validator;
        if matches!(&scenario.program.input.cases, Cases::Until(sentinel) if text.lines().next() == Some(sentinel))
        {
            return Err(Diagnostic::input("a case cannot begin with the closing line"));
        }
        let evaluator = Machine::new(&scenario.program, watch);
        let case = Reader::exact(&self.single, evaluator, alone.as_bytes(), layout.clone())
            .next_case()?
            .unwrap_or_default();
        solver.admit(&case)?;
        Ok(Specimen { draft, text, case })
    }
}
