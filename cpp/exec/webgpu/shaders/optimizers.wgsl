// The optimizers' rules for one element. Each takes its op's inputs in order, and then the value of
// `use_nesterov` or `update_slots`. It gives the new values of the variable and its slots.

// Moves an exponential average towards `value`.
fn decayed(average: f32, value: f32, decay: f32) -> f32 { return average + (value - average) * (1 - decay); }

fn ApplyGradientDescent(x: f32, rate: f32, g: f32, unused: bool) -> vec4f { return vec4(x - g * rate); }

fn ApplyMomentum(x: f32, before: f32, rate: f32, g: f32, momentum: f32, nesterov: bool) -> vec4f {
  let velocity = before * momentum + g;
  return vec4(x - select(velocity * rate, g * rate + velocity * momentum * rate, nesterov), velocity, 0, 0);
}

fn ApplyAdam(x: f32, m: f32, v: f32, beta1_power: f32, beta2_power: f32, rate: f32, beta1: f32, beta2: f32,
             epsilon: f32, g: f32, nesterov: bool) -> vec4f {
  let stride = divide(rate * square_root(1 - beta2_power), 1 - beta1_power);
  let mean = decayed(m, g, beta1);
  let square = decayed(v, g * g, beta2);
  let direction = select(mean, g * (1 - beta1) + beta1 * mean, nesterov);
  return vec4(x - divide(direction * stride, square_root(square) + epsilon), mean, square, 0);
}

fn rms_velocity(before: f32, variance: f32, rate: f32, momentum: f32, epsilon: f32, g: f32) -> f32 {
  return before * momentum + divide(g * rate, square_root(variance + epsilon));
}

fn ApplyRMSProp(x: f32, ms: f32, mom: f32, rate: f32, decay: f32, momentum: f32, epsilon: f32, g: f32,
                unused: bool) -> vec4f {
  let square = decayed(ms, g * g, decay);
  let velocity = rms_velocity(mom, square, rate, momentum, epsilon, g);
  return vec4(x - velocity, square, velocity, 0);
}

fn ApplyCenteredRMSProp(x: f32, mg: f32, ms: f32, mom: f32, rate: f32, decay: f32, momentum: f32,
                        epsilon: f32, g: f32, unused: bool) -> vec4f {
  let mean = decayed(mg, g, decay);
  let square = decayed(ms, g * g, decay);
  let velocity = rms_velocity(mom, square - mean * mean, rate, momentum, epsilon, g);
  return vec4(x - velocity, mean, square, velocity);
}

fn ApplyAdagrad(x: f32, before: f32, rate: f32, g: f32, updates_slot: bool) -> vec4f {
  let sum = select(before, before + g * g, updates_slot);
  return vec4(x - divide(g * rate, square_root(sum)), sum, 0, 0);
}

fn ApplyAdadelta(x: f32, squares: f32, updates: f32, rate: f32, decay: f32, epsilon: f32, g: f32,
                 unused: bool) -> vec4f {
  let square = decayed(squares, g * g, decay);
  let update = divide(square_root(updates + epsilon), square_root(square + epsilon)) * g;
  return vec4(x - update * rate, square, decayed(updates, update * update, decay), 0);
}
