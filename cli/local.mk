jfrframes_SOURCES = \
	cli/arguments.c \
	cli/arguments.h \
	cli/commands.c \
	cli/commands.h \
	cli/destination.c \
	cli/destination.h \
	cli/diff.c \
	cli/events.c \
	cli/follow.c \
	cli/help.c \
	cli/help.h \
	cli/info.c \
	cli/main.c \
	cli/messages.c \
	cli/messages.h \
	cli/method.c \
	cli/options.c \
	cli/options.h \
	cli/output_file.c \
	cli/output_file.h \
	cli/output_plan.c \
	cli/output_plan.h \
	cli/report.c \
	cli/common.c \
	cli/common.h
