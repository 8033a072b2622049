libbotdigest_a_SOURCES += \
	src/buildbot/api.c src/buildbot/api.h \
	src/buildbot/full_log.c src/buildbot/full_log.h \
	src/buildbot/log_excerpt.c src/buildbot/log_excerpt.h \
	src/buildbot/poll.c src/buildbot/poll.h \
	src/buildbot/recovery.c src/buildbot/recovery.h \
	src/buildbot/refresh.c src/buildbot/refresh.h
