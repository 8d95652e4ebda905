libinternal_la_SOURCES += \
	lib/request/classify.c \
	lib/request/classify.h \
	lib/request/filters.c \
	lib/request/filters.h \
	lib/request/frame_words.h \
	lib/request/idle.c \
	lib/request/idle.h \
	lib/request/keep.h \
	lib/request/kinds.c \
	lib/request/kinds.h \
	lib/request/libraries.c \
	lib/request/libraries.h \
	lib/request/own_code.c \
	lib/request/own_code.h \
	lib/request/request.c \
	lib/request/request.h \
	lib/request/window.c \
	lib/request/window.h
