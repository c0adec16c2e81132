//! Functions of one character, looked up in tables of their values for ASCII.

use std::sync::Arc;

use super::function::Lowering;
use super::operations::{by_library, error_of};
use super::value::{Val, flatten, ranges};
use super::{arithmetic, sequences, slots, stepping, traps};
use crate::ir::{Expr, Op, Type};
use crate::lir::{FRAME, Operand, Range, WORD_BYTES, Word};
use crate::runtime::frame::WORD;
use crate::value::Value;

/// A character's place in a table. The first column is zero where there is no value. The others have a flat
/// value's words. Any other value is a constant in the frame, and the first column has its offset.
struct Row {
    address: Operand,
    /// The table, and the character's distance in bytes into each column.
    columns: Arc<[Word]>,
    place: Operand,
    /// The distance in bytes from one column to the next.
    stride: usize,
    ranges: Vec<Range>,
    is_absent: Operand,
}

impl Row {
    fn of(f: &mut Lowering, values: &[Option<Value>], character: Operand, ty: &Type) -> Self {
        let b = f.b;
        let width = if ty.is_flat() { ty.width() } else { 0 };
        let row = |value: &Option<Value>| -> Vec<Word> {
            match value {
                Some(value) if ty.is_flat() => [1].into_iter().chain(flatten(value)).collect(),
                Some(value) => {
                    let index =
                        f.analysis.storage.constants.get_index_of(&(value.clone(), ty.clone()));
                    vec![index.map_or(0, |index| f.layout.constants[index] as Word)]
                }
                None => vec![0; 1 + width],
            }
        };
        let rows: Vec<_> = values.iter().chain([&None]).map(row).collect();
        let columns: Arc<[Word]> =
            (0..=width).flat_map(|column| rows.iter().map(move |row| row[column])).collect();
        let table = Operand::address_of(&columns[0]);
        f.pin(Arc::clone(&columns));
        let flat: Vec<Value> = values.iter().flatten().filter(|_| ty.is_flat()).cloned().collect();
        let place = b.mul(b.min(character, values.len() as Word), WORD_BYTES);
        let address = b.add(table, place);
        let is_absent = if rows[..values.len()].iter().all(|row| row[0] != 0) {
            b.le(values.len() as Word, character)
        } else {
            b.not(b.load(address, 0))
        };
        let ranges = sequences::ranges_of(&flat).unwrap_or_else(|| ranges(ty));
        Self { address, columns, place, stride: WORD * rows.len(), ranges, is_absent }
    }

    /// The value, borrowed.
    fn load(&self, f: &mut Lowering, ty: &Type) -> Val {
        let b = f.b;
        if !ty.is_flat() {
            return f.load_words(b.add(FRAME, b.load(self.address, 0)), 0, &self.ranges);
        }
        let word = |(column, range)| {
            let word = b.within(b.load(self.address, self.stride * column), range);
            stepping::note_entry(f, word, &self.columns[self.stride / WORD * column..], self.place);
            word
        };
        Val::of((1..).zip(self.ranges.iter().copied()).map(word))
    }
}

/// A library function with a flat value.
pub fn operation(f: &mut Lowering, op: Op, character: Operand, ty: &Type) -> Val {
    let operands = [(&Type::Char, &[character][..])];
    if f.b.constant(character).is_some() {
        return by_library(f, op, &operands, ty);
    }
    let values: Vec<Option<Value>> =
        ('\0'..='\x7f').map(|own| op.apply(&[&Value::Char(own)]).ok()).collect();
    let row = Row::of(f, &values, character, ty);
    if f.b.range(character).high < values.len() as Word {
        traps::fail_if(f, row.is_absent, &operands, error_of(op));
        return row.load(f, ty);
    }
    arithmetic::unless(f, row.is_absent, op, &operands, ty, |f| row.load(f, ty).words)
}

/// The value, if the expression has a table. `plainly` lowers it as it is written.
pub fn expression<'a>(
    f: &mut Lowering<'a>,
    expr: &Expr,
    plainly: impl Fn(&mut Lowering<'a>) -> Val,
) -> Option<Val> {
    let tables = &f.analysis.storage.character_tables;
    let table = tables.iter().find(|table| table.expr.span == expr.span && table.expr == *expr);
    let table = table.filter(|table| table.expr.ty == expr.ty)?;
    let character = slots::words(f, table.character)[0];
    if f.b.constant(character).is_some() {
        return None;
    }
    let row = Row::of(f, &table.values, character, &expr.ty);
    let words = f.choose(row.is_absent, true, expr.ty.width(), |f, is_absent| {
        let value = if is_absent { plainly(f) } else { row.load(f, &expr.ty) };
        f.owned(&expr.ty, value).words
    });
    Some(Val { is_owned: true, ..Val::of(words) })
}
