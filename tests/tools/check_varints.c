/* The varint trials as a plain program, for processors that only qemu has. */
#include "tools/varint_trials.h"

int main(void)
{
    jfrf_varint_skipper *best = jfrf_best_varint_skipper();
    if (!skips_long_varints_across_blocks(best) || !skips_random_bytes(best))
        return EXIT_FAILURE;
    puts(best == jfrf_skip_varints_portable ? "portable" : "vector");
    return EXIT_SUCCESS;
}
