libbotdigest_a_SOURCES += \
	src/store/alerts.c src/store/alerts.h \
	src/store/recent.c src/store/recent.h \
	src/store/refusals.c src/store/refusals.h \
	src/view/alert_model.c src/view/alert_model.h \
	src/view/revert_card.c src/view/revert_card.h \
	src/view/reverts.c src/view/reverts.h
builtin_templates += \
	templates/alert-bottom.html templates/alert-bottom.txt \
	templates/alert-commit.html templates/alert-commit.txt \
	templates/alert-follow-up.html templates/alert-follow-up.txt \
	templates/alert-revert.html templates/alert-revert.txt \
	templates/alert-top.html \
	templates/alert.html templates/alert.txt \
	templates/reverted.html templates/reverted.txt
