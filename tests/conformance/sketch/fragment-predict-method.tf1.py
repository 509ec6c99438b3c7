class Tagger:
    def restore(self, path):
        tf.train.Saver().restore(self.sess, path)

    def predict(self, words):
        best = tf.argmax(self.logits, axis=-1)  # bloat
        return self.sess.run(best, feed_dict={self.words: words})
