// The transcendental functions, over the whole range of a float. WGSL's own promise little: its
// sine is good to 2^-11 and only within pi, its logarithm has no digits near 1, and none of them
// is defined for an infinity.

const PI = 3.14159265;
const LN2 = 0.693147181;

// e^x - 1, for x within 0.35 of zero.
fn small_expm1(x: f32) -> f32 {
  var sum = 1.0;
  for (var k = 7; k > 1; k--) { sum = 1 + x * (1 / f32(k)) * sum; }
  return x * sum;
}

// e^x * 2^twos.
fn scaled_exp(x: f32, twos: i32) -> f32 {
  if (is_nan(x)) { return x; }
  let bounded = select(x, flipped(128, sign_bit(x)), exponent(x) >= 7);
  let k = i32(round(bounded * (1 / LN2)));
  // x - k ln 2, in units of 2^-31. It is small, so it does not matter that its terms wrap.
  let size = shifted(mantissa(bounded), exponent(bounded) + 8);
  let rest = i32(select(size, 0 - size, sign_bit(x) != 0) - u32(k) * 0x58b90bfc);
  return scaled(1 + small_expm1(f32(rest) * 0x1p-31f), k + twos);
}

fn exponential(x: f32) -> f32 { return scaled_exp(x, 0); }

fn exp_minus_one(x: f32) -> f32 {
  return select(exponential(x) - 1, small_expm1(x), magnitude(x) < to_bits(0.35));
}

// x (1 + q / 3 + q^2 / 5 + ...): with q = x^2 the inverse of tanh, and with -x^2 that of tan.
fn odd_series(x: f32, q: f32) -> f32 {
  var sum = 0.0;
  for (var k = 17; k > 1; k -= 2) { sum = q * (1 / f32(k) + sum); }
  return fma(x, sum, x);
}

// log(1 + x), for x from -0.3 to 0.42.
fn small_log1p(x: f32) -> f32 {
  let z = x / (2 + x);
  return select(2 * odd_series(z, z * z), x, exponent(x) < -25);
}

// The power of two that is nearest to x in ratio.
fn nearest_exponent(x: f32) -> i32 { return exponent(x) + i32(mantissa(x) > 0xb504f3); }

fn logarithm(x: f32) -> f32 {
  if (is_zero(x)) { return from_bits(SIGN | INFINITY); }
  if (to_bits(x) >= INFINITY) { return from_bits(select(NAN, INFINITY, to_bits(x) == INFINITY)); }
  let e = nearest_exponent(x);
  return fma(f32(e), LN2, small_log1p(scaled(x, -e) - 1));
}

fn log_of_one_plus(x: f32) -> f32 {
  return select(logarithm(1 + x), small_log1p(x), magnitude(x) < to_bits(0.29));
}

fn hyperbolic_sine(x: f32) -> f32 {
  let size = absolute(x);
  let near = 0.5 * (small_expm1(size) - small_expm1(-size));
  let far = scaled_exp(size, -1) - scaled_exp(flipped(size, SIGN), -1);
  return flipped(select(far, select(near, size, exponent(x) < -25), magnitude(x) < to_bits(0.35)), sign_bit(x));
}

fn hyperbolic_cosine(x: f32) -> f32 { return scaled_exp(x, -1) + scaled_exp(flipped(x, SIGN), -1); }

fn hyperbolic_tangent(x: f32) -> f32 {
  let e = exp_minus_one(2 * absolute(x));
  let size = select(e / (e + 2), 1, magnitude(x) > to_bits(9));
  return select(flipped(size, sign_bit(x)), x, is_nan(x) | (exponent(x) < -25));
}

// The bits of 2 / pi, after a word of zeros.
const TWO_OVER_PI = array(0u, 0xa2f9836eu, 0x4e441529u, 0xfc2757d1u, 0xf534ddc0u, 0xdb629599u, 0x3c439041u, 0xfe5163abu);

fn two_over_pi_from(bit: i32) -> u32 {
  let first = shifted(TWO_OVER_PI[bit >> 5], bit & 31);
  return first | shifted(TWO_OVER_PI[(bit >> 5) + 1], (bit & 31) - 32);
}

// The sine and the cosine. Payne and Hanek's reduction takes out the quarter turns: it multiplies
// by just those bits of 2 / pi that matter at this exponent.
fn sine_and_cosine(x: f32) -> vec2f {
  if (!is_finite(x)) { return vec2(from_bits(NAN)); }
  var r = absolute(x);
  var quarters = 0u;
  if (magnitude(x) > to_bits(PI / 4)) {
    let m = mantissa(x);
    let middle = two_over_pi_from(exponent(x) + 39);
    let low = m * middle + high_product(m, two_over_pi_from(exponent(x) + 71));
    let high = m * two_over_pi_from(exponent(x) + 7) + high_product(m, middle) + u32(low < m * middle);
    quarters = (high + (1u << 29)) >> 30;
    // Both parts have one sign, so nothing cancels.
    let is_short = i32(high << 2) < 0;
    let parts = select(vec2(high, low), ~vec2(high, low), is_short);
    r = (f32(parts.x & 0x3fffffff) + f32(parts.y) * 0x1p-32f) * select(PI, -PI, is_short) * 0x1p-31f;
  }
  var sums = vec2(1.0);
  for (var k = 10; k > 0; k -= 2) { sums = 1 - r * r * (1 / vec2f(k * vec2(k + 1, k - 1))) * sums; }
  var pair = vec2(r * sums.x, sums.y);
  pair = select(pair, vec2(pair.y, -pair.x), (quarters & 1) != 0);
  pair = select(pair, -pair, (quarters & 2) != 0);
  return vec2(flipped(pair.x, sign_bit(x)), pair.y);
}

