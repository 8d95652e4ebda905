jfrframes_SOURCES = \
	cli/arguments.c \
	cli/arguments.h \
	cli/commands.c \
	cli/commands.h \
	cli/destination.c \
	cli/destination.h \
	cli/diff.c \
	cli/help.c \
	cli/help.h \
	cli/main.c \
	cli/messages.c \
	cli/messages.h \
	cli/report.c
