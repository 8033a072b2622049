bin_PROGRAMS += botdigest
botdigest_SOURCES = \
	src/cli/backup_command.c \
	src/cli/cgi_command.c \
	src/cli/check_command.c \
	src/cli/cli.c src/cli/cli.h \
	src/cli/digest_command.c \
	src/cli/explain_command.c \
	src/cli/explain_commits.c src/cli/explain_commits.h \
	src/cli/export_command.c \
	src/cli/fetch_command.c \
	src/cli/good_command.c \
	src/cli/import_command.c \
	src/cli/init_command.c \
	src/cli/main.c \
	src/cli/note_command.c \
	src/cli/options.c src/cli/options.h \
	src/cli/owner.c src/cli/owner.h \
	src/cli/refresh_command.c \
	src/cli/repeats.c src/cli/repeats.h \
	src/cli/run_command.c \
	src/cli/send_command.c \
	src/cli/show_command.c \
	src/cli/status_command.c \
	src/cli/subscribe_command.c \
	src/cli/subscribers_command.c \
	src/cli/target.c src/cli/target.h \
	src/cli/terminal.c src/cli/terminal.h \
	src/cli/unsubscribe_command.c
