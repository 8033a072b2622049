libbotdigest_a_SOURCES += \
	src/cause/block.c src/cause/block.h \
	src/cause/block_buffer.c src/cause/block_buffer.h \
	src/cause/block_splitter.c src/cause/block_splitter.h \
	src/cause/candidate.c src/cause/candidate.h \
	src/cause/diagnose.c src/cause/diagnose.h \
	src/cause/excerpt.c src/cause/excerpt.h \
	src/cause/line.c src/cause/line.h \
	src/cause/marker.c src/cause/marker.h \
	src/cause/matcher.c src/cause/matcher.h \
	src/cause/path.c src/cause/path.h \
	src/cause/ranking.c src/cause/ranking.h \
	src/cause/rule.c src/cause/rule.h \
	src/cause/score.c src/cause/score.h \
	src/cause/signal.c src/cause/signal.h \
	src/cause/signature.c src/cause/signature.h \
	src/cause/stack.c src/cause/stack.h \
	src/cause/symbol.c src/cause/symbol.h \
	src/cause/test_name.c src/cause/test_name.h \
	src/cause/trace.c src/cause/trace.h \
	src/cause/rules/build_system.c \
	src/cause/rules/compiler.c \
	src/cause/rules/crash.c \
	src/cause/rules/diff.c \
	src/cause/rules/linker.c \
	src/cause/rules/lit.c \
	src/cause/rules/machine.c \
	src/cause/rules/message.c \
	src/cause/rules/python.c \
	src/cause/rules/sanitizer.c \
	src/cause/rules/sphinx.c \
	src/cause/rules/unit_test.c \
	src/cause/rules/rules.h

check_PROGRAMS += \
	tests/unit/cause_names_test \
	tests/unit/diagnose_limits_test \
	tests/unit/diagnose_test

EXTRA_DIST += tests/logs
