/* Frames and thread state in CPython 3.14; see version_311.h. */
#include "cpython/version_tagged_slots.h"

#define PL_RESUME_CACHES 0
