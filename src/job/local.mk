libbotdigest_a_SOURCES += \
	src/job/explain.c src/job/explain.h \
	src/job/export.c src/job/export.h \
	src/job/health.c src/job/health.h \
	src/job/ingest.c src/job/ingest.h \
	src/job/rediagnose.c src/job/rediagnose.h \
	src/job/run.c src/job/run.h \
	src/job/save_mail.c src/job/save_mail.h \
	src/job/self_service.c src/job/self_service.h \
	src/job/status.c src/job/status.h

builtin_templates += templates/status.txt
