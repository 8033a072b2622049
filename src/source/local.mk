libbotdigest_a_SOURCES += \
	src/source/archive/client.c src/source/archive/client.h \
	src/source/archive/archive_period.c src/source/archive/archive_period.h \
	src/source/archive/pipermail.c src/source/archive/pipermail.h \
	src/source/archive/remote_file.c src/source/archive/remote_file.h \
	src/source/cursor.c src/source/cursor.h \
	src/source/file/file_reader.h \
	src/source/file/folder.c src/source/file/folder.h \
	src/source/file/folder_listing.c src/source/file/folder_listing.h \
	src/source/file/gunzip.c src/source/file/gunzip.h \
	src/source/file/input.c src/source/file/input.h \
	src/source/file/local_file.c src/source/file/local_file.h \
	src/source/file/mail_file.c src/source/file/mail_file.h \
	src/source/file/mbox.c src/source/file/mbox.h \
	src/source/file/saved_page.c src/source/file/saved_page.h \
	src/source/file/separator.c src/source/file/separator.h \
	src/source/imap/download.c src/source/imap/download.h \
	src/source/imap/imap.c src/source/imap/imap.h \
	src/source/imap/imap_refusal.c src/source/imap/imap_refusal.h \
	src/source/imap/imap_url.c src/source/imap/imap_url.h \
	src/source/imap/login.c src/source/imap/login.h \
	src/source/imap/query.c src/source/imap/query.h \
	src/source/imap/session.c src/source/imap/session.h \
	src/source/imap/tls.c src/source/imap/tls.h \
	src/source/imap/unreadable.c src/source/imap/unreadable.h \
	src/source/sink.c src/source/sink.h \
	src/source/source.c src/source/source.h

check_PROGRAMS += \
	tests/unit/source_cursor_test \
	tests/unit/source_forms_test \
	tests/unit/source_names_test
source_collector = tests/unit/source_collector.c tests/unit/source_collector.h
tests_unit_source_cursor_test_SOURCES = tests/unit/source_cursor_test.c $(source_collector)
tests_unit_source_forms_test_SOURCES = tests/unit/source_forms_test.c $(source_collector)
