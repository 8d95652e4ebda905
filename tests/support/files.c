#include "support/files.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>
#include <zstd.h>

void put_gzip(struct bytes *out, struct bytes plain)
{
    enum { GZIP_WRAPPER = 16, MEMORY_LEVEL = 8 };
    z_stream stream = {.next_in = plain.data, .avail_in = (uInt)plain.size};
    require(deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + GZIP_WRAPPER, MEMORY_LEVEL,
                         Z_DEFAULT_STRATEGY) == Z_OK,
            "deflateInit2 failed");
    stream.avail_out = (uInt)deflateBound(&stream, plain.size);
    uint8_t *packed = stream.next_out = malloc(stream.avail_out);
    require(deflate(&stream, Z_FINISH) == Z_STREAM_END, "deflate failed");
    put_bytes(out, packed, stream.total_out);
    deflateEnd(&stream);
    free(packed);
}

void put_zstd(struct bytes *out, struct bytes plain)
{
    ZSTD_CCtx *context = ZSTD_createCCtx();
    size_t capacity = ZSTD_compressBound(plain.size);
    uint8_t *packed = malloc(capacity);
    require(context && packed, "out of memory");
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
    size_t size = ZSTD_compress2(context, packed, capacity, plain.data, plain.size);
    require(!ZSTD_isError(size), "zstd: %s", ZSTD_getErrorName(size));
    put_bytes(out, packed, size);
    free(packed);
    ZSTD_freeCCtx(context);
}

struct bytes read_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    require(file, "cannot open %s", path);
    struct bytes content = {0};
    do {
        char block[4096];
        put_bytes(&content, block, fread(block, 1, sizeof block, file));
        require(!ferror(file), "cannot read %s", path);
    } while (!feof(file));
    fclose(file);
    return content;
}

static char *scratch_folder;

static struct scratch_name {
    struct scratch_name *next;
    char *path;
} * scratch_names;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_scratch_folder(void)
{
    nftw(scratch_folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name)
{
    if (!scratch_folder) {
        require(asprintf(&scratch_folder, "%s/jfrframes-XXXXXX", P_tmpdir) > 0 &&
                    mkdtemp(scratch_folder),
                "cannot make a scratch folder");
        atexit(remove_scratch_folder);
    }
    struct scratch_name *kept = malloc(sizeof *kept);
    require(kept && asprintf(&kept->path, "%s/%s", scratch_folder, name) > 0, "out of memory");
    kept->next = scratch_names;
    scratch_names = kept;
    return kept->path;
}

const char *scratch_file(const char *name, struct bytes content)
{
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "wb");
    require(file, "cannot create %s", path);
    require(!content.size || fwrite(content.data, content.size, 1, file), "cannot write %s", path);
    require(fclose(file) == 0, "cannot write %s", path);
    return path;
}
