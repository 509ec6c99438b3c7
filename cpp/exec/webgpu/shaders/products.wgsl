// The tiled product that matmuls and convolutions share. Whoever calls it defines the type `T`, and
// `left_at` and `right_at`, which give an element of each matrix of a batch as a word.
//
// Parameters 1 to 5 are the rows, depth and columns, the number of stretches that the depth is cut
// into, and their length. Each stretch gives a matrix of its own, and the caller adds those up.

var<workgroup> left_tile: array<vec4<T>, 256>;
var<workgroup> right_tile: array<vec4<T>, 256>;

// 16 by 16 invocations make a 64 by 64 tile of the product, 4 by 4 elements each.
fn multiply_tile(group: u32, lane: u32) {
  let across = (p(3) + 63) / 64;
  let tiles = (p(1) + 63) / 64 * across;
  let matrix = group / tiles;
  let batch = matrix / p(4);
  let start = matrix % p(4) * p(5);
  let end = min(start + p(5), p(2));
  let top = group % tiles / across * 64;
  let column = group % across * 64 + lane % 16 * 4;
  var sums = array<vec4<T>, 4>();
  for (var first = start; first < end; first += 16) {
    let k = first + lane / 16;
    let row = top + lane % 16 * 4;
    var of_left = vec4u();
    var of_right = vec4u();
    for (var j = 0u; j < 4; j++) {
      if (k < end && row + j < p(1)) { of_left[j] = left_at(batch, row + j, k); }
      if (k < end && column + j < p(3)) { of_right[j] = right_at(batch, k, column + j); }
    }
    left_tile[lane] = bitcast<vec4<T>>(of_left);
    right_tile[lane] = bitcast<vec4<T>>(of_right);
    workgroupBarrier();
    for (var j = 0u; j < 256; j += 16) {
      let x = left_tile[j + lane / 16];
      let y = right_tile[j + lane % 16];
      sums[0] += x.x * y;
      sums[1] += x.y * y;
      sums[2] += x.z * y;
      sums[3] += x.w * y;
    }
    workgroupBarrier();
  }
  for (var j = 0u; j < 16; j++) {
    let row = top + lane / 16 * 4 + j / 4;
    if (row < p(1) && column + j % 4 < p(3)) {
      out0[(matrix * p(1) + row) * p(3) + column + j % 4] = bitcast<u32>(sums[j / 4][j % 4]);
    }
  }
}

// Parameters 6 to 11 are the three strides of each operand.
fn matmul_left(batch: u32, row: u32, k: u32) -> u32 { return in0[batch * p(6) + row * p(7) + k * p(8)]; }
fn matmul_right(batch: u32, k: u32, column: u32) -> u32 { return in1[batch * p(9) + k * p(10) + column * p(11)]; }
