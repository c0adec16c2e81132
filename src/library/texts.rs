//! Functions on characters and text.

use super::constants::{COMPASS, ORTHOGONAL};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::limits;
use crate::value::{Format, NEVER, Printer, Value};

pub fn format(value: &Value, format: Format, knows_never: bool) -> Value {
    let plain = match (value, format.decimals) {
        (Value::Real(number), Some(decimals)) if number.is_finite() => {
            format!("{:.*}", decimals.into(), number.0)
        }
        (Value::Int(number), Some(decimals @ 1..))
            if !knows_never || number.unsigned_abs() != NEVER as u64 =>
        {
            format!("{number}.{}", "0".repeat(decimals.into()))
        }
        (Value::Int(number), _) if !knows_never => number.to_string(),
        _ => Printer { value, knows_never }.to_string(),
    };
    Value::text(if format.width == 0 { plain } else { padded(&plain, format).concat() })
}

/// The pieces of a text that is filled up to the format's width.
pub fn padded(plain: &str, format: Format) -> [&str; 3] {
    const fn filler(bytes: &[u8; 256]) -> &str {
        match str::from_utf8(bytes) {
            Ok(text) => text,
            Err(_) => "",
        }
    }
    let missing = usize::from(format.width).saturating_sub(plain.chars().count());
    let [spaces, zeros] =
        const { [filler(&[b' '; 256]), filler(&[b'0'; 256])] }.map(|all| &all[..missing]);
    match plain.strip_prefix('-') {
        _ if format.left_aligned => [plain, spaces, ""],
        Some(digits) if format.zero_filled => ["-", zeros, digits],
        _ if format.zero_filled => [zeros, plain, ""],
        _ => [spaces, plain, ""],
    }
}

pub fn digit(args: &[&Value]) -> Fallible<Value> {
    match args[0].as_char() {
        digit @ '0'..='9' => Ok(Value::Int(digit as i64 - '0' as i64)),
        _ => Err(Diagnostic::run(format!("{} is not a digit", args[0].quoted()))),
    }
}

pub fn upper(args: &[&Value]) -> Fallible<Value> {
    Ok(match args[0] {
        Value::Char(character) => Value::Char(character.to_ascii_uppercase()),
        text => Value::text(text.as_text().as_str().to_ascii_uppercase()),
    })
}

pub fn lower(args: &[&Value]) -> Fallible<Value> {
    Ok(match args[0] {
        Value::Char(character) => Value::Char(character.to_ascii_lowercase()),
        text => Value::text(text.as_text().as_str().to_ascii_lowercase()),
    })
}

pub fn character(args: &[&Value]) -> Fallible<Value> {
    let code = u32::try_from(args[0].as_int()).ok().and_then(char::from_u32);
    code.map(Value::Char).ok_or_else(|| {
        Diagnostic::run(format!("{} is not the code of a Unicode character", args[0]))
    })
}

pub fn integer(args: &[&Value]) -> Fallible<Value> {
    let number = args[0].as_text().as_str().trim().parse();
    number
        .map(Value::Int)
        .map_err(|_| Diagnostic::run(format!("{} is not a 64-bit integer", args[0].quoted())))
}

pub fn numbers(args: &[&Value]) -> Fallible<Value> {
    let mut rest = args[0].as_text().as_str();
    let mut numbers = Vec::new();
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        let end =
            rest[start..].find(|c: char| !c.is_ascii_digit()).map_or(rest.len(), |n| start + n);
        let is_signed = rest[..start].ends_with('-') && (start > 1 || numbers.is_empty());
        numbers.push(integer(&[&Value::text(&rest[start - usize::from(is_signed)..end])])?);
        rest = &rest[end..];
    }
    Ok(Value::list(numbers))
}

/// Takes items that are already text or characters.
pub fn join(args: &[&Value]) -> Fallible<Value> {
    let mut text = String::new();
    for (index, item) in args[0].as_list().iter().enumerate() {
        text += if index == 0 { "" } else { args[1].as_text().as_str() };
        text += &item.to_string();
        limits::collection(text.len() as u128)?;
    }
    Ok(Value::text(text))
}

pub fn split(args: &[&Value]) -> Fallible<Value> {
    let text = args[0].as_text().as_str();
    let separator = args[1].as_text().as_str();
    if separator.is_empty() {
        return Err(
            Diagnostic::run("cannot split at empty text").help("`list(text)` gives its characters")
        );
    }
    Ok(Value::list(text.split(separator).map(Value::text)))
}

pub fn replace(args: &[&Value]) -> Fallible<Value> {
    let [text, from, to] = [0, 1, 2].map(|index| args[index].as_text().as_str());
    replaced(text, from, to).map(Value::text)
}

pub fn replaced(text: &str, from: &str, to: &str) -> Fallible<String> {
    // Only a longer text can pass the limit.
    if to.len() > from.len() {
        limits::collection(text.matches(from).count() as u128 * to.len() as u128)?;
    }
    // `str::replace` swaps single bytes quickly, and sets a search up for all else. For one byte that
    // takes longer than going through a short text.
    let (&[only], 0 | 2..) = (from.as_bytes(), to.len()) else { return Ok(text.replace(from, to)) };
    let mut result = String::with_capacity(text.len());
    for own in text.chars() {
        if own == char::from(only) { result.push_str(to) } else { result.push(own) }
    }
    Ok(result)
}

pub fn direction(args: &[&Value]) -> Fallible<Value> {
    let ways: [&str; 4] = ["NnUu^↑", "EeRr>→", "SsDdv↓", "WwLl<←"];
    match ways.iter().position(|letters| letters.contains(args[0].as_char())) {
        Some(way) => Ok(Value::position(ORTHOGONAL[way], 2)),
        None => Err(Diagnostic::run(format!("{} does not name a direction", args[0].quoted()))
            .help("the directions are NESW, URDL, ^>v< and ↑→↓←")),
    }
}

pub fn spell(args: &[&Value]) -> Fallible<Value> {
    let letters: Vec<char> = args[1].as_text().characters().collect();
    let ways = match letters.len() {
        4 | 6 => &ORTHOGONAL[..letters.len()],
        8 => &COMPASS[..],
        _ => {
            return Err(Diagnostic::run("`spell` needs a letter for each of 4, 6 or 8 directions"));
        }
    };
    let letter = |step: &Value| {
        let way = ways.iter().position(|way| *way == step.as_point());
        way.map(|way| letters[way])
            .ok_or_else(|| Diagnostic::run(format!("no letter stands for the move {step}")))
    };
    args[0].as_list().iter().map(letter).collect::<Fallible<String>>().map(Value::text)
}
