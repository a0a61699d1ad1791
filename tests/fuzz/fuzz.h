/* A fuzz target is one file that defines this function. See tests/fuzz/run. */
#pragma once

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
