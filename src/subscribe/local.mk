libbotdigest_a_SOURCES += \
	src/base/csv.c src/base/csv.h \
	src/subscribe/links.c src/subscribe/links.h
