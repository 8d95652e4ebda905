libinternal_la_SOURCES += \
	lib/jvm/collector.c \
	lib/jvm/collector.h \
	lib/jvm/dump_symbols.c \
	lib/jvm/dump_symbols.h \
	lib/jvm/dump_waits.c \
	lib/jvm/dump_waits.h \
	lib/jvm/gc_causes.h \
	lib/jvm/holders.c \
	lib/jvm/holders.h \
	lib/jvm/periods.c \
	lib/jvm/periods.h \
	lib/jvm/profiler_event.h \
	lib/jvm/stats.c \
	lib/jvm/stats.h \
	lib/jvm/thread_dump.c \
	lib/jvm/thread_dump.h \
	lib/jvm/thread_times.c \
	lib/jvm/thread_times.h \
	lib/jvm/wait_groups.c \
	lib/jvm/wait_groups.h \
	lib/jvm/wait_kinds.c \
	lib/jvm/wait_kinds.h
