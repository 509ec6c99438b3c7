// Convolutions and pools over NHWC images. A pixel is a position in the input, a place is one in the
// output, and a tap is one in the window. Pixels and places count over the whole batch.
//
// The geometry is in parameters 6 to 20, which leaves the first five to the product.

fn parameter_pair(at: u32) -> vec2i { return vec2(i32(p(at)), i32(p(at + 1))); }
fn image_size() -> vec2i { return parameter_pair(6); }
fn output_size() -> vec2i { return parameter_pair(8); }
fn window_size() -> vec2i { return parameter_pair(10); }
fn window_stride() -> vec2i { return parameter_pair(12); }
fn window_dilation() -> vec2i { return parameter_pair(14); }
fn window_padding() -> vec2i { return parameter_pair(16); }
fn channels_in() -> u32 { return p(18); }
fn channels_out() -> u32 { return p(19); }
fn place_count() -> u32 { return p(20); }
fn tap_count() -> u32 { return p(10) * p(11); }

const NOWHERE = 0xffffffffu;

// The row, the column and the image.
fn position_of(index: u32, size: vec2i) -> vec3i {
  let line = index / u32(size.y);
  return vec3i(vec3(line % u32(size.x), index % u32(size.y), line / u32(size.x)));
}

fn index_of(at: vec2i, image: i32, size: vec2i) -> u32 {
  return select(NOWHERE, u32((image * size.x + at.x) * size.y + at.y), all(vec2u(at) < vec2u(size)));
}

fn tap_offset(tap: u32) -> vec2i {
  return vec2i(vec2(tap / p(11), tap % p(11))) * window_dilation() - window_padding();
}

fn pixel_under(place: u32, tap: u32) -> u32 {
  let at = position_of(place, output_size());
  return index_of(at.xy * window_stride() + tap_offset(tap), at.z, image_size());
}

// The place from which a tap falls on a pixel.
fn place_over(pixel: u32, tap: u32) -> u32 {
  let at = position_of(pixel, image_size());
  let start = at.xy - tap_offset(tap);
  let steps = start / window_stride();
  return select(NOWHERE, index_of(steps, at.z, output_size()), all(steps * window_stride() == start));
}

// A convolution and its gradients are products with a matrix of patches, which is never stored.
fn patch_at(place: u32, k: u32) -> u32 {
  let pixel = pixel_under(place, k / channels_in());
  if (pixel == NOWHERE) { return 0; }
  return in0[pixel * channels_in() + k % channels_in()];
}

fn convolution_left(batch: u32, place: u32, k: u32) -> u32 { return patch_at(place, k); }
fn convolution_right(batch: u32, k: u32, column: u32) -> u32 { return in1[k * channels_out() + column]; }

fn convolution_filter_left(batch: u32, k: u32, place: u32) -> u32 { return patch_at(place, k); }
fn convolution_filter_right(batch: u32, place: u32, column: u32) -> u32 { return convolution_right(batch, place, column); }

fn convolution_input_left(batch: u32, pixel: u32, k: u32) -> u32 {
  let place = place_over(pixel, k / channels_out());
  if (place == NOWHERE) { return 0; }
  return in1[place * channels_out() + k % channels_out()];
}

fn convolution_input_right(batch: u32, k: u32, channel: u32) -> u32 {
  return in0[(k / channels_out() * channels_in() + channel) * channels_out() + k % channels_out()];
}

// How many outputs a depthwise convolution makes of each channel.
fn depth_multiplier() -> u32 { return channels_out() / channels_in(); }

fn depthwise_pixel(place: u32, tap: u32, k: u32) -> f32 {
  return from_bits(patch_at(place, tap * channels_in() + k / depth_multiplier()));
}

fn depthwise(i: u32) -> f32 {
  let k = i % channels_out();
  var sum = 0.0;
  for (var tap = 0u; tap < tap_count(); tap++) {
    sum += depthwise_pixel(i / channels_out(), tap, k) * from_bits(in1[tap * channels_out() + k]);
  }
  return sum;
}

