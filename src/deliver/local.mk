libbotdigest_a_SOURCES += \
	src/deliver/compose.c src/deliver/compose.h \
	src/deliver/dispatch.c src/deliver/dispatch.h \
	src/deliver/render.c src/deliver/render.h \
	src/deliver/sendmail.c src/deliver/sendmail.h \
	src/deliver/smtp.c src/deliver/smtp.h \
	src/deliver/suspension.c src/deliver/suspension.h \
	src/deliver/transfer.h
