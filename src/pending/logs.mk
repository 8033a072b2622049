libbotdigest_a_SOURCES += src/buildbot/log_pages.c src/buildbot/log_pages.h
