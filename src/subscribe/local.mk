libbotdigest_a_SOURCES += \
	src/subscribe/access.c src/subscribe/access.h \
	src/subscribe/bounces.c src/subscribe/bounces.h \
	src/subscribe/change.c src/subscribe/change.h \
	src/subscribe/command_arguments.c src/subscribe/command_arguments.h \
	src/subscribe/command_mail.c src/subscribe/command_mail.h \
	src/subscribe/command_parser.c src/subscribe/command_parser.h \
	src/subscribe/confirm_page.c \
	src/subscribe/csv_import.c src/subscribe/csv_import.h \
	src/subscribe/mail_handler.c src/subscribe/mail_handler.h \
	src/subscribe/manage_page.c \
	src/subscribe/note_page.c \
	src/subscribe/note_reply.c src/subscribe/note_reply.h \
	src/subscribe/reply.c src/subscribe/reply.h \
	src/subscribe/reply_limits.c src/subscribe/reply_limits.h \
	src/subscribe/rule_preview.c src/subscribe/rule_preview.h \
	src/subscribe/signup_page.c \
	src/subscribe/subscribers.c src/subscribe/subscribers.h \
	src/subscribe/subscriptions.c src/subscribe/subscriptions.h \
	src/subscribe/web.c src/subscribe/web.h \
	src/subscribe/web_form.c src/subscribe/web_form.h \
	src/subscribe/web_page.c src/subscribe/web_page.h \
	src/subscribe/web_request.c src/subscribe/web_request.h

builtin_templates += \
	templates/subscribe/answer.txt \
	templates/subscribe/bottom.html \
	templates/subscribe/confirm.html \
	templates/subscribe/confirm.txt \
	templates/subscribe/filters.html \
	templates/subscribe/help.txt \
	templates/subscribe/manage.html \
	templates/subscribe/note-help.txt \
	templates/subscribe/note.html \
	templates/subscribe/notice.html \
	templates/subscribe/preferences.html \
	templates/subscribe/preview.html \
	templates/subscribe/signup.html \
	templates/subscribe/top.html \
	templates/subscribe/unsubscribe.html

check_PROGRAMS += \
	tests/unit/subscribe_commands_test \
	tests/unit/subscribe_csv_test
