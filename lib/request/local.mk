libinternal_la_SOURCES += \
	lib/request/classify.c \
	lib/request/classify.h \
	lib/request/request.c \
	lib/request/request.h \
	lib/request/window.c \
	lib/request/window.h
