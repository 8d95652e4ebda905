jfrframes_SOURCES = \
	cli/arguments.c \
	cli/arguments.h \
	cli/destination.c \
	cli/destination.h \
	cli/help.c \
	cli/help.h \
	cli/main.c \
	cli/messages.c \
	cli/messages.h
