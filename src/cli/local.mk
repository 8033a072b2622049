bin_PROGRAMS += botdigest
botdigest_SOURCES = \
	src/cli/cgi_command.c \
	src/cli/cli.c src/cli/cli.h \
	src/cli/digest_command.c \
	src/cli/explain_command.c \
	src/cli/export_command.c \
	src/cli/good_command.c \
	src/cli/input_commands.c \
	src/cli/main.c \
	src/cli/maintenance_commands.c \
	src/cli/note_command.c \
	src/cli/options.c src/cli/options.h \
	src/cli/owner.c src/cli/owner.h \
	src/cli/repeats.c src/cli/repeats.h \
	src/cli/run_command.c \
	src/cli/send_command.c \
	src/cli/setup_commands.c \
	src/cli/show_command.c \
	src/cli/subscribe_command.c \
	src/cli/subscribers_command.c \
	src/cli/target.c src/cli/target.h \
	src/cli/terminal.c src/cli/terminal.h \
	src/cli/unsubscribe_command.c
