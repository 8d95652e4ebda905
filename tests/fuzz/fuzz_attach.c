/* What --pid reads from a JVM: replies to commands, and the file of its counters. */
#include "../../cli/attach/replies.h"
#include "fuzz/harness.h"

#define SAVE_TEXT(literal) save_text(literal, sizeof(literal) - 1)

static void save_text(const char *text, size_t size)
{
    struct bytes bytes = {0};
    put_bytes(&bytes, text, size);
    save_seed(&bytes);
}

void make_seeds(void)
{
    SAVE_TEXT("-1\njava.lang.IllegalArgumentException: Unknown diagnostic command\n");
    SAVE_TEXT("0\nRecording 1: name=app (running)\n\n"
              " System Process (jdk.SystemProcess)\n   [enabled=true,period=endChunk]\n"
              " Thread Dump (jdk.ThreadDump)\n   [enabled=true,period=60 s]\n");
    SAVE_TEXT("\x28\0\0\0\x14\0\0\0\0\0\0\0J\1\1\1\x20\0\0\0sun.rt.time\0\1\2\3\4\5\6\7\0");
}

static void check_within(struct text part, struct text whole)
{
    require(part.bytes >= whole.bytes && part.size <= whole.size &&
                (size_t)(part.bytes - whole.bytes) <= whole.size - part.size,
            "a text lies outside its input");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct text input = {(const char *)data, size};
    struct reply reply;
    if (parse_reply(input, &reply)) {
        check_within(reply.text, input);
        require(reply.status >= 0 || *data == '-', "a status has the wrong sign");
        const struct other_recordings others = parse_recordings(reply.text);
        require(text_has(input, "(running)") ||
                    !(others.dump_threads_at_intervals || others.have_private_events),
                "a recording that does not run has an effect");
    }
    const char *value = find_counter(input, "sun.rt.time", sizeof(int64_t));
    if (value)
        check_within((struct text){value, sizeof(int64_t)}, input);
    return 0;
}
