libbotdigest_a_SOURCES += \
	src/mail/auto_reply.c src/mail/auto_reply.h \
	src/mail/body.c src/mail/body.h \
	src/mail/bounce.c src/mail/bounce.h \
	src/mail/commit_mail.c src/mail/commit_mail.h \
	src/mail/event_mail.c src/mail/event_mail.h \
	src/mail/headers.c src/mail/headers.h \
	src/mail/intent.c src/mail/intent.h \
	src/mail/mail_type.c src/mail/mail_type.h \
	src/mail/mime.h \
	src/mail/opening.c src/mail/opening.h \
	src/mail/plain_digest.c src/mail/plain_digest.h \
	src/mail/pull_mail.c src/mail/pull_mail.h \
	src/mail/recognise.c src/mail/recognise.h \
	src/mail/reference.c src/mail/reference.h \
	src/mail/report_mail.c src/mail/report_mail.h \
	src/mail/rewritten_link.c src/mail/rewritten_link.h \
	src/mail/subject.c src/mail/subject.h \
	src/mail/triage.c src/mail/triage.h \
	src/mail/unquoted_text.c src/mail/unquoted_text.h
