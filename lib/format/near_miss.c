#include "format/near_miss.h"

#include "base/context.h"

#include <string.h>

#define MAGIC(text) text, sizeof(text) - 1

static const char web_page[] = "a web page, perhaps a login or an error; download the file again";
static const char utf16[] = "UTF-16 text, as PowerShell's > makes of binary data; copy the file "
                            "again without redirection";

static const struct {
    size_t offset;
    const char *magic;
    size_t size;
    const char *advice;
} near_misses[] = {
    {0, MAGIC("JAVA PROFILE"), "a heap dump; make a recording with `jcmd PID JFR.start`"},
    {257, MAGIC("ustar"), "a tar archive; unpack it with `tar xf`, and name the folder"},
    {0,
     MAGIC("\xFD"
           "7zXZ"),
     "an xz file; use `xz -dc FILE | jfrframes -`"},
    {0, MAGIC("BZh"), "a bzip2 file; use `bzip2 -dc FILE | jfrframes -`"},
    {0, MAGIC("7z\xBC\xAF"), "a 7-Zip archive; unpack it with `7z x`"},
    {0, MAGIC("\x02\x21\x4C\x18"), "LZ4's legacy format; use `lz4 -dc FILE | jfrframes -`"},
    {0, MAGIC("version https://git-lfs"), "a Git LFS pointer; get the file with `git lfs pull`"},
    {0, MAGIC("<!doctype html"), web_page},
    {0, MAGIC("<html"), web_page},
    {0, MAGIC("<?xml"), "XML, perhaps JFR settings or a server's error; name the .jfr file"},
    {0, MAGIC("RkxSAA"), "a recording in base64; use `base64 -d FILE | jfrframes -`"},
    {0,
     MAGIC("\xFF\xFE"
           "F\0L\0R"),
     utf16},
    {0,
     MAGIC("\x7F"
           "ELF"),
     "a program or core dump; make a recording with `jcmd PID JFR.start`"},
    {0, MAGIC("PERFILE2"), "perf's data; read it with `perf report`"},
};

const char *jfrf_near_miss(const uint8_t *bytes, size_t size)
{
    size_t blank = 0;
    while (blank < size && bytes[blank] && strchr(" \t\r\n\xEF\xBB\xBF", bytes[blank]))
        blank++;
    for (size_t i = 0; i < JFRF_COUNT(near_misses); i++) {
        size_t at = near_misses[i].offset, length = near_misses[i].size;
        const char *magic = near_misses[i].magic;
        bool is_markup = *magic == '<';
        at += is_markup ? blank : 0;
        if (at + length <= size && (is_markup ? strncasecmp((const char *)bytes + at, magic, length)
                                              : memcmp(bytes + at, magic, length)) == 0)
            return near_misses[i].advice;
    }
    return NULL;
}
