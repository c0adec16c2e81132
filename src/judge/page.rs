//! The text of one case while it is written, with the blank lines that the layout calls for.

use crate::input::{Layout, Place};

pub struct Page<'l> {
    pub layout: &'l Layout,
    pub text: String,
    place: Option<Place>,
    /// What comes before a case's first line depends on its place in the input.
    is_begun: bool,
}

/// A point to go back to.
#[derive(Clone, Copy)]
pub struct Bookmark(usize, Option<Place>, bool);

impl<'l> Page<'l> {
    pub fn new(layout: &'l Layout) -> Self {
        Self { layout, text: String::new(), place: None, is_begun: false }
    }

    pub fn arrive_at(&mut self, place: Place) {
        self.place.get_or_insert(place);
    }

    pub fn line(&mut self, line: &str) {
        if let Some(place) = self.place.take().filter(|_| self.is_begun) {
            self.text += &"\n".repeat(self.layout.blank_lines(place));
        }
        self.is_begun = true;
        self.text += line;
        self.text.push('\n');
    }

    pub fn empty_list(&mut self) {
        self.text.push('\n');
    }

    pub fn bookmark(&self) -> Bookmark {
        Bookmark(self.text.len(), self.place, self.is_begun)
    }

    pub fn go_back(&mut self, Bookmark(length, place, is_begun): Bookmark) {
        self.text.truncate(length);
        self.place = place;
        self.is_begun = is_begun;
    }
}
