// Floats as their bits: tests, comparisons, and the arithmetic that must be exact.
//
// A shader compiler may assume that there is no NaN or infinity, and may reassociate. WGSL also
// lets a quotient be 2.5 units in the last place out, so that 6 / 3 might round down to 1. None of
// that touches integers. As in TensorFlow, arithmetic takes a subnormal for zero.

const SIGN = 0x80000000u;
const INFINITY = 0x7f800000u;
const NAN = 0x7fc00000u;
const ONE = 0x3f800000u;
const LEAST_NORMAL = 0x800000u;

// An infinity in a constant expression is a compile error, and behind a call it is only a value.
fn from_bits(bits: u32) -> f32 { return bitcast<f32>(bits); }
fn to_bits(x: f32) -> u32 { return bitcast<u32>(x); }
fn magnitude(x: f32) -> u32 { return to_bits(x) & ~SIGN; }
fn sign_bit(x: f32) -> u32 { return to_bits(x) & SIGN; }
fn flipped(x: f32, flip: u32) -> f32 { return from_bits(to_bits(x) ^ flip); }
fn absolute(x: f32) -> f32 { return from_bits(magnitude(x)); }
fn is_nan(x: f32) -> bool { return magnitude(x) > INFINITY; }
fn is_finite(x: f32) -> bool { return magnitude(x) < INFINITY; }
fn is_zero(x: f32) -> bool { return magnitude(x) < LEAST_NORMAL; }

// A normal number's size is `mantissa(x) * 2^(exponent(x) - 23)`.
fn exponent(x: f32) -> i32 { return i32(magnitude(x) >> 23) - 127; }
fn mantissa(x: f32) -> u32 { return (to_bits(x) & (LEAST_NORMAL - 1)) | LEAST_NORMAL; }

// A positive normal number times 2^by.
fn scaled(x: f32, by: i32) -> f32 {
  let e = exponent(x) + by;
  return from_bits(select(select(to_bits(x) + (u32(by) << 23), INFINITY, e > 127), 0, e < -126));
}

// From 1 to 2, given a mantissa from 2^23 to 2^24.
fn from_mantissa(m: u32) -> f32 { return from_bits(ONE - LEAST_NORMAL + m); }

// An integer that is ordered as the floats are, with both zeros the same.
fn rank_of(x: f32) -> i32 { return select(i32(magnitude(x)), -i32(magnitude(x)), sign_bit(x) != 0); }
fn are_ordered(x: f32, y: f32) -> bool { return max(magnitude(x), magnitude(y)) <= INFINITY; }
fn is_less(x: f32, y: f32) -> bool { return are_ordered(x, y) & (rank_of(x) < rank_of(y)); }
fn is_at_most(x: f32, y: f32) -> bool { return are_ordered(x, y) & (rank_of(x) <= rank_of(y)); }
fn is_equal(x: f32, y: f32) -> bool { return are_ordered(x, y) & (rank_of(x) == rank_of(y)); }
fn minimum(x: f32, y: f32) -> f32 { return select(x, y, is_less(y, x) | is_nan(y)); }
fn maximum(x: f32, y: f32) -> f32 { return select(x, y, is_less(x, y) | is_nan(y)); }

// `whole` is x as `floor`, `ceil` or `round` has it, which may lose a zero's sign or a NaN.
fn rounded(x: f32, whole: f32) -> f32 {
  return select(flipped(absolute(whole), sign_bit(x)), x, exponent(x) >= 23);
}

// WGSL clamps what does not fit, where `cast_element` gives the least integer.
fn to_int(x: f32) -> i32 { return select(i32(x), bitcast<i32>(SIGN), exponent(x) >= 31); }

