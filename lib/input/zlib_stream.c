#include "input/zlib_stream.h"

#include <limits.h>

static void *allocate(void *context, unsigned count, unsigned size)
{
    return jfrf_resize(context, NULL, count, size);
}

static void release(void *context, void *block)
{
    jfrf_free(context, block);
}

z_stream jfrf_zlib_stream(struct jfrf_context *context)
{
    return (z_stream){.zalloc = allocate, .zfree = release, .opaque = context};
}

enum jfrf_codec_step jfrf_inflate(z_stream *stream, struct jfrf_flow *flow)
{
    stream->next_in = flow->in;
    stream->avail_in = (unsigned)JFRF_MIN(flow->in_end - flow->in, INT_MAX);
    stream->next_out = flow->out;
    stream->avail_out = (unsigned)JFRF_MIN(flow->out_end - flow->out, INT_MAX);
    int result = inflate(stream, Z_NO_FLUSH);
    flow->in = stream->next_in;
    flow->out = stream->next_out;
    if (result == Z_OK || result == Z_BUF_ERROR)
        return JFRF_CODEC_GOES_ON;
    if (result == Z_STREAM_END)
        return JFRF_CODEC_ENDS;
    jfrf_fail(&flow->error, JFRF_CORRUPT, "%s", stream->msg ? stream->msg : zError(result));
    return JFRF_CODEC_FAILS;
}
