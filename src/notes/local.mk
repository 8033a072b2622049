libbotdigest_a_SOURCES += \
	src/notes/author.c src/notes/author.h \
	src/notes/give.c src/notes/give.h
