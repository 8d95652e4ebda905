libinternal_la_SOURCES += \
	lib/base/arena.c \
	lib/base/arena.h \
	lib/base/array.h \
	lib/base/buffer.c \
	lib/base/buffer.h \
	lib/base/context.c \
	lib/base/context.h \
	lib/base/cursor.h \
	lib/base/error.c \
	lib/base/error.h \
	lib/base/intern.c \
	lib/base/intern.h \
	lib/base/last_byte.h \
	lib/base/limits.c \
	lib/base/limits.h \
	lib/base/parts.c \
	lib/base/parts.h \
	lib/base/quantity.c \
	lib/base/quantity.h \
	lib/base/sort.c \
	lib/base/sort.h \
	lib/base/table.c \
	lib/base/table.h \
	lib/base/unicode.c \
	lib/base/unicode.h \
	lib/base/varints.c \
	lib/base/varints.h
