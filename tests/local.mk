TEST_CPPFLAGS = -D_GNU_SOURCE -I$(top_builddir)/lib -I$(top_srcdir)/lib \
	-I$(top_srcdir)/lib/include -I$(top_srcdir)/tests $(DEPS_CFLAGS) $(CRITERION_CFLAGS) \
	-DBUILD_DIR='"$(abs_top_builddir)"' -DSOURCE_DIR='"$(abs_top_srcdir)"'

builder_sources = \
	tests/support/builder.c \
	tests/support/builder.h \
	tests/support/builder_internal.h \
	tests/support/builder_jvm.c \
	tests/support/builder_metadata.c \
	tests/support/builder_types.c \
	tests/support/builder_values.c \
	tests/support/bytes.c \
	tests/support/bytes.h

include tests/unit/local.mk
include tests/support/local.mk
include tests/page/local.mk
include tests/tools/local.mk
include samples/local.mk

if HAVE_CRITERION
check_PROGRAMS += tests/unit-tests
TESTS += tests/unit-tests
endif

tests_unit_tests_SOURCES = $(unit_tests) $(support_sources)
tests_unit_tests_CPPFLAGS = $(TEST_CPPFLAGS)
tests_unit_tests_LDADD = libinternal.la $(DEPS_LIBS) $(CRITERION_LIBS)

check_PROGRAMS += tests/write-recording
tests_write_recording_SOURCES = tests/tools/write_recording.c $(builder_sources)
tests_write_recording_CPPFLAGS = $(TEST_CPPFLAGS)
tests_write_recording_LDADD = $(DEPS_LIBS)

check_PROGRAMS += tests/write-shape
tests_write_shape_SOURCES = tests/bench/write_shape.c $(builder_sources)
tests_write_shape_CPPFLAGS = $(TEST_CPPFLAGS)
tests_write_shape_LDADD = $(DEPS_LIBS)

EXTRA_DIST += dev .ci samples tests/bench tests/consumers tests/expected tests/fuzz tests/saved
EXTRA_DIST += tests/abi tests/scenarios tests/spans tests/tools

EXTRA_DIST += tests/installcheck
installcheck-local:
	PATH='$(bindir)':$$PATH PKG_CONFIG_PATH='$(pkgconfigdir)':$$PKG_CONFIG_PATH \
		LD_LIBRARY_PATH='$(libdir)':$$LD_LIBRARY_PATH CC='$(CC)' $(top_srcdir)/tests/installcheck

# Whole folders are distributed, and a build in the source tree leaves files in them.
dist-hook:
	cd '$(distdir)' && chmod -R u+w . && rm -f $(check_PROGRAMS) && find . -depth \( -name '*.o' \
		-o -name .deps -o -name .dirstamp -o -name .libs -o -name __pycache__ \) -exec rm -r {} +

.PHONY: bench
bench: jfrframes$(EXEEXT) tests/write-shape$(EXEEXT) samples/06-backend$(EXEEXT)
	$(top_srcdir)/dev install bench
	python3 $(top_srcdir)/tests/bench/compare.py --build . \
		--jdk "$$($(top_srcdir)/dev tool jdk25)" \
		--baseline "$(BASELINE)" --jmc-rules "$(JMC_RULES)" \
		--jfrconv "$(JFRCONV)" --jfr-parser "$(JFR_PARSER)" \
		$$(for file in $(SHAPED); do echo "--shaped=$$file"; done) $(RECORDINGS)
