check_PROGRAMS += tests/page/write-recording
tests_page_write_recording_SOURCES = tests/page/write_recording.c $(builder_sources)
tests_page_write_recording_CPPFLAGS = $(TEST_CPPFLAGS)
tests_page_write_recording_LDADD = $(DEPS_LIBS)

EXTRA_DIST += tests/page/browser.cjs
