# The codecs behind common/image.
