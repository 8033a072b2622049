libbotdigest_a_SOURCES += \
	src/subscribe/links.c src/subscribe/links.h
