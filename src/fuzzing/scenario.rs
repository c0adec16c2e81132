//! The parser, the checker and the formatter.

use super::assert_presentable;
use crate::format::format;
use crate::scenario::diagnose;
use crate::{limits, syntax};

/// Every mistake can be shown, and whatever parses can be formatted, once and for all.
pub fn scenario_is_handled(text: &str) {
    diagnose(text, &syntax::no_files).iter().for_each(|fault| assert_presentable(fault, text));
    if limits::with_stack(|| syntax::parse(text).is_ok()) {
        let formatted = format(text).expect("what parses can be formatted");
        assert_eq!(format(&formatted).as_ref(), Ok(&formatted), "formatting does not settle");
    }
}
