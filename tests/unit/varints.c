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
