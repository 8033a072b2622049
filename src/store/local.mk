libbotdigest_a_SOURCES += \
	src/store/alerts.c src/store/alerts.h \
	src/store/builders.c src/store/builders.h \
	src/store/builds.c src/store/builds.h \
	src/store/changes.c src/store/changes.h \
	src/store/commit_history.c src/store/commit_history.h \
	src/store/commits.c src/store/commits.h \
	src/store/context.h \
	src/store/cursors.c src/store/cursors.h \
	src/store/delivered.c src/store/delivered.h \
	src/store/dirty.c src/store/dirty.h \
	src/store/discussion.c src/store/discussion.h \
	src/store/episodes.c src/store/episodes.h \
	src/store/failures.c src/store/failures.h \
	src/store/flake_ends.c src/store/flake_ends.h \
	src/store/history.c src/store/history.h \
	src/store/incidents.c src/store/incidents.h \
	src/store/mails.c src/store/mails.h \
	src/store/names.c src/store/names.h \
	src/store/notes.c src/store/notes.h \
	src/store/open.c src/store/open.h \
	src/store/outbox.c src/store/outbox.h \
	src/store/preference_columns.c src/store/preference_columns.h \
	src/store/prune.c src/store/prune.h \
	src/store/pulls.c src/store/pulls.h \
	src/store/queries.c src/store/queries.h \
	src/store/recent_names.c src/store/recent_names.h \
	src/store/recipients.c src/store/recipients.h \
	src/store/refusals.c src/store/refusals.h \
	src/store/report_identity.c src/store/report_identity.h \
	src/store/reports.c src/store/reports.h \
	src/store/requests.c src/store/requests.h \
	src/store/revisions.c src/store/revisions.h \
	src/store/save.c src/store/save.h \
	src/store/saver.c src/store/saver.h \
	src/store/schema.c src/store/schema.h \
	src/store/search_entries.c src/store/search_entries.h \
	src/store/selection.c src/store/selection.h \
	src/store/site_cause.h \
	src/store/site_pages.c src/store/site_pages.h \
	src/store/site_rows.c src/store/site_rows.h \
	src/store/sql.c src/store/sql.h \
	src/store/standing.c src/store/standing.h \
	src/store/step_logs.c src/store/step_logs.h \
	src/store/store.c src/store/store.h \
	src/store/watch_cursors.c src/store/watch_cursors.h

store_scripts = src/store/format3.sql src/store/schema.sql
nodist_libbotdigest_a_SOURCES += src/store/scripts.c
EXTRA_DIST += $(store_scripts)
CLEANFILES += src/store/scripts.c

src/store/scripts.c: $(store_scripts) Makefile
	$(AM_V_GEN)$(MKDIR_P) src/store && for path in $(store_scripts); do \
	    echo "const char $$(basename $$path .sql)_sql[] = {"; \
	    od -An -v -tu1 $(srcdir)/$$path | sed 's/[0-9][0-9]*/&,/g'; \
	    echo '0};'; \
	done >$@.tmp && mv $@.tmp $@
