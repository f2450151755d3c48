/* What generated code, and above all a function's typed version, is made of. */

#define PL_SPARE __attribute__((unused))
#define PL_SELDOM __attribute__((cold))
