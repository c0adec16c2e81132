//! The input's lines, whatever encoding and line ends the file was saved with.

use std::collections::VecDeque;
use std::io::{BufRead, Cursor, Read};
use std::ops::Range;
use std::sync::Arc;

use super::comments::Verdict;
use super::exact::Proofreader;
use super::layout::Place;
use super::stretch::{Lines, Stretch};
use crate::diagnostic::{Diagnostic, Fallible, Fault, Quote};
use crate::encoding::{self, CTRL_Z, JOINER, is_fancy_space, is_invisible};
use crate::limits;

#[derive(Clone, Debug, Default)]
pub struct Line {
    /// From 1.
    pub number: usize,
    /// Without the line end, and with every kind of space as a plain one.
    pub text: String,
    /// How many comment lines the input has before this one.
    pub comments: usize,
}

impl Line {
    /// Its number if comment lines are not counted.
    pub fn position(&self) -> usize {
        self.number - self.comments
    }

    /// What this line is read as.
    pub fn with_text(&self, text: String) -> Self {
        Self { text, ..*self }
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim_ascii().is_empty()
    }

    pub fn quote(&self, bytes: Range<usize>) -> Quote {
        Quote { line_number: self.number, line: Arc::from(self.text.as_str()), bytes }
    }

    /// All but the blanks around it.
    pub fn quote_whole(&self) -> Quote {
        let start = self.text.len() - self.text.trim_ascii_start().len();
        self.quote(start..self.text.trim_ascii_end().len().max(start))
    }
}

type Filter<'r> = Box<dyn FnMut(&Line) -> Fallible<Verdict> + 'r>;

pub struct Source<'r> {
    bytes: Box<dyn BufRead + 'r>,
    filter: Filter<'r>,
    ahead: VecDeque<Line>,
    /// Whether the filter can drop a line that an item could read.
    pub skips_lines: bool,
    lines_read: usize,
    pub comments_read: usize,
    /// The first Markdown fence that was dropped.
    pub fence: Option<Quote>,
    pub lines_taken: usize,
    /// The position of the latest line taken, and the number of comments before it.
    pub position: usize,
    pub comments_passed: usize,
    /// Whether there is a zero byte near the start, though perhaps in a line that is yet to come.
    pub looks_binary: bool,
    /// The latest line taken that was not blank, to show where the input ends.
    pub latest: Option<Line>,
    pub proofreader: Option<Proofreader>,
}

fn unreadable(error: std::io::Error) -> Fault {
    Diagnostic::input(format!("cannot read the input: {error}"))
}

impl<'r> Source<'r> {
    pub fn new(
        bytes: impl BufRead + 'r,
        filter: impl FnMut(&Line) -> Fallible<Verdict> + 'r,
    ) -> Self {
        Self {
            bytes: Box::new(bytes),
            ahead: VecDeque::new(),
            filter: Box::new(filter),
            skips_lines: false,
            lines_read: 0,
            comments_read: 0,
            fence: None,
            lines_taken: 0,
            position: 0,
            comments_passed: 0,
            looks_binary: false,
            latest: None,
            proofreader: None,
        }
    }

    /// Says what the blank lines before the next line, if any, would part.
    pub fn arrive_at(&mut self, place: Place) {
        if let Some(proofreader) = &mut self.proofreader {
            proofreader.arrive_at(place);
        }
    }

    /// Says that a judge's file has this many blank lines here, besides those of the layout.
    pub fn expect_blank_lines(&mut self, count: usize) {
        if let Some(proofreader) = &mut self.proofreader {
            proofreader.extra_blank_lines += count;
        }
    }

    /// Makes the unread part of the latest line the next line.
    pub fn put_back(&mut self, line: Line) {
        self.ahead.push_front(line);
    }

    /// Once the last case has been read.
    pub fn finish(&mut self) -> Fallible<()> {
        if self.proofreader.is_some() {
            self.peek_filled()?;
        }
        self.proofreader
            .as_mut()
            .map_or(Ok(()), |proofreader| proofreader.finish(self.lines_read, self.comments_read))
    }

    /// The line this many after the next one.
    pub fn peek_at(&mut self, distance: usize) -> Fallible<Option<&Line>> {
        while self.ahead.len() <= distance && self.read_more()? {}
        Ok(self.ahead.get(distance))
    }

