//! Type inference.
//!
//! Types flow from the leaves of an expression to its root, so nearly all are known at once. The
//! item type of an empty collection is not. It is a *hole*, which unification fills when a later line
//! uses the collection. The next pass then starts with that type.

mod inference;

pub use inference::Inference;
