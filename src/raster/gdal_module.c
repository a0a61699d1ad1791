/* Finds the module from where the program is, so that an installed tree can be moved. */
#include "raster/gdal_module.h"
#include "base/file.h"

#include <dlfcn.h>

static char *find_module(void)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program ? program : FM_BIN_DIR "/fieldmark");
    g_autofree char *installed = fm_path_relative(FM_BIN_DIR, FM_MODULE_DIR);
    /* After the installed place, the build tree as the program and as the tests see it. */
    const char *const places[] = {installed, "../src/modules/gdal", "../../src/modules/gdal"};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *path = g_build_filename(folder, places[i], FM_MODULE_NAME, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
    }
    return NULL;
}

const FmGdal *fm_gdal_load(const char *path, GError **error)
{
    /* Once it is loaded, it is known by its name. It is never unloaded. */
    void *module = dlopen(FM_MODULE_NAME, RTLD_LAZY | RTLD_NOLOAD);
    g_autofree char *file = module ? NULL : find_module();
    if (file)
        module = dlopen(file, RTLD_LAZY);
    const union {
        void *symbol;
        FmGdalEntry *function;
    } entry = {module ? dlsym(module, "fm_gdal_entry") : NULL};
    if (entry.function)
        return entry.function();

    g_set_error(error, FM_ERROR, FM_ERROR_INPUT,
                "%s: this format needs fieldmark's GDAL module (%s); install libgdal-dev and build "
                "again",
                path, file ? dlerror() : "it was not built");
    return NULL;
}
