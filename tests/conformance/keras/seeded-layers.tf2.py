import keras
import numpy as np
from keras import layers

keras.utils.set_random_seed(1)
image = np.sin(np.arange(2 * 6 * 6 * 4) * 0.7).reshape(2, 6, 6, 4).astype("float32")
series = image[:, 0]


def show(layer, x, **kwargs):
    y = np.array(layer(x, **kwargs))
    mixed = (y.ravel() * np.cos(np.arange(y.size))).sum()
    print(layer.name, y.shape, "%.3f" % mixed, [w.path for w in layer.weights])


for layer in [
    layers.Dense(3, activation="gelu", kernel_initializer="he_normal"),
    layers.Conv2D(3, 3, strides=2, padding="same", activation="selu"),
    layers.Conv2D(4, (2, 3), dilation_rate=2),
    layers.Conv2DTranspose(2, 3, strides=2),
    layers.Conv2DTranspose(2, 3, strides=2, padding="same", output_padding=1),
    layers.DepthwiseConv2D(3, depth_multiplier=2),
    layers.SeparableConv2D(3, 2, padding="same"),
    layers.MaxPooling2D(),
    layers.AveragePooling2D(3, 2, "same"),
    layers.GlobalMaxPooling2D(),
    layers.GlobalAveragePooling2D(keepdims=True),
    layers.UpSampling2D((2, 1)),
    layers.UpSampling2D(interpolation="bilinear"),
    layers.ZeroPadding2D((1, 2)),
    layers.Cropping2D(((1, 0), (1, 2))),
    layers.LayerNormalization(axis=(1, 3)),
    layers.GroupNormalization(2),
    layers.UnitNormalization(),
    layers.PReLU("random_normal", shared_axes=[1, 2]),
    layers.ReLU(0.5, 0.1, 0.2),
    layers.LeakyReLU(),
    layers.ELU(0.5),
    layers.Softmax(),
    layers.Flatten(),
    layers.Reshape((-1, 8)),
    layers.Permute((3, 1, 2)),
    layers.Rescaling(2.0, -1),
    layers.TimeDistributed(layers.Conv1D(2, 3)),
]:
    show(layer, image)
for layer in [
    layers.Conv1D(2, 3, padding="causal", dilation_rate=2),
    layers.Conv1DTranspose(2, 3, 2),
    layers.SeparableConv1D(2, 3),
    layers.MaxPooling1D(3, 2),
    layers.AveragePooling1D(2),
    layers.UpSampling1D(),
    layers.ZeroPadding1D((1, 0)),
    layers.Cropping1D(),
    layers.EinsumDense("abc,cde->abde", (None, 2, 3), bias_axes="e", bias_initializer="ones"),
    layers.SimpleRNN(3),
    layers.LSTM(3, return_sequences=True, go_backwards=True),
    layers.GRU(3),
    layers.GRU(3, reset_after=False),
    layers.Bidirectional(layers.LSTM(2, return_sequences=True)),
    layers.RNN([layers.GRUCell(3), layers.LSTMCell(2)]),
]:
    show(layer, series)
for layer in [
    layers.Dropout(0.4),
    layers.SpatialDropout1D(0.5),
    layers.GaussianNoise(0.3),
    layers.GaussianDropout(0.3, seed=4),
    layers.AlphaDropout(0.3),
    layers.BatchNormalization(),
    layers.LSTM(3, dropout=0.3),
    layers.LSTM(3, dropout=0.3, recurrent_dropout=0.4),
    layers.GRU(3, dropout=0.3, recurrent_dropout=0.4),
    layers.SimpleRNN(3, dropout=0.3, recurrent_dropout=0.4),
]:
    show(layer, series, training=True)
    show(layer, series, training=True)
pair = [series, series[:, ::-1] * 2]
for layer in [layers.Average(), layers.Maximum(), layers.Multiply(), layers.Subtract(), layers.Concatenate(1),
              layers.Dot(2, normalize=True), layers.Attention(use_scale=True), layers.AdditiveAttention()]:
    show(layer, pair)
show(layers.MultiHeadAttention(2, 3), series, value=pair[1], use_causal_mask=True)
show(layers.MultiHeadAttention(2, 3, 4, dropout=0.3, output_shape=5), series, value=pair[1], training=True)
for name in "lecun_uniform", "truncated_normal", "orthogonal", "identity", "glorot_normal":
    print(name, np.array(keras.initializers.get(name)((2, 3))).round(4))
print(keras.random.normal((3,)).numpy(), keras.random.randint((4,), 0, 9, seed=3).numpy())
print(keras.random.categorical([[0.1, 0.5, 2.0]], 6).numpy(), keras.random.shuffle(np.arange(6), seed=1).numpy())
