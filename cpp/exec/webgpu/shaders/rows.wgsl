// Kernels that need all of a row of input 0 before they can write: softmax, its losses, and argmax.
//
// A team of neighbouring invocations shares each row. The parameters are the team's size, which
// divides the workgroup's, the number of rows, their length, and the distance between elements.

var<workgroup> team_words: array<vec2u, 64>;

// An invocation's share of a row is every `p(1)`th element from `first`. Past the last row it is empty.
struct Share { row: u32, first: u32, end: u32, writes_total: bool }

fn share_of(i: u32) -> Share {
  let is_row = i / p(1) < p(2);
  return Share(i / p(1), i % p(1), select(0, p(3), is_row), is_row & (i % p(1) == 0));
}

fn place_in_row(share: Share, k: u32) -> u32 { return (share.row / p(4) * p(3) + k) * p(4) + share.row % p(4); }
fn row_element(share: Share, k: u32) -> f32 { return from_bits(in0[place_in_row(share, k)]); }

// Shows two words to the rest of the team, and gives the index of its first member's.
fn tell_team(i: u32, words: vec2u) -> u32 {
  workgroupBarrier();
  team_words[i % 64] = words;
  workgroupBarrier();
  return i % 64 - i % p(1);
}

fn team_sum(i: u32, own: f32) -> f32 {
  let first = tell_team(i, vec2(to_bits(own)));
  var sum = 0.0;
  for (var k = 0u; k < p(1); k++) { sum += from_bits(team_words[first + k].x); }
  return sum;
}

// The greatest of the team's keys, and the least position that has it.
fn team_best(i: u32, key: i32, position: u32) -> vec2u {
  let first = tell_team(i, vec2(u32(key), position));
  var best = team_words[first];
  for (var k = 1u; k < p(1); k++) {
    let other = team_words[first + k];
    best = select(best, other, (i32(other.x) > i32(best.x)) | ((other.x == best.x) & (other.y < best.y)));
  }
  return best;
}

// Where the row's greatest element is, or its least. The first of equals wins, and a NaN never does.
fn extreme_position(i: u32, is_float: bool, is_least: bool) -> u32 {
  let share = share_of(i);
  let floor_key = select(bitcast<i32>(SIGN), -i32(INFINITY) - i32(is_least), is_float);
  var best = floor_key;
  var position = 0u;
  for (var k = share.first; k < share.end; k += p(1)) {
    let word = in0[place_in_row(share, k)];
    let ranked = select(i32(word), rank_of(from_bits(word)), is_float);
    let key = select(ranked, ~ranked, is_least);
    if (key > best && !(is_float && is_nan(from_bits(word)))) {
      best = key;
      position = k;
    }
  }
  return team_best(i, best, position).y;
}

// Parameter 5 tells floats from integers, and 6 the least from the greatest.
fn arg_extreme(i: u32) {
  let position = extreme_position(i, p(5) != 0, p(6) != 0);
  if (share_of(i).writes_total) { out0[share_of(i).row] = position; }
}

struct Softmax { greatest: f32, sum: f32, log_sum: f32 }

fn softmax_of_row(i: u32) -> Softmax {
  let share = share_of(i);
  let position = extreme_position(i, true, false);
  var greatest = 0.0;
  if (share.end > 0) { greatest = row_element(share, position); }
  var own = 0.0;
  for (var k = share.first; k < share.end; k += p(1)) { own += exponential(row_element(share, k) - greatest); }
  let sum = team_sum(i, own);
  return Softmax(greatest, sum, logarithm(sum));
}

fn probability(row: Softmax, logit: f32) -> f32 { return divide(exponential(logit - row.greatest), row.sum); }

// The `minimum` keeps a compiler from adding the small term to the large one first.
fn log_probability(row: Softmax, logit: f32) -> f32 { return minimum(logit - row.greatest, 0) - row.log_sum; }

// Parameter 5 asks for the logarithm.
fn softmax(i: u32) {
  let share = share_of(i);
  let row = softmax_of_row(i);
  for (var k = share.first; k < share.end; k += p(1)) {
    let logit = row_element(share, k);
    out0[place_in_row(share, k)] = to_bits(select(probability(row, logit), log_probability(row, logit), p(5) != 0));
  }
}

// The outputs are the losses and their gradients. Parameter 5 says that input 1 holds one class for
// each row, and not a weight for each logit.
fn cross_entropy(i: u32) {
  let share = share_of(i);
  let row = softmax_of_row(i);
  let is_sparse = p(5) != 0;
  var own = 0.0;
  for (var k = share.first; k < share.end; k += p(1)) {
    let at = place_in_row(share, k);
    let word = in1[select(at, share.row, is_sparse)];
    let label = select(from_bits(word), f32(word == k), is_sparse);
    if (!is_sparse || word == k) { own -= label * log_probability(row, row_element(share, k)); }
    out1[at] = to_bits(probability(row, row_element(share, k)) - label);
  }
  let loss = team_sum(i, own);
  if (share.writes_total) { out0[share.row] = to_bits(loss); }
}

// Input 1 holds each row's class, and parameter 5 is k.
fn in_top_k(i: u32) {
  let share = share_of(i);
  var ahead = 0.0;
  var faults = 0.0;
  for (var k = share.first; k < share.end; k += p(1)) {
    let wanted = in1[share.row];
    ahead += f32(is_less(row_element(share, min(wanted, p(3) - 1)), row_element(share, k)));
    faults += f32((wanted >= p(3)) | !is_finite(row_element(share, k)));
  }
  let is_in = (i32(team_sum(i, ahead)) < i32(p(5))) & (team_sum(i, faults) == 0);
  if (share.writes_total) { out0[share.row] = u32(is_in); }
}
