from keras import backend as K
from keras.callbacks import Callback
import keras
class Lr(Callback):
    def on_batch_end(self, batch, logs=None):
        o = self.model.optimizer
        lr = o.lr * (1. / (1. + o.decay * K.cast(o.iterations, K.dtype(o.decay))))  # bloat
        print(K.eval(lr))
sess = K.get_session()
model = keras.models.load_model("m.h5")
model.fit(x, y, callbacks=[Lr()])
