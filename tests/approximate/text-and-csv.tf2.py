import tensorflow as tf

with open("people.csv", "w") as file:
    file.write('age,name,score\n31,"Ng, ""Al""",1.5\n,Bo,2\n45,Cy Di,3.25\n')
lines = tf.data.TextLineDataset("people.csv").skip(1)
print(list(lines.map(lambda line: tf.io.decode_csv(line, [0, "", 0.0])).batch(3).as_numpy_iterator()))
print(list(tf.data.experimental.CsvDataset("people.csv", [-1, tf.float32], header=True, select_cols=[0, 2]).as_numpy_iterator()))
for features, label in tf.data.experimental.make_csv_dataset("people.csv", 2, label_name="score", num_epochs=1, shuffle=False):
    print({name: column.numpy() for name, column in features.items()}, label)

table = tf.lookup.StaticVocabularyTable(
    tf.lookup.KeyValueTensorInitializer(["bo", "cy"], tf.constant([0, 1], tf.int64)), 7
)
words = lines.map(lambda line: tf.strings.split(tf.strings.regex_replace(tf.strings.lower(line), "[^a-z]+", " ")))
print(list(words.map(table.lookup).padded_batch(3).as_numpy_iterator()), list(words.ragged_batch(2)))
