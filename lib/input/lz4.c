#include "input/codec.h"

#define LZ4F_STATIC_LINKING_ONLY /* for custom allocators */
#include <lz4frame.h>

#ifdef HAVE_LZ4_ALLOCATOR
static void *allocate(void *context, size_t size)
{
    return jfrf_resize(context, NULL, 1, size);
}

static void *allocate_zeroed(void *context, size_t size)
{
    return jfrf_allocate(context, 1, size);
}

static void release(void *context, void *block)
{
    jfrf_free(context, block);
}

static void *open_lz4(struct jfrf_context *context)
{
    LZ4F_CustomMem memory = {allocate, allocate_zeroed, release, context};
    return LZ4F_createDecompressionContext_advanced(memory, LZ4F_VERSION);
}
#else
static void *open_lz4(struct jfrf_context *context)
{
    (void)context;
    LZ4F_dctx *state;
    return LZ4F_isError(LZ4F_createDecompressionContext(&state, LZ4F_VERSION)) ? NULL : state;
}
#endif

/* LZ4's skippable frames are zstd's too, and that codec passes over them. */
static bool matches(uint32_t magic)
{
    return magic == LZ4F_MAGICNUMBER;
}

static size_t decode(void *state, struct jfrf_flow *flow, size_t offered)
{
    size_t in = offered, out = (size_t)(flow->out_end - flow->out);
    size_t result = LZ4F_decompress(state, flow->out, &out, flow->in, &in, NULL);
    if (LZ4F_isError(result)) {
        jfrf_fail(&flow->error, JFRF_CORRUPT, "%s", LZ4F_getErrorName(result));
        return JFRF_DECODING_FAILED;
    }
    flow->in += in;
    flow->out += out;
    return result;
}

static enum jfrf_codec_step step(void *state, struct jfrf_flow *flow)
{
    return jfrf_step_by_blocks(decode, state, flow);
}

static void close_lz4(struct jfrf_context *context, void *state)
{
    (void)context;
    LZ4F_freeDecompressionContext(state);
}

const struct jfrf_codec jfrf_lz4_codec = {"LZ4", false, matches, open_lz4, step, close_lz4};
