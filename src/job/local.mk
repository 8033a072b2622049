libbotdigest_a_SOURCES += \
	src/job/agenda.c src/job/agenda.h \
	src/job/analysis.c src/job/analysis.h \
	src/job/edition.c src/job/edition.h \
	src/job/editions.c src/job/editions.h \
	src/job/fetch.c src/job/fetch.h \
	src/job/fit.c src/job/fit.h \
	src/job/ingest.c src/job/ingest.h \
	src/job/inquest.c src/job/inquest.h \
	src/job/interview.c src/job/interview.h \
	src/job/job.h \
	src/job/publish.c src/job/publish.h \
	src/job/refresh.c src/job/refresh.h \
	src/job/reissue.c src/job/reissue.h \
	src/job/routine.c src/job/routine.h \
	src/job/self_service.c src/job/self_service.h
