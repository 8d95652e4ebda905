# The examples see only the public headers and the installed library's symbols.
check_PROGRAMS += samples/01-summary
samples_01_summary_CPPFLAGS = -I$(top_srcdir)/lib/include
samples_01_summary_LDADD = libjfrframes.la
