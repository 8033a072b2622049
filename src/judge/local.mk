libbotdigest_a_SOURCES += \
	src/judge/analysis.c src/judge/analysis.h \
	src/judge/batch.c src/judge/batch.h \
	src/judge/breakage.c src/judge/breakage.h \
	src/judge/closing.c src/judge/closing.h \
	src/judge/failure.c src/judge/failure.h \
	src/judge/flake.c src/judge/flake.h \
	src/judge/identity.c src/judge/identity.h \
	src/judge/incident.c src/judge/incident.h \
	src/judge/machine.c src/judge/machine.h \
	src/judge/pull_summary.c src/judge/pull_summary.h \
	src/judge/relevance.c src/judge/relevance.h \
	src/judge/resolution.c src/judge/resolution.h \
	src/judge/sighting.c src/judge/sighting.h \
	src/judge/terms.c src/judge/terms.h
