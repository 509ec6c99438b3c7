import tensorflow as tf

image = tf.reshape(tf.sin(tf.range(60.0)) ** 2, [4, 5, 3])
small = tf.image.convert_image_dtype(image, tf.uint8)
for result in (
    tf.image.resize_with_crop_or_pad(image, 7, 2),
    tf.image.central_crop(image, 0.5),
    tf.image.rot90(image[None], tf.constant(3)),
    tf.image.adjust_hue(image, -0.3),
    tf.image.adjust_saturation(image, 2.0),
    tf.image.adjust_contrast(image, 0.5),
    tf.image.adjust_brightness(small, 0.3),
    tf.image.hsv_to_rgb(image),
    tf.image.rgb_to_yuv(image),
    tf.image.sobel_edges(image[None]),
    tf.image.image_gradients(image[None])[1],
    tf.image.total_variation(image),
    tf.image.psnr(image, image**2, 1.0),
    tf.image.convert_image_dtype(small, tf.int16),
):
    flat = tf.reshape(tf.cast(result, tf.float32), [-1])
    print(result.shape, result.dtype.name, float(tf.reduce_sum(flat * tf.range(1.0, len(flat) + 1))))
