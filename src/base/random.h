/* Seeded random numbers (SplitMix64). A session's queries depend on them, so they are the same on
 * every machine and with every version of every library. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Start with `FmRandom random = {seed};`. */
typedef struct {
    uint64_t state;
} FmRandom;

uint64_t fm_random_next(FmRandom *random);

/* Uniform in [0, bound); bound > 0. */
size_t fm_random_below(FmRandom *random, size_t bound);

/* Uniform in [0, 1). */
double fm_random_unit(FmRandom *random);

/* A random number that depends on the two arguments alone. */
uint64_t fm_random_hash(uint64_t seed, uint64_t value);

/* min(count, population) different numbers below `population`, ascending. The caller frees them. */
uint32_t *fm_random_sample(FmRandom *random, size_t population, size_t count);
