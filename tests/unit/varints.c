#include "support/bytes.h"
#include "tools/varint_trials.h"

#include <criterion/criterion.h>

Test(varints, nine_byte_varints_are_skipped_across_block_edges)
{
    cr_expect(skips_long_varints_across_blocks(jfrf_skip_varints_portable));
    cr_expect(skips_long_varints_across_blocks(jfrf_best_varint_skipper()));
}

Test(varints, any_bytes_are_skipped_as_by_a_plain_loop)
{
    cr_expect(skips_random_bytes(jfrf_skip_varints_portable));
    cr_expect(skips_random_bytes(jfrf_best_varint_skipper()));
}

/* Reads five varints. */
typedef void five_reader(struct jfrf_cursor *c, const uint8_t *readable, uint64_t *values);

static void read_portably(struct jfrf_cursor *c, const uint8_t *readable, uint64_t *values)
{
    values[0] = jfrf_varint_within(c, readable);
    jfrf_read_varints(c, readable, values + 1, 4);
}

/* The cursor may end before its readable bytes do, and those end where a sanitizer sees it. */
static void expect_as_the_cursor(five_reader *read_five)
{
    uint64_t random = 3;
    for (size_t trial = 0; trial < 20000; trial++) {
        size_t size = 1 + random_below(&random, 96);
        uint8_t *bytes = calloc(size, 1);
        require(bytes, "out of memory");
        for (size_t i = 0; i < size; i++) {
            bytes[i] = (uint8_t)random_below(&random, 0x80);
            bytes[i] |= random_below(&random, 8) < trial % 9 ? 0x80 : 0;
        }
        struct jfrf_cursor fast = jfrf_cursor_over(bytes, 1 + random_below(&random, size));
        struct jfrf_cursor plain = fast;
        uint64_t values[5];
        read_five(&fast, bytes + size, values);
        bool agrees = true;
        for (size_t i = 0; i < COUNT_OF(values); i++)
            agrees &= values[i] == jfrf_cursor_varint(&plain);
        if (!agrees || fast.pos != plain.pos || fast.failed_at != plain.failed_at)
            cr_assert_fail("trial %zu differs", trial);
        free(bytes);
    }
}

Test(varints, the_portable_extractor_reads_as_the_cursor_does)
{
    expect_as_the_cursor(read_portably);
}

#ifdef JFRF_AVX2
JFRF_AVX2 static void read_by_pext(struct jfrf_cursor *c, const uint8_t *readable, uint64_t *values)
{
    const uint8_t *end = readable - c->pos >= 40
                             ? jfrf_read_short_varints(jfrf_extract_pext, c->pos, values, 5)
                             : NULL;
    if (end && end <= c->end)
        c->pos = end;
    else
        read_portably(c, readable, values);
}

Test(varints, pext_reads_as_the_cursor_does)
{
    if (!jfrf_has_fast_pext())
        cr_skip_test("this processor has no fast pext");
    expect_as_the_cursor(read_by_pext);
}
#endif