fn tangent(x: f32) -> f32 {
  let pair = sine_and_cosine(x);
  return divide(pair.x, pair.y);
}

fn angle_of(y: f32, x: f32) -> f32 {
  if (!are_ordered(x, y)) { return from_bits(NAN); }
  let smaller = from_bits(min(magnitude(x), magnitude(y)));
  let larger = from_bits(max(magnitude(x), magnitude(y)));
  let ratio = select(select(1, divide(smaller, larger), is_finite(smaller)), 0, is_zero(smaller));
  let is_wide = ratio > 0.4142;
  let t = select(ratio, (ratio - 1) / (ratio + 1), is_wide);
  var angle = odd_series(t, -t * t) + select(0, PI / 4, is_wide);
  angle = select(angle, PI / 2 - angle, magnitude(y) > magnitude(x));
  return flipped(absolute(select(angle, PI - angle, sign_bit(x) != 0)), sign_bit(y));
}

// sqrt(1 - x^2)
fn other_side(x: f32) -> f32 {
  return select(square_root((1 - x) * (1 + x)), from_bits(NAN), magnitude(x) > ONE);
}

// Taylor's series, and further out a polynomial that was fitted to erfc(x) * e^(x^2).
fn error_function(x: f32) -> f32 {
  let q = x * x;
  var sum = 0.0;
  for (var k = 8; k > 0; k--) { sum = -q * (1 / f32(k)) * (1 / f32(2 * k + 1) + sum); }
  let near = 1.128379167 * fma(x, sum, x);
  let t = 2 / (2 + absolute(x));
  let fitted = 0.00168461678 + t * (0.260958629 + t * (0.392245087 + t * (-0.0562667459 + t * (0.629364149 - t * 0.22820608))));
  let far = select(1 - fitted * exponential(-q), 1, exponent(x) >= 2);
  return select(select(flipped(far, sign_bit(x)), near, magnitude(x) < to_bits(0.75)), x, is_nan(x));
}

// x^y, for a positive normal x and a normal y. It is 2^(y log2 x), in 32-bit fixed point, which is
// close enough that a result that a float can hold comes out exactly: 10^3 is not 999.99994.
fn positive_power(x: f32, y: f32) -> f32 {
  let log2_x = logarithm(x) * (1 / LN2);
  if (to_bits(x) == ONE) { return 1; }
  if (exponent(y) + exponent(log2_x) > 7) {
    return from_bits(select(0, INFINITY, sign_bit(y) == sign_bit(log2_x)));
  }

  // x is m * 2^e, and log2(m) is an odd series in z = (m - 1) / (m + 1).
  let e = nearest_exponent(x);
  let m = mantissa(x) << u32(e == exponent(x));
  let divisor = m + 0x1000000;
  var rest = u32(abs(i32(m) - 0x1000000));
  var zeros = i32(countLeadingZeros(rest)) - i32(countLeadingZeros(divisor));
  zeros -= i32(shifted(rest, zeros) >= divisor);
  rest = shifted(rest, zeros);
  var z = 0u;
  for (var digit = 0; digit < 8; digit++) {
    z = (z << 4) | ((rest << 4) / divisor);
    rest = (rest << 4) % divisor;
  }
  let square = shifted(high_product(z, z), -2 * zeros);
  var series = 0u;
  for (var k = 11u; k > 1; k -= 2) { series = high_product(square, series + 0xffffffff / k); }
  let half_log2_e = 0xb8aa3b2au;
  let log2_m = high_product(z, half_log2_e + 1 + high_product(half_log2_e, series));

  // Only the fraction of y log2 x is worked out so. Floats are enough for its whole part.
  let of_e = shifted_product(mantissa(y), u32(abs(e)), exponent(y) + 9);
  let of_m = shifted_product(mantissa(y), log2_m, exponent(y) - 21 - zeros);
  var fraction = select(of_e, 0 - of_e, e < 0) + select(of_m, 0 - of_m, m < 0x1000000);
  fraction = select(fraction, 0 - fraction, sign_bit(y) != 0);
  let whole = i32(round(y * log2_x - f32(fraction) * 0x1p-32f));

  let u = high_product(fraction, 0xb17217f8);
  var excess = 0u;
  for (var k = 11u; k > 0; k--) { excess = (u + high_product(u, excess)) / k; }
  return scaled(from_bits(ONE + (((excess >> 8) + 1) >> 1)), whole);
}

// C's `pow`.
fn power(x: f32, y: f32) -> f32 {
  if (to_bits(y) == to_bits(2)) { return x * x; }
  if (is_zero(y) | (to_bits(x) == ONE)) { return 1; }
  if (!are_ordered(x, y)) { return from_bits(NAN); }
  let is_odd = (exponent(y) < 24) & (shifted(mantissa(y), exponent(y) + 8) == SIGN) & (exponent(y) >= 0);
  let flip = select(0, sign_bit(x), is_odd);
  if (is_zero(x) | !is_finite(x) | !is_finite(y)) {
    let grows = (magnitude(x) > ONE) == (sign_bit(y) == 0);
    return from_bits(select(select(0, INFINITY, grows), ONE, magnitude(x) == ONE) | flip);
  }
  if ((sign_bit(x) != 0) & (y != floor(y))) { return from_bits(NAN); }
  return flipped(positive_power(absolute(x), y), flip);
}
