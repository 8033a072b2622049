libbotdigest_a_SOURCES += src/buildbot/log_pages.c src/buildbot/log_pages.h
EXTRA_DIST += tests/score-watch \
	tests/simulator/farm/__init__.py \
	tests/simulator/farm/api.py \
	tests/simulator/farm/builders.py \
	tests/simulator/farm/drive.py \
	tests/simulator/farm/faults.py \
	tests/simulator/farm/list_mail.py \
	tests/simulator/farm/query.py \
	tests/simulator/farm/records.py \
	tests/simulator/farm/schedule.py \
	tests/simulator/farm/score.py \
	tests/simulator/farm/steps.py \
	tests/simulator/farm/tree.py
