libbotdigest_a_SOURCES += \
	src/export/mboxrd.c src/export/mboxrd.h \
	src/export/past_digests.c src/export/past_digests.h \
	src/export/rows.c src/export/rows.h
