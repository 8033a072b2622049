libbotdigest_a_SOURCES += \
	src/store/commit_history.c src/store/commit_history.h \
	src/store/commits.c src/store/commits.h \
	src/store/context.h \
	src/store/cursors.c src/store/cursors.h \
	src/store/delivered.c src/store/delivered.h \
	src/store/discussion.c src/store/discussion.h \
	src/store/evidence.c src/store/evidence.h \
	src/store/exports.c src/store/exports.h \
	src/store/mails.c src/store/mails.h \
	src/store/names.c src/store/names.h \
	src/store/open.c src/store/open.h \
	src/store/outbox.c src/store/outbox.h \
	src/store/polls.c src/store/polls.h \
	src/store/preference_columns.c src/store/preference_columns.h \
	src/store/prune.c src/store/prune.h \
	src/store/pulls.c src/store/pulls.h \
	src/store/recipients.c src/store/recipients.h \
	src/store/report_identity.c src/store/report_identity.h \
	src/store/reports.c src/store/reports.h \
	src/store/requests.c src/store/requests.h \
	src/store/save.c src/store/save.h \
	src/store/schema.c src/store/schema.h \
	src/store/sql.c src/store/sql.h \
	src/store/store.c src/store/store.h
