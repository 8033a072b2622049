libbotdigest_a_SOURCES += \
	src/buildbot/api.c src/buildbot/api.h \
	src/buildbot/build_json.c src/buildbot/build_json.h \
	src/buildbot/build_steps.c src/buildbot/build_steps.h \
	src/buildbot/builder_list.c src/buildbot/builder_list.h \
	src/buildbot/buildbot_check.c src/buildbot/buildbot_check.h \
	src/buildbot/change_json.c src/buildbot/change_json.h \
	src/buildbot/gaps.c src/buildbot/gaps.h \
	src/buildbot/listing.c src/buildbot/listing.h \
	src/buildbot/log_excerpt.c src/buildbot/log_excerpt.h \
	src/buildbot/log_pages.c src/buildbot/log_pages.h \
	src/buildbot/poll.c src/buildbot/poll.h \
	src/buildbot/refresh.c src/buildbot/refresh.h \
	src/buildbot/step_log.c src/buildbot/step_log.h \
	src/buildbot/stream.c src/buildbot/stream.h \
	src/buildbot/timeline.c src/buildbot/timeline.h \
	src/buildbot/watch.c src/buildbot/watch.h \
	src/buildbot/watched_report.c src/buildbot/watched_report.h
