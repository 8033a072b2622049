libbotdigest_a_SOURCES += \
	src/model/cause.c src/model/cause.h \
	src/model/raw_mail.h
