/* Keeps OpenBLAS from starting threads of its own, which fieldmark never uses (base/parallel.h).
 *
 * As it is loaded, it starts one for each core that the process may use, and each reserves 128 MB.
 * On a shared server that limits threads or address space, the program would die or hang before
 * main. So while the libraries start, the process has one core. */
#include <sched.h>
#include <stdbool.h>

static cpu_set_t allowed;
static bool narrowed;

static void narrow_to_one_core(void)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((unsigned)sched_getcpu(), &one);
    narrowed = sched_getaffinity(0, sizeof allowed, &allowed) == 0 &&
               sched_setaffinity(0, sizeof one, &one) == 0;
}

/* The loader runs this section before the libraries' constructors, and the program's after them. */
__attribute__((used, section(".preinit_array"))) static void (*const before_libraries)(void) =
    narrow_to_one_core;

__attribute__((constructor)) static void widen_again(void)
{
    if (narrowed)
        sched_setaffinity(0, sizeof allowed, &allowed);
}
