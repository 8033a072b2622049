libbotdigest_a_SOURCES += \
	src/config/config.c src/config/config.h \
	src/config/config_file.c src/config/config_file.h \
	src/config/ini.c src/config/ini.h \
	src/config/private_files.c src/config/private_files.h \
	src/config/secret.c src/config/secret.h \
	src/config/setting.c src/config/setting.h \
	src/config/value.c src/config/value.h
