libbotdigest_a_SOURCES += \
	src/edition/contents.c src/edition/contents.h \
	src/edition/due.c src/edition/due.h \
	src/edition/envelope.c src/edition/envelope.h \
	src/edition/period.c src/edition/period.h \
	src/edition/size_limit.c src/edition/size_limit.h
