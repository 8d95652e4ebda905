#include "replies.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>

bool text_has(struct text text, const char *part)
{
    return text.size && memmem(text.bytes, text.size, part, strlen(part));
}

static struct text skip(struct text text, size_t size)
{
    return (struct text){text.bytes + size, text.size - size};
}

static bool starts_with(struct text text, const char *start)
{
    return text.size >= strlen(start) && memcmp(text.bytes, start, strlen(start)) == 0;
}

static struct text trim(struct text text)
{
    while (text.size && isspace((unsigned char)*text.bytes))
        text = skip(text, 1);
    while (text.size && isspace((unsigned char)text.bytes[text.size - 1]))
        text.size--;
    return text;
}

/* `rest` is not empty. */
static struct text take_line(struct text *rest)
{
    const char *end = memchr(rest->bytes, '\n', rest->size);
    struct text line = {rest->bytes, end ? (size_t)(end - rest->bytes) : rest->size};
    *rest = skip(*rest, line.size + (end != NULL));
    return line;
}

bool parse_reply(struct text bytes, struct reply *reply)
{
    enum { MOST_DIGITS = 9 };
    if (!text_has(bytes, "\n"))
        return false;
    struct text line = take_line(&bytes);
    bool is_negative = starts_with(line, "-");
    struct text digits = skip(line, is_negative);
    if (!digits.size || digits.size > MOST_DIGITS)
        return false;
    int status = 0;
    for (size_t i = 0; i < digits.size; i++) {
        if (!isdigit((unsigned char)digits.bytes[i]))
            return false;
        status = status * 10 + (digits.bytes[i] - '0');
    }
    *reply = (struct reply){is_negative ? -status : status, trim(bytes)};
    return true;
}

/* Recording 1: name=app maxsize=250.0MB (running)
 *
 *  Java Thread Dump (jdk.ThreadDump)
 *    [enabled=true,period=60 s] */
struct other_recordings parse_recordings(struct text text)
{
    struct other_recordings others = {0};
    bool is_running = false;
    for (struct text event = {0}, line; text.size; event = line) {
        line = take_line(&text);
        if (starts_with(line, "Recording "))
            is_running = text_has(line, "(running)");
        others.are_running |= is_running;
        if (!is_running || !text_has(line, "enabled=true"))
            continue;
        others.dump_threads_at_intervals |= text_has(event, "(jdk.ThreadDump)") &&
                                            text_has(line, "period=") && !text_has(line, "Chunk");
        others.have_private_events |= text_has(event, "(jdk.InitialEnvironmentVariable)") ||
                                      text_has(event, "(jdk.SystemProcess)");
    }
    return others;
}

/* An entry's header ends with the offset of its value, and is followed by its name. */
const char *find_counter(struct text file, const char *name, size_t size)
{
    enum { HEADER_BYTES = 20 };
    uint32_t offset;
    const char *found = file.size ? memmem(file.bytes, file.size, name, strlen(name) + 1) : NULL;
    if (!found || found - file.bytes < HEADER_BYTES)
        return NULL;
    memcpy(&offset, found - sizeof offset, sizeof offset);
    struct text entry = skip(file, (size_t)(found - file.bytes) - HEADER_BYTES);
    return offset <= entry.size && size <= entry.size - offset ? entry.bytes + offset : NULL;
}
