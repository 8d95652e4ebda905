libinternal_la_SOURCES += \
	lib/jvm/collector.c \
	lib/jvm/collector.h \
	lib/jvm/periods.c \
	lib/jvm/periods.h \
	lib/jvm/profiler_event.h \
	lib/jvm/stats.c \
	lib/jvm/stats.h
