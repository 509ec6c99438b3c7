import tensorflow as tf
import tensorflow_hub as hub
import pandas as pd
embed = hub.Module("https://example.invalid/use/2")
with tf.Session() as session:
    session.run([tf.global_variables_initializer(), tf.tables_initializer()])
    for i, row in pd.read_csv("a.csv").iterrows():
        v = session.run(embed([row.text]))  # bloat
