import tensorflow as tf

x = tf.constant([1.0, 2.0])
powers = {}
sess = tf.Session()
for epoch in range(3):
    for n in range(12):
        if n not in powers:
            powers[n] = x ** n
        value = sess.run(powers[n])
print(value)
