// Kernels that move elements, whatever their dtype.

// The parameters are two offsets, the rank, and from the last axis its size and its two strides.
// Unsigned arithmetic wraps, so a negative stride works too.
fn copy_element(i: u32) {
  var rest = i;
  var places = vec2(p(1), p(2));
  for (var axis = 0u; axis < p(3); axis++) {
    let at = 4 + 3 * axis;
    places += rest % p(at) * vec2(p(at + 1), p(at + 2));
    rest /= p(at);
  }
  out0[places.x] = in0[places.y];
}

// Input 1 holds where each block starts, and the parameter is their length.
fn gathered_element(i: u32) -> u32 { return in0[in1[i / p(1)] + i % p(1)]; }

// The inputs are the indices and the values for on and off. The parameters are the depth, and the
// size of the axes after it.
fn one_hot(i: u32) -> u32 {
  return select(in2[0], in1[0], in0[i / p(2) / p(1) * p(2) + i % p(2)] == i / p(2) % p(1));
}
