AC_INIT([jfrframes], [1.1.0])
AC_CONFIG_SRCDIR([lib/include/jfrframes.h])
AC_CONFIG_AUX_DIR([.build-aux])
AC_CONFIG_MACRO_DIRS([.build-aux/m4])
AC_CONFIG_HEADERS([lib/config.h])
AM_INIT_AUTOMAKE([foreign no-define subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_SYS_LARGEFILE
AH_BOTTOM([/* Where offsets had to be widened, so must times, or dates would end in 2038. */
#ifdef _FILE_OFFSET_BITS
#define _TIME_BITS 64
#endif])
AM_PROG_AR
LT_INIT([pic-only])
PKG_PROG_PKG_CONFIG
AS_IF([test -z "$PKG_CONFIG"], [AC_MSG_ERROR([pkg-config is missing])])

dnl JFRF_REQUIRE(MODULE, DEBIAN-PACKAGE)
AC_DEFUN([JFRF_REQUIRE], [
  AC_MSG_CHECKING([for $1])
  PKG_CHECK_EXISTS([$1], [AC_MSG_RESULT([yes])], [
    AC_MSG_RESULT([no])
    AC_MSG_ERROR([the library $1 is missing; on Debian and Ubuntu, install $2])])])
JFRF_REQUIRE([libzstd], [libzstd-dev])
JFRF_REQUIRE([zlib], [zlib1g-dev])
JFRF_REQUIRE([liblz4], [liblz4-dev])
JFRF_REQUIRE([libcjson], [libcjson-dev])
JFRF_REQUIRE([libxxhash], [libxxhash-dev])
AC_SUBST([DEPS_MODULES], ["libzstd zlib liblz4 libcjson"])
PKG_CHECK_MODULES([DEPS], [$DEPS_MODULES])
dnl xxHash is used inline, so nothing of it is linked.
DEPS_CFLAGS="$DEPS_CFLAGS $($PKG_CONFIG --cflags libxxhash) -pthread"
DEPS_LIBS="$DEPS_LIBS -pthread"

dnl Before 1.9.4, and in some builds since, liblz4 takes no allocator.
AC_CHECK_LIB([lz4], [LZ4F_createDecompressionContext_advanced],
  [AC_DEFINE([HAVE_LZ4_ALLOCATOR], [1], [Whether liblz4 takes an allocator.])], [], [$DEPS_LIBS])

AC_MSG_CHECKING([whether the linker takes version scripts])
saved_LDFLAGS=$LDFLAGS
LDFLAGS="$LDFLAGS -Wl,--version-script=$srcdir/lib/jfrframes.map"
AC_LINK_IFELSE([AC_LANG_PROGRAM()], [have_version_script=yes], [have_version_script=no])
LDFLAGS=$saved_LDFLAGS
AC_MSG_RESULT([$have_version_script])
AM_CONDITIONAL([HAVE_VERSION_SCRIPT], [test "$have_version_script" = yes])

PKG_CHECK_MODULES([CRITERION], [criterion], [have_criterion=yes], [
  have_criterion=no
  AC_MSG_WARN([Criterion is missing, so `make check' will run no unit tests])])
AM_CONDITIONAL([HAVE_CRITERION], [test "$have_criterion" = yes])

dnl Intel's Skylake family does not cache the decoding of a jump that touches a 32-byte boundary.
AC_MSG_CHECKING([how to keep jumps off 32-byte boundaries])
saved_CFLAGS=$CFLAGS
for TUNING_CFLAGS in -mbranches-within-32B-boundaries -Wa,-mbranches-within-32B-boundaries ""; do
  CFLAGS="$saved_CFLAGS -Werror $TUNING_CFLAGS"
  AC_COMPILE_IFELSE([AC_LANG_PROGRAM()], [break])
done
CFLAGS=$saved_CFLAGS
AC_MSG_RESULT([${TUNING_CFLAGS:-no way}])
AC_SUBST([TUNING_CFLAGS])

WARNING_CFLAGS="-Wall -Wextra -Wconversion -Wshadow"
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make warnings errors])])
AS_IF([test "$enable_werror" = yes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])
AC_SUBST([WARNING_CFLAGS])

AC_CONFIG_FILES([Makefile jfrframes.pc:lib/jfrframes.pc.in])
AC_OUTPUT
