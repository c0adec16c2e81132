//! Finds the closing text that ends a list of cases or records, such as `0 0`. It may have several lines.

use itertools::Itertools;

use super::layout::Place;
use super::lookahead::{Fit, could_start};
use super::reader::{Notice, Reader};
use super::source::Line;
use super::{Evaluator, exact, plain};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::ir::Item;

/// The next lines, whose words all begin the closing text.
struct Sighting {
    lines: Vec<Line>,
    is_whole: bool,
}

impl Sighting {
    /// Whether it is the closing text on one line, or on the lines that the scenario gives it.
    fn is_as_written(&self, closing: &str) -> bool {
        let words = |line: &str| line.split_whitespace().join(" ");
        let written = closing.lines().map(words).filter(|line| !line.is_empty());
        let found = self.lines.iter().map(|line| words(&line.text));
        found.clone().eq(written) || found.eq([words(closing)])
    }
}

fn shown(closing: &str) -> String {
    closing.trim().replace('\n', "\\n")
}

impl<E: Evaluator> Reader<'_, E> {
    /// Whether the closing text comes next, as it is written. It takes nothing.
    pub(super) fn is_at_closing(&mut self, closing: &str) -> Fallible<bool> {
        let sighting = self.sight(closing, Fit::AsItStands)?;
        Ok(sighting.is_some_and(|sighting| sighting.is_as_written(closing)))
    }

    /// The closing text's lines if they come next, or those of its beginning if the input ends there.
    fn sight(&mut self, closing: &str, fit: Fit) -> Fallible<Option<Sighting>> {
        let words: Vec<&str> = closing.split_whitespace().collect();
        let mut wanted = &words[..];
        let mut lines = Vec::new();
        let mut distance = 0;
        while !wanted.is_empty() || lines.is_empty() {
            distance = self.source.distance_to_filled(distance)?;
            let Some(line) = self.source.peek_at(distance)? else { break };
            let plain = (fit == Fit::Repaired).then(|| plain::separated(&line.text, &[], " "));
            let plain = plain.flatten().filter(|plain| !plain.is_empty());
            let text = plain.as_ref().unwrap_or(&line.text);
            let found: Vec<&str> = text.split_whitespace().take(wanted.len() + 1).collect();
            if !wanted.starts_with(&found) {
                return Ok(None);
            }
            wanted = &wanted[found.len()..];
            lines.push(line.clone());
            distance += 1;
        }
        Ok(Some(Sighting { lines, is_whole: wanted.is_empty() }))
    }

    /// Takes the closing text if it comes next. The end of the input stands for it, and so does a
    /// damaged form of it that cannot be the start of more `items`.
    pub(super) fn take_closing(
        &mut self,
        closing: &str,
        items: &[Item],
        place: Option<Place>,
    ) -> Fallible<bool> {
        let Some(first) = self.source.peek_filled()?.cloned() else {
            self.repair(Notice::Closing, || {
                Diagnostic::warning(format!(
                    "the input ends without its closing `{}`",
                    shown(closing)
                ))
            })?;
            return Ok(true);
        };
        let is_more = || could_start(items, &first, Fit::AsItStands);
        let sighting = match self.sight(closing, Fit::AsItStands)? {
            Some(sighting) if sighting.is_as_written(closing) => Some(sighting),
            Some(sighting) if !sighting.is_whole && sighting.lines.len() == 1 => Some(sighting),
            None if !plain::has_notation(&first.text) => None,
            _ => self.sight(closing, Fit::Repaired)?.filter(|_| !is_more()),
        };
        let Some(sighting) = sighting else { return Ok(false) };
        if !sighting.is_as_written(closing) {
            self.repair(Notice::Closing, || {
                let (subject, flaw) = match sighting.is_whole {
                    true => ("this", "written in another way"),
                    false => ("the last line", "cut short"),
                };
                Diagnostic::warning(format!(
                    "{subject} is taken for the closing `{}`",
                    shown(closing)
                ))
                .quote(first.quote_whole(), flaw)
            })?;
        }
        place.into_iter().for_each(|place| self.source.arrive_at(place));
        if self.is_exact() {
            self.proofread_closing(closing)?;
        } else {
            sighting.lines.iter().try_for_each(|_| self.source.take_filled().map(drop))?;
        }
        Ok(true)
    }

    fn proofread_closing(&mut self, closing: &str) -> Fallible<()> {
        for wanted in closing.lines() {
            if wanted.trim().is_empty() {
                self.source.expect_blank_lines(1);
                continue;
            }
            let line = self.source.take_filled()?.unwrap_or_default();
            exact::expect_text(&line.text, wanted, 0, |bytes| line.quote(bytes))?;
        }
        Ok(())
    }

    /// Takes the text that closes the cases, if it comes next.
    pub(super) fn take_last_closing(&mut self, closing: &str) -> Fallible<bool> {
        let is_over =
            self.take_closing(closing, &self.format.items, Some(Place::BeforeSentinel))?;
        if is_over && let Some(extra) = self.source.peek_filled()?.map(Line::quote_whole) {
            self.repair(Notice::Closing, || {
                Diagnostic::warning(format!(
                    "what follows the closing `{}` is ignored",
                    shown(closing)
                ))
                .quote(extra, "from here")
            })?;
        }
        Ok(is_over)
    }
}
