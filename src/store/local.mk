libbotdigest_a_SOURCES += \
	src/store/cursors.c src/store/cursors.h \
	src/store/dossier.c src/store/dossier.h \
	src/store/findings.c src/store/findings.h \
	src/store/ledger.c src/store/ledger.h \
	src/store/mails.c src/store/mails.h \
	src/store/outbox.c src/store/outbox.h \
	src/store/prune.c src/store/prune.h \
	src/store/pulls.c src/store/pulls.h \
	src/store/recipients.c src/store/recipients.h \
	src/store/reports.c src/store/reports.h \
	src/store/schema.c src/store/schema.h \
	src/store/sql.c src/store/sql.h \
	src/store/store.c src/store/store.h
