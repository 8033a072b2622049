AC_PREREQ([2.69])
AC_INIT([botdigest], [2.0.0])
AC_CONFIG_SRCDIR([src/base/error.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([build-config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
PKG_PROG_PKG_CONFIG

AC_SEARCH_LIBS([log], [m])
PKG_CHECK_MODULES([DEPS],
    [glib-2.0 >= 2.68 gio-2.0 gio-unix-2.0 gmime-3.0 libcjson libcurl >= 7.74 libetpan libxml-2.0
     sqlite3 >= 3.35 gnutls libdeflate libpcre2-8],
    [],
    [AC_MSG_ERROR([$DEPS_PKG_ERRORS

On Debian and Ubuntu, "contrib/quickstart build" installs what is missing.])])

# Only some releases of GMime come with g_autoptr support.
saved_CPPFLAGS=$CPPFLAGS
CPPFLAGS="$CPPFLAGS $DEPS_CFLAGS"
AC_CHECK_TYPE([GMimeStream_autoptr],
    [AC_DEFINE([HAVE_GMIME_AUTOPTR], [1], [Define if GMime supports g_autoptr.])],
    [], [[#include <gmime/gmime.h>]])
CPPFLAGS=$saved_CPPFLAGS

# libetpan passes on Debian's own build flags, which only GCC understands.
DEPS_LIBS=`echo " $DEPS_LIBS" | sed 's| -specs=[[^ ]]*||g'`

# Warnings in the libraries' headers are not ours to mend.
DEPS_CFLAGS=`echo " $DEPS_CFLAGS" | sed 's| -I/| -isystem /|g'`

AC_ARG_ENABLE([werror],
    [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
WARNING_CFLAGS="-Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes"
AS_IF([test "x$enable_werror" = xyes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])
AC_SUBST([WARNING_CFLAGS])

# The system tests use the distribution's Python modules, which belong to its own interpreter.
AC_ARG_VAR([PYTHON], [Python 3 interpreter for the system tests and the benchmark])
AC_PATH_PROG([PYTHON], [python3], [false], [/usr/bin$PATH_SEPARATOR$PATH])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