fn depthwise_input(i: u32) -> f32 {
  var sum = 0.0;
  for (var tap = 0u; tap < tap_count(); tap++) {
    let place = place_over(i / channels_in(), tap);
    for (var j = 0u; place != NOWHERE && j < depth_multiplier(); j++) {
      let k = i % channels_in() * depth_multiplier() + j;
      sum += from_bits(in0[tap * channels_out() + k]) * from_bits(in1[place * channels_out() + k]);
    }
  }
  return sum;
}

// There are `p(1)` partial filters, which share out the places.
fn depthwise_filter(i: u32) -> f32 {
  let k = i % channels_out();
  let tap = i / channels_out() % tap_count();
  var sum = 0.0;
  for (var place = i / channels_out() / tap_count(); place < place_count(); place += p(1)) {
    sum += depthwise_pixel(place, tap, k) * from_bits(in1[place * channels_out() + k]);
  }
  return sum;
}

// A rectangle of one image. A pool's is cut to the image, since its window may be far larger.
struct Area { first: vec2i, size: vec2i, image: i32 }

fn count_in(area: Area) -> i32 { return area.size.x * area.size.y; }

// The index of element `i`'s channel, at position `n` of an area within images of this size.
fn element_in(area: Area, n: i32, size: vec2i, i: u32) -> u32 {
  let at = area.first + vec2(n / area.size.y, n % area.size.y);
  return index_of(at, area.image, size) * channels_in() + i % channels_in();
}

// The pixels that element `i` of the output pools.
fn pooled_pixels(i: u32) -> Area {
  let at = position_of(i / channels_in(), output_size());
  let start = at.xy * window_stride() - window_padding();
  let first = max(start, vec2(0));
  return Area(first, max(min(start + window_size(), image_size()) - first, vec2(0)), at.z);
}

// The places that pool element `i` of the input.
fn pooling_places(i: u32) -> Area {
  let at = position_of(i / channels_in(), image_size());
  let padded = at.xy + window_padding();
  let first = max(padded - window_size() + window_stride(), vec2(0)) / window_stride();
  return Area(first, max(min(padded / window_stride() + 1, output_size()) - first, vec2(0)), at.z);
}

fn max_pool(i: u32) -> f32 {
  let area = pooled_pixels(i);
  var best = -0x1.fffffep127f;
  for (var n = 0; n < count_in(area); n++) {
    let value = from_bits(in0[element_in(area, n, image_size(), i)]);
    best = select(best, value, is_less(best, value));
  }
  return best;
}

// The index of the first of the greatest elements under a window.
fn max_pool_winner(i: u32) -> u32 {
  let area = pooled_pixels(i);
  var winner = NOWHERE;
  var best = 0.0;
  for (var n = 0; n < count_in(area); n++) {
    let at = element_in(area, n, image_size(), i);
    if (n == 0 || is_less(best, from_bits(in0[at]))) {
      winner = at;
      best = from_bits(in0[at]);
    }
  }
  return winner;
}

// The inputs are the winners and the gradient.
fn max_pool_gradient(i: u32) -> f32 {
  let area = pooling_places(i);
  var sum = 0.0;
  for (var n = 0; n < count_in(area); n++) {
    let at = element_in(area, n, output_size(), i);
    if (in0[at] == i) { sum += from_bits(in1[at]); }
  }
  return sum;
}

fn average_pool(i: u32) -> f32 {
  let area = pooled_pixels(i);
  var sum = 0.0;
  for (var n = 0; n < count_in(area); n++) { sum += from_bits(in0[element_in(area, n, image_size(), i)]); }
  return divide(sum, f32(count_in(area)));
}

fn average_pool_gradient(i: u32) -> f32 {
  let area = pooling_places(i);
  var sum = 0.0;
  for (var n = 0; n < count_in(area); n++) {
    let at = element_in(area, n, output_size(), i);
    sum += from_bits(in0[at]) / f32(count_in(pooled_pixels(at)));
  }
  return sum;
}

// The parameters are the channels, the radius, and the bias, alpha and beta.
fn local_response(i: u32) -> f32 {
  let channel = i % p(1);
  var sum = 0.0;
  for (var k = channel - min(channel, p(2)); k < min(channel + p(2) + 1, p(1)); k++) {
    let near = from_bits(in0[i - channel + k]);
    sum += near * near;
  }
  return divide(from_bits(in0[i]), power(from_bits(p(3)) + from_bits(p(4)) * sum, from_bits(p(5))));
}
