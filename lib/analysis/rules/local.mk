# Warnings come first, and causes before their symptoms.
rule_sources = \
	lib/analysis/rules/class_leak.c \
	lib/analysis/rules/heap_leak.c \
	lib/analysis/rules/heap_full.c \
	lib/analysis/rules/crash.c \
	lib/analysis/rules/deadlock.c \
	lib/analysis/rules/thread_leak.c \
	lib/analysis/rules/native_memory.c \
	lib/analysis/rules/jit_disabled.c \
	lib/analysis/rules/c1_only.c \
	lib/analysis/rules/code_cache.c \
	lib/analysis/rules/recompilation.c \
	lib/analysis/rules/huge_method.c \
	lib/analysis/rules/warm_up.c \
	lib/analysis/rules/interpreted_hot_method.c \
	lib/analysis/rules/humongous_objects.c \
	lib/analysis/rules/allocation_stalls.c \
	lib/analysis/rules/gc_pauses.c \
	lib/analysis/rules/vm_pauses.c \
	lib/analysis/rules/pinned_threads.c \
	lib/analysis/rules/lock_contention.c \
	lib/analysis/rules/pool_exhausted.c \
	lib/analysis/rules/slow_io.c \
	lib/analysis/rules/exception_storm.c \
	lib/analysis/rules/cpu_throttled.c \
	lib/analysis/rules/cpu_starved.c \
	lib/analysis/rules/unsampled_cpu.c \
	lib/analysis/rules/truncated_stacks.c \
	lib/analysis/rules/slow_requests.c \
	lib/analysis/rules/suspected_leak.c \
	lib/analysis/rules/cpu_spike.c \
	lib/analysis/rules/secrets.c \
	lib/analysis/rules/overwritten.c \
	lib/analysis/rules/dropped_events.c \
	lib/analysis/rules/wrong_clock.c \
	lib/analysis/rules/other_sampler.c \
	lib/analysis/rules/missed_exceptions.c \
	lib/analysis/rules/throttled_io.c \
	lib/analysis/rules/doubtful_load.c \
	lib/analysis/rules/idle.c \
	lib/analysis/rules/few_samples.c \
	lib/analysis/rules/lost_samples.c \
	lib/analysis/rules/failed_walks.c \
	lib/analysis/rules/idle_waits.c \
	lib/analysis/rules/unrecorded_types.c

libinternal_la_SOURCES += $(rule_sources)
nodist_libinternal_la_SOURCES += lib/analysis/rule_list.c
lib/analysis/rule_list.c: $(srcdir)/lib/analysis/rules/local.mk $(write_list)
	$(AM_V_GEN)$(write_list) $@ analysis/rule.h rule $(rule_sources)
