libbotdigest_a_SOURCES += \
	src/buildbot/api.c src/buildbot/api.h \
	src/buildbot/build_json.c src/buildbot/build_json.h \
	src/buildbot/builder_update.c src/buildbot/builder_update.h \
	src/buildbot/change_json.c src/buildbot/change_json.h \
	src/buildbot/check.c src/buildbot/check.h \
	src/buildbot/full_log.c src/buildbot/full_log.h \
	src/buildbot/log_excerpt.c src/buildbot/log_excerpt.h \
	src/buildbot/log_pages.c src/buildbot/log_pages.h \
	src/buildbot/poll.c src/buildbot/poll.h \
	src/buildbot/recovery.c src/buildbot/recovery.h \
	src/buildbot/refresh.c src/buildbot/refresh.h \
	src/buildbot/stream.c src/buildbot/stream.h \
	src/buildbot/watch.c src/buildbot/watch.h \
	src/buildbot/watched_report.c src/buildbot/watched_report.h
