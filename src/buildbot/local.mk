libbotdigest_a_SOURCES += \
	src/buildbot/api.c src/buildbot/api.h \
	src/buildbot/download.c src/buildbot/download.h \
	src/buildbot/full_log.c src/buildbot/full_log.h \
	src/buildbot/recovery.c src/buildbot/recovery.h \
	src/buildbot/roster.c src/buildbot/roster.h \
	src/buildbot/sieve.c src/buildbot/sieve.h
