#include "base/random.h"

#include <glib.h>

uint64_t fm_random_next(FmRandom *random)
{
    uint64_t z = random->state += UINT64_C(0x9e3779b97f4a7c15);
    z = (z ^ (z >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ (z >> 27)) * UINT64_C(0x94d049bb133111eb);
    return z ^ (z >> 31);
}

size_t fm_random_below(FmRandom *random, size_t bound)
{
    return (size_t)(fm_random_next(random) % bound);
}

double fm_random_unit(FmRandom *random)
{
    return (double)(fm_random_next(random) >> 11) * 0x1p-53;
}

uint64_t fm_random_hash(uint64_t seed, uint64_t value)
{
    FmRandom random = {seed};
    random.state = fm_random_next(&random) ^ value;
    return fm_random_next(&random);
}

/* Selection sampling: each number is taken with probability (still wanted) / (still left). */
uint32_t *fm_random_sample(FmRandom *random, size_t population, size_t count)
{
    count = MIN(count, population);
    uint32_t *sample = g_new(uint32_t, count);
    for (size_t i = 0, taken = 0; taken < count; i++)
        if (fm_random_below(random, population - i) < count - taken)
            sample[taken++] = (uint32_t)i;
    return sample;
}
