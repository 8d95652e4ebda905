#include "input/zlib_stream.h"

static bool matches(uint32_t magic)
{
    return (magic & 0xFFFFFF) == 0x088B1F;
}

static void *open_gzip(struct jfrf_context *context)
{
    z_stream *stream = jfrf_allocate(context, 1, sizeof *stream);
    if (!stream)
        return NULL;
    *stream = jfrf_zlib_stream(context);
    if (inflateInit2(stream, JFRF_GZIP_WINDOW) == Z_OK)
        return stream;
    jfrf_free(context, stream);
    return NULL;
}

static enum jfrf_codec_step step(void *state, struct jfrf_flow *flow)
{
    return jfrf_inflate(state, flow);
}

static void close_gzip(struct jfrf_context *context, void *state)
{
    inflateEnd(state);
    jfrf_free(context, state);
}

const struct jfrf_codec jfrf_gzip_codec = {"gzip", false, matches, open_gzip, step, close_gzip};
