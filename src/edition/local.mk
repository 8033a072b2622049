libbotdigest_a_SOURCES += \
	src/edition/build.c src/edition/build.h \
	src/edition/due.c src/edition/due.h \
	src/edition/size_limit.c src/edition/size_limit.h
