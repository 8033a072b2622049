libbotdigest_a_SOURCES += \
	src/judge/analysis.c src/judge/analysis.h \
	src/judge/digest.c src/judge/digest.h \
	src/judge/failure.c src/judge/failure.h \
	src/judge/identity.c src/judge/identity.h \
	src/judge/judge.c src/judge/judge.h \
	src/judge/pull_summary.c src/judge/pull_summary.h \
	src/judge/recurrence.c src/judge/recurrence.h \
	src/judge/resolution.c src/judge/resolution.h
