#include "base/module_loader.h"

#include "base/file.h"

#include <dlfcn.h>

/* Searches from the program's own folder, so that an installed tree can be moved. */
static char *find_module(const char *name, const char *file_name)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program ? program : FM_BIN_DIR "/fieldmark");
    g_autofree char *installed = fm_path_relative(FM_BIN_DIR, FM_MODULE_DIR);
    /* After the installed place, the build tree as the program and as the tests see it. */
    const char *const places[][2] = {
        {installed, ""}, {"../src/modules", name}, {"../../src/modules", name}};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *path =
            g_build_filename(folder, places[i][0], places[i][1], file_name, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
    }
    /* Where data/model puts a module whose library came after the program was built. */
    g_autofree char *path = g_build_filename(g_get_user_data_dir(), "fieldmark", file_name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS) ? g_steal_pointer(&path) : NULL;
}

const void *fm_module_load(const char *name, const char **cause)
{
    g_autofree char *file_name = g_strdup_printf("fieldmark-%s.so", name);
    /* A module that is loaded already is found by its soname. */
    void *module = dlopen(file_name, RTLD_LAZY | RTLD_NOLOAD);
    g_autofree char *path = module ? NULL : find_module(name, file_name);
    if (path)
        module = dlopen(path, RTLD_LAZY);
    const union {
        void *symbol;
        const void *(*function)(void);
    } entry = {module ? dlsym(module, "fm_module_entry") : NULL};
    if (entry.function)
        return entry.function();
    *cause = path || module ? dlerror() : "it was not built";
    return NULL;
}
