libbotdigest_a_SOURCES += \
	src/source/cursor.c src/source/cursor.h \
	src/source/folder.c src/source/folder.h \
	src/source/handover.c src/source/handover.h \
	src/source/imap.c src/source/imap.h \
	src/source/imap_batch.c src/source/imap_batch.h \
	src/source/imap_query.c src/source/imap_query.h \
	src/source/imap_session.c src/source/imap_session.h \
	src/source/imap_url.c src/source/imap_url.h \
	src/source/input.c src/source/input.h \
	src/source/listing.c src/source/listing.h \
	src/source/local_file.c src/source/local_file.h \
	src/source/mail_file.c src/source/mail_file.h \
	src/source/mbox.c src/source/mbox.h \
	src/source/page.c src/source/page.h \
	src/source/period.c src/source/period.h \
	src/source/pipermail.c src/source/pipermail.h \
	src/source/polite.c src/source/polite.h \
	src/source/reading.h \
	src/source/remote_file.c src/source/remote_file.h \
	src/source/separator.c src/source/separator.h \
	src/source/source.c src/source/source.h \
	src/source/unpack.c src/source/unpack.h \
	src/source/wire.c src/source/wire.h

check_PROGRAMS += \
	tests/unit/source_cursor_test \
	tests/unit/source_forms_test \
	tests/unit/source_names_test
source_collector = tests/unit/source_collector.c tests/unit/source_collector.h
tests_unit_source_cursor_test_SOURCES = tests/unit/source_cursor_test.c $(source_collector)
tests_unit_source_forms_test_SOURCES = tests/unit/source_forms_test.c $(source_collector)
