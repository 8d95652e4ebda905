/* A codec unpacks one container, a step at a time, from whatever bytes have arrived. */
#ifndef JFRF_INPUT_CODEC_H
#define JFRF_INPUT_CODEC_H

#include "base/context.h"

enum { JFRF_CODEC_MAGIC_SIZE = 4 };

/* A step moves both positions on as far as it can. */
struct jfrf_flow {
    const uint8_t *in, *in_end;
    uint8_t *out, *out_end;
    const char *member; /* with JFRF_MEMBER_BEGINS; lives until the next one */
    jfrf_error error;   /* with JFRF_MEMBER_FAILS and JFRF_CODEC_FAILS */
};

enum jfrf_codec_step {
    JFRF_CODEC_GOES_ON, /* it needs more input, or more room */
    JFRF_CODEC_ENDS,    /* and its checksum, if it has one, is right */
    JFRF_CODEC_FAILS,
    /* An archive's members are separate inputs. Each that begins then ends or fails, and one
     * whose header is ruined only fails. */
    JFRF_MEMBER_BEGINS,
    JFRF_MEMBER_ENDS,
    JFRF_MEMBER_FAILS,
};

struct jfrf_codec {
    const char *name;
    bool is_archive;
    bool (*matches)(uint32_t magic); /* the first four bytes, little-endian */
    void *(*open)(struct jfrf_context *context);
    enum jfrf_codec_step (*step)(void *state, struct jfrf_flow *flow);
    void (*close)(struct jfrf_context *context, void *state);
};

/* Runs a decoder on `offered` bytes of the flow. Returns how many it wants next, which is 0 at the
 * end of a frame, or JFRF_DECODING_FAILED. */
typedef size_t jfrf_frame_decoder(void *state, struct jfrf_flow *flow, size_t offered);
#define JFRF_DECODING_FAILED SIZE_MAX

/* In zstd and LZ4, a call that fails disowns its output. So what is pending goes out first, and
 * the decoder gets only the input it asks for: a bad block or checksum costs no earlier block. */
static inline enum jfrf_codec_step jfrf_step_by_blocks(jfrf_frame_decoder *decode, void *state,
                                                       struct jfrf_flow *flow)
{
    for (size_t offered = 0;;) {
        size_t wanted = decode(state, flow, offered);
        if (!wanted || wanted == JFRF_DECODING_FAILED)
            return wanted ? JFRF_CODEC_FAILS : JFRF_CODEC_ENDS;
        if (flow->in == flow->in_end || flow->out == flow->out_end)
            return JFRF_CODEC_GOES_ON;
        offered = JFRF_MIN(wanted, (size_t)(flow->in_end - flow->in));
    }
}

extern const struct jfrf_codec jfrf_gzip_codec, jfrf_lz4_codec, jfrf_zip_codec, jfrf_zstd_codec;

#endif