// Correctly rounded. The hardware's quotient is a guess, which its exact remainder mends. That
// remainder is small, so it does not matter that its terms wrap.
fn divide(x: f32, y: f32) -> f32 {
  let divisor = mantissa(y);
  let is_smaller = u32(mantissa(x) < divisor);
  let dividend = mantissa(x) << is_smaller;
  let inverse = 1 / f32(divisor);
  var q = u32(f32(dividend) * inverse * 0x1p23f);
  q += u32(i32(round(f32(i32((dividend << 23) - q * divisor)) * inverse)));
  let twice_rest = 2 * i32((dividend << 23) - q * divisor);
  q += u32(twice_rest > i32(divisor)) - u32(twice_rest < -i32(divisor));
  var size = to_bits(scaled(from_mantissa(q), exponent(x) - exponent(y) - i32(is_smaller)));

  let vanishes = is_zero(x) | !is_finite(y);
  let explodes = is_zero(y) | !is_finite(x);
  size = select(select(size, 0, vanishes), INFINITY, explodes);
  let is_undefined = (vanishes & explodes) | !are_ordered(x, y);
  return from_bits(select(size | (sign_bit(x) ^ sign_bit(y)), NAN, is_undefined));
}

// Correctly rounded, in the same way.
fn square_root(x: f32) -> f32 {
  if (is_zero(x)) { return from_bits(sign_bit(x)); }
  if (to_bits(x) >= INFINITY) { return from_bits(select(NAN, INFINITY, to_bits(x) == INFINITY)); }
  let m = mantissa(x) << u32(exponent(x) & 1);
  var q = u32(sqrt(f32(m) * 0x1p23f));
  q += u32(i32(round(f32(i32((m << 23) - q * q)) / f32(2 * q))));
  let rest = i32((m << 23) - q * q);
  q += u32(rest > i32(q)) - u32(rest <= -i32(q));
  return scaled(from_mantissa(q), exponent(x) >> 1);
}

// C's `fmod`, by long division. WGSL's `%` is x - y * trunc(x / y), which has no digits left once
// the quotient is large.
fn truncated_mod(x: f32, y: f32) -> f32 {
  if (!is_finite(x) | is_nan(y) | is_zero(y)) { return from_bits(NAN); }
  if (magnitude(x) < magnitude(y)) { return x; }
  var rest = mantissa(x) % mantissa(y);
  for (var left = exponent(x) - exponent(y); left > 0; left -= 8) {
    rest = (rest << u32(min(left, 8))) % mantissa(y);
  }
  return flipped(select(scaled(f32(rest), exponent(y) - 23), 0, rest == 0), sign_bit(x));
}

fn floor_mod(x: f32, y: f32) -> f32 {
  let rest = truncated_mod(x, y);
  return select(rest, rest + y, !is_zero(rest) & !is_nan(rest) & (sign_bit(rest) != sign_bit(y)));
}

fn floor_div(x: f32, y: f32) -> f32 {
  let quotient = divide(x, y);
  return rounded(quotient, floor(quotient));
}

// Some drivers get `%` of negative integers wrong, so remainders come from quotients.
fn int_floor_div(x: i32, y: i32) -> i32 {
  let quotient = x / y;
  return quotient - i32((quotient * y != x) & ((x < 0) != (y < 0)));
}

fn int_power(x: i32, y: i32) -> i32 {
  var result = 1;
  var square = x;
  for (var bits = y; bits > 0; bits >>= 1) {
    if ((bits & 1) != 0) { result *= square; }
    square *= square;
  }
  return result;
}

// The high word of a product.
fn high_product(a: u32, b: u32) -> u32 {
  let lower = (a >> 16) * (b & 0xffff) + (((a & 0xffff) * (b & 0xffff)) >> 16);
  let upper = (a & 0xffff) * (b >> 16) + (lower & 0xffff);
  return (a >> 16) * (b >> 16) + (lower >> 16) + (upper >> 16);
}

fn shifted(word: u32, left: i32) -> u32 {
  return select(select(word >> u32(-left), word << u32(left), left >= 0), 0, abs(left) > 31);
}

// The low word of a * b * 2^left.
fn shifted_product(a: u32, b: u32, left: i32) -> u32 {
  return shifted(a * b, left) | shifted(high_product(a, b), left + 32);
}
