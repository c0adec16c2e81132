//! A list of records as compiled code keeps it: a word for each field, with no value made for any.

use std::ops::Range;

use crate::ir::Type;
use crate::value::Value;

#[derive(Clone, Debug, Default)]
pub struct Packed {
    /// The fields, end to end. That of a text or a list is its index in `spans`.
    pub words: Vec<i64>,
    /// The items of all the lists, in the same form.
    pub items: Vec<i64>,
    letters: String,
    /// Where each text lies in `letters`, or each list in `items`.
    spans: Vec<Range<usize>>,
}

impl Packed {
    /// Whether a field of this type can be packed.
    pub fn suits(ty: &Type) -> bool {
        let is_one_word = |ty: &Type| *ty == Type::Text || ty.is_flat() && ty.width() == 1;
        is_one_word(if let Type::List(item) = ty { item } else { ty })
    }

    pub fn clear(&mut self) {
        self.words.clear();
        self.items.clear();
        self.letters.clear();
        self.spans.clear();
    }

    /// Keeps the text, and gives its word.
    pub fn add_text(&mut self, text: &str) -> i64 {
        self.letters += text;
        self.add_span(self.letters.len() - text.len()..self.letters.len())
    }

    /// The word of the list of the items from this index on.
    pub fn close_list(&mut self, first: usize) -> i64 {
        self.add_span(first..self.items.len())
    }

    fn add_span(&mut self, span: Range<usize>) -> i64 {
        self.spans.push(span);
        self.spans.len() as i64 - 1
    }

    /// Adds a field whose type suits.
    pub fn push(&mut self, field: &Value) {
        let word = self.word_of(field);
        self.words.push(word);
    }

    fn word_of(&mut self, value: &Value) -> i64 {
        match value {
            Value::Text(text) => self.add_text(text.as_str()),
            Value::List(items) => {
                let first = self.items.len();
                for item in items.iter() {
                    let word = self.word_of(item);
                    self.items.push(word);
                }
                self.close_list(first)
            }
            _ => value.scalar_word().expect("the type suits"),
        }
    }

    pub fn text(&self, word: i64) -> &str {
        &self.letters[self.spans[word as usize].clone()]
    }

    pub fn list(&self, word: i64) -> &[i64] {
        &self.items[self.spans[word as usize].clone()]
    }

    /// The number of words and letters.
    pub fn size(&self) -> usize {
        self.words.len() + self.items.len() + self.letters.len()
    }

    /// The list of the records, which have this type.
    pub fn unpacked(&self, record: &Type) -> Value {
        let rows = self.words.chunks(record.width());
        Value::list(rows.map(|mut row| record.value_of(&mut row, &|ty, word| self.value(ty, word))))
    }

    fn value(&self, ty: &Type, word: i64) -> Value {
        match ty {
            Type::Text => Value::text(self.text(word)),
            Type::List(item) => {
                Value::list(self.list(word).iter().map(|own| self.value(item, *own)))
            }
            _ => ty.scalar_of(word),
        }
    }
}
