// Programs with subgraphs that TensorFlow's own libraries build, with shortcuts that vary between
// releases. Their graphs are not compared node for node.
export const LIBRARY_BUILT =
  /tf\.gradients|GradientTape|Optimizer|Saver|tf\.data|MonitoredTrainingSession|keras/;
