libbotdigest_a_SOURCES += \
	src/store/site_changes.c src/store/site_changes.h \
	src/store/site_entries.c src/store/site_entries.h \
	src/store/site_index.c src/store/site_index.h \
	src/view/weeks.c src/view/weeks.h

EXTRA_DIST += tests/long_store.py
