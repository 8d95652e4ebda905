/* A saved profile, packed with zstd. */
#include "saved/saved.h"
#include "input/zstd_memory.h"
#include "output/writer.h"

enum { LEVEL = 5, STEP = 256 << 10 };

void jfrf_write_saved(struct jfrf_writer *w, const jfrf_profile *profile)
{
    jfrf_profile_save(profile, &w->scratch);
    ZSTD_CCtx *packer = ZSTD_createCCtx_advanced(jfrf_zstd_memory(&w->context));
    if (!packer)
        return;
    ZSTD_CCtx_setParameter(packer, ZSTD_c_compressionLevel, LEVEL);
    ZSTD_CCtx_setParameter(packer, ZSTD_c_checksumFlag, true);
    ZSTD_inBuffer in = {w->scratch.items, w->scratch.count, 0};
    for (size_t pending = 1; pending && jfrf_writer_pump(w);) {
        ZSTD_outBuffer out = {jfrf_buffer_space(&w->out, STEP), STEP, 0};
        pending = out.dst ? ZSTD_compressStream2(packer, &out, &in, ZSTD_e_end) : 0;
        w->out.count += out.pos;
        if (ZSTD_isError(pending))
            jfrf_context_stop(&w->context, JFRF_OUT_OF_MEMORY);
    }
    ZSTD_freeCCtx(packer);
}
