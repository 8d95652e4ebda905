libinternal_la_SOURCES += \
	lib/jvm/collector.h \
	lib/jvm/read_settings.c \
	lib/jvm/read_stats.c \
	lib/jvm/stats.c \
	lib/jvm/stats.h
