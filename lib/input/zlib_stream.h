/* zlib, on the context's allocator. */
#ifndef JFRF_INPUT_ZLIB_STREAM_H
#define JFRF_INPUT_ZLIB_STREAM_H

#include "input/codec.h"

#define ZLIB_CONST
#include <zlib.h>

enum { JFRF_GZIP_WINDOW = MAX_WBITS + 16, JFRF_RAW_DEFLATE_WINDOW = -MAX_WBITS };

/* A stream that is ready for inflateInit2() or deflateInit2(). */
z_stream jfrf_zlib_stream(struct jfrf_context *context);

enum jfrf_codec_step jfrf_inflate(z_stream *stream, struct jfrf_flow *flow);

#endif
