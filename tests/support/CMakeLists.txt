cupel_unit_test(support SOURCES support.c LIBRARIES cupel_support)
cupel_unit_test(image SOURCES image.c LIBRARIES cupel_image)
