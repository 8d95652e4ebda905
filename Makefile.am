ACLOCAL_AMFLAGS = -I .build-aux/m4

AM_CPPFLAGS = -D_GNU_SOURCE -include config.h -I$(top_srcdir)/lib -I$(top_srcdir)/lib/include \
	$(DEPS_CFLAGS)
AM_CFLAGS = -std=c11 -fvisibility=hidden $(TUNING_CFLAGS) $(WARNING_CFLAGS)

# Libtool would compile each file twice, though the static library takes the shared one's objects.
AM_LIBTOOLFLAGS = --tag=disable-static
libjfrframes_la_LIBTOOLFLAGS =

check_PROGRAMS =
noinst_PROGRAMS =
TESTS =
EXTRA_DIST = .clang-format .clang-tidy .ruff.toml cli/completion.bash lib/jfrframes.map \
	lib/write-list
CLEANFILES = $(nodist_libinternal_la_SOURCES)
write_list = $(srcdir)/lib/write-list

# The tests link this, which has every internal symbol.
noinst_LTLIBRARIES = libinternal.la
libinternal_la_SOURCES =
nodist_libinternal_la_SOURCES =
libinternal_la_LIBADD = $(DEPS_LIBS)
include lib/base/local.mk
include lib/input/local.mk
include lib/format/local.mk
include lib/frames/local.mk
include lib/bytecode/local.mk
include lib/request/local.mk
include lib/events/local.mk
include lib/aggregate/local.mk
include lib/jvm/local.mk
include lib/jvm/collectors/local.mk
include lib/samples/local.mk
include lib/profile/local.mk
include lib/saved/local.mk
include lib/analysis/local.mk
include lib/analysis/rules/local.mk
include lib/output/local.mk
include lib/output/html/page/local.mk
include lib/run/local.mk

lib_LTLIBRARIES = libjfrframes.la
libjfrframes_la_SOURCES =
libjfrframes_la_LIBADD = libinternal.la
libjfrframes_la_LDFLAGS = -version-info 2:0:1 -no-undefined
EXTRA_libjfrframes_la_DEPENDENCIES = lib/jfrframes.map
if HAVE_VERSION_SCRIPT
libjfrframes_la_LDFLAGS += -Wl,--version-script=$(srcdir)/lib/jfrframes.map
endif

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = jfrframes.pc

include_HEADERS = lib/include/jfrframes.h
include lib/include/jfrframes/local.mk

# Linked statically, the command starts sooner and runs from the build folder as it is.
bin_PROGRAMS = jfrframes
jfrframes_CPPFLAGS = -D_GNU_SOURCE -include config.h -I$(top_srcdir)/lib/include
jfrframes_LDADD = libinternal.la
include cli/local.mk

completionsdir = $(datadir)/bash-completion/completions
install-data-local:
	$(MKDIR_P) '$(DESTDIR)$(completionsdir)'
	$(INSTALL_DATA) $(srcdir)/cli/completion.bash '$(DESTDIR)$(completionsdir)/jfrframes'
uninstall-local:
	rm -f '$(DESTDIR)$(completionsdir)/jfrframes'

include docs/local.mk
include tests/local.mk
