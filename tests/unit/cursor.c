#include "base/cursor.h"
#include "support/bytes.h"

#include <criterion/criterion.h>

Test(cursor, varints_of_any_size_and_padding_are_read_back)
{
    for (unsigned width = 0; width <= 9; width++) {
        for (unsigned bits = 0; bits < 64; bits++) {
            struct bytes bytes = {0};
            put_varint(&bytes, UINT64_MAX >> bits, width);
            put_varint(&bytes, UINT64_C(1) << bits, width);
            struct jfrf_cursor c = jfrf_cursor_over(bytes.data, bytes.size);
            cr_assert_eq(jfrf_cursor_varint(&c), UINT64_MAX >> bits);
            cr_assert_eq(jfrf_cursor_varint(&c), UINT64_C(1) << bits);
            cr_assert(!c.failed_at && !jfrf_cursor_left(&c));
            bytes_free(&bytes);
        }
    }
}

Test(cursor, the_ninth_byte_of_a_varint_carries_eight_bits)
{
    struct jfrf_cursor c = jfrf_cursor_over("\x80\x80\x80\x80\x80\x80\x80\x80\x81\x07", 10);
    cr_expect_eq(jfrf_cursor_varint(&c), UINT64_C(0x81) << 56);
    cr_expect_eq(jfrf_cursor_byte(&c), 7);
}

Test(cursor, the_first_failure_sticks_and_later_reads_yield_zero)
{
    const uint8_t bytes[] = {0x05, 0x80, 0x80};
    struct jfrf_cursor c = jfrf_cursor_over(bytes, sizeof bytes);
    cr_expect_eq(jfrf_cursor_varint(&c), 5);
    cr_expect_eq(jfrf_cursor_varint(&c), 0);
    cr_expect_eq(jfrf_cursor_byte(&c), 0);
    cr_expect_eq(jfrf_cursor_big_endian(&c, 2), 0);
    cr_expect_null(jfrf_cursor_take(&c, 1));
    cr_expect_eq(c.failed_at, bytes + 1);
}

Test(cursor, fixed_numbers_are_read_in_either_byte_order)
{
    struct jfrf_cursor c = jfrf_cursor_over("\x01\x02\xF3\x01\x02\xF3", 6);
    cr_expect_eq(jfrf_cursor_big_endian(&c, 3), 0x0102F3);
    cr_expect_eq(jfrf_cursor_little_endian(&c, 3), 0xF30201);
    cr_expect_null(c.failed_at);
}

Test(cursor, a_count_or_size_beyond_the_remaining_bytes_fails)
{
    const uint8_t bytes[] = {3, 3, 0, 0};
    struct jfrf_cursor c = jfrf_cursor_over(bytes, sizeof bytes);
    cr_expect_eq(jfrf_cursor_count(&c), 3);
    cr_expect_eq(jfrf_cursor_count(&c), 0);
    cr_expect_eq(c.failed_at, bytes + 1);

    c = jfrf_cursor_over(bytes, sizeof bytes);
    cr_expect_null(jfrf_cursor_take(&c, UINT64_MAX));
    cr_expect_eq(c.failed_at, &bytes[0]);
}
