/* Every encoding of a string ends as valid UTF-8. */
#include "base/unicode.h"
#include "format/text.h"
#include "support/bytes.h"

#include <criterion/criterion.h>

#define SPAN(literal) ((struct jfrf_bytes){literal, sizeof(literal) - 1})

static void expect_decoded(const void *bytes, size_t size, struct jfrf_bytes wanted)
{
    struct jfrf_context context;
    jfrf_context_init(&context, NULL, 0);
    struct jfrf_buffer out = {.context = &context};
    struct jfrf_cursor c = jfrf_cursor_over(bytes, size);
    jfrf_string_decode(&c, jfrf_string_begin(&c), &out);
    struct jfrf_bytes got = jfrf_buffer_bytes(&out);
    cr_expect(!c.failed_at && !jfrf_cursor_left(&c), "'%s' was not read whole", wanted.bytes);
    cr_expect(got.size == wanted.size && memcmp(got.bytes, wanted.bytes, got.size) == 0,
              "got '%s', not '%s'", got.bytes, wanted.bytes);
    jfrf_buffer_release(&out);
}

#define EXPECT_DECODED(encoded, wanted) expect_decoded(encoded, sizeof(encoded) - 1, SPAN(wanted))

Test(strings, every_encoding_gives_the_same_text)
{
    const struct jfrf_bytes texts[] = {SPAN(""),     SPAN("plain"), SPAN("Größe"),
                                       SPAN("注文"), SPAN("a𝛑𝛑b"),  SPAN("a\0b")};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        for (enum string_encoding encoding = 0; encoding <= STRINGS_LATIN1; encoding++) {
            for (unsigned width = 0; width <= 9; width += 9) {
                struct bytes bytes = {0};
                put_string(&bytes, texts[i].bytes, texts[i].size, encoding, width);
                expect_decoded(bytes.data, bytes.size, texts[i]);
                bytes_free(&bytes);
            }
        }
    }
    EXPECT_DECODED("\0", "");
}

Test(strings, invalid_utf8_is_replaced_and_its_neighbours_are_kept)
{
    EXPECT_DECODED("\3\3x\xFFy", "x\uFFFDy");
    EXPECT_DECODED("\3\3x\x80y", "x\uFFFDy");
    EXPECT_DECODED("\3\2x\xE6", "x\uFFFD");                             /* cut */
    EXPECT_DECODED("\3\2\xC0\xAF", "\uFFFD\uFFFD");                     /* overlong */
    EXPECT_DECODED("\3\4\xF4\x90\x80\x80", "\uFFFD\uFFFD\uFFFD\uFFFD"); /* past U+10FFFF */
}

Test(strings, half_a_surrogate_pair_is_replaced)
{
    EXPECT_DECODED("\3\4\xED\xA0\xB5x", "\uFFFDx");
    EXPECT_DECODED("\4\2\xB5\xB0\x03x", "\uFFFDx");
    EXPECT_DECODED("\4\2\xD1\xBD\x03\xB5\xB0\x03", "\uFFFD\uFFFD"); /* low, then high */
}

Test(strings, an_unknown_encoding_or_a_length_past_the_end_fails)
{
    const char *const bad[] = {"\6\1x", "\3\2x", "\4\2x", "\5\2x"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        struct jfrf_cursor c = jfrf_cursor_over(bad[i], 3);
        cr_expect_eq(jfrf_string_begin(&c).length, 0);
        cr_expect(c.failed_at, "case %zu", i);
    }
}

Test(strings, code_points_at_the_edges_of_each_length_go_in_and_out)
{
    const struct {
        uint32_t point;
        const char *text;
    } edges[] = {
        {0x7F, "\x7F"},     {0x80, "\xC2\x80"}, {0x7FF, "\u07FF"},       {0x800, "\u0800"},
        {0xD7FF, "\uD7FF"}, {0xE000, "\uE000"}, {0x10000, "\U00010000"}, {0x10FFFF, "\U0010FFFF"},
    };
    for (size_t i = 0; i < COUNT_OF(edges); i++) {
        char out[5] = "";
        size_t size = jfrf_utf8_put(out, edges[i].point);
        cr_expect_str_eq(out, edges[i].text);
        const uint8_t *pos = (const uint8_t *)out, *end = pos + size;
        cr_expect_eq(jfrf_utf8_next(&pos, end), edges[i].point);
        cr_expect_eq(pos, end);
    }
}
