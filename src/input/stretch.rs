//! The whole lines in a stream's buffer, read where they lie. Each comes without the spaces at its end.

pub struct Stretch<'b> {
    rest: &'b [u8],
    /// The number of the line before `rest`, and its bytes up to the line end.
    number: usize,
    latest: &'b [u8],
    /// How many lines have been passed that are not blank.
    pub taken: usize,
}

#[inline(always)]
fn without_return(line: &[u8]) -> &[u8] {
    line.strip_suffix(b"\r").unwrap_or(line)
}

#[inline(always)]
fn trimmed(line: &[u8]) -> &[u8] {
    &line[..line.iter().rposition(|byte| *byte != b' ').map_or(0, |last| last + 1)]
}

impl<'b> Stretch<'b> {
    /// This many lines have come before the buffer.
    pub fn new(buffer: &'b [u8], number: usize) -> Self {
        Self { rest: buffer, number, latest: &[], taken: 0 }
    }

    pub fn bytes_left(&self) -> usize {
        self.rest.len()
    }

    /// The number of the line that was passed last, and all of its text.
    pub fn latest(&self) -> (usize, &'b [u8]) {
        (self.number, self.latest)
    }

    /// The next line up to its line end, and what follows it.
    #[inline(always)]
    fn split(&self) -> Option<(&'b [u8], &'b [u8])> {
        let end = memchr::memchr(b'\n', self.rest)?;
        Some((without_return(&self.rest[..end]), &self.rest[end + 1..]))
    }

    /// Shows the first line that is not blank.
    #[inline]
    pub fn skip_blank_lines(&mut self) -> Option<&'b [u8]> {
        loop {
            let (line, rest) = self.split()?;
            if !trimmed(line).is_empty() {
                return Some(line);
            }
            self.rest = rest;
            self.number += 1;
        }
    }

    /// `None` at a blank line too.
    #[inline(always)]
    pub fn next(&mut self) -> Option<&'b [u8]> {
        (self.latest, self.rest) = self.split()?;
        self.number += 1;
        self.taken += 1;
        Some(trimmed(self.latest)).filter(|line| !line.is_empty())
    }

    /// Passes at most this many groups of lines, for as long as `accepts` does, and says how many. That is
    /// given the lines that follow, up to a blank one.
    #[inline(always)]
    pub fn take_while(
        &mut self,
        most: usize,
        mut accepts: impl FnMut(&mut Lines<'b>) -> bool,
    ) -> usize {
        let ends = memchr::memchr_iter(b'\n', self.rest);
        let mut lines = Lines { buffer: self.rest, ends, used: 0, count: 0, latest: self.latest };
        let mut groups = 0;
        let mut used = 0;
        let mut count = 0;
        while groups < most && accepts(&mut lines) {
            groups += 1;
            used = lines.used;
            count = lines.count;
            self.latest = lines.latest;
        }
        self.rest = &self.rest[used..];
        self.number += count;
        self.taken += count;
        groups
    }
}

pub struct Lines<'b> {
    buffer: &'b [u8],
    ends: memchr::Memchr<'b>,
    /// The bytes and the lines that have been given.
    used: usize,
    count: usize,
    latest: &'b [u8],
}

impl<'b> Iterator for Lines<'b> {
    type Item = &'b [u8];

    #[inline(always)]
    fn next(&mut self) -> Option<&'b [u8]> {
        let end = self.ends.next()?;
        self.latest = without_return(&self.buffer[self.used..end]);
        self.used = end + 1;
        self.count += 1;
        Some(trimmed(self.latest)).filter(|line| !line.is_empty())
    }
}
