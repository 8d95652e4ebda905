collector_sources = \
	lib/jvm/collectors/recording.c \
	lib/jvm/collectors/process.c \
	lib/jvm/collectors/flags.c \
	lib/jvm/collectors/settings.c \
	lib/jvm/collectors/profiler.c \
	lib/jvm/collectors/cpu.c \
	lib/jvm/collectors/exceptions.c \
	lib/jvm/collectors/fields.c \
	lib/jvm/collectors/throttle.c \
	lib/jvm/collectors/gaps.c \
	lib/jvm/collectors/gc.c \
	lib/jvm/collectors/heap.c \
	lib/jvm/collectors/jit.c \
	lib/jvm/collectors/waits.c \
	lib/jvm/collectors/classes.c \
	lib/jvm/collectors/deadlocks.c \
	lib/jvm/collectors/humongous.c \
	lib/jvm/collectors/native.c \
	lib/jvm/collectors/requests.c \
	lib/jvm/collectors/roots.c \
	lib/jvm/collectors/safepoints.c \
	lib/jvm/collectors/secrets.c \
	lib/jvm/collectors/shutdown.c \
	lib/jvm/collectors/spikes.c \
	lib/jvm/collectors/stalls.c \
	lib/jvm/collectors/survivors.c \
	lib/jvm/collectors/threads.c \
	lib/jvm/collectors/ticks.c \
	lib/jvm/collectors/stuck.c

libinternal_la_SOURCES += $(collector_sources)
nodist_libinternal_la_SOURCES += lib/jvm/collector_list.c
lib/jvm/collector_list.c: $(srcdir)/lib/jvm/collectors/local.mk $(write_list)
	$(AM_V_GEN)$(write_list) $@ jvm/collector.h collector $(collector_sources)
