libbotdigest_a_SOURCES += \
	src/source/cursor.c src/source/cursor.h \
	src/source/folder.c src/source/folder.h \
	src/source/handover.c src/source/handover.h \
	src/source/input.c src/source/input.h \
	src/source/listing.c src/source/listing.h \
	src/source/local_file.c src/source/local_file.h \
	src/source/mail_file.c src/source/mail_file.h \
	src/source/mbox.c src/source/mbox.h \
	src/source/page.c src/source/page.h \
	src/source/reading.h \
	src/source/separator.c src/source/separator.h \
	src/source/source.c src/source/source.h \
	src/source/unpack.c src/source/unpack.h
