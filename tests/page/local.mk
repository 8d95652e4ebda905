check_PROGRAMS += tests/page/write-recording
tests_page_write_recording_SOURCES = tests/page/write_recording.c $(builder_sources)
tests_page_write_recording_CPPFLAGS = $(TEST_CPPFLAGS)
tests_page_write_recording_LDADD = $(DEPS_LIBS)

EXTRA_DIST += \
	tests/page/browser.cjs \
	tests/page/cases/address.cjs \
	tests/page/cases/choices.cjs \
	tests/page/cases/diff.cjs \
	tests/page/cases/graph.cjs \
	tests/page/cases/narrow.cjs \
	tests/page/cases/report.cjs \
	tests/page/cases/requests.cjs \
	tests/page/cases/safety.cjs \
	tests/page/cases/search.cjs \
	tests/page/cases/tables.cjs \
	tests/page/cases/time.cjs \
	tests/page/figures.cjs \
	tests/page/firefox.cjs \
	tests/page/reader.cjs \
	tests/page/recordings.cjs
