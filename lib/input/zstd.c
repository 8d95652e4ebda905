#include "input/codec.h"
#include "input/zstd_memory.h"

#include <zstd_errors.h>

static void *allocate(void *context, size_t size)
{
    return jfrf_resize(context, NULL, 1, size);
}

static void release(void *context, void *block)
{
    jfrf_free(context, block);
}

ZSTD_customMem jfrf_zstd_memory(struct jfrf_context *context)
{
    return (ZSTD_customMem){allocate, release, context};
}

static bool matches(uint32_t magic)
{
    return magic == ZSTD_MAGICNUMBER ||
           (magic & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START;
}

static void *open_zstd(struct jfrf_context *context)
{
    ZSTD_DCtx *state = ZSTD_createDCtx_advanced(jfrf_zstd_memory(context));
    if (!state)
        return NULL;
    /* `zstd --long` needs more than the default window. It may be as large as a chunk. */
    int chunk_log = 64 - __builtin_clzll(context->limits[JFRF_LIMIT_CHUNK_SIZE]) - 1;
    int window_log = JFRF_MAX(chunk_log, ZSTD_WINDOWLOG_LIMIT_DEFAULT);
    ZSTD_DCtx_setParameter(state, ZSTD_d_windowLogMax, window_log);
    return state;
}

static size_t decode(void *state, struct jfrf_flow *flow, size_t offered)
{
    ZSTD_inBuffer in = {flow->in, offered, 0};
    ZSTD_outBuffer out = {flow->out, (size_t)(flow->out_end - flow->out), 0};
    size_t result = ZSTD_decompressStream(state, &out, &in);
    flow->in += in.pos;
    flow->out += out.pos;
    if (!ZSTD_isError(result))
        return result;
    if (ZSTD_getErrorCode(result) == ZSTD_error_frameParameter_windowTooLarge)
        jfrf_fail(&flow->error, JFRF_LIMIT_EXCEEDED,
                  "zstd needs a window larger than a chunk (raise it with --limit chunk-size=N)");
    else
        jfrf_fail(&flow->error, JFRF_CORRUPT, "%s", ZSTD_getErrorName(result));
    return JFRF_DECODING_FAILED;
}

static enum jfrf_codec_step step(void *state, struct jfrf_flow *flow)
{
    return jfrf_step_by_blocks(decode, state, flow);
}

static void close_zstd(struct jfrf_context *context, void *state)
{
    (void)context;
    ZSTD_freeDCtx(state);
}

const struct jfrf_codec jfrf_zstd_codec = {"zstd", false, matches, open_zstd, step, close_zstd};