    /// Drops blank lines, and shows the one after them.
    pub fn peek_filled(&mut self) -> Fallible<Option<&Line>> {
        while self.peek_at(0)?.is_some_and(Line::is_blank) {
            if let Some((blank, proofreader)) =
                self.ahead.pop_front().zip(self.proofreader.as_mut())
            {
                proofreader.pass_over(&blank);
            }
        }
        self.peek_at(0)
    }

    pub fn take(&mut self) -> Fallible<Option<Line>> {
        self.peek_at(0)?;
        let line = self.ahead.pop_front();
        if let Some(line) = &line {
            self.lines_taken += 1;
            self.position = line.position();
            self.comments_passed = line.comments;
        }
        if let Some((line, proofreader)) = line.as_ref().zip(self.proofreader.as_mut()) {
            proofreader.take(line)?;
        }
        if let Some(line) = line.as_ref().filter(|line| !line.is_blank()) {
            let latest = self.latest.get_or_insert_default();
            latest.number = line.number;
            latest.text.clone_from(&line.text);
        }
        Ok(line)
    }

    /// Takes at most this many groups of lines, for as long as `accepts` does, straight from the stream's buffer.
    /// It must refuse all but ASCII.
    #[inline]
    pub fn take_while(
        &mut self,
        most: usize,
        mut accepts: impl FnMut(&mut Lines) -> bool,
    ) -> Fallible<usize> {
        let mut count = 0;
        if most > 0 {
            self.take_stretch(|lines| {
                count = lines.take_while(most, &mut accepts);
                Some(())
            })?;
        }
        Ok(count)
    }

    /// Lets `read` go through the lines in the stream's buffer, and takes those that it has passed,
    /// unless it gives `None`. It must refuse all but ASCII. Says whether any line was taken.
    #[inline]
    pub fn take_stretch(
        &mut self,
        read: impl FnOnce(&mut Stretch) -> Option<()>,
    ) -> Fallible<bool> {
        if self.proofreader.is_some() || self.skips_lines || !self.ahead.is_empty() {
            return Ok(false);
        }
        let buffer = self.bytes.fill_buf().map_err(unreadable)?;
        let mut lines = Stretch::new(buffer, self.lines_read);
        if read(&mut lines).is_none() || lines.taken == 0 {
            return Ok(false);
        }
        let used = buffer.len() - lines.bytes_left();
        let (number, latest) = lines.latest();
        self.lines_read = number;
        self.lines_taken += lines.taken;
        self.position = self.lines_read - self.comments_read;
        self.comments_passed = self.comments_read;
        let kept = self.latest.get_or_insert_default();
        kept.number = self.lines_read;
        str::from_utf8(latest).unwrap_or_default().clone_into(&mut kept.text);
        self.bytes.consume(used);
        Ok(true)
    }

    pub fn take_filled(&mut self) -> Fallible<Option<Line>> {
        self.peek_filled()?;
        self.take()
    }

    /// The first line at this distance or beyond that is not blank. It drops nothing.
    pub fn peek_filled_from(&mut self, distance: usize) -> Fallible<Option<&Line>> {
        let distance = self.distance_to_filled(distance)?;
        self.peek_at(distance)
    }

    /// The least distance from this one on at which there is no blank line.
    pub fn distance_to_filled(&mut self, mut distance: usize) -> Fallible<usize> {
        while self.peek_at(distance)?.is_some_and(Line::is_blank) {
            distance += 1;
        }
        Ok(distance)
    }

    /// Whether any line that is left is not blank. It drops nothing.
    pub fn has_filled(&mut self) -> Fallible<bool> {
        // From the back, where an earlier call has left the line that it found.
        let is_waiting = self.ahead.iter().rev().any(|line| !line.is_blank());
        Ok(is_waiting || self.peek_filled_from(self.ahead.len())?.is_some())
    }

