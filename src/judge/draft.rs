//! One case as a tree that can be edited with no knowledge of its format.

use super::board::Board;
use crate::value::Value;

#[derive(Clone, Debug)]
pub enum Draft {
    Number(Number),
    /// A list's items or records, or a word's letters.
    List(Vec<Draft>),
    /// A line's fields, or the items of a record or a case.
    Group(Vec<Draft>),
    Board(Board),
    /// A generator's value for a field, which is written as it is.
    Given(Value),
}

/// An integer, a real in millionths, or a letter's index in its alphabet.
#[derive(Clone, Copy, Debug)]
pub struct Number {
    pub value: i64,
    pub low: i64,
    pub high: i64,
}

impl Number {
    pub fn plainest(self) -> i64 {
        0.clamp(self.low, self.high)
    }
}

/// How intricate a draft is. Shrinking only ever lowers it, so it comes to an end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Weight {
    parts: usize,
    magnitude: u128,
}

impl Draft {
    pub fn children(&self) -> &[Self] {
        match self {
            Self::List(children) | Self::Group(children) => children,
            Self::Number(_) | Self::Board(_) | Self::Given(_) => &[],
        }
    }

    pub fn as_number(&self) -> Option<i64> {
        if let Self::Number(number) = self { Some(number.value) } else { None }
    }

    pub fn as_board(&self) -> Option<&Board> {
        if let Self::Board(board) = self { Some(board) } else { None }
    }

    /// This node and all below it, each before its children.
    pub fn nodes(&self) -> Vec<&Self> {
        let mut nodes = Vec::new();
        let mut waiting = vec![self];
        while let Some(node) = waiting.pop() {
            nodes.push(node);
            waiting.extend(node.children().iter().rev());
        }
        nodes
    }

    /// The node at this index of `nodes`.
    pub fn node_mut(&mut self, index: usize) -> &mut Self {
        let mut waiting = vec![self];
        for _ in 0..index {
            if let Some(Self::List(children) | Self::Group(children)) = waiting.pop() {
                waiting.extend(children.iter_mut().rev());
            }
        }
        waiting.pop().expect("the index is that of a node")
    }

    /// Calls `edit` on this node and then on all below it.
    pub fn edit(&mut self, edit: &mut impl FnMut(&mut Self)) {
        edit(self);
        if let Self::List(children) | Self::Group(children) = self {
            children.iter_mut().for_each(|child| child.edit(edit));
        }
    }

    pub fn boards_mut(&mut self) -> Vec<&mut Board> {
        match self {
            Self::Board(board) => vec![board],
            Self::List(children) | Self::Group(children) => {
                children.iter_mut().flat_map(Self::boards_mut).collect()
            }
            Self::Number(_) | Self::Given(_) => Vec::new(),
        }
    }

    /// The cells of all its boards.
    pub fn cells(&self) -> usize {
        self.nodes().into_iter().filter_map(Self::as_board).map(|board| board.cells.len()).sum()
    }

    pub fn weight(&self) -> Weight {
        let mut weight = Weight::default();
        for node in self.nodes() {
            let (parts, magnitude) = match node {
                Self::Number(number) => (1, number.value.unsigned_abs().into()),
                Self::Board(board) => (board.cells.len(), board.magnitude()),
                Self::List(_) | Self::Group(_) | Self::Given(_) => (1, 0),
            };
            weight.parts += parts;
            weight.magnitude += magnitude;
        }
        weight
    }
}
