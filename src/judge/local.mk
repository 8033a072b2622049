libbotdigest_a_SOURCES += \
	src/judge/batch.c src/judge/batch.h \
	src/judge/breakage.c src/judge/breakage.h \
	src/judge/closing.c src/judge/closing.h \
	src/judge/evidence.h \
	src/judge/filing.c src/judge/filing.h \
	src/judge/reasoning.c src/judge/reasoning.h \
	src/judge/fix_parts.c src/judge/fix_parts.h \
	src/judge/flake.c src/judge/flake.h \
	src/judge/flake_end.c src/judge/flake_end.h \
	src/judge/judgement.c src/judge/judgement.h \
	src/judge/machine_trouble.c src/judge/machine_trouble.h \
	src/judge/noted.c src/judge/noted.h \
	src/judge/pull_summary.c src/judge/pull_summary.h \
	src/judge/reach.c src/judge/reach.h \
	src/judge/relevance.c src/judge/relevance.h \
	src/judge/resolution.c src/judge/resolution.h \
	src/judge/sighting.c src/judge/sighting.h \
	src/judge/terms.c src/judge/terms.h \
	src/judge/trial.c src/judge/trial.h \
	src/judge/veto.c src/judge/veto.h \
	src/judge/weigh.c src/judge/weigh.h

check_PROGRAMS += tests/unit/judge_test
tests_unit_judge_test_SOURCES = tests/unit/judge_test.c \
	tests/unit/judge_rig.c tests/unit/judge_rig.h \
	tests/unit/judge_words.c tests/unit/judge_words.h
