/* print-storage ABI DESCRIPTOR...: a line for each native call, as JdkStorage.java prints it. */
#include <jfrframes.h>
#include <stdio.h>
#include <string.h>

static void print(const char *before, jfrf_storage storage)
{
    printf("%s%s,%u,%d,%s", before, jfrf_storage_type_name(storage.type),
           storage.segment_mask_or_size, storage.index_or_offset, storage.debug_name);
}

int main(int argc, char **argv)
{
    jfrf_abi abi = JFRF_ABI_SYSV;
    while (argc > 1 && jfrf_abi_name(abi) && strcmp(jfrf_abi_name(abi), argv[1]) != 0)
        abi++;
    for (int i = 2; i < argc; i++) {
        jfrf_native_call call;
        jfrf_error error;
        if (jfrf_native_call_arrange(argv[i], abi, &call, &error)) {
            fprintf(stderr, "%s\n", error.message);
            return 1;
        }
        for (size_t argument = 0; argument < call.count; argument++)
            print(argument ? " " : "", call.arguments[argument].storage);
        if (call.result.kind != 'V')
            print(" ", call.result.storage);
        putchar('\n');
    }
    return 0;
}
