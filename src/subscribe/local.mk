libbotdigest_a_SOURCES += \
	src/subscribe/command_mail.c src/subscribe/command_mail.h \
	src/subscribe/context.c src/subscribe/context.h \
	src/subscribe/desk.c src/subscribe/desk.h \
	src/subscribe/enrol.c src/subscribe/enrol.h \
	src/subscribe/form.c src/subscribe/form.h \
	src/subscribe/links.c src/subscribe/links.h \
	src/subscribe/mailroom.c src/subscribe/mailroom.h \
	src/subscribe/manage.c src/subscribe/manage.h \
	src/subscribe/members.c src/subscribe/members.h \
	src/subscribe/orders.c src/subscribe/orders.h \
	src/subscribe/reply.c src/subscribe/reply.h \
	src/subscribe/sheet.c src/subscribe/sheet.h \
	src/subscribe/terms.c src/subscribe/terms.h \
	src/subscribe/visit.c src/subscribe/visit.h \
	src/subscribe/web.c src/subscribe/web.h \
	src/subscribe/web_request.c src/subscribe/web_request.h

builtin_templates += \
	templates/subscribe/answer.txt \
	templates/subscribe/bottom.html \
	templates/subscribe/confirm.html \
	templates/subscribe/confirm.txt \
	templates/subscribe/filters.html \
	templates/subscribe/help.txt \
	templates/subscribe/manage.html \
	templates/subscribe/notice.html \
	templates/subscribe/preferences.html \
	templates/subscribe/signup.html \
	templates/subscribe/top.html \
	templates/subscribe/unsubscribe.html

check_PROGRAMS += \
	tests/unit/subscribe_csv_test \
	tests/unit/subscribe_orders_test
