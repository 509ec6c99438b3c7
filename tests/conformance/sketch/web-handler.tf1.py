"""A web service that adds its preprocessing to the graph on each request."""
import flask
import tensorflow as tf

app = flask.Flask(__name__)
sess = tf.Session()
tf.train.import_meta_graph("model.meta").restore(sess, "model")
pixels = sess.graph.get_tensor_by_name("pixels:0")
scores = sess.graph.get_tensor_by_name("scores:0")


@app.route("/health")
def health():
    return flask.jsonify(ok=True)


@app.route("/classify", methods=["POST"])
def classify():
    upload = flask.request.files.get("image")
    if not upload:
        raise ValueError("no image")
    image = tf.image.decode_jpeg(upload.read(), channels=3)  # bloat
    batch = tf.expand_dims(tf.image.resize_images(image, [224, 224]), 0)  # bloat
    return flask.jsonify(sess.run(scores, {pixels: sess.run(batch)}).tolist())


if __name__ == "__main__":
    app.run(port=8000)
