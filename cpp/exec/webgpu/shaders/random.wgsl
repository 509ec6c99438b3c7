// Random ops, which use their Philox stream just as exec/eigen/random.cpp does. Each invocation
// writes four values. The parameters are the key, the first block's number and the stream's number,
// two words each, and then the number of values.

// The block that is `ahead` past the first, as a low and a high word.
fn philox_block(ahead: vec2u) -> vec4u {
  let low = p(3) + ahead.x;
  var words = vec4(low, p(4) + ahead.y + u32(low < ahead.x), p(5), p(6));
  var key = vec2(p(1), p(2));
  for (var turn = 0; turn < 10; turn++) {
    words = vec4(high_product(0xcd9e8d57, words.z) ^ words.y ^ key.x, 0xcd9e8d57 * words.z,
                 high_product(0xd2511f53, words.x) ^ words.w ^ key.y, 0xd2511f53 * words.x);
    key += vec2(0x9e3779b9u, 0xbb67ae85u);
  }
  return words;
}

fn write_draws(i: u32, words: vec4u) {
  for (var k = 0u; k < 4 && 4 * i + k < p(7); k++) { out0[4 * i + k] = words[k]; }
}

fn uniform_values(words: vec4u) -> vec4f { return vec4f(words & vec4(LEAST_NORMAL - 1)) * 0x1p-23f; }

// By the Box-Muller transform.
fn normal_pair(uniforms: vec2f) -> vec2f {
  return sine_and_cosine(2 * PI * uniforms.y) * square_root(-2 * logarithm(max(uniforms.x, 1e-7)));
}

fn normal_values(words: vec4u) -> vec4f {
  let uniforms = uniform_values(words);
  return vec4(normal_pair(uniforms.xy), normal_pair(uniforms.zw));
}

fn draw_uniform(i: u32) { write_draws(i, bitcast<vec4u>(uniform_values(philox_block(vec2(i, 0))))); }
fn draw_normal(i: u32) { write_draws(i, bitcast<vec4u>(normal_values(philox_block(vec2(i, 0))))); }

// Parameters 8 and 9 are the least value and the number of possible ones.
fn draw_integers(i: u32) { write_draws(i, p(8) + philox_block(vec2(i, 0)) % p(9)); }

// Every four values have 256 blocks to themselves.
fn draw_truncated(i: u32) {
  var kept = vec4u();
  var filled = 0;
  for (var block = 0u; filled < 4 && block < 256; block++) {
    let values = normal_values(philox_block(vec2((i << 8) + block, i >> 24)));
    for (var k = 0; k < 4 && filled < 4; k++) {
      kept[filled] = to_bits(values[k]);
      filled += i32(abs(values[k]) < 2);
    }
  }
  write_draws(i, kept);
}