    fn read_more(&mut self) -> Fallible<bool> {
        if self.lines_read == 0 {
            self.decode_utf16()?;
        }
        if let Some(text) = self.read_printable()? {
            return self.push(text).map(|()| true);
        }
        let mut bytes = Vec::new();
        let length = self
            .bytes
            .by_ref()
            .take(limits::LINE_BYTES as u64 + 1)
            .read_until(b'\n', &mut bytes)
            .map_err(unreadable)?;
        if let Some(proofreader) = &mut self.proofreader {
            proofreader.inspect(&bytes, self.lines_read + 1);
        }
        let is_last = bytes.pop_if(|byte| *byte == b'\n').is_none();
        while bytes.pop_if(|byte| *byte == b'\r' || is_last && *byte == CTRL_Z).is_some() {}
        if memchr::memchr(0, &bytes).is_some() {
            return Err(Diagnostic::input(format!(
                "the input is not text: line {} holds a zero byte",
                self.lines_read + 1
            )));
        }
        if length > limits::LINE_BYTES {
            return Err(Diagnostic::limit(format!(
                "line {} of the input is past the limit of {} MiB",
                self.lines_read + 1,
                limits::LINE_BYTES >> 20
            )));
        }
        if is_last && bytes.is_empty() {
            return Ok(false);
        }
        let text = plain(bytes);
        if memchr::memchr(b'\r', text.as_bytes()).is_some() {
            text.split('\r').try_for_each(|part| self.push(part.to_owned()))?;
        } else {
            self.push(text)?;
        }
        Ok(true)
    }

    /// The next line, if it is all in the stream's buffer and is printable ASCII, which needs no care.
    fn read_printable(&mut self) -> Fallible<Option<String>> {
        let buffer = self.bytes.fill_buf().map_err(unreadable)?;
        let is_printable =
            |line: &&[u8]| line.iter().fold(true, |all, byte| all & matches!(byte, b' '..=b'~'));
        let line = memchr::memchr(b'\n', buffer).map(|end| &buffer[..end]);
        let line =
            line.filter(|line| self.proofreader.is_none() && line.len() < limits::LINE_BYTES);
        let text = line.filter(is_printable).and_then(|line| String::from_utf8(line.to_vec()).ok());
        Ok(text.inspect(|text| self.bytes.consume(text.len() + 1)))
    }

    fn push(&mut self, text: String) -> Fallible<()> {
        self.lines_read += 1;
        let line = Line { number: self.lines_read, text, comments: self.comments_read };
        match (self.filter)(&line)? {
            Verdict::Keep => self.ahead.push_back(line),
            Verdict::Blank => self.ahead.push_back(line.with_text(String::new())),
            Verdict::Comment => self.comments_read += 1,
            Verdict::Fence => {
                self.comments_read += 1;
                self.fence.get_or_insert_with(|| line.quote_whole());
            }
        }
        Ok(())
    }

    /// Replaces the stream by its UTF-8 form if it starts with a UTF-16 byte-order mark.
    fn decode_utf16(&mut self) -> Fallible<()> {
        let start = self.bytes.fill_buf().map_err(unreadable)?;
        if !encoding::is_utf16(start) {
            self.looks_binary = start[..start.len().min(4096)].contains(&0);
            return Ok(());
        }
        let mut bytes = Vec::new();
        let mut limited = self.bytes.by_ref().take(limits::LINE_BYTES as u64 + 1);
        if limited.read_to_end(&mut bytes).map_err(unreadable)? > limits::LINE_BYTES {
            return Err(Diagnostic::limit(format!(
                "an input in UTF-16 is limited to {} MiB",
                limits::LINE_BYTES >> 20
            ))
            .help("save it as UTF-8"));
        }
        let damaged =
            || Diagnostic::input("the input is not text: it starts as UTF-16, but is not");
        self.bytes = Box::new(Cursor::new(encoding::from_utf16(&bytes).ok_or_else(damaged)?));
        Ok(())
    }
}

/// The text without invisible characters. Bytes that are not UTF-8 are read as Latin-1.
fn plain(bytes: Vec<u8>) -> String {
    let text = String::from_utf8(bytes)
        .unwrap_or_else(|error| error.as_bytes().iter().copied().map(char::from).collect());
    if text.is_ascii() {
        return text;
    }
    // A joiner between emoji stays, so that their picture is not taken for several cells.
    let is_kept = |(at, character): &(usize, char)| {
        !is_invisible(*character)
            || *character == JOINER && text[..*at].ends_with(|c: char| !c.is_ascii())
    };
    let visible = text.char_indices().filter(is_kept).map(|(_, character)| character);
    visible.map(|character| if is_fancy_space(character) { ' ' } else { character }).collect()
}
