//! Functions on numbers.

use num_integer::Integer;

use super::arithmetic::overflow;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::value::{NEVER, Value};

pub fn power(args: &[&Value]) -> Fallible<Value> {
    let base = args[0].as_int();
    let exponent = args[1].as_int();
    if exponent < 0 {
        return Err(Diagnostic::run(format!("an integer has no power {exponent}"))
            .help("make the base a real"));
    }
    // Past 64 only the parity matters: any base but -1, 0 and 1 overflows.
    base.checked_pow(exponent.min(64 + exponent % 2) as u32).map(Value::Int).ok_or_else(overflow)
}

pub fn real_power(args: &[&Value]) -> Fallible<Value> {
    Value::real(args[0].as_real().powf(args[1].as_real()))
}

pub fn sqrt(args: &[&Value]) -> Fallible<Value> {
    Value::real(args[0].as_real().sqrt())
}

pub fn whole(number: f64) -> Fallible<Value> {
    if number.is_infinite() {
        return Ok(Value::Int(NEVER * number.signum() as i64));
    }
    let bound = -(i64::MIN as f64);
    if (-bound..bound).contains(&number) { Ok(Value::Int(number as i64)) } else { Err(overflow()) }
}

fn magnitudes(args: &[&Value]) -> [u64; 2] {
    [0, 1].map(|index| args[index].as_int().unsigned_abs())
}

pub fn gcd(args: &[&Value]) -> Fallible<Value> {
    let [a, b] = magnitudes(args);
    i64::try_from(a.gcd(&b)).map(Value::Int).map_err(|_| overflow())
}

pub fn lcm(args: &[&Value]) -> Fallible<Value> {
    let [a, b] = magnitudes(args);
    let multiple = (a / a.gcd(&b).max(1)).checked_mul(b);
    multiple.and_then(|multiple| i64::try_from(multiple).ok()).map(Value::Int).ok_or_else(overflow)
}

pub fn modulus(number: i64) -> Fallible<i64> {
    if number > 0 {
        Ok(number)
    } else {
        Err(Diagnostic::run(format!("a modulus must be positive, but this is {number}")))
    }
}

pub fn modular_product(a: i64, b: i64, modulus: i64) -> i64 {
    match a.checked_mul(b) {
        Some(product) => product.rem_euclid(modulus),
        None => (i128::from(a) * i128::from(b)).rem_euclid(modulus.into()) as i64,
    }
}

pub fn modular_inverse(number: i64, of: i64) -> Fallible<i64> {
    let modulus = i128::from(modulus(of)?);
    let found = i128::from(number).rem_euclid(modulus).extended_gcd(&modulus);
    match found.gcd {
        1 => Ok(found.x.rem_euclid(modulus) as i64),
        _ => Err(Diagnostic::run(format!("{number} has no inverse modulo {of}"))),
    }
}

/// A negative power is one of the inverse.
pub fn modular_power(args: &[&Value]) -> Fallible<Value> {
    let exponent = args[1].as_int();
    let modulus = modulus(args[2].as_int())?;
    let base =
        if exponent < 0 { modular_inverse(args[0].as_int(), modulus)? } else { args[0].as_int() };
    let exponent = exponent.unsigned_abs();
    let step = |power, bit: u32| {
        let square = modular_product(power, power, modulus);
        if exponent >> bit & 1 == 1 { modular_product(square, base, modulus) } else { square }
    };
    Ok(Value::Int((0..u64::BITS - exponent.leading_zeros()).rev().fold(1 % modulus, step)))
}
