# The examples see only the public headers and the installed library's symbols.
check_PROGRAMS += samples/01-summary samples/02-push samples/03-own-samples samples/04-custom-event \
	samples/06-backend

samples_01_summary_SOURCES = samples/01-summary.c
samples_01_summary_CPPFLAGS = -I$(top_srcdir)/lib/include
samples_01_summary_LDADD = libjfrframes.la
samples_02_push_SOURCES = samples/02-push.c
samples_02_push_CPPFLAGS = $(samples_01_summary_CPPFLAGS)
samples_02_push_LDADD = libjfrframes.la
samples_03_own_samples_SOURCES = samples/03-own-samples.c
samples_03_own_samples_CPPFLAGS = $(samples_01_summary_CPPFLAGS)
samples_03_own_samples_LDADD = libjfrframes.la
samples_04_custom_event_SOURCES = samples/04-custom-event.c
samples_04_custom_event_CPPFLAGS = $(samples_01_summary_CPPFLAGS)
samples_04_custom_event_LDADD = libjfrframes.la
samples_06_backend_SOURCES = samples/06-backend.c
samples_06_backend_CPPFLAGS = $(samples_01_summary_CPPFLAGS)
samples_06_backend_LDADD = libjfrframes.la
