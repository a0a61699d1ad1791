/* Stands in for libFuzzer in an ordinary build: gives each named file to the target once. */
#include "fuzz.h"

#include <glib.h>

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        g_autofree char *data = NULL;
        size_t size;
        g_assert_true(g_file_get_contents(argv[i], &data, &size, NULL));
        g_print("%s\n", argv[i]);
        LLVMFuzzerTestOneInput((const uint8_t *)data, size);
    }
    return 0;
}
