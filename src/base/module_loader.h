/* Loads the shared modules in src/modules. A library that is slow to start or may not be installed
 * is used from such a module alone, through a table of functions. */
#pragma once

/* Every module exports this one function, which starts its library once and returns its table. */
__attribute__((visibility("default"))) const void *fm_module_entry(void);

/* The table of fieldmark-NAME.so, which is never unloaded. Any thread may call it, as often as it
 * likes. On failure it is NULL, and `*cause` says why until this thread's next call. */
const void *fm_module_load(const char *name, const char **cause);
