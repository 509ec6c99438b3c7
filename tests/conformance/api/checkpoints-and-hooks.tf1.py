import os

import tensorflow as tf

flags = tf.app.flags
flags.DEFINE_integer("steps", 5, "How long to train.")
flags.DEFINE_string("folder", "run", "Where checkpoints go.")
FLAGS = flags.FLAGS


def train(last_step):
    with tf.Graph().as_default():
        step = tf.train.get_or_create_global_step()
        weight = tf.get_variable("weight", initializer=[1.0, 2.0])
        update = tf.group(weight.assign(weight * 2), step.assign_add(1))
        hooks = [tf.train.StopAtStepHook(last_step=last_step)]
        with tf.train.MonitoredTrainingSession(checkpoint_dir=FLAGS.folder, hooks=hooks) as sess:
            print("start", sess.run(weight))
            while not sess.should_stop():
                sess.run(update)
    print(tf.train.latest_checkpoint(FLAGS.folder))


tf.logging.set_verbosity(tf.logging.ERROR)
FLAGS(["program"])
train(2)
train(FLAGS.steps)

renamed = tf.Variable([0.0, 0.0])
saver = tf.train.Saver({"weight": renamed}, max_to_keep=2)
with tf.Session() as sess:
    saver.restore(sess, tf.train.get_checkpoint_state(FLAGS.folder).model_checkpoint_path)
    print(renamed.eval())
    for step in range(3):
        saver.save(sess, "copies/model", step)
print(saver.last_checkpoints, os.path.exists("copies/model-0.index"))
print(list(tf.train.get_checkpoint_state("copies").all_model_checkpoint_paths))
